"""Where mail content is kept. A test fails when a table or a column of `items` is not accounted for here."""

from sqlalchemy import Table

from models.items import documents, items, receipts
from models.schema import declared

#: Every column that names a blob. In a purged item's rows it is empty.
BLOB_COLUMNS = (items.c.blob, receipts.c.blob, documents.c.sha256)

#: The columns of `items` that outlast its content, and what the others become.
ITEM_KEEPS = (
    *("id", "key", "format", "sent_at", "received_at", "changed_at"),
    *("disposition", "category", "confidence", "band"),
)
ITEM_BLANKS: dict[str, object] = {
    **dict.fromkeys(("filename", "subject", "sender")),
    "blob": "",
    "holds": [],
    "state": "done",
    "needs_person": False,
    "replayed": False,
}

#: Tables that do not go with an item, and that erasure searches for the sender.
SEARCHED = (
    "reminders",
    "bills",
    "bank_accounts",
    "sent_mails",
    "waiting_sent_mails",
    "rules",
    "points",
    "record_states",
)

#: Tables that erasure leaves alone, by the reason why.
LEFT_ALONE = {
    "the business's own data": ("records", "record_keys", "reference_shapes", "imports", "column_choices"),
    "indexes of its records": ("standing_parties", "party_numbers"),
    "who may use postroom": ("users", "sessions", "login_tries", "api_tokens", "refresh_tokens"),
    "ids, hashes and positions": ("audit_log", "loose_blobs", "sources", "taken_mails", "bill_revisions"),
    "the upkeep of the order book": ("point_marks", "book_changes", "book_editions"),
    "when the home was restored": ("restores",),
    "the numbers that must not act again": ("key_marks",),
    "counts and costs": ("model_calls", "model_spending", "model_gates", "editions", "thresholds", "inbox_sizes"),
    "the state of the fleet": ("queues", "outages"),
}


def owned_by(owner: Table) -> list[Table]:
    """The tables whose rows would be deleted with a row of `owner`."""
    return [
        table
        for table in declared().sorted_tables
        if table is not owner and any(key.references(owner) and key.ondelete == "CASCADE" for key in table.foreign_keys)
    ]
