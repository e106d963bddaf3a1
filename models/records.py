"""What the business tells us: its records, the mail it sent, and the indexes by which mail finds them."""

from sqlalchemy import BigInteger, Boolean, Column, DateTime, ForeignKey, Index, Table, Text, text

from models.base import Json, json_list, metadata, record_id, serial_id, stamp

#: A record's parties without their roles.
PARTY_NAMES = """(regexp_replace(parties::text, '"[^":]*:', '"', 'g')::jsonb)"""

records = Table(
    "records",
    metadata,
    serial_id(),
    Column("kind", Text, nullable=False, index=True),
    Column("reference", Text, nullable=False),
    # The reference without its letter case, by which an import finds the record to update.
    Column("folded", Text, nullable=False, unique=True),
    Column("parent_id", BigInteger, ForeignKey("records.id"), index=True),
    json_list("aliases"),
    json_list("parties"),
    Column("attributes", Json, nullable=False, server_default=text("'{}'::jsonb")),
    # What was ordered, in order: each with the text of those columns of `lines.csv` that are filled in.
    json_list("lines"),
    stamp("updated_at"),
    Index("records_party_names_idx", text(PARTY_NAMES), postgresql_using="gin"),
)

record_keys = Table(
    "record_keys",
    metadata,
    # A reference or an alias as letters and digits alone.
    Column("key", Text, primary_key=True),
    record_id(primary_key=True, index=True),
    Column("spelling", Text, nullable=False),
    Column("alias", Boolean, nullable=False),
)

standing_parties = Table(
    "standing_parties",
    metadata,
    # A domain or an address, without its role.
    Column("party", Text, primary_key=True),
    record_id(primary_key=True, index=True),
)

# The records that mail has opened, each under a standing record and the number that its party gave it.
party_numbers = Table(
    "party_numbers",
    metadata,
    Column("standing_id", BigInteger, ForeignKey("records.id"), primary_key=True),
    Column("key", Text, primary_key=True),
    Column("kind", Text, primary_key=True),
    record_id(nullable=False, unique=True),
    Column("number", Text, nullable=False),
)

reference_shapes = Table(
    "reference_shapes",
    metadata,
    Column("shape", Text, primary_key=True),
    Column("alias", Boolean, primary_key=True),
)

sent_mails = Table(
    "sent_mails",
    metadata,
    Column("message_id", Text, primary_key=True),
    record_id(nullable=False, index=True),
    Column("template", Text),
    Column("recipients", Text),
    Column("thread_id", Text),
    # Null if we were not told.
    Column("sent_at", DateTime(timezone=True)),
    stamp("recorded_at"),
    # Known only from a Sent folder.
    Column("subject", Text),
    # For a reminder, which asks nothing new: the mail of ours that it follows up, or else its own id.
    Column("reminds", Text),
    Index("sent_mails_thread_id_idx", "thread_id", postgresql_where=text("thread_id IS NOT NULL")),
)

# What a person has accepted that the columns of an export hold.
column_choices = Table(
    "column_choices",
    metadata,
    Column("what", Text, primary_key=True),
    # A hash of the titles.
    Column("titles", Text, primary_key=True),
    Column("choices", Json, nullable=False),
    stamp("saved_at"),
)

# A row for each change to records or sent mail. The newest id tells a worker whether what it read is still current.
imports = Table(
    "imports",
    metadata,
    serial_id(),
    Column("what", Text, nullable=False),
    Column("changed", BigInteger, nullable=False),
    stamp("imported_at"),
)
