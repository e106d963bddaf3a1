"""What is left to know or to do once content has been removed."""

from sqlalchemy import ARRAY, Column, DateTime, Index, Table, Text, text

from models.base import item_id, metadata

# Hashes of who wrote a purged item, by which an erasure still finds its events.
purged_authors = Table(
    "purged_authors",
    metadata,
    item_id(primary_key=True),
    Column("marks", ARRAY(Text), nullable=False),
)

# Blobs that have lost a reference. A row outlasts its blob, to warn whoever stored the same bytes just before.
loose_blobs = Table(
    "loose_blobs",
    metadata,
    Column("digest", Text, primary_key=True),
    Column("removed_at", DateTime(timezone=True)),
    Index("loose_blobs_waiting_idx", "digest", postgresql_where=text("removed_at IS NULL")),
)
