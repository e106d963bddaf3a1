"""What postroom says of its own accord, and the reminders that people send through it."""

from sqlalchemy import (
    ARRAY,
    BigInteger,
    Column,
    DateTime,
    ForeignKey,
    Index,
    Integer,
    Table,
    Text,
    UniqueConstraint,
    text,
)

from models.base import Json, metadata, record_id, serial_id, stamp

# The events that are no action. A row outlasts its deliveries, since it is what keeps the same news from going twice.
notices = Table(
    "notices",
    metadata,
    Column("id", Text, primary_key=True),
    # From the same counter as an event's, so that one cursor reads both.
    Column("sequence", BigInteger, nullable=False, unique=True),
    Column("name", Text, nullable=False),
    stamp("occurred_at"),
    Column("item_id", Text, ForeignKey("items.id", ondelete="CASCADE"), index=True),
    Column("point_id", Text, unique=True),
    Column("anchor", Json),
    Column("payload", Json, nullable=False),
)

# These are no jobs of the ledger, where each job has an item and holds up its purge.
notice_deliveries = Table(
    "notice_deliveries",
    metadata,
    Column("notice_id", Text, ForeignKey("notices.id", ondelete="CASCADE"), primary_key=True),
    Column("subscriber", Text, primary_key=True),
    # As a job's: queued, done, failed or skipped.
    Column("state", Text, nullable=False, server_default="queued"),
    Column("tries", Integer, nullable=False, server_default="0"),
    # While it is being sent, the end of its lease.
    stamp("due_at"),
    Column("summary", Text),
    Index("notice_deliveries_open_idx", "subscriber", "due_at", postgresql_where=text("state IN ('queued', 'failed')")),
)

reminders = Table(
    "reminders",
    metadata,
    serial_id(),
    record_id(nullable=False, index=True),
    Column("point_id", Text, nullable=False),
    # 1 for a point's first. Being unique, it makes two clicks one draft.
    Column("round", Integer, nullable=False),
    Column("state", Text, nullable=False),
    # Rises with each change, so that a page that is out of date changes nothing.
    Column("version", Integer, nullable=False, server_default="1"),
    Column("message_id", Text, nullable=False, unique=True),
    # The mails that it follows, oldest first.
    Column("thread", ARRAY(Text), nullable=False),
    Column("sender", Text),
    Column("recipients", ARRAY(Text), nullable=False),
    Column("subject", Text, nullable=False),
    Column("body", Text, nullable=False),
    # Why it did not go, or how it is known that it did.
    Column("remark", Text),
    Column("changed_by", Text, nullable=False),
    stamp("changed_at"),
    Column("sent_at", DateTime(timezone=True)),
    UniqueConstraint("point_id", "round"),
)

# Between the two times, the old home may have sent what this one knows nothing of.
restores = Table(
    "restores",
    metadata,
    serial_id(),
    Column("taken_at", DateTime(timezone=True), nullable=False),
    stamp("restored_at"),
)
