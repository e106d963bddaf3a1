"""Lists the points that are open on a day, and lets a person close or snooze one.

What is listed is as current as `keeping.Keeper.catch_up` has left it.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Connection,
    Date,
    cast,
    delete,
    exists,
    func,
    literal_column,
    select,
    tuple_,
    union_all,
)
from sqlalchemy.dialects.postgresql import insert

from models.book import point_marks, points, record_states
from models.decisions import classifications, decisions
from models.items import DATED, items
from models.records import records
from pipeline.core import audit
from pipeline.core.database import among
from pipeline.core.errors import SetupError
from pipeline.review.states import WAITS

KINDS = ("unanswered", "late", "due", "missing")


@dataclass(frozen=True)
class Point:
    """Its fields are those of the table `points`, with its record's reference and any mark that a person has set."""

    id: str
    kind: str
    record_id: int
    reference: str
    party: str
    summary: str
    opens_on: date
    lines: Sequence[Mapping[str, str]]
    message_id: str | None
    item_id: str | None
    marked_by: str | None
    back_on: date | None
    #: A mail about its record that waits for a person, and so may hold news that does not count yet.
    waiting_id: str | None
    date: date

    def told(self) -> dict[str, Any]:
        """As the command and the API give it."""
        names = ("id", "kind", "reference", "party", "date", "summary", "opens_on", "lines", "message_id")
        return {name: getattr(self, name) for name in names} | {"item": self.item_id, "waiting": self.waiting_id}


@dataclass(frozen=True)
class Wanted:
    on: date
    kind: str = ""
    #: Any part of it.
    party: str = ""
    record_ids: Sequence[int] | None = None
    #: The points that a person has closed or snoozed, in place of the others.
    set_aside: bool = False


def open_points(
    connection: Connection, wanted: Wanted, *, limit: int | None = None, after: tuple[date, str] | None = None
) -> list[Point]:
    """By date and then by id, which is also what `after` gives."""
    order = (points.c.date, points.c.id)
    chosen = select(points).where(*_conditions(wanted), *([tuple_(*order) > after] if after else []))
    page = chosen.order_by(*order).limit(limit).subquery()
    own = page.c["id", "kind", "record_id", "party", "date", "summary", "opens_on", "lines", "message_id", "item_id"]
    listed = (
        select(*own, records.c.reference, point_marks.c.marked_by, point_marks.c.back_on)
        .join_from(page, records, records.c.id == page.c.record_id)
        .outerjoin(point_marks, point_marks.c.point_id == page.c.id)
    )
    rows = connection.execute(listed.order_by(page.c.date, page.c.id)).all()
    waiting = _waiting_mail(connection, {row.record_id for row in rows}, wanted.on) if rows else {}
    return [Point(**row._mapping, waiting_id=waiting.get(row.record_id)) for row in rows]


def open_point(connection: Connection, point_id: str, on: date) -> Point | None:
    """Whether or not it is set aside."""
    record_ids = connection.scalars(select(points.c.record_id).filter_by(id=point_id).limit(1)).all()
    both = (open_points(connection, Wanted(on, record_ids=record_ids, set_aside=aside)) for aside in (False, True))
    return next((point for listed in both for point in listed if point.id == point_id), None)


def count_points(connection: Connection, wanted: Wanted) -> dict[str, int]:
    """By kind."""
    counted = select(points.c.kind, func.count()).where(*_conditions(wanted)).group_by(points.c.kind)
    return dict.fromkeys(KINDS, 0) | dict(connection.execute(counted).all())


def faults(connection: Connection) -> dict[str, int]:
    """How handlers have failed, and on how many records."""
    fault = record_states.c.fault
    return dict(connection.execute(select(fault, func.count()).where(fault.is_not(None)).group_by(fault)).all())


def set_aside(connection: Connection, point_id: str, *, by: str, today: date, back_on: date | None = None) -> None:
    """Snoozes it until `back_on`, or else closes it."""
    if not connection.scalar(select(exists().where(points.c.id == point_id))):
        raise SetupError("No point has that id. Its news may have come.")
    if back_on and back_on <= today:
        raise SetupError("A point can only be snoozed until a day after today.")
    mark = {"marked_on": today, "back_on": back_on, "marked_by": by}
    statement = insert(point_marks).values(point_id=point_id, **mark)
    connection.execute(statement.on_conflict_do_update(index_elements=["point_id"], set_=mark))
    act = "point.snoozed" if back_on else "point.closed"
    audit.record(connection, by, act, point=point_id, until=back_on and back_on.isoformat())


def reopen(connection: Connection, point_id: str, *, by: str) -> None:
    if connection.execute(delete(point_marks).filter_by(point_id=point_id)).rowcount:
        audit.record(connection, by, "point.reopened", point=point_id)


def is_open(on: date) -> ColumnElement[bool]:
    return (func.coalesce(points.c.ends_on, literal_column("'infinity'::date", Date)) > on) & (points.c.opens_on <= on)


def is_set_aside(on: date) -> ColumnElement[bool]:
    mark = point_marks.c
    return exists().where(
        mark.point_id == points.c.id, mark.marked_on <= on, mark.back_on.is_(None) | (mark.back_on > on)
    )


def _waiting_mail(connection: Connection, record_ids: Collection[int], on: date) -> dict[int, str]:
    """The latest about each record, of what was written by that day."""
    linked = (select(*each.c["record_id", "item_id"]) for each in (classifications, decisions))
    about = union_all(*linked).subquery()
    waiting = select(about).join(items, items.c.id == about.c.item_id).where(among(about.c.record_id, record_ids))
    return dict(connection.execute(waiting.where(WAITS, cast(DATED, Date) <= on).order_by(DATED)).all())


def _conditions(wanted: Wanted) -> list[ColumnElement[bool]]:
    aside = is_set_aside(wanted.on)
    found = [is_open(wanted.on), aside if wanted.set_aside else ~aside]
    if wanted.kind:
        found.append(points.c.kind == wanted.kind)
    if party := wanted.party.strip():
        found.append(points.c.party.icontains(party, autoescape=True))
    if wanted.record_ids is not None:
        found.append(points.c.record_id.in_(wanted.record_ids))
    return found
