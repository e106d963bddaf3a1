"""Checks and claims the business keys of the mails that one transaction decides."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from sqlalchemy import CompoundSelect, Connection, func, insert, null, select, union_all

from models.bills import bills, key_marks
from pipeline.core.database import any_of, shares_any
from pipeline.decisions.business_keys import checked, claim, lock_for
from pipeline.decisions.keyed import KeyedAction, differences, keyed_action_of
from pipeline.decisions.keyed_ids import KeyedIds
from pipeline.decisions.ruling import Case
from pipeline.item.decision import Cause, Decision, Hold

_NEIGHBOURS: CompoundSelect[Any] = union_all(
    select(*bills.c["number", "charged_to"]).where(
        any_of(bills.c.number, "numbers") | any_of(bills.c.charged_to, "orders")
    ),
    select(null(), func.unnest(bills.c.shared_with)).where(shares_any(bills.c.shared_with, "shared")),
    select(key_marks.c.number, null()).where(any_of(key_marks.c.number, "marked")),
)


class Book:
    """It takes their locks.

    One with a new number, that is the first on its order and gives no account, has nothing to be checked against.
    These need no query of their own, and are claimed together.
    """

    def __init__(self, connection: Connection, mails: Iterable[tuple[Case, Sequence[Decision]]]) -> None:
        self._connection = connection
        self._claims: list[dict[str, object]] = []
        #: By item, and then by topic and action.
        self._keyed = {case.dossier.id: _keyed_actions_of(case, decisions) for case, decisions in mails}
        found = [keyed for own in self._keyed.values() for keyed in own.values()]
        lock_for(connection, found)
        self._ids = KeyedIds(connection, found)
        numbers = [each for keyed in found for each in keyed.numbers]
        orders = [each for keyed in found for each in keyed.orders]
        wanted = {"numbers": numbers, "marked": numbers, "orders": orders, "shared": orders}
        stored = connection.execute(_NEIGHBOURS, wanted).all() if found else []
        self._by_number = Counter([*numbers, *(row.number for row in stored)])
        charged = [each for keyed in found for each in (keyed.charged_to, *keyed.shared_with)]
        self._by_order = Counter([*charged, *(row.charged_to for row in stored)])

    def checked(self, item_id: str, decision: Decision) -> Decision:
        own = self._keyed[item_id]
        if (keyed := own.get((decision.topic, decision.name))) is None:
            return decision
        if unlike := [label for each in _versions(keyed, own.values()) for label in differences(each, keyed)]:
            twice = Hold(Cause.DOCUMENT, f"The mail holds {keyed.written} twice, with another {unlike[0]}")
            decision = decision.held(twice)
        return decision if self._is_plain(keyed) else checked(self._connection, decision, keyed)

    def claimed(self, item_id: str, decision: Decision) -> Decision:
        """For one that is published. If it has a key, its event's id follows from that."""
        if (keyed := self._keyed[item_id].get((decision.topic, decision.name))) is None:
            return decision
        event_id = self._ids.take(keyed)
        if self._is_plain(keyed):
            self._claims.append({**keyed.row, "event_id": event_id, "twin": ""})
        else:
            decision = replace(decision, bank_account=claim(self._connection, keyed, event_id))
        return replace(decision, event_id=event_id)

    def close(self) -> None:
        self._ids.close()
        if self._claims:
            self._connection.execute(insert(bills), self._claims)

    def _is_plain(self, keyed: KeyedAction) -> bool:
        is_alone = self._by_number[keyed.number] == sum(self._by_order[each] for each in keyed.party_to) == 1
        return is_alone and not (keyed.account or keyed.replaces or keyed.shared_with)


def _keyed_actions_of(case: Case, decisions: Sequence[Decision]) -> dict[tuple[str, str], KeyedAction]:
    """One mail may hold a bill twice, as PDF and XML. What either says of accounts counts for both."""
    read = ((each, keyed_action_of(each, case.specs[each.name], case.dossier, case.families)) for each in decisions)
    found = {(each.topic, each.name): keyed for each, keyed in read if keyed}

    def with_all_accounts(keyed: KeyedAction) -> KeyedAction:
        given = {one for each in _versions(keyed, found.values()) if each.account for one in each.account.split(",")}
        return replace(keyed, account=",".join(sorted(given)) or None)

    return {place: with_all_accounts(keyed) for place, keyed in found.items()}


def _versions(keyed: KeyedAction, others: Iterable[KeyedAction]) -> Iterator[KeyedAction]:
    return (each for each in others if (each.action, each.number) == (keyed.action, keyed.number))
