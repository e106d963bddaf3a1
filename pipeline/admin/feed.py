"""Reads the events page by page, for a subscriber that asks instead of being told."""

from collections.abc import Sequence

from pydantic import Field
from sqlalchemy import Connection, func, select, text

from models.decisions import events
from pipeline.decisions.delivery.events import Event, Part, named_like

_LAST_ISSUED = text("SELECT pg_sequence_last_value(CAST(pg_get_serial_sequence('events', 'sequence') AS regclass))")


class CursorAhead(Exception):
    """This database never gave out the cursor, so going on from it would skip events."""


class EventPage(Part):
    events: list[Event]
    next: int = Field(description="Give it as `after` next time")
    more: bool = Field(description="Whether more events are there already")


def read_page(connection: Connection, *, after: int, limit: int, actions: Sequence[str] = ()) -> EventPage:
    """Events take their sequence under a lock that lasts until they commit, so none can turn up below the newest."""
    newest = connection.scalar(select(func.max(events.c.sequence))) or 0
    if after > newest and after > (connection.scalar(_LAST_ISSUED) or 0):
        raise CursorAhead
    chosen = select(events).where(events.c.sequence > after, events.c.sequence <= newest, named_like(actions or ["*"]))
    rows = connection.execute(chosen.order_by(events.c.sequence).limit(limit + 1)).all()
    more = len(rows) > limit
    cursor = rows[limit - 1].sequence if more else max(after, newest)
    return EventPage(events=[Event.of(row) for row in rows[:limit]], next=cursor, more=more)


def find_event(connection: Connection, event_id: str) -> Event | None:
    row = connection.execute(select(events).where(events.c.id == event_id)).first()
    return Event.of(row) if row else None
