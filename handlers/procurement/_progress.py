"""Follows an order's goods through its news: what is promised for when, what has left, and what is late."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from decimal import Decimal
from heapq import merge
from itertools import groupby, pairwise
from typing import NamedTuple

from handlers.kit import Deadline, Event, Extent, History, Line, Record, match_lines
from handlers.procurement._billed import days_billed, is_charge

_AT_THE_PORT = ("shipment.arrived", "shipment.delivered", "customs.held", "customs.cleared")
#: The news that shows the goods to have left the supplier, and that which shows a journey to be over.
LEFT = ("goods.dispatched", "shipment.documents_received", "shipment.departed", *_AT_THE_PORT)
_LANDED = (*_AT_THE_PORT, "delivery.problem_reported")
#: The field in which each action promises that the goods will leave, and how a person would say so.
_LEAVING = {
    "order.confirmed": ("ship_date", "to ship"),
    "goods.ready": ("ready_date", "to be ready"),
    "goods.delayed": ("ready_date", "to be ready"),
    "shipment.booked": ("etd", "to depart"),
}
_ARRIVING = ("goods.dispatched", "shipment.booked", "shipment.departed", "shipment.delayed")
_OF_PARTS = ("goods.dispatched", "shipment.delivered")
_STAGES = {
    "order.confirmed": "confirmed",
    "order.change_requested": "change_requested",
    "order.rejected": "rejected",
    "goods.ready": "ready",
    "goods.delayed": "delayed",
    "goods.dispatched": "dispatched",
    "shipment.booked": "booked",
    "shipment.departed": "in_transit",
    "shipment.delayed": "delayed",
    "shipment.arrived": "arrived",
    "shipment.delivered": "delivered",
    "delivery.problem_reported": "problem_reported",
}
#: A date beyond these is a placeholder for none.
_LONG_AGO, _FAR = date(1990, 1, 1), date(2200, 1, 1)
_DAY = timedelta(days=1)


class Promise(NamedTuple):
    day: date
    what: str
    event: Event


@dataclass(frozen=True)
class Progress:
    """Where the goods are, by the mail alone."""

    stage: str | None = None
    leaving: Promise | None = None
    arriving: Promise | None = None
    left: Extent = "none"
    #: Whether the supplier's last dispatch was of a part.
    is_split: bool = False
    is_delivered: bool = False
    is_rejected: bool = False
    #: What despatch notes have listed, by the number of the line.
    listed: Mapping[str, Decimal] = field(default_factory=dict)
    #: The lines that are invoiced in full and whose receipts are not tracked, which is all the word there may be.
    billed: frozenset[str] = frozenset()

    @property
    def promises(self) -> list[Promise]:
        return [] if self.is_rejected else [each for each in (self.leaving, self.arriving) if each]

    def after(self, event: Event, *, is_of_some: bool = False, is_the_rest: bool = False) -> "Progress":
        """`is_of_some`: it is news of one lot or shipment, and others have not come so far."""
        name, now, is_called_a_part = event.name, self, _is_partial(event) and not is_the_rest
        if name == "goods.dispatched":
            now = replace(now, is_split=is_called_a_part)
        if is_of_some and not is_called_a_part and now.leaving and now.leaving.event.record == event.record:
            now = replace(now, leaving=None)
        if is_of_some and name == "order.rejected":
            return now
        # What a carrier says after a part was dispatched is said of that part.
        is_partial = is_of_some or is_called_a_part or (now.is_split and name in LEFT)
        stage = _STAGES.get(name, self.stage)
        now = replace(now, stage=f"partly_{stage}" if is_partial and name in _OF_PARTS else stage)
        if name in _STAGES and name != "delivery.problem_reported":
            now = replace(now, is_rejected=name == "order.rejected")
        if name in LEFT and is_partial:
            now = replace(now, left="part") if now.left == "none" else now
        elif name in LEFT:
            now = replace(now, left="all", leaving=None, is_delivered=now.is_delivered or name == "shipment.delivered")
        if name in _LANDED:
            now = replace(now, arriving=None)
        if name in _LEAVING and (promise := _promise(event, *_LEAVING[name])):
            now = replace(now, leaving=promise, is_delivered=False)
        elif name == "goods.ready" or (name == "shipment.delayed" and now.leaving and now.leaving.what == "to depart"):
            now = replace(now, leaving=None)
        if name in _ARRIVING and not is_partial and (promise := _promise(event, "eta", "to arrive")):
            now = replace(now, arriving=promise, is_delivered=False)
        return now

    def outstanding(self, record: Record) -> list[Line]:
        """Receipts count where they are tracked. The mail counts where they are not, or none is booked yet."""
        if self.is_rejected or (self.is_delivered and not any(line.received for line in record.lines)):
            return []
        has_gone = self.is_delivered or self.left == "all"
        lines = (line for line in record.lines if line.outstanding and line.number not in self.billed)
        goods = (line for line in lines if not is_charge(line))
        return [line for line in goods if line.received is not None or not (has_gone or self.is_listed(line))]

    def is_listed(self, line: Line) -> bool:
        return self.listed.get(line.number, 0) >= line.quantity

    def open_of(self, line: Line) -> Decimal:
        return line.outstanding - (self.listed.get(line.number, 0) if line.received is None else 0)


class _Parts:
    """A record's lots and shipments, by kind: those that have yet to leave, and those that have yet to be delivered."""

    def __init__(self, history: History) -> None:
        self._whole = history.record
        self._to_leave: dict[str, set[str]] = defaultdict(set)
        self._to_come: dict[str, set[str]] = defaultdict(set)
        for part in history.parts:
            self._to_leave[part.kind].add(part.reference)
            self._to_come[part.kind].add(part.reference)

    def others_lag(self, event: Event) -> bool:
        """Takes note of an event, and says whether it leaves others of its part's kind behind."""
        part = next((each for each in event.record.line if each.parent == self._whole), None)
        if part is None or event.name not in (*LEFT, "order.rejected"):
            return False
        is_last_news = event.name in ("shipment.delivered", "order.rejected")
        lagging = (self._to_come if is_last_news else self._to_leave)[part.kind]
        if not _is_partial(event):
            self._to_leave[part.kind].discard(part.reference)
            lagging.discard(part.reference)
        return len(lagging) > (part.reference in lagging)


