"""One row of a table, read as a line item."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from itertools import combinations

from pipeline.documents.fields.headings import NUMERIC, Column
from pipeline.documents.fields.numbers import Number, plain
from pipeline.documents.fields.paper import Paper
from pipeline.documents.fields.price_bases import base_after, base_in, per_unit
from pipeline.documents.layout import Cell, Span
from pipeline.item.fields import Value

_FACTORS = ("quantity", "unit_price", "amount")
_A_COUNT = re.compile(r"\d{1,3}(?:[.,]\d+)?")
_AFTER_A_NUMBER = re.compile(r"\D{0,12}|.{0,3}|\D{0,5}(?:/|per|je|pro) ?1[.,]?0{1,3}\D{0,7}")
_USUAL_BASES, _CENT = (Decimal(100), Decimal(1000)), Decimal("0.01")


@dataclass
class Line:
    row: int
    texts: dict[str, Value] = field(default_factory=dict)
    numbers: dict[str, Number] = field(default_factory=dict)

    def values(self) -> dict[str, Value]:
        found = dict(self.texts)
        for name, number in self.numbers.items():
            text = plain(number.value) if name in ("amount", "unit_price") else f"{number.value:f}"
            if name != "other_amount":
                found[name] = number.span.value(f"{text}%" if number.unit == "%" else text)
        return found

    def multiplies_out(self) -> bool:
        return all(name in self.numbers for name in _FACTORS) and _is_product(
            *(self.numbers[name] for name in _FACTORS)
        )

    def is_at_odds(self) -> bool:
        """Whether its quantity and price do not make its amount, with no discount or tax to explain that."""
        return self.numbers.keys() == set(_FACTORS) and not self.multiplies_out()

    def price_one_unit(self, stated: Decimal | None) -> None:
        """`stated` is the quantity that the price is said to be for. The amount may show another, or none."""
        column = self.numbers.pop("price_base", None)
        price, quantity, amount = (self.numbers.get(name) for name in ("unit_price", "quantity", "amount"))
        stated = column.value if column and column.value > 1 else stated
        if price is None or self.multiplies_out():
            return
        if quantity and amount and quantity.value and amount.value:
            discount = self.numbers.get("discount")
            shares = (1, 1 - abs(discount.value) / 100) if discount else (1,)
            fitting = (
                base
                for base in (stated, *_USUAL_BASES)
                for share in shares
                if base and (base != 1000 or quantity.value >= 1000 or base == stated)
                if abs(abs(quantity.value * price.value * share / base) - abs(amount.value)) <= _CENT
            )
            stated = next(fitting, stated)
        if stated:
            self.numbers["unit_price"] = replace(price, value=per_unit(price.value, stated))

    def take_in(self, other: "Line") -> None:
        """Adds another printed row of the same item."""
        for name, value in other.texts.items():
            pair = (self.texts.get(name), value)
            self.texts[name] = joined(*pair) if other.row > self.row or not pair[0] else joined(value, pair[0])
        self.numbers = other.numbers | self.numbers


def line_under(columns: Sequence[Column], paper: Paper, cells: Sequence[Cell]) -> Line:
    line = Line(cells[0].row)
    for span in (span for cell in cells for span in _parts(paper, cell, columns)):
        left, _, right, _ = span.box
        number = _number_filling(paper, span)
        # Numbers are set to the right, and so may lie well past a heading that is set to the left.
        ranked = sorted(columns, key=lambda column: max(left, column.x0) - min(right, column.x1))
        name = next((column.name for column in ranked if number or column.name not in NUMERIC), "other")
        if number and name in NUMERIC:
            line.numbers[name] = number
        elif name != "other" and (ranked[0].name not in NUMERIC or len(span.text) > 5 or span.cell is cells[0]):
            name = "description" if name == "position" and len(span.text) > 8 and not number else name
            line.texts[name] = joined(line.texts.get(name), span.value())
    if (order := line.texts.get("order_reference")) and _A_COUNT.fullmatch(order.text):
        # Beside "Ship", "Order" heads the quantity that was ordered.
        del line.texts["order_reference"]
    line.price_one_unit(_stated_base(line, columns, cells))
    return line


def _stated_base(line: Line, columns: Sequence[Column], cells: Sequence[Cell]) -> Decimal | None:
    if (price := line.numbers.get("unit_price")) is None:
        return None
    cell = price.span.cell
    beside = next((other.folded for other in cells if other.x0 > cell.x0), "")
    unit = line.texts["unit"].text.lower() if "unit" in line.texts else ""
    headed = next((column.per for column in columns if column.name == "unit_price"), None)
    return base_after(cell.folded, price.span.end) or base_after(beside, 0) or base_in(unit) or headed


def line_by_arithmetic(paper: Paper, cells: Sequence[Cell]) -> Line | None:
    """With no headings that we know, an item shows itself: words, then two numbers and their product."""
    numbers = [number for cell in cells[1:] if (number := _number_filling(paper, cell.whole())) and number.unit != "%"]
    words = [cell for cell in cells if not _number_filling(paper, cell.whole())]
    if len(numbers) < 2 or not words or not numbers[-1].looks_like_money or not numbers[-1].value:
        return None
    if first := _number_filling(paper, cells[0].whole()):
        numbers.insert(0, first)
    for one, other in reversed(list(combinations(numbers[-6:-1], 2))):
        quantity, price = (other, one) if one.looks_like_money and not other.looks_like_money else (one, other)
        if _is_product(quantity, price, numbers[-1]):
            description = max(words, key=lambda cell: len(cell.text)).whole().value()
            return Line(
                cells[0].row,
                {"description": description},
                dict(zip(_FACTORS, (quantity, price, numbers[-1]), strict=True)),
            )
    return None


def _is_product(quantity: Number, price: Number, amount: Number) -> bool:
    """The price as printed may be rounded to its last place."""
    if quantity.value * price.value == amount.value:
        return True
    count, places = abs(quantity.value), -int(price.value.as_tuple().exponent)
    slack = max(count * Decimal(10) ** -max(places, 2) / 2, Decimal("0.01"))
    return abs(count * abs(price.value) - abs(amount.value)) <= slack


def _parts(paper: Paper, cell: Cell, columns: Sequence[Column]) -> list[Span]:
    """A cell, cut where narrow columns or a long description have run together."""
    parts, start, end = [], 0, len(cell.text)
    if len(cell.words) < 2:
        return [cell.whole()]
    for number in reversed(paper.numbers.in_cell(cell)):
        left, _, right, _ = number.span.box
        under = any(column.name in NUMERIC and column.x0 < right and left < column.x1 for column in columns)
        is_a_base = re.search(r"(?:/|\b(?:per|je|pro)) ?$", cell.folded[: number.span.start]) is not None
        if not under or is_a_base or not number.span.start or len(cell.text[number.span.end : end].strip()) > 6:
            break
        parts.append(Span(cell, number.span.start, end))
        end = len(cell.text[: number.span.start].rstrip())
    first = cell.words[0]
    if (
        len(columns) > 1
        and columns[0].name in ("position", "code")
        and first.x1 < columns[1].x0 < cell.words[1].x0 + 5
        and len(first.text) < end
    ):
        start = len(first.text) + 1
    return [span for span in (Span(cell, 0, max(start - 1, 0)), Span(cell, start, end), *reversed(parts)) if span.text]


def _number_filling(paper: Paper, span: Span) -> Number | None:
    """The number that is all of a span, but for a unit or a tax code after it."""
    number = paper.numbers.at(span)
    return number if number and _AFTER_A_NUMBER.fullmatch(span.cell.text[number.span.end : span.end]) else None


def joined(first: Value | None, second: Value) -> Value:
    if first is None or first.box is None or second.box is None:
        return Value(f"{first.text} {second.text}") if first else second
    (a0, b0, a1, b1), (c0, d0, c1, d1) = first.box, second.box
    return Value(f"{first.text} {second.text}", first.page, (min(a0, c0), min(b0, d0), max(a1, c1), max(b1, d1)))
