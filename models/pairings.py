"""Which of our items a party's code or description stands for, as a person has confirmed it."""

from sqlalchemy import Column, Index, Numeric, Table, Text

from models.base import item_id, metadata, serial_id, stamp

# Of one party's rows for a name, the newest holds. They outlast a purge of their item.
pairings = Table(
    "pairings",
    metadata,
    serial_id(),
    Column("party", Text, nullable=False),
    # Their name for it, as letters and digits alone and as it was written.
    Column("name", Text, nullable=False),
    Column("written", Text, nullable=False),
    # Our code for it, or else our description, as letters and digits alone.
    Column("goods", Text, nullable=False),
    # How many of our units are one of theirs.
    Column("factor", Numeric, nullable=False),
    item_id(index=True),
    Column("event_id", Text, nullable=False, index=True),
    Column("confirmed_by", Text, nullable=False),
    stamp("confirmed_at"),
    Index("pairings_name_idx", "party", "name"),
    Index("pairings_goods_idx", "party", "goods"),
)