def has_all_come(record: Record) -> bool:
    """By the receipts of the nearest record that has lines."""
    lines = next((each.lines for each in record.line if each.lines), ())
    return any(line.received is not None for line in lines) and not any(
        line.outstanding and not is_charge(line) for line in lines if line.received is not None or line.due_date
    )


def progress_of(history: History) -> Progress:
    return _by_day(history)[-1][1]


def lateness(history: History) -> Iterator[Deadline]:
    """One point at a time. Each further date that passes makes it a new one, though a person closed the last."""
    record = history.record
    if has_all_come(record):
        return
    for (start, progress), (end, _) in pairwise([*_by_day(history), (date.max, Progress())]):
        lines = progress.outstanding(record)
        # A promise about a lot or a shipment is that record's point, and not its order's too.
        own = [each for each in progress.promises if each.event.record.reference == record.reference]
        asked = {line.due_date for line in lines if line.due_date and _LONG_AGO < line.due_date < _FAR}
        dates = sorted(asked | {each.day for each in own})
        for passed, following in pairwise([*dates, date.max - _DAY]):
            since, until = max(start, passed + _DAY), min(end, following + _DAY)
            if since < until:
                overdue = [line for line in lines if line.due_date and dates[0] <= line.due_date <= passed]
                broken = max((each for each in own if each.day <= passed), key=lambda each: each.day, default=None)
                yield Deadline(
                    "late",
                    dates[0],
                    _summary(overdue, record.lines, broken, [each for each in progress.promises if each.day > passed]),
                    broken and broken.event,
                    since=since,
                    until=until,
                    key=passed.isoformat(),
                    lines={line.number: progress.open_of(line) for line in (lines if broken else overdue)},
                )


