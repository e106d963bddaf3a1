"""Checks an invoice or a credit note against those published before: copies, corrections, accounts and order totals."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from sqlalchemy import Connection, bindparam, case, func, select
from sqlalchemy.dialects.postgresql import insert

from models.base import AnyRow
from models.bills import bank_accounts, bills
from models.states import DecisionState
from pipeline.classification.anchoring.family import Families
from pipeline.database import Lock, any_of, lock
from pipeline.extraction.bill import CREDIT_NOTE, INVOICE, Bill, bill_of, ceiling_of, differences, resembles
from pipeline.extraction.decision import Cause, Decision, Hold

__all__ = ["Bill", "Book", "bill_of", "checked", "claim", "lock_for"]

_SAME_NUMBER = select(bills).filter_by(action=bindparam("action"), number=bindparam("number")).order_by("claimed_at")
_SAME_ORDER = (
    select(*bills.c["written", "total"])
    .filter_by(action=bindparam("action"), charged_to=bindparam("order"))
    .order_by("claimed_at")
)
_NEIGHBOURS = select(*bills.c["number", "charged_to"]).where(
    any_of(bills.c.number, "numbers") | any_of(bills.c.charged_to, "orders")
)
_ACCOUNTS = select(*bank_accounts.c["issuer", "account"]).where(any_of(bank_accounts.c.issuer))
_INSERT_BILL, _INSERT_ACCOUNT = insert(bills), insert(bank_accounts)
_CORRECT = _INSERT_BILL.on_conflict_do_update(
    constraint=bills.primary_key, set_={column.name: column for column in _INSERT_BILL.excluded}
)
_ACCEPT = _INSERT_ACCOUNT.on_conflict_do_update(
    index_elements=["issuer"], set_={"account": _INSERT_ACCOUNT.excluded.account, "accepted_at": func.now()}
)


class Book:
    """The bills of one transaction, under their locks.

    One with a new number, that is the first on its order and gives no account, has nothing to be checked against.
    These need no query of their own, and are claimed together.
    """

    def __init__(self, connection: Connection, found: Sequence[Bill]) -> None:
        self._connection = connection
        self._claims: list[dict[str, object]] = []
        lock_for(connection, found)
        numbers, orders = [bill.number for bill in found], [bill.charged_to for bill in found]
        stored = connection.execute(_NEIGHBOURS, {"numbers": numbers, "orders": orders}).all() if found else []
        self._by_number = Counter([*numbers, *(row.number for row in stored)])
        self._by_order = Counter([*orders, *(row.charged_to for row in stored)])

    def checked(self, decision: Decision, bill: Bill, families: Families) -> Decision:
        return decision if self._is_plain(bill) else checked(self._connection, decision, bill, families)

    def claim(self, bill: Bill, event_id: str) -> None:
        if self._is_plain(bill):
            self._claims.append({**bill.row, "event_id": event_id, "twin": ""})
        else:
            claim(self._connection, bill, event_id)

    def close(self) -> None:
        if self._claims:
            self._connection.execute(_INSERT_BILL, self._claims)

    def _is_plain(self, bill: Bill) -> bool:
        is_alone = self._by_number[bill.number] == self._by_order[bill.charged_to] == 1
        return is_alone and not bill.account and not bill.is_capped


def lock_for(connection: Connection, found: Iterable[Bill]) -> None:
    """Until the transaction ends, no other may publish a bill that could change the verdict on one of these."""
    names = []
    for bill in found:
        names += [f"number:{bill.number}", f"order:{bill.charged_to}"]
        names += bill.issuer_names if bill.account else []
    if names:
        lock(connection, Lock.BILL, names)


def checked(connection: Connection, decision: Decision, bill: Bill, families: Families) -> Decision:
    rows = connection.execute(_SAME_NUMBER, {"action": bill.action, "number": bill.number}).all()
    earlier = _earlier(connection, [row for row in rows if row.event_id], bill)
    if not earlier:
        if any(not row.event_id and _on_one_line(connection, row, bill) for row in rows):
            detail = f"{bill.written} came before, and a person marked it as handled"
            decision = decision.held(Hold(Cause.HANDLED, detail))
        return decision.held(
            *_account_holds(connection, bill),
            *_order_holds(connection, bill, families),
            *_reissue_holds(connection, bill),
        )
    decision = replace(decision, earlier_event_id=earlier.event_id)
    if changes := _changes(connection, earlier, bill):
        detail = f"{bill.written} was published before, with another {' and '.join(changes)}"
        decision = decision.held(Hold(Cause.CORRECTION, detail))
    decision = decision.held(*_account_holds(connection, bill))
    # A copy needs no confidence: it closes unless something about it is suspect.
    if all(hold.cause in (Cause.CONFIDENCE, Cause.DOUBT, Cause.ANCHOR) for hold in decision.holds):
        copy = Hold(Cause.COPY, f"{bill.written} was published before")
        sure = decision.state is DecisionState.PUBLISHED
        return replace(decision, state=DecisionState.CLOSED, holds=(copy,)) if sure else decision.held(copy)
    return decision


def claim(
    connection: Connection, bill: Bill, event_id: str, *, supersedes: str | None = None, apart: bool = False
) -> None:
    """Takes the business key, in the transaction that publishes the event.

    Only a person's approval may retake one, or set a bill `apart` from another with its number.
    """
    twin = event_id if apart else ""
    if supersedes:
        old = bills.delete().where(bills.c.number == bill.number, bills.c.event_id == supersedes)
        twin = connection.scalar(old.returning(bills.c.twin)) or ""
    connection.execute(_CORRECT if supersedes else _INSERT_BILL, {**bill.row, "event_id": event_id, "twin": twin})
    if bill.account and bill.issuer_names:
        connection.execute(_ACCEPT, [{"issuer": name, "account": bill.account} for name in bill.issuer_names])


def _earlier(connection: Connection, rows: Sequence[AnyRow], bill: Bill) -> AnyRow | None:
    """The same bill, also where it came another way: from a second domain, through an agent, or as a bare file."""
    for row in sorted(rows, key=lambda row: (row.issuer != bill.issuer, row.total != bill.total)):
        if row.issuer == bill.issuer or (row.tax_id and row.tax_id == bill.tax_id):
            return row
        is_alike = row.record_id == bill.record_id or row.total == bill.total or "@" in (row.issuer[0], bill.issuer[0])
        if is_alike and not (row.tax_id and bill.tax_id) and _on_one_line(connection, row, bill):
            return row
    return None


def _on_one_line(connection: Connection, earlier: AnyRow, bill: Bill) -> bool:
    return Families.load(connection, [earlier.record_id, bill.record_id]).in_line(earlier.record_id, bill.record_id)


def _changes(connection: Connection, earlier: AnyRow, bill: Bill) -> list[str]:
    changes = differences(earlier, bill)
    if _new_accounts(bill, earlier.account):
        changes.append("bank account")
    return changes if _on_one_line(connection, earlier, bill) else [*changes, "record"]


def _account_holds(connection: Connection, bill: Bill) -> Iterator[Hold]:
    if not bill.account:
        return
    rows = connection.execute(_ACCOUNTS, {"ids": [*bill.issuer_names, *bill.possible_issuers]})
    known = {row.issuer: row.account for row in rows}
    lists = [known[name] for name in bill.issuer_names if name in known]
    # A bare file may be from any party of its record, so it must match one of them.
    lists += filter(None, [",".join(known[name] for name in bill.possible_issuers if name in known)])
    for accepted in lists:
        if new := _new_accounts(bill, accepted):
            endings = " or ".join(account[-4:] for account in accepted.split(","))
            detail = f"Its bank account ends in {min(new)[-4:]}, and the supplier's last accepted one in {endings}"
            yield Hold(Cause.BANK_DETAILS, f"{detail}. Confirm it by telephone")
            return


def _new_accounts(bill: Bill, accepted: str | None) -> set[str]:
    return set((bill.account or "").split(",")) - {"", *(accepted or "").split(",")}


def _reissue_holds(connection: Connection, bill: Bill) -> Iterator[Hold]:
    rows = connection.execute(_SAME_ORDER, {"action": bill.action, "order": bill.charged_to}).all()
    if alike := next((row for row in rows if resembles(row, bill)), None):
        yield Hold(Cause.DOUBT, f"{bill.written} may repeat or replace {alike.written}, which was published before")


def _order_holds(connection: Connection, bill: Bill, families: Families) -> Iterator[Hold]:
    if not bill.is_capped or bill.total is None or bill.action != INVOICE:
        return
    order = families[bill.charged_to]
    amount, currency = ceiling_of(order)
    if amount is None:
        yield Hold(Cause.ORDER_TOTAL, f"The amount of {order.reference} is not a plain number")
    elif bill.currency != currency:
        yield Hold(Cause.ORDER_TOTAL, f"{order.reference} is in {currency}, and the invoice is not")
    else:
        signed = case((bills.c.action == CREDIT_NOTE, -bills.c.total), else_=bills.c.total)
        before = connection.scalar(select(func.sum(signed)).filter_by(charged_to=order.id, currency=currency))
        if (billed := (before or 0) + bill.total) > amount:
            yield Hold(Cause.ORDER_TOTAL, f"With it, {currency} {billed} is billed on {order.reference} of {amount}")
