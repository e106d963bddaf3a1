"""The job ledger, and the history of attempts."""

from sqlalchemy import BigInteger, Boolean, Column, DateTime, ForeignKey, Index, Integer, Table, Text, UniqueConstraint
from sqlalchemy import text as sql

from models.base import Json, item_id, metadata, serial_id, stamp

jobs = Table(
    "jobs",
    metadata,
    serial_id(),
    item_id(),
    Column("stage", Text, nullable=False),
    # Empty for a whole item; else a document's processing key, or `event id/subscriber`.
    Column("unit", Text, nullable=False),
    Column("state", Text, nullable=False, server_default="queued"),
    Column("lane", Text),
    # It has failed or crashed before, so it shares a message with no other job.
    Column("solo", Boolean, nullable=False, server_default="false"),
    stamp("opened_at"),
    stamp("due_at"),
    # When a message for it was last sent. Null means that the sweeper is to send one once it is due.
    Column("published_at", DateTime(timezone=True)),
    # Rises with every claim and never falls: it is the fence.
    Column("attempt", Integer, nullable=False, server_default="0"),
    # How many of those claims do not count against the limit: waits, crashes, and all before a replay.
    Column("excused", Integer, nullable=False, server_default="0"),
    Column("crashes", Integer, nullable=False, server_default="0"),
    # The id of the message under which it runs.
    Column("claim", Text),
    Column("started_at", DateTime(timezone=True)),
    Column("lease_until", DateTime(timezone=True)),
    # Its last error, or what it waits for.
    Column("error_type", Text),
    Column("summary", Text),
    UniqueConstraint("item_id", "stage", "unit"),
    Index("jobs_open_idx", "state", "stage", "published_at", postgresql_where=sql("state <> 'done'")),
    Index("jobs_unpublished_idx", "lane", "due_at", postgresql_where=sql("state = 'queued' AND published_at IS NULL")),
)

attempts = Table(
    "attempts",
    metadata,
    Column("job_id", BigInteger, ForeignKey("jobs.id", ondelete="CASCADE"), primary_key=True),
    Column("attempt", Integer, primary_key=True),
    Column("stage", Text, nullable=False),
    Column("outcome", Text, nullable=False),
    Column("error_type", Text),
    Column("summary", Text),
    Column("correlation_id", Text, nullable=False),
    # The versions of the code, and of the rules and models that took part.
    Column("versions", Json, nullable=False),
    Column("started_at", DateTime(timezone=True)),
    stamp("ended_at"),
    # For the metrics, which read the last minutes. Unlike a B-tree, it costs an insert next to nothing.
    Index("attempts_ended_at_idx", "ended_at", postgresql_using="brin", postgresql_with={"autosummarize": "on"}),
)
