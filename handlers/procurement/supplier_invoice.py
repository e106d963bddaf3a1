from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from decimal import Decimal

from handlers.kit import (
    Action,
    ActionSpec,
    Comparison,
    CuedHandler,
    Deadline,
    Document,
    Event,
    History,
    Lexicon,
    Mail,
    Reason,
    Record,
    Resolution,
    Router,
    Unsure,
    find_amounts,
    values,
)
from handlers.procurement import _ceiling, _documents, _payments, _shares
from handlers.procurement._three_way import ThreeWay
from handlers.procurement._typed_bill import typed_bill

WORDS = Lexicon(__file__)
#: The most by which an amount due may be rounded up.
ROUNDING = Decimal(1)


class SupplierInvoice(CuedHandler):
    category = "supplier_invoice"
    description = (
        "A supplier or a service provider presents a new invoice for payment, or has issued a credit note, attached "
        "or written out in the mail. Not a proforma, a draft, a promise of either, a receipt, a statement, a demand "
        "for customs duty, or the commercial invoice in a set of shipping documents. A reminder is not an invoice, "
        "even with a copy of the invoice attached."
    )
    document_specs = (_documents.INVOICE, _documents.PROFORMA_INVOICE, _documents.CREDIT_NOTE)
    actions = (
        ActionSpec(
            "invoice.received",
            "A new invoice is presented for payment",
            fields=("number", "total", "amount_due", "currency", "due_date", "orders"),
            columns={"orders": ("reference", "net")},
            shares="orders",
            required=("number", "total"),
            sensitive=True,
            key=("number",),
            replaces="replaces",
            payable=True,
            documents=("invoice",),
        ),
        ActionSpec(
            "credit_note.received",
            "A credit note has been issued",
            fields=("number", "total", "currency"),
            required=("number", "total"),
            sensitive=True,
            key=("number",),
            replaces="replaces",
            payable=True,
            outranks=("invoice.received",),
            documents=("credit_note",),
        ),
    )

    def deadlines(self, history: History) -> Iterator[Deadline]:
        return _payments.invoices_due(history)

    def resolve(self, mail: Mail, router: Router) -> Resolution:
        actions = [_presented(document, mail) for document in mail.documents_of("invoice", "credit_note")]
        if not actions:
            return super().resolve(mail, router)
        if reminder := WORDS.undenied("reminder", mail.text, mail.own_subject):
            if WORDS.undenied("reminder", mail.subject) and all(one.name == "invoice.received" for one in actions):
                return Unsure("It is a reminder, with a copy of the invoice")
            actions = [action.unless(reminder, "It may be a reminder") for action in actions]
        found = WORDS.found("not_for_payment", mail.text, mail.own_subject)
        return [action.unless(found, "It may not be presented for payment") for action in actions]

    def complete(self, mail: Mail, action: Action) -> Resolution:
        """An invoice that is written into the mail itself, or into a file whose type is unknown."""
        return typed_bill(action, mail)

    def scope(self, action: Event) -> Record | None:
        if action.name != "invoice.received":
            return None
        order = _ceiling.order_of(action) if _ceiling.is_for_goods(action) else None
        is_checked = action.records or action.record.has_lines_below or any(map(_ceiling.is_cancelled, action.party_to))
        return order or (action.record if is_checked else None)

    def check(self, action: Event, record: Record, earlier: Sequence[Event]) -> Iterator[str]:
        if not all("net" in share for share in action.payload.get("orders", ())):
            return
        for cancelled in filter(_ceiling.is_cancelled, action.party_to):
            yield Reason(f"{cancelled.reference} is cancelled", "order_total")
        yield from (Reason(each, "order_total") for each in _shares.faults_in_shares(action))
        if record.lines and _ceiling.is_for_goods(action):
            yield from ThreeWay(action, record, earlier, self.tolerances).reasons()
        elif _ceiling.is_for_goods(action):
            for order in (each for each in action.records or (action.record,) if each.has_lines_below):
                yield Reason(_ceiling.LINES_BELOW.format(order.reference), "order_total")
        # A lot may have an amount of its own, under the order that has the lines.
        capped = next((each for each in action.party_to if each.lines or _ceiling.has_amount(each)), None)
        if capped and not capped.lines and _ceiling.is_for_goods(action):
            yield from (Reason(each, "order_total") for each in _ceiling.excesses(action, capped, earlier))

    def compare(self, action: Event, record: Record, earlier: Sequence[Event]) -> Comparison | None:
        is_matched = record.lines and _ceiling.is_for_goods(action)
        return ThreeWay(action, record, earlier, self.tolerances).comparison() if is_matched else None


def _payable(action: Action, fields: Mapping[str, str]) -> Action:
    if "total" not in fields:
        return action
    total, due = Decimal(fields["total"]), Decimal(fields.get("amount_due", fields["total"]))
    if total < 0:
        return action.doubted("Its total is negative, so it may be a credit note")
    if due != total:
        action = action.carrying(amount_due=max(due, Decimal("0.00")))
    if due <= 0:
        return action.doubted("Nothing is left to pay on it")
    return action.doubted("It asks for more than its total") if due > total + ROUNDING else action


def _due_in_note(mail: Mail) -> date | None:
    """With a percentage about, the day may be the last for a discount."""
    if len(mail.documents_of("invoice")) > 1 or "%" in mail.text:
        return None
    found = values.pick_date(mail.text, mail.sent_on, WORDS.phrases("falls_due"), values.DELIVERY, values.SHIP)
    return found.value if found and found.sure and found.value > mail.sent_on else None


def _as_introduced(action: Action, fields: Mapping[str, str], mail: Mail) -> Action:
    """Heeds what only the covering note says of an invoice."""
    if not fields.get("replaces"):
        action = action.unless(WORDS.undenied("replacing", mail.text, mail.own_subject), "It may replace another")
    action = action.unless(WORDS.undenied("self_billed", mail.text, mail.own_subject), "It may be self-billed")
    deduction = WORDS.undenied("deduction", mail.text)
    if not deduction or "total" not in fields or len(mail.documents_of("invoice")) > 1:
        return action
    due = Decimal(fields.get("amount_due", fields["total"]))
    sums = {one.value.amount for one in find_amounts(mail.text)}
    # Of a sum that the invoice has taken off already, the note says nothing new.
    sums -= {Decimal(fields["total"]) - due}
    is_split = any(0 < each < due and due - each in sums for each in sums)
    is_less = due not in sums and any(each < due for each in sums)
    return action.unless(deduction, "Less may be left to pay than it asks") if is_split or is_less else action


def _presented(document: Document, mail: Mail) -> Action:
    fields = document.fields
    evidence = f"{document.filename or 'The attachment'}: {document.type} {fields.get('number', '')}".strip()
    action = Action(f"{document.type}.received", evidence=evidence, document=document).carrying(
        number=fields.get("number"),
        total=fields.get("total", "").lstrip("-") or None,
        currency=fields.get("currency"),
    )
    if fields.get("self_billed"):
        action = action.doubted("It is self-billed: the buyer issued it, so it may be in our books already")
    if document.type == "invoice":
        action = _payable(action.carrying(due_date=fields.get("due_date") or _due_in_note(mail)), fields)
        action = _as_introduced(action, fields, mail)
        action = _shares.with_shares(action, document) if document.records else action
    return action.unless(WORDS.undenied(f"disowned {document.type}", mail.text), "The mail may take it back")
