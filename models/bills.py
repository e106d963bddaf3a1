"""The business keys that have been published, against which each new action with a key is checked."""

from sqlalchemy import ARRAY, BigInteger, Boolean, Column, Index, Integer, Numeric, Table, Text

from models.base import Json, metadata, record_id, shared_with, stamp

# Of any action with a key, payable or not.
# The primary key is the business key. It names no item, so that it outlives a purge.
bills = Table(
    "bills",
    metadata,
    Column("issuer", Text, primary_key=True),
    Column("action", Text, primary_key=True),
    Column("number", Text, primary_key=True),
    # Empty, unless a person has said that it is another bill with the same number.
    Column("twin", Text, primary_key=True, server_default=""),
    Column("event_id", Text, nullable=False),
    record_id(nullable=False, index=True),
    Column("tax_id", Text),
    Column("total", Numeric),
    Column("amount_due", Numeric),
    # The deposits that it deducts.
    Column("prepaid", Numeric),
    # A hash of each word that describes its line items.
    Column("lines", Text),
    Column("currency", Text),
    Column("due_date", Text),
    Column("issue_date", Text),
    # Its number as it was written. The key drops the punctuation that tells 1-12 from 11-2.
    Column("written", Text),
    Column("account", Text),
    # The name and a hash of each value in its payload, in pairs. Null where they are not known.
    Column("digests", Json),
    # Its record, and those above it to which its sender was a party.
    Column("party_to", ARRAY(BigInteger)),
    # The highest of those. Null for a key that is only kept so that a resend finds its event.
    Column("charged_to", BigInteger),
    stamp("claimed_at"),
    *shared_with("bills"),
    # Of each record's share, the reference and the figures, as pairs of name and value.
    Column("shares", Json),
    Column("net", Numeric),
    Index("bills_number_idx", "number"),
    Index("bills_charged_to_idx", "charged_to"),
)

# The keys that a person handled or withdrew, whoever issued them.
key_marks = Table(
    "key_marks",
    metadata,
    Column("number", Text, primary_key=True),
    Column("action", Text, primary_key=True),
    # The id of the item that was handled, or of the event that was withdrawn.
    Column("origin", Text, primary_key=True),
    Column("is_withdrawn", Boolean, nullable=False),
    record_id(nullable=False),
    # If it is given, the mark holds only a bill for this sum.
    Column("total", Numeric),
)

# How many events each business key has had, by the key's hash. It outlives a withdrawal, so no id is given twice.
bill_revisions = Table(
    "bill_revisions",
    metadata,
    Column("digest", Text, primary_key=True),
    Column("revision", Integer, nullable=False),
)

# The last accepted account of each supplier, under each name by which the supplier is known.
bank_accounts = Table(
    "bank_accounts",
    metadata,
    Column("issuer", Text, primary_key=True),
    Column("account", Text, nullable=False),
    stamp("accepted_at"),
)
