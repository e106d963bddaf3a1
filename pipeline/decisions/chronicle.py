"""Holds an action against what its record has already been told: it may be a repeat, or older than the last word."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial
from typing import Any

from sqlalchemy import Connection, bindparam, exists, insert, select, union_all

from handlers.kit import ActionSpec
from models.base import AnyRow
from models.decisions import decisions, events
from models.records import records
from models.states import DecisionState
from pipeline.core.database import Lock, any_of, lock
from pipeline.decisions import notice
from pipeline.decisions.notice import Likeness, Notice
from pipeline.item.decision import PART, Cause, Decision, Hold
from pipeline.item.dossier import Dossier, read_rows
from pipeline.item.parties import Party
from pipeline.records.anchoring.family import Families

#: The most news that is looked at on each side of a mail's date, and the most mails whose words are compared with it.
NEAREST, COMPARED = 50, 8
#: An inline forward shows a time with no zone.
WIDEST_ZONE = timedelta(hours=14)
#: A mail that is dated further ahead than this came from a wrong clock, and overtakes nothing.
FAR_AHEAD = timedelta(days=366)

_HAS_EVENT = decisions.c.event_id.is_not(None)
_WITH_NEWS = select(records.c.id).where(
    any_of(records.c.id), exists().where(_HAS_EVENT, decisions.c.record_id == records.c.id)
)
_TOLD = select(
    *decisions.c["item_id", "name", "payload", "written_at", "event_id", "state", "topic"],
    exists().where(events.c.supersedes == decisions.c.event_id).label("is_superseded"),
).where(_HAS_EVENT, any_of(decisions.c.name, "names"), decisions.c.item_id != bindparam("item"))
_WHEN, _ON_THE_RECORD = decisions.c.written_at, _TOLD.where(decisions.c.record_id == bindparam("record"))
_AROUND = union_all(
    _ON_THE_RECORD.where(bindparam("moment") >= _WHEN).order_by(_WHEN.desc()).limit(NEAREST),
    _ON_THE_RECORD.where(bindparam("moment") < _WHEN).order_by(_WHEN).limit(NEAREST),
)
_CHILDREN = select(records.c.id).where(records.c.parent_id == bindparam("record")).cte(recursive=True)
_BELOW = _CHILDREN.union(select(records.c.id).join(_CHILDREN, records.c.parent_id == _CHILDREN.c.id))
_IN_LINE = union_all(
    _TOLD.where(any_of(decisions.c.record_id, "above")).order_by(_WHEN.desc()).limit(NEAREST),
    _TOLD.where(decisions.c.record_id.in_(select(_BELOW))).order_by(_WHEN.desc()).limit(NEAREST),
)


class Chronicle:
    """The news of one transaction's records, under their families' locks. Those come before the locks of keys."""

    def __init__(
        self, connection: Connection, specs: Mapping[str, ActionSpec], found: Iterable[tuple[Decision, Families]]
    ) -> None:
        self._connection, self._specs = connection, specs
        self._unwritten: list[dict[str, Any]] = []
        self._notices: dict[tuple[str, int], Notice | None] = {}
        self._with_news: set[int] = set()
        if lines := [families.line(each) for decision, families in found for each in decision.record_ids]:
            lock(connection, Lock.NEWS, [str(line[-1]) for line in lines])
            self._with_news.update(connection.scalars(_WITH_NEWS, {"ids": [line[0] for line in lines]}))

    def checked(self, decision: Decision, dossier: Dossier, families: Families) -> Decision:
        """For an action that has no business key."""
        if decision.anchor is None:
            return decision
        record_id, spec = decision.anchor.record_id, self._specs[decision.name]
        told = [row for row in self._around(dossier, record_id, spec) if row.event_id != decision.earlier_event_id]
        if told:
            parties = families.parties(record_id)
            notice_of = partial(self._notice, record_id=record_id, parties=parties)
            decision = _against(decision, spec, dossier, Notice.of(dossier, parties), told, notice_of)
        if notice.is_money(spec, decision.payload) and decision.state is not DecisionState.CLOSED:
            decision = decision.held(*self._paid_in_line(decision, dossier, families.line(record_id)))
        return decision

    def add(self, rows: Sequence[dict[str, Any]]) -> None:
        """Rows of `decisions`. They are written together, unless a later one must be held against them."""
        self._unwritten += rows
        self._with_news.update(row["record_id"] for row in rows if row["event_id"])

    def flush(self) -> None:
        if self._unwritten:
            self._connection.execute(insert(decisions), self._unwritten)
            self._unwritten = []

    def _around(self, dossier: Dossier, record_id: int, spec: ActionSpec) -> list[AnyRow]:
        """The record's news on the action's matter, nearest in time first."""
        if record_id not in self._with_news:
            return []
        self.flush()
        names = [each.name for each in self._specs.values() if _matter_of(each) == _matter_of(spec)]
        wanted = {"record": record_id, "names": names, "item": dossier.id, "moment": dossier.written_at}
        found = self._connection.execute(_AROUND, wanted)
        return sorted(found, key=lambda row: abs(row.written_at - dossier.written_at))

    def _paid_in_line(self, decision: Decision, dossier: Dossier, line: Sequence[int]) -> Iterator[Hold]:
        """One notice may name the order, and its repeat the order's shipment."""
        self.flush()
        wanted = {"record": line[0], "above": line[1:], "names": [decision.name], "item": dossier.id}
        for row in self._connection.execute(_IN_LINE, wanted).all():
            if not row.is_superseded and notice.may_repeat(self._specs[row.name], decision.payload, row.payload):
                yield Hold(Cause.DOUBT, f"It may repeat {row.name} on a related record, from {_mail(row)}")
                return

    def _notice(self, row: AnyRow, record_id: int, parties: Sequence[Party]) -> Notice | None:
        """None for a mail that has been purged."""
        if (row.item_id, record_id) not in self._notices:
            rows = read_rows(self._connection, [row.item_id]).get(row.item_id)
            self._notices[row.item_id, record_id] = Notice.of(Dossier.of(rows), parties) if rows else None
        return self._notices[row.item_id, record_id]


