"""Holds the waiting actions that have a business key against each other, and against the published ones."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from sqlalchemy import Connection, func, select

from handlers.kit import ActionSpec
from models.bills import bank_accounts
from models.decisions import events
from models.items import items
from models.review import tasks
from pipeline.core.database import among
from pipeline.decisions.delivery.events import WITHDRAWN
from pipeline.decisions.keyed import KeyedAction, differences, has_other_sender, resembles
from pipeline.item import codec
from pipeline.item.decision import Cause, Hold
from pipeline.records.anchoring.family import Families
from pipeline.review.deciding.publishing import holds_on
from pipeline.review.states import WAITS

_WAITING = (
    select(*tasks.c["item_id", "bills"])
    .select_from(tasks.join(items))
    .where(WAITS, func.jsonb_array_length(tasks.c.bills) > 0)
    .order_by(items.c.received_at, items.c.id)
)
#: A standing account may have thousands waiting. Publishing compares a bill with them all.
_MOST_COMPARED = 50


class Waiting(NamedTuple):
    item_id: str
    keyed: KeyedAction


Found = Iterator[tuple[Waiting, Hold]]


class KeyConflicts:
    """It remembers how each fared against the published ones, until more is published."""

    def __init__(self, specs: Mapping[str, ActionSpec]) -> None:
        self._names = [WITHDRAWN, *(spec.name for spec in specs.values() if spec.key)]
        self._latest: int | None = None
        self._holds: dict[KeyedAction, Sequence[Hold]] = {}

    def find(self, connection: Connection) -> Sequence[tuple[str, Hold]]:
        rows = connection.execute(_WAITING).all()
        waiting = [Waiting(row.item_id, codec.load(KeyedAction, each)) for row in rows for each in row.bills]
        return [(each.item_id, hold) for each, hold in self._conflicts(connection, waiting)] if waiting else []

    def _conflicts(self, connection: Connection, waiting: Sequence[Waiting]) -> Found:
        families = Families.load(connection, {each.keyed.record_id for each in waiting})
        latest = connection.scalar(select(func.max(events.c.sequence)).where(events.c.name.in_(self._names)))
        known, self._holds, self._latest = self._holds if latest == self._latest else {}, {}, latest
        sound = []
        for each in waiting:
            holds = known[each.keyed] if each.keyed in known else holds_on(connection, each.keyed)
            self._holds[each.keyed] = holds
            yield from ((each, hold) for hold in holds)
            if all(hold.cause is Cause.DOUBT for hold in holds):
                sound.append(each)
        repeats = list(_repeats(sound, families))
        yield from repeats
        yield from _accounts(connection, sound)
        copies = {each for each, hold in repeats if hold.cause is Cause.COPY}
        yield from _reissues([each for each in sound if each.keyed.is_payable and each not in copies])


def _repeats(waiting: Sequence[Waiting], families: Families) -> Found:
    """Of two copies the later one is held. Two versions are both held, since either may be the wrong one."""
    earlier: dict[tuple[str, str], list[Waiting]] = defaultdict(list)
    for each in waiting:
        keyed = each.keyed
        versions = [one for one in earlier[keyed.action, keyed.number] if _is_same_issuer(one.keyed, keyed, families)]
        others = [one for one in versions if one.item_id != each.item_id]
        changes = {one: _changes(one.keyed, keyed, families) for one in others}
        if not all(changes.values()):
            yield each, Hold(Cause.COPY, f"{keyed.written} also came in an earlier mail, which waits too")
            continue
        for other, unlike in changes.items():
            detail = f"{keyed.written} also waits in another mail, with another {' and '.join(unlike)}"
            yield from ((one, Hold(Cause.CORRECTION, detail)) for one in (other, each))
        earlier[keyed.action, keyed.number].append(each)


def _is_same_issuer(one: KeyedAction, other: KeyedAction, families: Families) -> bool:
    is_named = not set(one.issuer_names).isdisjoint(other.issuer_names)
    return is_named or (not (one.tax_id and other.tax_id) and families.in_line(one.record_id, other.record_id))


def _changes(one: KeyedAction, other: KeyedAction, families: Families) -> list[str]:
    sender = ["sender"] if not one.is_payable and has_other_sender(one, other) else []
    return differences(one, other) + sender + ([] if families.in_line(one.record_id, other.record_id) else ["record"])


def _accounts(connection: Connection, waiting: Sequence[Waiting]) -> Found:
    """For suppliers with no accepted account. Only one that came first, and more often than any other, is believed."""
    by_name: dict[str, list[Waiting]] = defaultdict(list)
    for each in waiting:
        for name in (*each.keyed.issuer_names, *each.keyed.possible_issuers) if each.keyed.account else ():
            by_name[name].append(each)
    accepted = set(connection.scalars(select(bank_accounts.c.issuer).where(among(bank_accounts.c.issuer, [*by_name]))))
    held = set()
    for name, own in by_name.items():
        given = Counter(each.keyed.account or "" for each in own)
        first, *others = given
        if name in accepted or all(_within(other, first) for other in others):
            continue
        is_usual = all(given[first] > given[other] for other in others)
        for each in own:
            account = each.keyed.account or ""
            if each not in held and not (is_usual and _within(account, first)):
                held.add(each)
                rival = next(other for other in given if other != account)
                detail = f"Its bank account ends in {_endings(account)}, and that of another waiting bill"
                yield each, Hold(Cause.BANK_DETAILS, f"{detail} in {_endings(rival)}. Confirm it by telephone")


def _within(accounts: str, others: str) -> bool:
    return set(accounts.split(",")) <= set(others.split(","))


def _endings(accounts: str) -> str:
    return " or ".join(account[-4:] for account in accounts.split(","))


def _reissues(waiting: Sequence[Waiting]) -> Found:
    earlier: dict[tuple[int, str], dict[str, KeyedAction]] = defaultdict(dict)
    for each in waiting:
        keyed, before = each.keyed, earlier[each.keyed.charged_to, each.keyed.action]
        if keyed.number in before:
            continue
        latest = islice(reversed(before.values()), _MOST_COMPARED)
        if alike := next((one for one in latest if resembles(one, keyed)), None):
            yield each, Hold(Cause.DOUBT, f"{keyed.written} may repeat or replace {alike.written}, which waits too")
        before[keyed.number] = keyed
