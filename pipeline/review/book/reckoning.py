"""Works out the states and the points of one tree of records, from what its handlers say."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from functools import cache
from itertools import chain, pairwise
from typing import Any, TypeVar, get_args

import structlog

from handlers.kit import Deadline, Event, Extent, Handler, History, Record, State, extent_of
from handlers.kit.checking import BrokenContract, checked_deadlines, checked_state
from models.base import AnyRow
from pipeline.core.logs import places
from pipeline.core.settings.attention import AttentionSettings
from pipeline.core.text import storable
from pipeline.records.anchoring.family import Families
from pipeline.records.open_records import has_ended
from pipeline.records.rows import fold
from pipeline.review.book.news import News
from pipeline.review.book.requests import Answer, Progress, Received, Requests
from pipeline.review.book.trees import line_in_tree

log = structlog.get_logger()

Row = dict[str, Any]
Said = TypeVar("Said")

#: An ERP writes "no date" as the first or the last day that it can hold.
_FIRST, _LAST = date(1990, 1, 1), date(2200, 1, 1)
#: How many of a tree's latest corrections a past day is seen from before.
_MOST_CORRECTIONS = 12
_LONGEST = 500
_REMARKS = {
    Progress.AUTOMATIC_REPLY: ". Only an automatic reply came",
    Progress.BOUNCED: ". It bounced",
    Progress.OTHER_REPLY: ". A reply came, but did not answer it",
}


@dataclass(frozen=True)
class Tree:
    members: Sequence[int]
    families: Families
    #: Oldest first.
    news: Sequence[News]
    sent: Sequence[AnyRow]
    replies: Sequence[Received]
    text_of: Callable[[News], str]


class Reckoning:
    def __init__(self, tree: Tree, handlers: Mapping[str, Handler], days: AttentionSettings) -> None:
        self._tree, self._handlers, self._days, self._families = tree, handlers, days, tree.families
        self._lines = {member: line_in_tree(tree.families, member) for member in tree.members}
        self._records = {member: tree.families.view(member) for member in tree.members}
        self._news = {id(each.event): each for each in tree.news}
        self._text_of = cache(lambda key: tree.text_of(self._news[key]))
        parties = {party for member in tree.members for party in tree.families.parties(member)}
        self._requests = Requests(tree.sent, tree.replies, handlers, list(parties))
        self._sent: dict[int, list[AnyRow]] = defaultdict(list)
        for sent in sorted(tree.sent, key=lambda each: (self._requests.date_of(each), each.message_id)):
            self._sent[sent.record_id].append(sent)
        self._parts: dict[int, list[Record]] = defaultdict(list)
        for member, line in self._lines.items():
            if line[1:] and not has_ended(self._records[member]):
                self._parts[line[1]].append(self._records[member])
        self._faults: dict[int, str] = {}

    def rows(self) -> tuple[list[Row], list[Row]]:
        """Those of `record_states`, and those of `points`. One tree's fault must not stop the whole book."""
        try:
            return self._rows()
        except (ArithmeticError, ValueError) as error:
            log.error("a record could not be worked out", cause=type(error).__name__, places=places(error))
            self._faults = dict.fromkeys(self._lines, "A date or a number is out of range")
            return [self._row_of(member, State(), None) for member in self._lines], []

    def _rows(self) -> tuple[list[Row], list[Row]]:
        corrected = sorted({each.corrected_on for each in self._tree.news if each.corrected_on})
        points = [point for member in self._tree.members for point in self._unanswered(member)]
        for start, end in pairwise([date.min, *corrected[-_MOST_CORRECTIONS:], date.max]):
            histories = self._histories(end)
            for member, history in histories.items():
                points += self._awaited(member, history, start, end)
        ended = {member for member, line in self._lines.items() if any(has_ended(self._records[each]) for each in line)}
        points = [each for each in points if each["record_id"] not in ended or each["kind"] in ("due", "missing")]
        states = {member: self._state(member, history) for member, history in histories.items()}
        for member, line in self._lines.items():
            if member in ended:
                states[member] |= {"stage": "closed", "promised": None}
            elif day := states[member]["promised"]:
                for above in line[1:]:
                    states[above]["promised"] = max(day, states[above]["promised"] or day)
        return list(states.values()), _joined(points)

    def _histories(self, before: date) -> dict[int, History]:
        """With the events that no correction had replaced by then."""
        own: dict[int, list[News]] = defaultdict(list)
        below: dict[int, list[News]] = defaultdict(list)
        under: dict[int, dict[str, list[News]]] = defaultdict(lambda: defaultdict(list))
        for news in self._tree.news:
            if (news.corrected_on or date.max) >= before:
                line = self._lines[news.record_id]
                own[news.record_id].append(news)
                for member in line:
                    if not below[member] or below[member][-1].place != news.place:
                        below[member].append(news)
                for child, parent in pairwise(line):
                    under[parent][self._families[child].kind].append(news)

        @cache
        def around(parent: int, kind: str) -> tuple[Event, ...]:
            beside = (each for other, each in under[parent].items() if other != kind)
            found = chain(*beside, *(own[each] for each in self._lines[parent]))
            return tuple(each.event for each in sorted(found, key=lambda each: each.place))

        return {
            member: History(
                self._records[member],
                tuple(each.event for each in below[member]),
                around(line[1], self._families[member].kind) if line[1:] else (),
                lambda event: self._text_of(id(event)),
                self._parts[member],
            )
            for member, line in self._lines.items()
        }

    def _awaited(self, member: int, history: History, start: date, end: date) -> Iterator[Row]:
        for handler in self._having("deadlines"):
            for deadline in self._asked(member, handler, checked_deadlines, history) or ():
                if deadline.date is None or not _FIRST < deadline.date < _LAST:
                    continue
                opens, ends = self._span(deadline, deadline.date)
                news = self._news.get(id(deadline.event))
                party, message_id = self._addressee(member, handler)
                yield {
                    "id": self._id(member, deadline.kind, handler.category, deadline.key or deadline.date.isoformat()),
                    "opens_on": max(opens, start),
                    "ends_on": min(ends, end),
                    "record_id": member,
                    "kind": deadline.kind,
                    "party": (deadline.event and deadline.event.sender) or party,
                    "date": deadline.date,
                    "summary": storable(deadline.summary[:_LONGEST]),
                    "lines": self._outstanding(member, deadline.lines),
                    "message_id": message_id,
                    "item_id": news and news.item_id,
                }

    def _span(self, deadline: Deadline, day: date) -> tuple[date, date]:
        ahead = {"late": -1, "due": self._days.due_days, "missing": 0}[deadline.kind]
        known = deadline.since or (deadline.event.sent_on if deadline.event else date.min)
        lapses = day + timedelta(days=1) if deadline.kind == "due" else date.max
        return max(day - timedelta(days=ahead), known), min(deadline.until or date.max, lapses)

    def _addressee(self, member: int, handler: Handler) -> tuple[str, str | None]:
        """Whom we last wrote to on the handler's subject, and in which mail. Else a party that may send its news."""
        ours = (sent for each in self._lines[member] for sent in reversed(self._sent[each]))
        sent = next((each for each in ours if each.template in handler.templates and not each.reminds), None)
        roles = {role for action in handler.actions for role in action.roles}
        parties = sorted(self._families.parties(member), key=lambda each: (each.role not in roles, bool(each.role)))
        names = [*(self._requests.recipients_of(sent) if sent else ()), *(each.name for each in parties), ""]
        return names[0], sent.message_id if sent else None

    def _unanswered(self, member: int) -> list[Row]:
        """A request that is sent again while it is open keeps its date, but is a new point: the first may be closed."""
        found: list[Row] = []
        latest: dict[tuple[str, str], Row] = {}
        record = self._records[member]
        for sent in self._sent[member]:
            handler = self._requests.handler_of(sent)
            if not handler or not self._asked(member, handler, lambda own, each: own.expects_answer(each), record):
                continue
            asked_on = self._day_sent(self._requests.date_of(sent))
            due = self._days.answer_by(asked_on)
            for answer in (each for each in self._requests.answers_to(sent) if each.recipient):
                ends, first_due = self._days.day_of(answer.heard_at) if answer.heard_at else date.max, due
                if (last := latest.get((sent.template, answer.recipient))) and last["ends_on"] > asked_on:
                    ends, first_due = min(ends, last["ends_on"]), last["date"]
                    if due <= last["opens_on"] or ends <= due:
                        last["ends_on"] = ends
                        continue
                    last["ends_on"] = due
                point = latest[sent.template, answer.recipient] = {
                    "id": self._id(member, "unanswered", sent.message_id, answer.recipient),
                    "opens_on": due,
                    "ends_on": ends,
                    "record_id": member,
                    "kind": "unanswered",
                    "party": answer.recipient,
                    "date": first_due,
                    "summary": _silence(sent, answer, asked_on),
                    "lines": self._outstanding(member, {each.number: each.outstanding for each in record.lines}),
                    "message_id": sent.message_id,
                    "item_id": None,
                }
                found.append(point)
        return found

    def _day_sent(self, moment: datetime) -> date:
        """A date that was given with no time is stored as midnight in UTC, and is that day in any zone."""
        utc = moment.astimezone(UTC)
        return utc.date() if utc.time() == time() else self._days.day_of(moment)

    def _outstanding(self, member: int, quantities: Mapping[str, Decimal]) -> list[dict[str, str]]:
        return [
            {"line": line.number, "code": line.code, "description": line.description, "unit": line.unit}
            | {"quantity": plain(line.quantity), "open": plain(quantities[line.number])}
            for line in self._families[member].lines
            if quantities.get(line.number)
        ]

    def _state(self, member: int, history: History) -> Row:
        state = _state_by_default(history)
        for handler in self._having("state"):
            if said := self._asked(member, handler, checked_state, history):
                known = {each.name: getattr(said, each.name) for each in fields(said)}
                state = replace(state, **{name: value for name, value in known.items() if value is not None})
        return self._row_of(member, state, history.events[-1].sent_on if history.events else None)

    def _row_of(self, member: int, state: State, last_news: date | None) -> Row:
        extents = {name: getattr(state, name) for name in ("dispatched", "received", "billed")}
        return {
            "record_id": member,
            "stage": state.stage and storable(state.stage[:_LONGEST]),
            "promised": state.promised,
            "currency": state.currency and storable(state.currency[:_LONGEST]),
            "ordered": state.ordered,
            "billed_amount": state.billed_amount,
            **{name: extent and get_args(Extent).index(extent) for name, extent in extents.items()},
            "lines": [
                {"line": number, **{name: plain(quantity) for name, quantity in done.items()}}
                for number, done in (state.lines or {}).items()
            ],
            "parties": " ".join(dict.fromkeys(party.name for party in self._families.parties(member))),
            "last_news": last_news,
            "fault": self._faults.get(member),
        }

    def _having(self, hook: str) -> Iterable[Handler]:
        return (each for each in self._handlers.values() if getattr(type(each), hook) is not getattr(Handler, hook))

    def _asked(self, member: int, handler: Handler, ask: Callable[[Handler, Any], Said], about: object) -> Said | None:
        """One handler's fault costs no other its points. Its message may quote the mail."""
        try:
            return ask(handler, about)
        except Exception as error:  # noqa: BLE001 - a user's code may raise anything
            cause = str(error) if isinstance(error, BrokenContract) else type(error).__name__
            log.error("a handler failed on a record", handler=handler.category, cause=cause, places=places(error))
            self._faults[member] = f"The handler {handler.category} failed ({cause})"
            return None

    def _id(self, member: int, *parts: str) -> str:
        named = "\n".join(["point v1", fold(self._families[member].reference), *parts])
        return f"pt_{hashlib.sha256(named.encode(errors='replace')).hexdigest()[:24]}"