def _is_partial(event: Event) -> bool:
    return str(event.payload.get("partial")).lower() == "true"


def _in_words(day: date) -> str:
    return f"{day.day} {day:%b}"


def _promise(event: Event, name: str, what: str) -> Promise | None:
    """Goods that are ready on the day of the mail are ready, which is no promise."""
    day = event.date_in(name)
    earliest = event.sent_on + _DAY if event.name == "goods.ready" else event.sent_on
    return Promise(day, what, event) if day and earliest <= day < _FAR else None


def _by_day(history: History) -> list[tuple[date, Progress]]:
    """At the start, and at the end of each day that changed it. The stage is of the record's own news alone."""
    steps, own, parts = [(date.min, Progress())], {id(each) for each in history.events}, _Parts(history)
    goods, counted = [line for line in history.record.lines if not is_charge(line)], set[str]()
    untracked = {line.number for line in history.record.lines if line.received is None}
    billed = days_billed(history.record, history.events) if untracked else {}
    for day, events in groupby(merge(history.around, history.events, key=_day), _day):
        now = steps[-1][1]
        for event in events:
            if id(event) in own:
                is_of_some, is_the_rest = parts.others_lag(event), False
                if event.name == "goods.dispatched" and goods:
                    now = replace(now, listed=_with_note(now.listed, event, history.record, counted))
                    is_the_rest = all(map(now.is_listed, goods))
                now = now.after(event, is_of_some=is_of_some and not is_the_rest, is_the_rest=is_the_rest)
            else:
                now = replace(now.after(event), stage=now.stage)
        if (lines := frozenset(each for each in untracked if billed.get(each, date.max) <= day)) != now.billed:
            now = replace(now, billed=lines, leaving=now.leaving if len(lines) < len(history.record.lines) else None)
        if now != steps[-1][1]:
            steps.append((day, now))
    return steps


def _with_note(listed: Mapping[str, Decimal], event: Event, order: Record, counted: set[str]) -> Mapping[str, Decimal]:
    """Adds what a dispatch's note lists, unless its number is among the `counted`, to which it adds that."""
    papers = (each for each in event.documents if each.type in ("despatch_note", "packing_list") and each.lines)
    note = min(papers, key=lambda each: (each.type != "despatch_note", -len(each.lines)), default=None)
    if note is None or note.fields.get("number") in counted:
        return listed
    counted.update(filter(None, [note.fields.get("number")]))
    own = defaultdict[str, Decimal](Decimal)
    for pair in (each for each in match_lines(note.lines, order.lines).pairs if each.is_sure):
        own[pair.line.number] += pair.quantity or 0
    # A note of a part that lists the whole gives what was ordered, and not what was sent.
    if _is_partial(event) and all(own[line.number] >= line.quantity for line in order.lines if not is_charge(line)):
        return listed
    return {**listed, **{number: listed.get(number, 0) + quantity for number, quantity in own.items()}}


def _day(event: Event) -> date:
    return event.sent_on


def _summary(overdue: Sequence[Line], lines: Sequence[Line], broken: Promise | None, ahead: Sequence[Promise]) -> str:
    parts = []
    if overdue:
        counted = f"Line {overdue[0].number}" if len(overdue) == 1 else f"{len(overdue)} of {len(lines)} lines"
        state = "not come in full" if any(line.received for line in overdue) else "not come"
        state = "not been reported sent" if all(line.received is None for line in overdue) else state
        parts.append(f"{counted} {'has' if len(overdue) == 1 else 'have'} {state}")
    if broken:
        parts.append(f"Promised {broken.what} on {_in_words(broken.day)}")
    if ahead:
        parts.append(f"Now promised {ahead[0].what} on {_in_words(ahead[0].day)}")
    return ". ".join(parts)
