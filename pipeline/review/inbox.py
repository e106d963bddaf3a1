"""The inbox, grouped by task."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum
from typing import Any

from sqlalchemy import ARRAY, ColumnElement, Connection, Select, Text, case, exists, func, literal, select, tuple_

from models.base import AnyRow
from models.decisions import decisions
from models.items import DATED, items, receipts
from models.review import handling, tasks, thresholds, verdicts
from pipeline.core.database import among
from pipeline.item import codec
from pipeline.review.seen import Seen
from pipeline.review.states import BEING_DECIDED, SETTLED, WAITS, Ease, VerdictKind
from pipeline.review.triage.suggestion import TaskSuggestion
from pipeline.review.triage.tasks import Group

NOTICE_LASTS = timedelta(days=3)

_FLAGGED = func.coalesce(handling.c.flagged_until > func.now(), False)
_SNOOZED = func.coalesce(handling.c.snoozed_until > func.now(), False)
# An item that has changed since it was sorted is shown, but nothing is offered for it until it is sorted again.
_IS_CURRENT = func.coalesce(tasks.c.changed_at, items.c.changed_at) == items.c.changed_at
_GROUP = case(
    (_FLAGGED, Group.FLAG.value),
    (_IS_CURRENT, func.coalesce(tasks.c.group, Group.UNCERTAIN.value)),
    else_=Group.UNCERTAIN.value,
)
#: What takes one click comes first, then what takes one each, then what must be opened.
ORDER = (
    *(Group.FLAG, Group.AUTO_ROUTABLE, Group.SUGGESTED, Group.DEDUPE, Group.DISCARD),
    *(Group.EXTRACT, Group.CHECK, Group.ENRICH, Group.UNCERTAIN, Group.GOODS),
)
# The same holds within a group, where a warning asks more than any other row does.
_EFFORT = case(
    (func.jsonb_array_length(tasks.c.warnings) > 0, len(Ease)),
    *((tasks.c.ease == ease.value, place) for place, ease in enumerate(Ease)),
    else_=len(Ease),
).label("effort")
_JOINED = items.outerjoin(tasks).outerjoin(handling)


class View(StrEnum):
    ALL = "all"
    MINE = "mine"
    UNCLAIMED = "unclaimed"
    SNOOZED = "snoozed"


@dataclass(frozen=True)
class Narrowing:
    """Each is any part of its name, in any letter case."""

    #: Where the mail arrived.
    mailbox: str = ""
    #: Who sent it, or wrote the mail that it forwards.
    party: str = ""

    def conditions(self) -> Iterator[ColumnElement[bool]]:
        if mailbox := self.mailbox.strip():
            yield exists().where(
                receipts.c.item_id == items.c.id, receipts.c.mailbox.icontains(mailbox, autoescape=True)
            )
        if party := self.party.strip(" <>"):
            wrote = exists().where(
                decisions.c.item_id == items.c.id, decisions.c.author.icontains(party, autoescape=True)
            )
            yield items.c.sender.icontains(party, autoescape=True) | wrote


@dataclass(frozen=True)
class InboxLine:
    #: The item's labels and its handling.
    row: AnyRow
    suggestion: TaskSuggestion | None
    ease: Ease

    @property
    def seen(self) -> Seen:
        return Seen.of(self.row.changed_at, self.suggestion)


@dataclass(frozen=True)
class InboxSection:
    group: Group
    lines: Sequence[InboxLine]
    count: int = 0
    #: How many of them this person may accept in one click.
    in_bulk: int = 0


@dataclass(frozen=True)
class Inbox:
    as_of: datetime
    sections: Sequence[InboxSection]

    @property
    def count(self) -> int:
        """Of those that need a person."""
        return sum(count for group, count in self.counts.items() if group is not Group.GOODS)

    @property
    def counts(self) -> dict[Group, int]:
        return {section.group: section.count for section in self.sections}


def may_take_in_bulk(user: str) -> ColumnElement[bool]:
    return (tasks.c.ease == Ease.BULK.value) & _IS_CURRENT & ~_FLAGGED & ~_SNOOZED & _is_free_for(user)


def read_inbox(
    connection: Connection,
    user: str,
    view: View = View.ALL,
    *,
    only: Group | None = None,
    size: int = 25,
    page: int = 0,
    narrowing: Narrowing | None = None,
) -> Inbox:
    """Every group's count, and a page of each, or of `only`. The least effort comes first, then the surest."""
    as_of = connection.execute(select(func.clock_timestamp())).scalar_one()
    in_bulk = may_take_in_bulk(user).label("in_bulk")
    chosen = _shown(user, view, items.c.id, DATED, items.c.received_at, tasks.c.confidence, _EFFORT, in_bulk)
    shown = chosen.where(*(narrowing or Narrowing()).conditions()).cte()
    counts = select(shown.c.group, func.count(), func.count().filter(shown.c.in_bulk)).group_by(shown.c.group)
    order = (shown.c.effort, shown.c.confidence.desc().nulls_last(), *shown.c["dated", "received_at", "id"])
    pages = [
        func.array(
            select(shown.c.id)
            .where(shown.c.group == group.value)
            .order_by(*order)
            .offset(page * size)
            .limit(size if only in (None, group) else 0)
            .scalar_subquery()
        )
        for group in ORDER
    ]
    tally = counts.subquery()
    totals = select(func.json_agg(func.json_build_array(*tally.c))).scalar_subquery()
    counted, *listed = connection.execute(select(totals, *pages)).one()
    numbers = {group: rest for group, *rest in counted or ()}
    lines = _lines(connection, [item_id for ids in listed for item_id in ids])
    sections = (
        InboxSection(group, [lines[each] for each in ids if each in lines], *numbers.get(group, ()))
        for group, ids in zip(ORDER, listed, strict=True)
    )
    return Inbox(as_of, list(sections))


