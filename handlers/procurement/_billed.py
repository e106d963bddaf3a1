"""Counts what an order's invoices have billed and its credit notes have given back, item by item."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal

from handlers.kit import Event, Item, Line, Matching, Pair, Record, item_of, match_lines
from handlers.procurement._ceiling import CREDIT_NOTE, INVOICE, bills_on, total_on, without_deposits
from handlers.procurement._shares import sums_on
from handlers.procurement._sums import ZERO, Sums, sum_in, worth

#: A credit for less than this share of an item's price mends the price, and gives no goods back.
_FULL_PRICE = Decimal("0.98")
#: A line for more than so many of "Packaging" is for goods.
_MOST_TRIPS = 20


def is_charge(line: Line) -> bool:
    return line.quantity <= _MOST_TRIPS and Item({"description": line.description}).is_charge


def quantity_of(pair: Pair) -> Decimal | None:
    """A lump sum is so much of the line's price."""
    if pair.quantity:
        return pair.quantity
    return round(pair.item.amount / pair.line.unit_price, 6) if pair.item.amount and pair.line.unit_price else None


def value_of(pair: Pair) -> Decimal:
    return pair.quantity * pair.unit_price if pair.quantity and pair.unit_price else pair.item.amount or ZERO


def matched(sums: Sums, order: Record) -> Matching:
    return match_lines([item.row for item in sums.items], order.lines)


@dataclass
class Billed:
    #: By `item_of`, since lines for the same goods are pooled.
    quantities: dict[str, Decimal] = field(default_factory=lambda: defaultdict(Decimal))
    values: dict[str, Decimal] = field(default_factory=lambda: defaultdict(Decimal))
    carriage: Decimal = ZERO
    #: What is known only as money: bills without lines, and items that are no line's.
    unplaced: Decimal = ZERO

    @property
    def goods(self) -> Decimal:
        return sum(self.values.values(), self.unplaced)

    def add(self, sums: Sums, matching: Matching, *, is_credit: bool = False) -> None:
        sign = -1 if is_credit else 1
        self.carriage += sign * (sums.carriage + worth(matching.charges))
        self.unplaced += sign * (worth(matching.strays) if sums.items else sums.net - sums.carriage)
        for pair in matching.pairs:
            quantity, value, price = quantity_of(pair) or ZERO, sign * value_of(pair), pair.line.unit_price
            if is_charge(pair.line):
                self.carriage += value
                continue
            self.values[item_of(pair.line)] += value
            if value > 0 or (pair.is_sure and price and -value >= abs(quantity) * price * _FULL_PRICE):
                self.quantities[item_of(pair.line)] += quantity.copy_sign(value)


def billed_before(invoice: Event, order: Record, earlier: Sequence[Event]) -> Billed:
    bills = [each for each in without_deposits([*bills_on(order, earlier), invoice]) if each is not invoice]
    return billed_by(bills, order, invoice)


def billed_by(bills: Sequence[Event], order: Record, invoice: Event) -> Billed:
    found = Billed()
    for bill in _without_reversals(bills, order):
        sums = sums_on(order, bill)
        if bill.name == CREDIT_NOTE and not sums.items and sums.net == sum_in(bill.payload.get("total")):
            # Its tax is not known, so it is taken to be at the invoice's rate.
            sums = Sums(sums.net * min(sums_on(order, invoice).net / (total_on(order, invoice) or 1), Decimal(1)))
        found.add(sums, matched(sums, order), is_credit=bill.name == CREDIT_NOTE)
    # Money that was given back for no known item frees none.
    found.unplaced = max(found.unplaced, ZERO)
    for key, quantity in found.quantities.items():
        found.quantities[key] = max(quantity, ZERO)
    return found


def days_billed(order: Record, events: Sequence[Event]) -> dict[str, date]:
    """The day by which each line had been invoiced in full, by its number."""
    found, days, ordered = Billed(), dict[str, date](), defaultdict[str, Decimal](Decimal)
    for line in order.lines:
        ordered[item_of(line)] += line.quantity
    for bill in (each for each in bills_on(order, events) if each.name == INVOICE):
        found.add(sums := sums_on(order, bill), matched(sums, order))
        whole = (line for line in order.lines if found.quantities[item_of(line)] >= ordered[item_of(line)])
        days = dict.fromkeys((line.number for line in whole), bill.sent_on) | days
    return days


def _without_reversals(bills: Sequence[Event], order: Record) -> list[Event]:
    """A credit note for the total of just one invoice cancels it, unless its own lines say what it gives back."""
    left = list(bills)
    for note in (each for each in bills if each.name == CREDIT_NOTE):
        alike = [each for each in left if each.name == INVOICE and total_on(order, each) == -total_on(order, note)]
        if len(alike) == 1 and not matched(sums_on(order, note), order).pairs:
            left = [each for each in left if each is not note and each is not alike[0]]
    return left
