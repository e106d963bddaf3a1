"""Checks an action that has a business key against those published before: copies, corrections and accounts."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from sqlalchemy import Connection, bindparam, select
from sqlalchemy.dialects.postgresql import insert

from models.base import AnyRow
from models.bills import bills
from models.states import DecisionState
from pipeline.core.database import Lock, any_of, lock
from pipeline.core.references import key_of
from pipeline.decisions import accepted_accounts, marks
from pipeline.decisions.bill import Bill, differences, has_other_sender, resembles
from pipeline.item.decision import Cause, Decision, Hold
from pipeline.records.anchoring.family import Families

_SAME_NUMBER = select(bills).filter_by(action=bindparam("action"), number=bindparam("number")).order_by("claimed_at")
_SAME_ORDER = (
    select(*bills.c["written", "total", "record_id", "lines", "party_to"])
    .where(bills.c.action == bindparam("action"), any_of(bills.c.charged_to, "orders"))
    .order_by("claimed_at")
)
_INSERT_BILL = insert(bills)
_CORRECT = _INSERT_BILL.on_conflict_do_update(
    constraint=bills.primary_key, set_={column.name: column for column in _INSERT_BILL.excluded}
)


def lock_for(connection: Connection, found: Iterable[Bill]) -> None:
    """Until the transaction ends, no other may publish a bill that could change the verdict on one of these."""
    names = []
    for bill in found:
        names += [*(f"number:{number}" for number in bill.numbers), f"order:{bill.charged_to}"]
        names += bill.issuer_names if bill.account else []
    if names:
        lock(connection, Lock.BILL, names)


def checked(connection: Connection, decision: Decision, bill: Bill) -> Decision:
    rows = connection.execute(_SAME_NUMBER, {"action": bill.action, "number": bill.number}).all()
    earlier = _earlier(connection, rows, bill)
    if not earlier:
        decision = decision.held(*marks.holds(connection, bill))
        decision = decision.held(*accepted_accounts.holds_of_bill(connection, bill))
        if replaced := _replaced(connection, bill):
            correction = Hold(Cause.CORRECTION, f"{bill.written} corrects {bill.replaces}, which was published before")
            return replace(decision, earlier_event_id=replaced.event_id).held(correction)
        if bill.replaces:
            advice = ". Check that it is unpaid" if bill.is_payable else ""
            detail = f"{bill.written} corrects {bill.replaces}, which was not published here{advice}"
            decision = decision.held(Hold(Cause.CORRECTION, detail))
        return decision.held(*_reissue_holds(connection, bill))
    decision = replace(decision, earlier_event_id=earlier.event_id)
    if changes := _changes(connection, earlier, bill):
        detail = f"{bill.written} was published before, with another {' and '.join(changes)}"
        decision = decision.held(Hold(Cause.CORRECTION, detail))
    decision = decision.held(*accepted_accounts.holds_of_bill(connection, bill))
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
    for number in bill.numbers - {bill.number}:
        # The bill that it corrects may yet arrive, and is then known as one that has had its event.
        known = {name: bill.row[name] for name in ("issuer", "action", "record_id", "tax_id", "account")}
        connection.execute(_INSERT_BILL.on_conflict_do_nothing(), {**known, "number": number, "event_id": event_id})
    accepted_accounts.accept(connection, bill)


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
    if accepted_accounts.new_accounts(bill.account, earlier.account):
        changes.append("bank account")
    if not bill.is_payable and has_other_sender(earlier, bill):
        changes.append("sender")
    return changes if _on_one_line(connection, earlier, bill) else [*changes, "record"]


def _replaced(connection: Connection, bill: Bill) -> AnyRow | None:
    """The published bill that it says it corrects."""
    if not bill.replaces:
        return None
    rows = connection.execute(_SAME_NUMBER, {"action": bill.action, "number": key_of(bill.replaces)[:200]}).all()
    return _earlier(connection, rows, bill)


def _reissue_holds(connection: Connection, bill: Bill) -> Iterator[Hold]:
    if not bill.is_payable:
        return
    wanted = {"action": bill.action, "orders": list(bill.party_to)}
    if alike := next((row for row in connection.execute(_SAME_ORDER, wanted).all() if resembles(row, bill)), None):
        yield Hold(Cause.DOUBT, f"{bill.written} may repeat or replace {alike.written}, which was published before")