def counts(connection: Connection, view: View = View.ALL) -> dict[str, int]:
    shown = _shown("", view).subquery()
    return dict(connection.execute(select(shown.c.group, func.count()).group_by(shown.c.group)).all())


def count_needing_a_person(connection: Connection) -> int:
    return sum(count for group, count in counts(connection).items() if group != Group.GOODS)


def mailboxes(connection: Connection) -> Sequence[str]:
    """Those in which something waits."""
    names = select(receipts.c.mailbox).distinct().join(items).where(WAITS, receipts.c.mailbox.is_not(None))
    return connection.scalars(names.order_by(receipts.c.mailbox).limit(50)).all()


def waiting_after(connection: Connection, narrowing: Narrowing, after: str, limit: int) -> Sequence[str]:
    """All that wait, snoozed or not, in order of arrival. `after` is an item's id, or empty."""
    order, last = items.c["received_at", "id"], items.alias()
    chosen = select(items.c.id).where(WAITS, ~BEING_DECIDED, *narrowing.conditions())
    if after:
        chosen = chosen.join(last, (last.c.id == after) & (tuple_(*order) > tuple_(*last.c["received_at", "id"])))
    return connection.scalars(chosen.order_by(*order).limit(limit)).all()


def next_after(connection: Connection, user: str, item_id: str) -> str | None:
    """The item that follows this one in the inbox and is free, going round from the end to the start."""
    rank = func.array_position(literal([group.value for group in ORDER], ARRAY(Text)), _GROUP)
    columns = (
        items.c.id,
        rank.label("rank"),
        _EFFORT,
        (-func.coalesce(tasks.c.confidence, 0)).label("doubt"),
        DATED,
        items.c.received_at,
    )
    free = (_is_free_for(user) & (Group.GOODS.value != _GROUP)) | (items.c.id == item_id)
    shown = _shown(user, View.ALL, *columns).where(free).cte()
    this = shown.alias()
    place, here = (tuple_(*each.c["rank", "effort", "doubt", "dated", "received_at", "id"]) for each in (shown, this))
    others = select(shown.c.id).select_from(shown.outerjoin(this, this.c.id == item_id)).where(shown.c.id != item_id)
    following: str | None = connection.scalar(others.order_by(place < here, *place.clauses).limit(1))
    return following


def notices(connection: Connection) -> Sequence[str]:
    """The thresholds that have moved of late."""
    recent = select(thresholds.c.notice).where(thresholds.c.noticed_at > func.now() - NOTICE_LASTS)
    return connection.scalars(recent.order_by(thresholds.c.noticed_at.desc()).limit(3)).all()


def decided(
    connection: Connection, *, kind: VerdictKind | None = None, before: int = 0, limit: int = 50
) -> Sequence[AnyRow]:
    """People's verdicts, newest first. Of one kind, only those that stand."""
    columns = verdicts.c[
        "id", "item_id", "batch", "bulk", "kind", "state", "provenance", "decided_by", "decided_at", "final", "remark"
    ]
    chosen = select(*columns, DATED, *items.c["subject", "filename", "sender"]).select_from(verdicts.join(items))
    chosen = chosen.where(SETTLED, verdicts.c.kind == kind.value) if kind else chosen
    chosen = chosen.where(verdicts.c.id < before) if before else chosen
    return connection.execute(chosen.order_by(verdicts.c.id.desc()).limit(limit)).all()


def _is_free_for(user: str) -> ColumnElement[bool]:
    return func.coalesce(handling.c.assignee, user) == user


def _shown(user: str, view: View, *columns: Any) -> Select[Any]:
    flagged = select(handling.c.item_id).where(handling.c.flagged_until > func.now())
    # Two narrow lists, where an OR across the join would read every item ever stored.
    wanted = select(items.c.id).where(WAITS).union(flagged)
    views = {
        View.ALL: ~_SNOOZED,
        View.MINE: ~_SNOOZED & (handling.c.assignee == user),
        View.UNCLAIMED: ~_SNOOZED & handling.c.assignee.is_(None),
        View.SNOOZED: _SNOOZED,
    }
    return (
        select(_GROUP.label("group"), *columns)
        .select_from(_JOINED)
        .where(items.c.id.in_(wanted), ~BEING_DECIDED, views[view])
    )


def _lines(connection: Connection, item_ids: Sequence[str]) -> dict[str, InboxLine]:
    chosen = select(
        *items.c["id", "subject", "filename", "sender", "changed_at", "state", "reason"],
        DATED,
        *tasks.c["suggestion", "reference", "warnings", "ease"],
        handling.c.assignee,
        case((_FLAGGED, handling.c.flagged_until)).label("flagged_until"),
        case((_SNOOZED, handling.c.snoozed_until)).label("snoozed_until"),
        (_IS_CURRENT & tasks.c.item_id.is_not(None)).label("is_sorted"),
    ).select_from(_JOINED)
    return {
        row.id: InboxLine(row, row.suggestion and codec.load(TaskSuggestion, row.suggestion), Ease(row.ease))
        if row.is_sorted
        else InboxLine(row, None, Ease.OPEN)
        for row in connection.execute(chosen.where(among(items.c.id, item_ids)))
    }
