"""What was made of an item: its anchor and category, its decisions, and the outbox of events."""

from sqlalchemy import (
    ARRAY,
    BigInteger,
    Boolean,
    Column,
    DateTime,
    Double,
    Identity,
    Index,
    Integer,
    Table,
    Text,
    UniqueConstraint,
    text,
)

from models.base import Json, item_id, json_list, metadata, record_id, serial_id, shared_with, stamp

classifications = Table(
    "classifications",
    metadata,
    item_id(primary_key=True),
    record_id(index=True),
    Column("anchoring", Json, nullable=False),
    Column("choice", Json),
    stamp("first_classified_at"),
    stamp("classified_at"),
)

# What an item named that we did not know. It is classified again when one of these arrives.
unmatched_keys = Table(
    "unmatched_keys",
    metadata,
    Column("key", Text, primary_key=True),
    item_id(primary_key=True, index=True),
)

# Other people's numbers for records, each from a published action. It goes with its event, and with its mail.
learnt_aliases = Table(
    "learnt_aliases",
    metadata,
    serial_id(),
    Column("key", Text, nullable=False, index=True),
    Column("spelling", Text, nullable=False),
    record_id(nullable=False, index=True),
    item_id(index=True),
    # Empty if it is from a proposal. It then counts only while that waits, and only for proposing.
    Column("event_id", Text, nullable=False, index=True),
    # The domain or address that told us, and whether the number is its own and not a carrier's.
    Column("party", Text),
    Column("is_own", Boolean, nullable=False),
    stamp("learnt_at"),
    Index("learnt_aliases_learnt_at_idx", "learnt_at"),
)

# The lines in which undecided mail stands, so that each record's events are published in order of date.
turns = Table(
    "turns",
    metadata,
    item_id(primary_key=True),
    # Its record's id or, until that is known, `@` and each ending of its sender's domain.
    Column("line", Text, primary_key=True),
    Column("dated", DateTime(timezone=True), nullable=False),
    # Once it has a record: the lines whose earlier mail it waits for.
    Column("behind", ARRAY(Text)),
    Index("turns_line_idx", "line", "dated"),
)

decisions = Table(
    "decisions",
    metadata,
    serial_id(),
    item_id(),
    # What it is a decision on: `mail`, or a document's processing key.
    Column("topic", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("revision", Integer, nullable=False, server_default="1"),
    Column("state", Text, nullable=False),
    Column("payload", Json, nullable=False),
    record_id(index=True),
    Column("anchor_method", Text),
    json_list("documents"),
    Column("confidence", Double, nullable=False),
    Column("band", Text, nullable=False),
    Column("evidence", Text, nullable=False),
    # Why it was not published.
    json_list("holds"),
    Column("is_runner_up", Boolean, nullable=False, server_default="false"),
    Column("version", Text, nullable=False),
    Column("event_id", Text),
    # The event that it corrects, or of which it is a copy.
    Column("earlier_event_id", Text),
    # The person who decided it. Such a decision is never made again.
    Column("decided_by", Text),
    stamp("decided_at"),
    # When its author wrote the news, which for a forwarded mail is before the mail's own date.
    Column("written_at", DateTime(timezone=True)),
    # The author's address, until the mail is purged.
    Column("author", Text),
    *shared_with("decisions"),
    UniqueConstraint("item_id", "topic", "name", "revision"),
    Index("decisions_news_idx", "record_id", "written_at", postgresql_where=text("event_id IS NOT NULL")),
    Index("decisions_earlier_idx", "earlier_event_id", postgresql_where=text("earlier_event_id IS NOT NULL")),
    Index("decisions_event_id_idx", "event_id", postgresql_where=text("event_id IS NOT NULL")),
)

events = Table(
    "events",
    metadata,
    Column("id", Text, primary_key=True),
    Column("sequence", BigInteger, Identity(), nullable=False, unique=True),
    item_id(index=True),
    Column("name", Text, nullable=False),
    stamp("occurred_at"),
    Column("schema_version", Integer, nullable=False),
    Column("anchor", Json, nullable=False),
    Column("payload", Json, nullable=False),
    json_list("documents"),
    Column("authentication", Text, nullable=False),
    Column("supersedes", Text),
    Column("sent_at", DateTime(timezone=True)),
    Column("mailbox", Text),
    Column("sender", Text),
    Column("bank_account", Text),
    Index("events_supersedes_idx", "supersedes", postgresql_where=text("supersedes IS NOT NULL")),
)
