"""The order book: how each record stands, and what needs attention. All but people's marks can be made again."""

from sqlalchemy import BigInteger, Column, Date, Index, Numeric, SmallInteger, Table, Text, text

from models.base import json_list, metadata, record_id, serial_id, stamp

record_states = Table(
    "record_states",
    metadata,
    record_id(primary_key=True),
    Column("stage", Text, index=True),
    Column("promised", Date),
    Column("currency", Text),
    Column("ordered", Numeric),
    # Of what was ordered: 0 for none, 1 for part and 2 for all. Null where that is not known.
    Column("dispatched", SmallInteger),
    Column("received", SmallInteger),
    Column("billed", SmallInteger),
    Column("billed_amount", Numeric),
    # The quantities of each line.
    json_list("lines"),
    # Its own parties and those that it inherits, without their roles, between spaces.
    Column("parties", Text, nullable=False, server_default=""),
    Column("last_news", Date),
    # Why its state or its points may be incomplete.
    Column("fault", Text),
    Index("record_states_fault_idx", "fault", postgresql_where=text("fault IS NOT NULL")),
)

# A row for each span of days in which a point is open, past or to come. So time passes without a write.
points = Table(
    "points",
    metadata,
    # A hash of its record, its kind and what it is about. It is the same whenever the point is made again.
    Column("id", Text, primary_key=True),
    Column("opens_on", Date, primary_key=True),
    # The first day on which it is no longer open. Null while nothing has cleared it.
    Column("ends_on", Date),
    record_id(nullable=False, index=True),
    Column("kind", Text, nullable=False),
    # An address or a domain. Empty if the record names nobody.
    Column("party", Text, nullable=False),
    Column("date", Date, nullable=False),
    Column("summary", Text, nullable=False),
    # The lines that are outstanding, each with `line`, `code`, `description`, `unit`, `quantity` and `open`.
    json_list("lines"),
    # The mail of ours that it follows up, and the mail of theirs that gave its date. Either may be null.
    Column("message_id", Text),
    Column("item_id", Text),
    Index("points_open_idx", text("coalesce(ends_on, 'infinity'::date)"), "opens_on"),
)

point_marks = Table(
    "point_marks",
    metadata,
    Column("point_id", Text, primary_key=True),
    Column("marked_on", Date, nullable=False),
    # Null if it is closed, and not snoozed.
    Column("back_on", Date),
    Column("marked_by", Text, nullable=False),
)

# What has changed since the book was made. Triggers fill it, in the transaction of the change, so that no writer can
# forget to. They are on records, sent mail, settled items, and whatever moves or takes back an anchor or an event.
book_changes = Table(
    "book_changes",
    metadata,
    serial_id(),
    Column("record_id", BigInteger),
    Column("item_id", Text),
    Index("book_changes_record_id_idx", "record_id", postgresql_where=text("record_id IS NOT NULL")),
)

# One row: a hash of the handlers and settings by which the book was made.
book_editions = Table("book_editions", metadata, Column("digest", Text, primary_key=True), stamp("begun_at"))
