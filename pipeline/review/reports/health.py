"""How the inbox has fared, day by day. Days are in UTC."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from typing import Any

from sqlalchemy import ColumnElement, Connection, Date, cast, func, select
from sqlalchemy.dialects.postgresql import insert

from models.decisions import decisions
from models.items import items
from models.review import inbox_sizes, verdicts
from models.states import DecisionState, ItemState
from pipeline.review import inbox
from pipeline.review.states import AGREED, SETTLED, VerdictState, stands


@dataclass(frozen=True)
class Day:
    day: date
    #: By group, as last counted that day. None if nobody counted.
    waiting: Mapping[str, int] | None = None
    #: Of the items that arrived that day and have settled, those that needed no person.
    arrived: int = 0
    automatic: int = 0
    #: Of the suggestions that people looked at that day, those that they agreed with.
    judged: int = 0
    agreed: int = 0


def count_inbox(connection: Connection) -> None:
    counts = inbox.counts(connection)
    row = insert(inbox_sizes).values(day=datetime.now(UTC).date(), counts=counts)
    connection.execute(row.on_conflict_do_update(index_elements=["day"], set_={"counts": counts}))


def history(connection: Connection, days: int) -> list[Day]:
    today = datetime.now(UTC).date()
    first = today - timedelta(days=days - 1)
    start = datetime.combine(first, time(), UTC)
    sizes = {row.day: row.counts for row in connection.execute(select(inbox_sizes).where(inbox_sizes.c.day >= first))}
    sizes[today] = inbox.counts(connection)
    withdrawn = select(decisions.c.item_id).filter_by(state=DecisionState.WITHDRAWN.value)
    touched = select(verdicts.c.item_id).where(SETTLED).union(withdrawn).subquery()
    by_itself = (items.c.state == ItemState.DONE.value) & touched.c.item_id.is_(None)
    arrivals = (
        select(_day(items.c.received_at), func.count(), func.count().filter(by_itself))
        .select_from(items.outerjoin(touched, touched.c.item_id == items.c.id))
        .where(items.c.received_at >= start, items.c.state != ItemState.PENDING.value)
    )
    judgements = select(_day(verdicts.c.decided_at), func.count(AGREED), func.count().filter(AGREED)).where(
        stands(VerdictState.APPLIED), ~verdicts.c.bulk, verdicts.c.decided_at >= start
    )
    arrived, judged = (
        {day: rest for day, *rest in connection.execute(each.group_by("day"))} for each in (arrivals, judgements)
    )
    each_day = (first + timedelta(days=offset) for offset in range(days))
    return [Day(day, sizes.get(day), *arrived.get(day, (0, 0)), *judged.get(day, (0, 0))) for day in each_day]


def _day(moment: ColumnElement[Any]) -> ColumnElement[date]:
    return cast(func.timezone("UTC", moment), Date).label("day")
