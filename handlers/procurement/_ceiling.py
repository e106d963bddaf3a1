"""Finds the order that a bill is charged to, and holds an invoice that would take it past its amount."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from handlers.kit import Event, Record, find_amounts, roles
from handlers.procurement._shares import fraction_on
from handlers.procurement._sums import CENT, ZERO, sum_in

INVOICE, CREDIT_NOTE = "invoice.received", "credit_note.received"
MOST_DEPOSITS = 14
LINES_BELOW = "The lines of {} are on the records under it, and were not compared"
_SERVICES = frozenset((*roles.FORWARDER, *roles.BROKER, *roles.LAB, *roles.ESCROW))


def is_for_goods(bill: Event) -> bool:
    return not (bill.roles and bill.roles <= _SERVICES)


def has_amount(order: Record) -> bool:
    return bool(order.attribute("amount") and order.attribute("currency"))


def is_cancelled(order: Record) -> bool:
    return re.match(r"\W*(cancel|void)", order.attribute("status"), re.IGNORECASE) is not None


def order_of(bill: Event) -> Record | None:
    """A supplier's bill for a lot is part of the order's price. A forwarder's bill for a shipment is not."""
    lined = (each for each in bill.party_to if each.lines)
    return next(lined, None) or next(filter(has_amount, bill.party_to), None)


def bills_on(order: Record, events: Sequence[Event]) -> list[Event]:
    return [one for one in events if one.name in (INVOICE, CREDIT_NOTE) and order in one.party_to and is_for_goods(one)]


def excesses(invoice: Event, order: Record, earlier: Sequence[Event]) -> Iterator[str]:
    amount, currency = amount_of(order), order.attribute("currency").upper()
    bills = [each for each in bills_on(order, earlier) if each.payload.get("currency") == currency]
    if amount is None:
        yield f"The amount of {order.reference} is not a plain number"
    elif invoice.payload.get("currency") != currency:
        yield f"{order.reference} is in {currency}, and the invoice is not"
    elif (billed := sum((total_on(order, each) for each in without_deposits([*bills, invoice])), ZERO)) > amount:
        yield f"With it, {currency} {billed} is billed on {order.reference} of {amount}"


def total_on(order: Record, bill: Event) -> Decimal:
    """A credit note's is negative."""
    total = sum_in(bill.payload.get("total"))
    share = (total * fraction_on(order, bill)).quantize(CENT) if bill.records else total
    return -share if bill.name == CREDIT_NOTE else share


def without_deposits(bills: Sequence[Event]) -> list[Event]:
    """A deposit counts once, though its own invoice and the final one both include it.

    One that was paid on a proforma has no invoice, so what is deducted is netted only if other invoices add up to it.
    """
    invoices = {
        place: (sum_in(each.payload.get("total")), _prepaid(each))
        for place, each in enumerate(bills)
        if each.name == INVOICE
    }
    deducted = sum((prepaid for _, prepaid in invoices.values()), ZERO)
    sums: dict[Decimal, tuple[int, ...]] = {ZERO: ()}
    for place in [place for place, (total, prepaid) in invoices.items() if prepaid < total <= deducted][:MOST_DEPOSITS]:
        sums = {each + invoices[place][0]: (*places, place) for each, places in sums.items()} | sums
    return [bill for place, bill in enumerate(bills) if place not in sums.get(deducted, ())]


def _prepaid(invoice: Event) -> Decimal:
    return sum_in(invoice.documents[0].fields.get("prepaid") if invoice.documents else None)


def amount_of(order: Record) -> Decimal | None:
    written = order.attribute("amount").strip("$€£¥ ")
    found = find_amounts(f"USD {written}") if re.fullmatch(r"\d[\d.,'’\s]*", written) else ()
    return found[0].value.amount if len(found) == 1 else None
