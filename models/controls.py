"""What steers the ledger: operators' orders for each queue, outages, and the record of replays."""

from sqlalchemy import BigInteger, Boolean, Column, Integer, Table, Text

from models.base import Json, item_id, metadata, serial_id, stamp

queues = Table(
    "queues",
    metadata,
    Column("stage", Text, primary_key=True),
    Column("paused", Boolean, nullable=False, server_default="false"),
    # The size of each of its pools, in place of the setting.
    Column("concurrency", Integer),
)

# A row lasts from a retryable failure until the next success in the same stage and lane.
outages = Table(
    "outages",
    metadata,
    Column("stage", Text, primary_key=True),
    Column("lane", Text, primary_key=True),
    Column("failures", Integer, nullable=False),
    Column("last_job_id", BigInteger, nullable=False),
    Column("error_type", Text, nullable=False),
    Column("summary", Text, nullable=False),
    stamp("since"),
    stamp("probe_at"),
)

replays = Table(
    "replays",
    metadata,
    serial_id(),
    item_id(index=True),
    Column("stage", Text, nullable=False),
    # `replay` or `skip`.
    Column("action", Text, nullable=False),
    Column("asked_by", Text, nullable=False),
    Column("note", Text),
    # The versions that the item had met by then. Those after are in the attempts that follow.
    Column("versions", Json, nullable=False),
    stamp("asked_at"),
)
