"""Matches an invoice with its order's lines, with what was received, and with what was billed before."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal

from handlers.kit import (
    Comparison,
    Difference,
    Event,
    Line,
    Pair,
    Reason,
    Record,
    Tolerances,
    item_of,
    match_lines,
    side_by_side,
)
from handlers.procurement import _ceiling
from handlers.procurement._billed import Billed, billed_before, is_charge, matched, quantity_of, value_of
from handlers.procurement._shares import carriage_tolerated, faults_in_tax, sums_on
from handlers.procurement._sums import CENT, ZERO, sum_in

#: A price further below the ordered one is more often for another unit, for other goods or for a deposit.
_LEAST_PRICE = Decimal("0.75")
#: A pack of twelve does not divide evenly.
_CRUMB = Decimal("0.001")
_MOST_TOLD = 5


class ThreeWay:
    def __init__(self, invoice: Event, order: Record, earlier: Sequence[Event], tolerances: Tolerances) -> None:
        self._invoice, self._order, self._earlier, self._tolerances = invoice, order, earlier, tolerances
        self._sums = sums_on(order, invoice)
        self._matching = matched(self._sums, order)
        self._before, self._now = billed_before(invoice, order, earlier), Billed()
        self._now.add(self._sums, self._matching)
        self._goods = [line for line in order.lines if not is_charge(line)]
        self._pools: dict[str, list[Line]] = defaultdict(list)
        for line in self._goods:
            self._pools[item_of(line)].append(line)
        self._ordered = {key: sum(map(_ordered, lines), ZERO) for key, lines in self._pools.items()}
        self._received = {key: sum(map(_received, lines), ZERO) for key, lines in self._pools.items()}
        self._is_priced = all(line.unit_price is not None for line in self._goods)

    def reasons(self) -> Iterator[Reason]:
        currency = next(filter(None, (each.attribute("currency").strip().upper() for each in self._order.line)), None)
        billed_in = self._invoice.payload.get("currency")
        if currency and billed_in != currency and (billed_in or not self._is_priced):
            yield _mismatch(f"{self._order.reference} is in {currency}, and the invoice is not")
            return
        if not currency:
            yield from map(_mismatch, self._of_unknown_currency())
        if self._sums.fault:
            yield _mismatch(self._sums.fault)
        elif not self._sums.items:
            yield from self._as_a_sum()
        else:
            yield from _in_brief([*self._of_items(), *self._of_quantities()])
            yield from self._of_money()
        yield from map(_mismatch, (*self._of_carriage(), *self._of_amount(), *faults_in_tax(self._invoice)))

    def comparison(self) -> Comparison:
        before = {}
        for key, lines in self._pools.items():
            left = self._before.quantities[key]
            for line in lines:
                before[line] = left if line is lines[-1] else min(left, line.quantity)
                left -= before[line]
        remarks = [f"It also charges {self._sums.carriage:.2f} for carriage"] if self._sums.carriage else []
        if self._before.unplaced:
            remarks.append(f"Earlier invoices also billed {self._before.unplaced:.2f} that is on no known line")
        matching = self._matching
        if self._sums.fault and not self._invoice.records:
            rows = [row for document in self._invoice.documents for row in document.lines]
            matching = match_lines(rows, self._order.lines)
        return replace(side_by_side(self._order, matching, self._differences, before), remarks=tuple(remarks))

    def _differences(self, pair: Pair, _together: Decimal) -> Iterator[Difference]:
        if self._is_mispriced(pair):
            yield "price"
        if excess := self._excess(item_of(pair.line)):
            yield excess

    def _is_mispriced(self, pair: Pair) -> bool:
        ordered, price = pair.line.unit_price, pair.unit_price
        if ordered is None or price is None or pair.has_same_price or is_charge(pair.line) or value_of(pair) < 0:
            return False
        return not ordered * _LEAST_PRICE <= price <= self._tolerances.most_price(ordered)

    def _excess(self, key: str) -> Difference | None:
        if self._now.quantities.get(key, ZERO) <= 0:
            return None
        billed = self._now.quantities[key] + self._before.quantities[key] - _CRUMB
        if billed > self._tolerances.most_quantity(self._ordered[key]):
            return "quantity"
        return "received" if billed > self._tolerances.most_quantity(self._received[key]) else None

    def _of_unknown_currency(self) -> Iterator[str]:
        """Only the very prices that were ordered show that the invoice is in the order's currency."""
        lacks, billed_in = f"{self._order.reference} has no currency", self._invoice.payload.get("currency")
        before = {each.payload.get("currency") for each in _ceiling.bills_on(self._order, self._earlier)}
        if billed_in and (others := before - {None}) and billed_in not in others:
            yield f"{lacks}, and was billed in {min(map(str, others))} before, not in {billed_in}"
        for pair in self._matching.pairs:
            line, value = pair.line, value_of(pair)
            if not line.unit_price or value <= 0 or is_charge(line) or self._is_mispriced(pair):
                continue
            if not (pair.has_same_price or (pair.unit_price is None and value == _value([line], _ordered))):
                yield f"{lacks}, and “{pair.item.name}” is not at the ordered price, so it may be in another"
                return

    def _of_items(self) -> Iterator[Reason]:
        reference = self._order.reference
        for item in self._matching.strays:
            if (item.amount or 0) > 0:
                yield _mismatch(f"“{item.name}” for {item.amount:.2f} is not on {reference}")
        for pair in self._matching.pairs:
            name, line = pair.item.name, pair.line
            if not pair.is_sure:
                yield _mismatch(f"“{name}” may be line {line.number} of {reference}, “{_name(line)}”. Confirm it")
            elif not (quantity_of(pair) or is_charge(line)):
                yield _mismatch(f"“{name}” is billed with no quantity")
            if self._is_mispriced(pair):
                prices = f"{_price(pair.unit_price)}, and was ordered at {_price(line.unit_price)}"
                yield _mismatch(f"“{name}” is billed at {prices} on {reference}")
            is_unpriced = line.unit_price is None and not is_charge(line)
            if is_unpriced and value_of(pair) > 0 and not _ceiling.has_amount(self._order):
                yield _mismatch(f"“{name}” has no price on {reference}, which has no amount and currency to go by")

    def _of_quantities(self) -> Iterator[Reason]:
        for key, quantity in self._now.quantities.items():
            lines, before, excess = self._pools[key], self._before.quantities[key], self._excess(key)
            billed = f"It bills {_count(quantity)} of “{_name(lines[0])}”"
            billed += f" after {_count(before)} billed before" if before else ""
            if excess == "quantity":
                yield _mismatch(f"{billed}, and {self._order.reference} is for {_count(self._ordered[key])}")
            elif excess:
                yield Reason(
                    f"{billed}, and {self._order.reference} has received {_count(self._received[key])}", "goods"
                )
            # Lines for the same goods at two prices must not both be billed at the higher.
            prices = {line.unit_price for line in lines}
            if excess != "quantity" and len(prices) > 1 and None not in prices:
                value = self._now.values[key] + self._before.values[key]
                if value > self._most(ordered := _value(lines, _ordered)):
                    yield _mismatch(f"With it, {value:.2f} is billed for “{_name(lines[0])}”, of {ordered:.2f}")

    def _of_money(self) -> Iterator[Reason]:
        """The order's value shows what no item does: an invoice that is known only by its sum, or a lost discount."""
        unplaced, has_discount = self._before.unplaced, any(_value([line], _ordered) < 0 for line in self._goods)
        if not (unplaced or has_discount):
            return
        billed, reference = self._before.goods + self._now.goods, self._order.reference
        if not self._is_priced:
            if unplaced and not _ceiling.has_amount(self._order):
                yield _mismatch(f"An earlier invoice's lines are not known, and {reference} has no value to go by")
        elif billed > self._most(ordered := _value(self._goods, _ordered)):
            yield _mismatch(f"With it, {billed:.2f} is billed before tax on {reference} of {ordered:.2f}")
        elif unplaced and billed > self._most(received := _value(self._goods, _received)):
            yield Reason(f"With it, {billed:.2f} is billed on {reference}, which has received {received:.2f}", "goods")

    def _as_a_sum(self) -> Iterator[Reason]:
        asked, reference = self._now.goods, self._order.reference
        if not self._is_priced:
            yield _mismatch(f"None of its lines could be read, to match with those of {reference}")
            return
        unbilled, due = (_value(self._goods, each) - self._before.goods for each in (_ordered, _received))
        if asked > 0 and abs(asked - min(due, unbilled)) <= CENT:
            return
        if asked > 0 and abs(asked - unbilled) <= CENT:
            yield Reason(f"It bills all that is left of {reference}, which has not all been received", "goods")
        else:
            is_open = f"{max(min(due, unbilled), ZERO):.2f} is open to bill on {reference} before tax"
            yield _mismatch(f"None of its lines could be read. It asks {asked:.2f}, and {is_open}")

    def _of_carriage(self) -> Iterator[str]:
        ordered = _value([line for line in self._order.lines if is_charge(line)], _ordered)
        tolerated = self._tolerances.most_carriage(self._now.goods) if self._now.goods > 0 else ZERO
        if tolerated and self._invoice.records:
            tolerated = carriage_tolerated(self._invoice, self._now.carriage, self._tolerances)
        allowed = max(self._tolerances.most_price(ordered) - self._before.carriage, tolerated)
        if self._now.carriage > allowed:
            charges = "This order's share is" if self._invoice.records else "It charges"
            yield f"{charges} {self._now.carriage:.2f} for carriage, and {self._order.reference} allows {allowed:.2f}"

    def _of_amount(self) -> Iterator[str]:
        """The order's amount may be with or without tax, so beside priced lines it limits only the net."""
        if not _ceiling.has_amount(self._order):
            return
        billed, amount = self._before.goods + self._now.goods, _ceiling.amount_of(self._order)
        if not self._is_priced:
            yield from _ceiling.excesses(self._invoice, self._order, self._earlier)
        elif amount and amount < _value(self._goods, _ordered) and billed > self._most(amount):
            yield f"With it, {billed:.2f} is billed before tax on {self._order.reference} of {amount}"

    def _most(self, value: Decimal) -> Decimal:
        return self._tolerances.most_quantity(self._tolerances.most_price(value)) + CENT


def _mismatch(text: str) -> Reason:
    return Reason(text, "order_total")


def _in_brief(reasons: Sequence[Reason]) -> Iterator[Reason]:
    ranked = sorted(reasons, key=lambda reason: reason.cause == "goods")
    yield from ranked[:_MOST_TOLD]
    if rest := ranked[_MOST_TOLD:]:
        is_wait = rest[0].cause == "goods"
        yield Reason(f"And {len(rest)} more of the kind", "goods" if is_wait else "order_total")


def _ordered(line: Line) -> Decimal:
    return line.quantity


def _received(line: Line) -> Decimal:
    return line.quantity if line.received is None else line.received


def _value(lines: Iterable[Line], quantity: Callable[[Line], Decimal]) -> Decimal:
    return sum((quantity(line) * (line.unit_price or 0) for line in lines), ZERO)


def _name(line: Line) -> str:
    return line.description or line.code


def _count(quantity: Decimal) -> str:
    return f"{round(quantity, 3).normalize():f}"


def _price(price: Decimal | None) -> str:
    return f"{sum_in(price):.5f}".removesuffix("0").removesuffix("0").removesuffix("0")
