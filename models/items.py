"""What arrived: items, a receipt for each arrival, and the mail and documents inside."""

from sqlalchemy import (
    ARRAY,
    BigInteger,
    Boolean,
    Column,
    DateTime,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    Table,
    Text,
    func,
    text,
)

from models.base import Json, item_id, json_list, metadata, serial_id, stamp

items = Table(
    "items",
    metadata,
    # The start of `key`, so the same mail has the same id in any database.
    Column("id", Text, primary_key=True),
    Column("key", Text, nullable=False),
    Column("format", Text, nullable=False),
    Column("blob", Text, nullable=False, index=True),
    Column("filename", Text),
    Column("message_id", Text, index=True),
    Column("subject", Text),
    Column("sender", Text),
    # The mail's own date.
    Column("sent_at", DateTime(timezone=True)),
    stamp("received_at"),
    Column("state", Text, nullable=False, server_default="pending"),
    Column("needs_person", Boolean, nullable=False, server_default="false"),
    # An operator had it decided again, so whatever it would newly publish goes to a person.
    Column("replayed", Boolean, nullable=False, server_default="false"),
    Column("disposition", Text),
    Column("reason", Text),
    # What sends the whole item to a person, whatever it means.
    json_list("holds"),
    Column("category", Text),
    Column("confidence", Double),
    Column("band", Text),
    # Its content is gone. The row stays, so that the same mail is still a duplicate.
    Column("purged_at", DateTime(timezone=True)),
    # Every update sets it, so that search and the inbox can follow the items without being on their path.
    Column(
        "changed_at",
        DateTime(timezone=True),
        nullable=False,
        server_default=func.now(),
        onupdate=func.clock_timestamp(),
        index=True,
    ),
    Index("items_received_at_idx", "received_at", "id"),
    # Purged rows stay for good, and retention would otherwise go through them all at each turn.
    Index("items_kept_idx", "changed_at", postgresql_where=text("purged_at IS NULL")),
    Index("items_waiting_idx", "id", postgresql_where=text("state IN ('review', 'failed')")),
    Index("items_pending_idx", "received_at", postgresql_where=text("state = 'pending'")),
)

#: The date under which an item is shown: its own, unless it has none or that lies after its arrival.
DATED = func.least(items.c.sent_at, items.c.received_at, type_=DateTime(timezone=True)).label("dated")

receipts = Table(
    "receipts",
    metadata,
    serial_id(),
    item_id(index=True),
    Column("source", Text, nullable=False),
    # The bytes of this arrival, whose transport headers may differ from the first one's.
    Column("blob", Text, nullable=False, index=True),
    # Handed in by an operator, and not taken from a network.
    Column("trusted", Boolean, nullable=False),
    Column("mailbox", Text),
    Column("envelope_from", Text),
    json_list("envelope_to"),
    Column("thread_id", Text),
    # Set only where the mail was fetched from that service itself.
    Column("provider", Text),
    # Its source, with the packs and kinds of record to which that was bound.
    Column("binding", Json),
    stamp("received_at"),
    Index("receipts_thread_id_idx", "thread_id", postgresql_where=text("thread_id IS NOT NULL")),
)

messages = Table(
    "messages",
    metadata,
    item_id(primary_key=True),
    Column("automatic", Text),
    Column("authentication", Text, nullable=False),
    # The results of the source controls.
    json_list("findings"),
    Column("message", Json, nullable=False),
)

documents = Table(
    "documents",
    metadata,
    # The processing key.
    Column("id", Text, primary_key=True),
    item_id(index=True),
    Column("parent_id", Text, ForeignKey("documents.id", ondelete="CASCADE"), index=True),
    Column("path", Text, nullable=False),
    # Sorts each document after its container, and is as long as the document is deep.
    Column("position", ARRAY(Integer), nullable=False),
    # Its first and last page, where one file holds several documents.
    Column("pages", ARRAY(Integer)),
    Column("filename", Text),
    Column("sha256", Text, nullable=False, index=True),
    Column("size", BigInteger, nullable=False),
    Column("declared_type", Text),
    Column("ignored", Text),
    Column("state", Text, nullable=False, server_default="pending"),
    Column("reason", Text),
    Column("media_type", Text),
    json_list("findings"),
    json_list("sensitive"),
    Column("container", Boolean, nullable=False, server_default="false"),
    Column("forward", Json),
    Column("content", LargeBinary),
    Column("typing", Json),
    Column("reading", Json),
)
