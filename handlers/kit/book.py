"""What a handler tells the order book: how a record stands, and what it waits for."""

import datetime
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Literal

from handlers.kit.view import Event, Record

Extent = Literal["none", "part", "all"]
DeadlineKind = Literal["late", "due", "missing"]


@dataclass(frozen=True)
class History:
    record: Record
    #: The standing events of the record and of those below it, by date. An account has only its own.
    events: Sequence[Event] = ()
    #: Those of the records above it, and of the records of other kinds beside it, as a shipment is beside a lot.
    around: Sequence[Event] = ()
    #: Fetches the text of an event's documents and of its mail. It is empty once the mail has been purged.
    text_of: Callable[[Event], str] = field(default=lambda _: "", repr=False)
    #: The records directly under it, but for those whose status says that they have ended.
    parts: Sequence[Record] = ()

    def own(self, *names: str) -> list[Event]:
        """The events of these names on the record itself."""
        return [each for each in self.events if each.name in names and each.record.reference == self.record.reference]

    def day_after(self, event: Event, *names: str) -> datetime.date | None:
        """The day of the first event with one of these names that follows `event`."""
        place = next(place for place, each in enumerate(self.events) if each is event)
        return next((each.sent_on for each in self.events[place + 1 :] if each.name in names), None)


@dataclass(frozen=True)
class Deadline:
    """A point opens for it: if `late`, the day after its date; if `due`, some days before; if `missing`, on it."""

    kind: DeadlineKind
    #: With None there is no deadline.
    date: datetime.date | None
    #: What is wrong once the point is open, for a person.
    summary: str
    #: The news that set it. Its sender is the point's party.
    event: Event | None = None
    #: The day from which it is known, if that is not its event's day, and the day on which news cleared it.
    since: datetime.date | None = field(default=None, kw_only=True)
    until: datetime.date | None = field(default=None, kw_only=True)
    #: What tells it from the record's other points of its kind. By default, its date.
    key: str = field(default="", kw_only=True)
    #: The quantity that is outstanding, by the number of the record's line.
    lines: Mapping[str, Decimal] = field(default_factory=dict, kw_only=True, hash=False)


@dataclass(frozen=True)
class State:
    """How a record stands. What is None is left to other handlers, and then to the record's lines and last action."""

    stage: str | None = None
    promised: datetime.date | None = None
    ordered: Decimal | None = None
    billed_amount: Decimal | None = None
    currency: str | None = None
    dispatched: Extent | None = None
    received: Extent | None = None
    billed: Extent | None = None
    #: The quantities that are `dispatched` and `billed`, by the number of the record's line.
    lines: Mapping[str, Mapping[str, Decimal]] | None = field(default=None, hash=False)


def extent_of(done: Sequence[tuple[Decimal, Decimal]]) -> Extent:
    """Of pairs of what is done and what was ordered."""
    if all(part >= whole for part, whole in done):
        return "all"
    return "part" if any(part > 0 for part, _ in done) else "none"
