"""Holds an invoice that would take its order past the order's amount."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from decimal import Decimal

from handlers.kit import Event, Record, find_amounts

INVOICE, CREDIT_NOTE = "invoice.received", "credit_note.received"
MOST_DEPOSITS = 14


def order_of(bill: Event) -> Record | None:
    """A supplier's bill for a lot is part of the order's price. A forwarder's bill for a shipment is not."""
    return next((each for each in bill.party_to if each.attribute("amount") and each.attribute("currency")), None)


def excesses(invoice: Event, order: Record, earlier: Sequence[Event]) -> Iterator[str]:
    amount, currency = amount_of(order), order.attribute("currency").upper()
    bills = [
        each
        for each in earlier
        if each.name in (INVOICE, CREDIT_NOTE) and each.payload.get("currency") == currency and order in each.party_to
    ]
    if amount is None:
        yield f"The amount of {order.reference} is not a plain number"
    elif invoice.payload.get("currency") != currency:
        yield f"{order.reference} is in {currency}, and the invoice is not"
    elif (billed := _billed_by([*bills, invoice])) > amount:
        yield f"With it, {currency} {billed} is billed on {order.reference} of {amount}"


def _billed_by(bills: Sequence[Event]) -> Decimal:
    """A deposit counts once, though its own invoice and the final one both include it.

    One that was paid on a proforma has no invoice, so what is deducted is netted only if other invoices add up to it.
    """
    invoices = [(_sum(each.payload.get("total")), _prepaid(each)) for each in bills if each.name == INVOICE]
    credited = sum(_sum(each.payload.get("total")) for each in bills if each.name == CREDIT_NOTE)
    deducted = sum(prepaid for _, prepaid in invoices)
    sums = {Decimal()}
    for deposit in [total for total, prepaid in invoices if prepaid < total <= deducted][:MOST_DEPOSITS]:
        sums |= {each + deposit for each in sums}
    return sum((total for total, _ in invoices), Decimal()) - (deducted if deducted in sums else 0) - credited


def _prepaid(invoice: Event) -> Decimal:
    return _sum(invoice.documents[0].fields.get("prepaid") if invoice.documents else None)


def _sum(text: object) -> Decimal:
    with suppress(ArithmeticError):
        return abs(Decimal(str(text)))
    return Decimal()


def amount_of(order: Record) -> Decimal | None:
    written = order.attribute("amount").strip("$€£¥ ")
    found = find_amounts(f"USD {written}") if re.fullmatch(r"\d[\d.,'’\s]*", written) else ()
    return found[0].value.amount if len(found) == 1 else None
