"""Checks an invoice or a credit note against those published before: copies, corrections, accounts and order totals."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from sqlalchemy import Connection, bindparam, case, func, select
from sqlalchemy.dialects.postgresql import insert

from handlers.kit import find_amounts
from models.base import AnyRow
from models.bills import bank_accounts, bills
from models.states import DecisionState
from pipeline.classification.anchoring.family import Families, Node
from pipeline.database import Lock, among, any_of, lock
from pipeline.dossier import Dossier
from pipeline.extraction.decision import Cause, Decision, Hold
from pipeline.records.keys import key_of
from pipeline.records.parties import party_named_by

INVOICE, CREDIT_NOTE = "invoice.received", "credit_note.received"

_SAME_NUMBER = select(bills).filter_by(action=bindparam("action"), number=bindparam("number")).order_by("claimed_at")
_KNOWN = select(bills.c.number).where(any_of(bills.c.number))
_INSERT_BILL, _INSERT_ACCOUNT = insert(bills), insert(bank_accounts)
_CORRECT = _INSERT_BILL.on_conflict_do_update(
    constraint=bills.primary_key, set_={column.name: column for column in _INSERT_BILL.excluded}
)
_ACCEPT = _INSERT_ACCOUNT.on_conflict_do_update(
    index_elements=["issuer"], set_={"account": _INSERT_ACCOUNT.excluded.account, "accepted_at": func.now()}
)


@dataclass(frozen=True)
class Bill:
    #: The party that sent it; for a bare file, `@` and its tax id or name. With the next two it is the business key.
    issuer: str
    action: str
    number: str
    record_id: int
    tax_id: str | None
    total: Decimal | None
    currency: str | None
    due_date: str | None
    #: Every account that it gives, in order and separated by commas.
    account: str | None
    charged_to: int | None

    @property
    def issuer_names(self) -> list[str]:
        """A supplier is the same one whether it is known by its domain or by its tax id."""
        return sorted({self.issuer, f"@{self.tax_id or ''}"} - {"@"})


def bill_of(decision: Decision, dossier: Dossier, families: Families) -> Bill | None:
    if decision.name not in (INVOICE, CREDIT_NOTE) or not decision.anchor or "number" not in decision.payload:
        return None
    record_id, payload = decision.anchor.record_id, decision.payload
    fields = next((document.fields for document in dossier.documents if document.id == decision.topic), {})
    printed = [fields.get("iban", ""), fields.get("account", ""), *fields.get("other_ibans", "").split(",")]
    accounts = set(map(key_of, printed))
    tax_id = key_of(fields.get("issuer_tax_id", ""))
    if dossier.author:
        issuer = party_named_by(dossier.author, families.parties(record_id))
    else:
        issuer = f"@{tax_id or key_of(fields.get('issuer', ''))}"
    order = next((families[each] for each in families.line(record_id) if _column(families[each], "amount")), None)
    # A forwarder's bill for a shipment is no part of the order's price.
    is_supplier = order and (order.id == record_id or not order.parties or families.lists(order.id, dossier.author))
    return Bill(
        issuer=issuer[:300],
        action=decision.name,
        number=key_of(payload["number"])[:200],
        record_id=record_id,
        tax_id=tax_id[:100] or None,
        total=Decimal(payload["total"]) if "total" in payload else None,
        currency=payload.get("currency"),
        due_date=payload.get("due_date"),
        account=",".join(sorted(accounts - {""})) or None,
        charged_to=order.id if order and (is_supplier or not dossier.author) else None,
    )


class Book:
    """The bills of one transaction, under their locks.

    Most have a number that is new, and nothing else to look up. These need no query, and are claimed together.
    """

    def __init__(self, connection: Connection, found: Sequence[Bill]) -> None:
        self._connection = connection
        self._claims: list[dict[str, object]] = []
        lock_for(connection, found)
        numbers = [bill.number for bill in found]
        self._seen = Counter([*numbers, *(connection.scalars(_KNOWN, {"ids": numbers}) if numbers else ())])

    def checked(self, decision: Decision, bill: Bill, families: Families) -> Decision:
        return decision if self._is_plain(bill) else checked(self._connection, decision, bill, families)

    def claim(self, bill: Bill, event_id: str) -> None:
        if self._is_plain(bill):
            self._claims.append({**vars(bill), "event_id": event_id, "twin": ""})
        else:
            claim(self._connection, bill, event_id)

    def close(self) -> None:
        if self._claims:
            self._connection.execute(_INSERT_BILL, self._claims)

    def _is_plain(self, bill: Bill) -> bool:
        return self._seen[bill.number] == 1 and not bill.account and not bill.charged_to


def lock_for(connection: Connection, found: Iterable[Bill]) -> None:
    """Until the transaction ends, no other may publish a bill that could change the verdict on one of these."""
    names = []
    for bill in found:
        names.append(f"number:{bill.number}")
        names += [f"order:{bill.charged_to}"] if bill.charged_to else []
        names += bill.issuer_names if bill.account else []
    if names:
        lock(connection, Lock.BILL, names)


def checked(connection: Connection, decision: Decision, bill: Bill, families: Families) -> Decision:
    earlier = _earlier(connection, bill)
    if earlier:
        decision = replace(decision, earlier_event_id=earlier.event_id)
        changes = _changes(connection, earlier, bill)
        if changes:
            detail = f"{decision.payload['number']} was published before, with another {' and '.join(changes)}"
            decision = decision.held(Hold(Cause.CORRECTION, detail))
    decision = decision.held(*_account_holds(connection, bill))
    if not earlier:
        return decision.held(*_order_holds(connection, bill, families))
    # A copy needs no confidence: it closes unless something about it is suspect.
    if all(hold.cause in (Cause.CONFIDENCE, Cause.DOUBT, Cause.ANCHOR) for hold in decision.holds):
        copy = Hold(Cause.COPY, f"{decision.payload['number']} was published before")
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
    connection.execute(_CORRECT if supersedes else _INSERT_BILL, {**vars(bill), "event_id": event_id, "twin": twin})
    if bill.account and bill.issuer_names:
        connection.execute(_ACCEPT, [{"issuer": name, "account": bill.account} for name in bill.issuer_names])


def withdraw(connection: Connection, event_id: str) -> str | None:
    """Frees the key of a bill that a person corrects. Returns its number if a separate bill shares it."""
    old = connection.execute(
        bills.delete().filter_by(event_id=event_id).returning(*bills.c["issuer", "action", "number"])
    ).first()
    return connection.scalar(select(bills.c.number).filter_by(**old._asdict()).limit(1)) if old else None


def _earlier(connection: Connection, bill: Bill) -> AnyRow | None:
    """The same bill, also where it came another way: from a second domain, through an agent, or as a bare file."""
    rows = connection.execute(_SAME_NUMBER, {"action": bill.action, "number": bill.number}).all()
    for row in sorted(rows, key=lambda row: (row.issuer != bill.issuer, row.total != bill.total)):
        if row.issuer == bill.issuer or (row.tax_id and row.tax_id == bill.tax_id):
            return row
        could_be = not (row.tax_id and bill.tax_id) and (
            "@" in (row.issuer[0], bill.issuer[0]) or row.total == bill.total
        )
        if could_be and _on_one_line(connection, row, bill):
            return row
    return None


def _on_one_line(connection: Connection, earlier: AnyRow, bill: Bill) -> bool:
    return Families.load(connection, [earlier.record_id, bill.record_id]).in_line(earlier.record_id, bill.record_id)


def _changes(connection: Connection, earlier: AnyRow, bill: Bill) -> list[str]:
    labels = {"total": "total", "currency": "currency", "due_date": "due date"}
    pairs = {label: (getattr(earlier, name), getattr(bill, name)) for name, label in labels.items()}
    changes = [label for label, (old, new) in pairs.items() if None not in (old, new) and old != new]
    if _new_accounts(bill, earlier.account):
        changes.append("bank account")
    return changes if _on_one_line(connection, earlier, bill) else [*changes, "record"]


def _account_holds(connection: Connection, bill: Bill) -> Iterator[Hold]:
    if bill.account:
        known = select(bank_accounts.c.account).where(among(bank_accounts.c.issuer, bill.issuer_names))
        for accepted in connection.scalars(known):
            if new := _new_accounts(bill, accepted):
                endings = " or ".join(account[-4:] for account in accepted.split(","))
                detail = f"Its bank account ends in {min(new)[-4:]}, and the supplier's last accepted one in {endings}"
                yield Hold(Cause.BANK_DETAILS, f"{detail}. Confirm it by telephone")
                return


def _new_accounts(bill: Bill, accepted: str | None) -> set[str]:
    return set((bill.account or "").split(",")) - {"", *(accepted or "").split(",")}


def _order_holds(connection: Connection, bill: Bill, families: Families) -> Iterator[Hold]:
    if bill.charged_to is None or bill.total is None or bill.action != INVOICE:
        return
    order = families[bill.charged_to]
    written, currency = _column(order, "amount"), _column(order, "currency").upper()
    if not currency:
        return
    amount = _amount(written)
    if amount is None:
        yield Hold(Cause.ORDER_TOTAL, f"The amount of {order.reference}, {written!r}, is not a number")
    elif bill.currency != currency:
        yield Hold(Cause.ORDER_TOTAL, f"{order.reference} is in {currency}, and the invoice is not")
    else:
        signed = case((bills.c.action == CREDIT_NOTE, -bills.c.total), else_=bills.c.total)
        before = connection.scalar(select(func.sum(signed)).filter_by(charged_to=order.id, currency=currency))
        if (billed := (before or 0) + bill.total) > amount:
            yield Hold(Cause.ORDER_TOTAL, f"With it, {currency} {billed} is billed on {order.reference} of {amount}")


def _column(order: Node, name: str) -> str:
    return next((value for title, value in order.attributes.items() if title.strip().lower() == name), "")


def _amount(written: str) -> Decimal | None:
    found = list(find_amounts(f"USD {written.strip('$€£¥ ')}"))
    return found[0].value.amount if len(found) == 1 else None