def plain(number: Decimal) -> str:
    return f"{number.normalize():f}"


def _state_by_default(history: History) -> State:
    record = history.record
    own = [each.name for each in history.events if each.record.reference == record.reference]
    priced = [line.quantity * line.unit_price for line in record.lines if line.unit_price is not None]
    tracked = [(line.received, line.quantity) for line in record.lines if line.received is not None]
    received = extent_of(tracked) if tracked else None
    return State(
        stage=own[-1] if own else None,
        ordered=round(sum(priced, Decimal()), 2) if priced else None,
        currency=record.attribute("currency").upper() or None,
        received=received,
    )


def _silence(sent: AnyRow, answer: Answer, asked_on: date) -> str:
    when = f"{'of' if sent.sent_at else 'sent by'} {asked_on.day} {asked_on:%b %Y}"
    return f"No answer to our {sent.template.replace('_', ' ')} {when}{_REMARKS.get(answer.progress, '')}"


def _joined(points: Iterable[Row]) -> list[Row]:
    """Without empty spans, and with no two of one point on any day. Those that meet and say the same are one."""
    found: list[Row] = []
    for point in sorted(points, key=lambda each: (each["id"], each["opens_on"])):
        last = found[-1] if found and found[-1]["id"] == point["id"] else None
        if last:
            point["opens_on"] = max(point["opens_on"], last["ends_on"])
        if point["opens_on"] >= point["ends_on"]:
            continue
        if last and last == point | {"opens_on": last["opens_on"], "ends_on": point["opens_on"]}:
            last["ends_on"] = point["ends_on"]
        else:
            found.append(point)
    return [point | {"ends_on": None} if point["ends_on"] == date.max else point for point in found]
