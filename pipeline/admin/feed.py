"""Reads the events page by page, for a subscriber that asks instead of being told."""

from collections.abc import Iterator, Sequence

from pydantic import Field
from sqlalchemy import Connection, func, select, text

from models.decisions import events
from models.telling import notices
from pipeline.decisions.delivery.events import Event, Part, named_like
from pipeline.decisions.delivery.notices import Notice, asked_for

_LAST_ISSUED = text("SELECT pg_sequence_last_value(CAST(pg_get_serial_sequence('events', 'sequence') AS regclass))")
_NEWEST = select(func.greatest(*(select(func.max(each.c.sequence)).scalar_subquery() for each in (events, notices))))


class CursorAhead(Exception):
    """This database never gave out the cursor, so going on from it would skip events."""


class EventPage(Part):
    events: list[Event | Notice]
    next: int = Field(description="Give it as `after` next time")
    more: bool = Field(description="Whether more events are there already")


def read_page(connection: Connection, *, after: int, limit: int, actions: Sequence[str] = ()) -> EventPage:
    """Events take their sequence under a lock that lasts until they commit, so none can turn up below the newest."""
    newest = connection.scalar(_NEWEST) or 0
    if after > newest and after > (connection.scalar(_LAST_ISSUED) or 0):
        raise CursorAhead
    found: list[Event | Notice] = []
    for table, fits, read in (
        (events, named_like(actions or ["*"]), Event.of),
        (notices, asked_for(actions), Notice.of),
    ):
        chosen = select(table).where(table.c.sequence > after, table.c.sequence <= newest, fits)
        found += map(read, connection.execute(chosen.order_by(table.c.sequence).limit(limit + 1)))
    found.sort(key=lambda event: event.sequence)
    more = len(found) > limit
    return EventPage(events=found[:limit], next=found[limit - 1].sequence if more else max(after, newest), more=more)


def read_all(connection: Connection, *, after: int, actions: Sequence[str]) -> Iterator[Event | Notice]:
    more = True
    while more:
        try:
            page = read_page(connection, after=after, limit=500, actions=actions)
        except CursorAhead:
            return
        yield from page.events
        after, more = page.next, page.more


def find_event(connection: Connection, event_id: str) -> Event | None:
    row = connection.execute(select(events).where(events.c.id == event_id)).first()
    return Event.of(row) if row else None
