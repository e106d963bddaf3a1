"""What waits for a person, what people decided, and what was learnt from it."""

from sqlalchemy import (
    ARRAY,
    BigInteger,
    Boolean,
    Column,
    Date,
    DateTime,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    Table,
    Text,
    text,
)
from sqlalchemy.dialects.postgresql import TSVECTOR

from models.base import Json, item_id, json_list, metadata, serial_id, stamp

# The inbox: one row for each item that waits or is flagged. It can be made again from the items.
tasks = Table(
    "tasks",
    metadata,
    item_id(primary_key=True),
    # The item's `changed_at` when it was sorted. Null asks for it to be sorted again.
    Column("changed_at", DateTime(timezone=True)),
    # A hash of the facts that the suggestion rests on.
    Column("basis", Text, nullable=False),
    Column("group", Text, nullable=False),
    Column("confidence", Double, nullable=False),
    Column("suggestion", Json),
    Column("reference", Text),
    # Why a person must look at it, whatever the confidence.
    json_list("warnings"),
    # The bills that it offers, and the holds that other items have put on it since it was read.
    json_list("bills"),
    json_list("conflicts"),
    # How far the suggestion may be taken without opening the item.
    Column("ease", Text, nullable=False),
    stamp("sorted_at"),
    Index("tasks_unsorted_idx", "item_id", postgresql_where=text("changed_at IS NULL")),
)

suggestions = Table(
    "suggestions",
    metadata,
    serial_id(),
    item_id(index=True),
    Column("suggestion", Json, nullable=False),
    # False for one that was weaker than the one that stood.
    Column("adopted", Boolean, nullable=False),
)

handling = Table(
    "handling",
    metadata,
    item_id(primary_key=True),
    Column("assignee", Text, ForeignKey("users.name", ondelete="SET NULL")),
    Column("flagged_until", DateTime(timezone=True)),
    Column("snoozed_until", DateTime(timezone=True)),
)

notes = Table(
    "notes",
    metadata,
    serial_id(),
    item_id(index=True),
    Column("author", Text, nullable=False),
    Column("text", Text, nullable=False),
    stamp("written_at"),
)

verdicts = Table(
    "verdicts",
    metadata,
    serial_id(),
    item_id(index=True),
    # Shared by the verdicts of one click, which are undone together.
    Column("batch", Text, nullable=False, index=True),
    Column("bulk", Boolean, nullable=False),
    Column("kind", Text, nullable=False),
    Column("state", Text, nullable=False),
    Column("provenance", Text, nullable=False),
    Column("decided_by", Text, nullable=False),
    stamp("decided_at"),
    # The end of its undo window.
    stamp("due_at"),
    Column("suggestion", Json),
    # How the item stood before, and what the person made of it.
    Column("original", Json, nullable=False),
    Column("final", Json, nullable=False),
    # Null where nothing was suggested.
    Column("agreed", Boolean),
    # The reading that it confirms or overrides, if it says anything about one.
    Column("judged_action", Text),
    Column("judged_band", Text),
    # What the local model learns from it.
    Column("example", Json),
    # The edition of what was learnt in which it took effect.
    Column("edition", BigInteger, index=True),
    # Why it went back to the inbox, or led to no event.
    Column("remark", Text),
    Index("verdicts_pending_idx", "item_id", unique=True, postgresql_where=text("state = 'pending'")),
    Index("verdicts_decided_at_idx", "decided_at"),
)

# A person's leave to check a document again: with its password, or under milder policies.
clearances = Table(
    "clearances",
    metadata,
    Column("document_id", Text, ForeignKey("documents.id", ondelete="CASCADE"), primary_key=True),
    Column("released", Boolean, nullable=False, server_default="false"),
    # Encrypted with a key that is not in the database.
    Column("sealed_password", LargeBinary),
)

search_entries = Table(
    "search_entries",
    metadata,
    item_id(primary_key=True),
    Column("changed_at", DateTime(timezone=True), nullable=False),
    Column("dated", DateTime(timezone=True), nullable=False, index=True),
    # Of the code that chose its words. An entry of an earlier edition is made again.
    Column("edition", Integer, nullable=False, server_default="0"),
    Column("words", TSVECTOR, nullable=False),
    # What its copies would share: its files' hashes, and a hash of its figures.
    Column("marks", ARRAY(Text), nullable=False),
    Index("search_entries_words_idx", "words", postgresql_using="gin"),
    Index("search_entries_marks_idx", "marks", postgresql_using="gin"),
)

# Only for what waits for a person, or was decided by one.
gists = Table(
    "gists",
    metadata,
    item_id(primary_key=True),
    Column("words", ARRAY(Text), nullable=False),
    # Null while the encoder cannot be had.
    Column("vector", LargeBinary),
)

# One row, whose number rises in commit order with each change to what was learnt.
editions = Table(
    "editions",
    metadata,
    Column("name", Text, primary_key=True),
    Column("number", BigInteger, nullable=False),
)

thresholds = Table(
    "thresholds",
    metadata,
    Column("action", Text, primary_key=True),
    # The setting from which it started. A change to the setting starts it afresh.
    Column("configured", Double, nullable=False),
    Column("value", Double, nullable=False),
    Column("overrides", Integer, nullable=False),
    Column("confirmations", Integer, nullable=False),
    Column("notice", Text),
    Column("noticed_at", DateTime(timezone=True)),
)

rules = Table(
    "rules",
    metadata,
    Column("name", Text, primary_key=True),
    Column("definition", Json, nullable=False),
    Column("enabled", Boolean, nullable=False, server_default="false"),
    Column("author", Text, nullable=False),
    stamp("created_at"),
    Column("trial", Json, nullable=False),
)

inbox_sizes = Table(
    "inbox_sizes",
    metadata,
    Column("day", Date, primary_key=True),
    Column("counts", Json, nullable=False),
)