def _against(
    decision: Decision,
    spec: ActionSpec,
    dossier: Dossier,
    new: Notice,
    told: Sequence[AnyRow],
    notice_of: Callable[[AnyRow], Notice | None],
) -> Decision:
    if spec.per_party:
        told = [row for row in told if (old := notice_of(row)) is None or old.party == new.party]
    alike = [row for row in told if row.name == spec.name and _may_repeat(decision, spec, row)]
    judged = [(_likeness(decision, spec, new, row, notice_of(row), told), row) for row in alike[:COMPARED]]
    likeness, first = max(judged, key=lambda pair: (pair[0], not pair[1].is_superseded), default=(Likeness.OTHER, None))
    if first and likeness and first.state == DecisionState.WITHDRAWN:
        decision = decision.held(Hold(Cause.HANDLED, f"It may repeat {spec.name}, which a person withdrew"))
    elif first and likeness is Likeness.MAYBE:
        decision = decision.held(Hold(Cause.DOUBT, f"It may repeat {spec.name} from {_mail(first)}"))
    elif first and likeness is Likeness.SAME:
        copy = Hold(Cause.COPY, f"It repeats {spec.name}, which was published from {_mail(first)}")
        if decision.earlier_event_id:
            return decision.held(copy)
        decision = replace(decision, earlier_event_id=first.event_id)
        is_sure = decision.state is DecisionState.PUBLISHED
        return replace(decision, state=DecisionState.CLOSED, holds=(copy,)) if is_sure else decision.held(copy)
    horizon = max(dossier.received_at, dossier.written_at) + FAR_AHEAD
    standing = [row for row in told if not row.is_superseded and row.written_at < horizon]
    if latest := max(standing, key=lambda row: row.written_at, default=None):
        return decision.held(*_overtaken(dossier, new, latest, notice_of(latest)))
    return decision


def _is_listed(decision: Decision, row: AnyRow) -> bool:
    """A report on several records tells again what was told before, in other words and with other details."""
    return decision.topic.startswith(PART) or bool(row.topic.startswith(PART))


def _may_repeat(decision: Decision, spec: ActionSpec, row: AnyRow) -> bool:
    new = decision.payload
    if _is_listed(decision, row) and not spec.adverse:
        new = {name: value for name, value in new.items() if name in row.payload}
        new = {name: value for name, value in new.items() if name.endswith("number")} or new
    return notice.may_repeat(spec, new, row.payload)


def _matter_of(spec: ActionSpec) -> str:
    return spec.matter or spec.name.partition(".")[0]


def _likeness(
    decision: Decision, spec: ActionSpec, new: Notice, row: AnyRow, old: Notice | None, told: Sequence[AnyRow]
) -> Likeness:
    is_money = notice.is_money(spec, decision.payload)
    if old is None:
        is_then = abs(new.written_at - row.written_at) < notice.FORWARD_SLACK
        return Likeness.MAYBE if is_money or is_then or (decision.payload and not spec.recurs) else Likeness.OTHER
    if spec.recurs and not is_money:
        return notice.likeness_of_recurring(new, old)
    if is_money:
        return notice.likeness_of_money(new, old, decision.payload, row.payload)
    start, end = sorted((new.written_at, row.written_at))
    between = (each for each in told if start <= each.written_at <= end and not each.is_superseded)
    since = {each.name for each in between if (each.name, each.payload) != (row.name, row.payload)}
    if _is_listed(decision, row):
        likeness = notice.likeness_of_listed(spec, decision.payload, row.payload, since)
    else:
        likeness = notice.likeness_of_news(new, old, decision.payload, decision.name, since)
    return min(likeness, Likeness.MAYBE) if notice.drops_a_flag(decision.payload, row.payload) else likeness


def _overtaken(dossier: Dossier, new: Notice, latest: AnyRow, old: Notice | None) -> Iterator[Hold]:
    later = f"{latest.name}, which was published from {_mail(latest)}"
    is_undated = bool(dossier.forwards) and not any(forward.sent_at for forward in dossier.forwards)
    is_zoneless = new.is_forwarded or bool(old and old.is_forwarded)
    if latest.written_at > new.written_at:
        yield Hold(Cause.STALE, f"It is older than {later}")
    elif is_undated or (is_zoneless and new.written_at - latest.written_at < WIDEST_ZONE):
        yield Hold(Cause.STALE, f"A forwarded mail's time is not sure, so it may be older than {later}")


def _mail(row: AnyRow) -> str:
    written: datetime = row.written_at
    return f"a mail of {written.day} {written:%B %Y}"
