"""Checks an action that has a business key against those published before: copies, corrections and accounts."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from sqlalchemy import Connection, bindparam, select
from sqlalchemy.dialects.postgresql import insert

from models.base import AnyRow
from models.bills import bills
from models.states import DecisionState
from pipeline.core.database import Lock, any_of, lock, shares_any
from pipeline.core.references import key_of
from pipeline.decisions import accepted_accounts, marks
from pipeline.decisions.keyed import KeyedAction, differences, has_other_sender, issuer_names, resembles
from pipeline.item.decision import Cause, Decision, Hold
from pipeline.records.anchoring.family import Families

_SAME_NUMBER = select(bills).filter_by(action=bindparam("action"), number=bindparam("number")).order_by("claimed_at")
_SAME_ORDER = (
    select(*bills.c["written", "total", "record_id", "lines", "party_to", "shared_with"])
    .where(bills.c.action == bindparam("action"), bills.c.charged_to.is_not(None))
    .where(any_of(bills.c.charged_to, "orders") | shares_any(bills.c.shared_with, "shared"))
    .order_by("claimed_at")
)
_INSERT = insert(bills)
_CORRECT = _INSERT.on_conflict_do_update(
    constraint=bills.primary_key, set_={column.name: column for column in _INSERT.excluded}
)


def lock_for(connection: Connection, found: Iterable[KeyedAction]) -> None:
    """Until the transaction ends, no other may publish an action that could change the verdict on one of these."""
    names = []
    for keyed in found:
        names += _lock_names(keyed.numbers, keyed.charged_to, keyed.issuer_names if keyed.account else ())
    if names:
        lock(connection, Lock.BUSINESS_KEY, names)


def lock_published(connection: Connection, event_id: str) -> None:
    """The same locks, for the keys that an event holds."""
    names = []
    for row in connection.execute(select(bills).filter_by(event_id=event_id)):
        names += _lock_names([row.number], row.charged_to, issuer_names(row))
    lock(connection, Lock.BUSINESS_KEY, names)


def _lock_names(numbers: Iterable[str], charged_to: int | None, issuers: Iterable[str]) -> list[str]:
    return [*(f"number:{number}" for number in numbers), f"order:{charged_to}", *issuers]


def checked(connection: Connection, decision: Decision, keyed: KeyedAction) -> Decision:
    rows = connection.execute(_SAME_NUMBER, {"action": keyed.action, "number": keyed.number}).all()
    earlier = _earlier(connection, rows, keyed)
    if not earlier:
        decision = decision.held(*marks.holds(connection, keyed))
        decision = decision.held(*accepted_accounts.holds_of_action(connection, keyed))
        if replaced := _replaced(connection, keyed):
            correction = Hold(
                Cause.CORRECTION, f"{keyed.written} corrects {keyed.replaces}, which was published before"
            )
            return replace(decision, earlier_event_id=replaced.event_id).held(correction)
        if keyed.replaces:
            advice = ". Check that it is unpaid" if keyed.is_payable else ""
            detail = f"{keyed.written} corrects {keyed.replaces}, which was not published here{advice}"
            decision = decision.held(Hold(Cause.CORRECTION, detail))
        return decision.held(*_reissue_holds(connection, keyed))
    decision = replace(decision, earlier_event_id=earlier.event_id)
    if changes := _changes(connection, earlier, keyed):
        detail = f"{keyed.written} was published before, with another {' and '.join(changes)}"
        decision = decision.held(Hold(Cause.CORRECTION, detail))
    decision = decision.held(*accepted_accounts.holds_of_action(connection, keyed))
    # A copy needs no confidence: it closes unless something about it is suspect.
    if all(hold.cause in (Cause.CONFIDENCE, Cause.DOUBT, Cause.ANCHOR) for hold in decision.holds):
        copy = Hold(Cause.COPY, f"{keyed.written} was published before")
        sure = decision.state is DecisionState.PUBLISHED
        return replace(decision, state=DecisionState.CLOSED, holds=(copy,)) if sure else decision.held(copy)
    return decision


def claim(
    connection: Connection, keyed: KeyedAction, event_id: str, *, supersedes: str | None = None, apart: bool = False
) -> str | None:
    """Takes the business key, in the transaction that publishes the event. Returns what that says of its account.

    Only a person's approval may retake one, or set an action `apart` from another with its number.
    """
    twin = event_id if apart else ""
    if supersedes:
        old = bills.delete().where(bills.c.number == keyed.number, bills.c.event_id == supersedes)
        twin = connection.scalar(old.returning(bills.c.twin)) or ""
    connection.execute(_CORRECT if supersedes else _INSERT, {**keyed.row, "event_id": event_id, "twin": twin})
    for number in keyed.numbers - {keyed.number}:
        # The action that it corrects may yet arrive, and is then known as one that has had its event.
        known = {name: keyed.row[name] for name in ("issuer", "action", "record_id", "tax_id", "account")}
        connection.execute(_INSERT.on_conflict_do_nothing(), {**known, "number": number, "event_id": event_id})
    return accepted_accounts.accept(connection, keyed)


def _earlier(connection: Connection, rows: Sequence[AnyRow], keyed: KeyedAction) -> AnyRow | None:
    """The same action, also where it came another way: from a second domain, through an agent, or as a bare file."""
    for row in sorted(rows, key=lambda row: (row.issuer != keyed.issuer, row.total != keyed.total)):
        if row.issuer == keyed.issuer or (row.tax_id and row.tax_id == keyed.tax_id):
            return row
        is_alike = (
            row.record_id == keyed.record_id or row.total == keyed.total or "@" in (row.issuer[0], keyed.issuer[0])
        )
        if is_alike and not (row.tax_id and keyed.tax_id) and _on_one_line(connection, row, keyed):
            return row
    return None


def _on_one_line(connection: Connection, earlier: AnyRow, keyed: KeyedAction) -> bool:
    return Families.load(connection, [earlier.record_id, keyed.record_id]).in_line(earlier.record_id, keyed.record_id)


def _changes(connection: Connection, earlier: AnyRow, keyed: KeyedAction) -> list[str]:
    changes = differences(earlier, keyed)
    if accepted_accounts.new_accounts(keyed.account, earlier.account):
        changes.append("bank account")
    if not keyed.is_payable and has_other_sender(earlier, keyed):
        changes.append("sender")
    return changes if _on_one_line(connection, earlier, keyed) else [*changes, "record"]


def _replaced(connection: Connection, keyed: KeyedAction) -> AnyRow | None:
    """The published action that it says it corrects."""
    if not keyed.replaces:
        return None
    rows = connection.execute(_SAME_NUMBER, {"action": keyed.action, "number": key_of(keyed.replaces)[:200]}).all()
    return _earlier(connection, rows, keyed)


def _reissue_holds(connection: Connection, keyed: KeyedAction) -> Iterator[Hold]:
    if not keyed.is_payable:
        return
    wanted = {"action": keyed.action, "orders": keyed.orders, "shared": keyed.orders}
    if alike := next((row for row in connection.execute(_SAME_ORDER, wanted).all() if resembles(row, keyed)), None):
        yield Hold(Cause.DOUBT, f"{keyed.written} may repeat or replace {alike.written}, which was published before")
