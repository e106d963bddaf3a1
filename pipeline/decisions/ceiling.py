"""Holds an invoice that would take its order past the order's amount."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from sqlalchemy import Connection, select

from models.base import AnyRow
from models.bills import bills
from pipeline.decisions.bill import INVOICE, Bill, ceiling_of
from pipeline.item.decision import Cause, Hold
from pipeline.records.anchoring.family import Families

MOST_DEPOSITS = 14

_BILLED = select(*bills.c["action", "total", "prepaid"]).where(bills.c.total.is_not(None))


def holds(connection: Connection, bill: Bill, families: Families, *, replacing: str = "") -> Iterator[Hold]:
    """`replacing` is the event that the bill would correct."""
    if not bill.is_capped or bill.total is None or bill.action != INVOICE:
        return
    order = families[bill.charged_to]
    amount, currency = ceiling_of(order)
    if amount is None:
        yield Hold(Cause.ORDER_TOTAL, f"The amount of {order.reference} is not a plain number")
    elif bill.currency != currency:
        yield Hold(Cause.ORDER_TOTAL, f"{order.reference} is in {currency}, and the invoice is not")
    else:
        others = _BILLED.filter_by(charged_to=order.id, currency=currency).where(bills.c.event_id != replacing)
        if (billed := billed_by([*connection.execute(others), bill])) > amount:
            yield Hold(Cause.ORDER_TOTAL, f"With it, {currency} {billed} is billed on {order.reference} of {amount}")


def billed_by(found: Sequence[AnyRow | Bill]) -> Decimal:
    """A deposit counts once, though its own invoice and the final one both include it.

    One that was paid on a proforma has no invoice, so what is deducted is netted only if other invoices add up to it.
    """
    invoices = [(each.total or Decimal(), each.prepaid or Decimal()) for each in found if each.action == INVOICE]
    credited = sum(each.total or Decimal() for each in found if each.action != INVOICE)
    deducted = sum(prepaid for _, prepaid in invoices)
    sums = {Decimal()}
    for deposit in [total for total, prepaid in invoices if prepaid < total <= deducted][:MOST_DEPOSITS]:
        sums |= {each + deposit for each in sums}
    return sum((total for total, _ in invoices), Decimal()) - (deducted if deducted in sums else 0) - credited
