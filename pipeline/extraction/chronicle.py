"""Holds an action against what its record has already been told: it may be a repeat, or older than the last word."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, bindparam, exists, insert, select, union_all

from handlers.kit import ActionSpec
from models.base import AnyRow
from models.decisions import decisions, events
from models.records import records
from models.states import DecisionState
from pipeline.classification.anchoring.family import Families
from pipeline.database import Lock, any_of, lock
from pipeline.dossier import Dossier, read_rows
from pipeline.extraction import notice
from pipeline.extraction.decision import Cause, Decision, Hold
from pipeline.extraction.notice import Likeness, Notice
from pipeline.records.parties import Party

#: The most news that is looked at on each side of a mail's date, and the most mails whose words are compared with it.
NEAREST, COMPARED = 50, 8

_PUBLISHED = decisions.c.state == bindparam("published", DecisionState.PUBLISHED.value, literal_execute=True)
_WITH_NEWS = select(records.c.id).where(
    any_of(records.c.id), exists().where(_PUBLISHED, decisions.c.record_id == records.c.id)
)
_ON_THE_MATTER = select(
    *decisions.c["item_id", "name", "payload", "written_at", "event_id"],
    exists().where(events.c.supersedes == decisions.c.event_id).label("is_corrected"),
).where(
    _PUBLISHED,
    decisions.c.record_id == bindparam("record"),
    any_of(decisions.c.name, "names"),
    decisions.c.item_id != bindparam("item"),
)
_WHEN = decisions.c.written_at
_AROUND = union_all(
    _ON_THE_MATTER.where(bindparam("moment") >= _WHEN).order_by(_WHEN.desc()).limit(NEAREST),
    _ON_THE_MATTER.where(bindparam("moment") < _WHEN).order_by(_WHEN).limit(NEAREST),
)


class Chronicle:
    """The news of one transaction's records, under their locks. They come before the locks of bills."""

    def __init__(self, connection: Connection, specs: Mapping[str, ActionSpec], found: Iterable[Decision]) -> None:
        self._connection, self._specs = connection, specs
        self._unwritten: list[dict[str, Any]] = []
        self._notices: dict[tuple[str, int], Notice | None] = {}
        self._with_news: set[int] = set()
        if ids := [decision.anchor.record_id for decision in found if decision.anchor]:
            lock(connection, Lock.NEWS, map(str, ids))
            self._with_news.update(connection.scalars(_WITH_NEWS, {"ids": ids}))

    def checked(self, decision: Decision, dossier: Dossier, families: Families) -> Decision:
        """For an action that has no business key."""
        record_id = decision.anchor and decision.anchor.record_id
        if record_id is None or record_id not in self._with_news:
            return decision
        spec, parties = self._specs[decision.name], families.parties(record_id)
        told = [row for row in self._around(dossier, record_id, spec) if row.event_id != decision.earlier_event_id]
        if not told:
            return decision
        new = Notice.of(dossier, parties)

        def notice_of(row: AnyRow) -> Notice | None:
            return self._notice(row.item_id, record_id, parties)

        if spec.per_party:
            told = [row for row in told if (old := notice_of(row)) is None or old.party == new.party]
        alike = [
            row for row in told if row.name == spec.name and notice.may_repeat(spec, decision.payload, row.payload)
        ]
        judged = [(_likeness(decision, spec, new, row, notice_of(row), told), row) for row in alike[:COMPARED]]
        likeness, first = max(judged, key=lambda pair: pair[0], default=(Likeness.OTHER, None))
        if first and likeness is Likeness.SAME:
            copy = Hold(Cause.COPY, f"It repeats {decision.name}, which was published from {_mail(first)}")
            if decision.earlier_event_id:
                return decision.held(copy)
            decision = replace(decision, earlier_event_id=first.event_id)
            is_sure = decision.state is DecisionState.PUBLISHED
            return replace(decision, state=DecisionState.CLOSED, holds=(copy,)) if is_sure else decision.held(copy)
        if first and likeness is Likeness.MAYBE:
            decision = decision.held(Hold(Cause.DOUBT, f"It may repeat {decision.name} from {_mail(first)}"))
        return decision.held(*_overtaken(dossier, told))

    def add(self, rows: Sequence[dict[str, Any]]) -> None:
        """Rows of `decisions`. They are written together, unless a later one must be held against them."""
        self._unwritten += rows
        self._with_news.update(row["record_id"] for row in rows if row["event_id"])

    def flush(self) -> None:
        if self._unwritten:
            self._connection.execute(insert(decisions), self._unwritten)
            self._unwritten = []

    def _around(self, dossier: Dossier, record_id: int, spec: ActionSpec) -> list[AnyRow]:
        """Nearest in time first."""
        self.flush()
        names = [each.name for each in self._specs.values() if _matter_of(each) == _matter_of(spec)]
        wanted = {"record": record_id, "names": names, "item": dossier.id, "moment": dossier.written_at}
        return sorted(
            self._connection.execute(_AROUND, wanted), key=lambda row: abs(row.written_at - dossier.written_at)
        )

    def _notice(self, item_id: str, record_id: int, parties: Sequence[Party]) -> Notice | None:
        """None for a mail that has been purged."""
        if (item_id, record_id) not in self._notices:
            rows = read_rows(self._connection, [item_id]).get(item_id)
            self._notices[item_id, record_id] = Notice.of(Dossier.of(rows), parties) if rows else None
        return self._notices[item_id, record_id]


def _matter_of(spec: ActionSpec) -> str:
    return spec.matter or spec.name.partition(".")[0]


def _likeness(
    decision: Decision, spec: ActionSpec, new: Notice, row: AnyRow, old: Notice | None, told: Sequence[AnyRow]
) -> Likeness:
    is_money = notice.is_money(spec, decision.payload)
    if old is None:
        is_then = abs(new.written_at - row.written_at) < notice.FORWARD_SLACK
        return Likeness.MAYBE if is_money or is_then or decision.payload else Likeness.OTHER
    if is_money:
        return notice.likeness_of_money(new, old, decision.payload, row.payload)
    start, end = sorted((new.written_at, row.written_at))
    between = (each for each in told if start <= each.written_at <= end and not each.is_corrected)
    since = {each.name for each in between if (each.name, each.payload) != (row.name, row.payload)}
    return notice.likeness_of_news(new, old, decision.payload, decision.name, since)


def _overtaken(dossier: Dossier, told: Sequence[AnyRow]) -> list[Hold]:
    latest = max((row for row in told if not row.is_corrected), key=lambda row: row.written_at, default=None)
    if latest and latest.written_at > dossier.written_at:
        return [Hold(Cause.STALE, f"It is older than {latest.name}, which was published from {_mail(latest)}")]
    if latest and dossier.forwards and not any(forward.sent_at for forward in dossier.forwards):
        return [Hold(Cause.STALE, f"It passes on an undated mail, which may be older than {latest.name}")]
    return []


def _mail(row: AnyRow) -> str:
    written: datetime = row.written_at
    return f"a mail of {written.day} {written:%B %Y}"
