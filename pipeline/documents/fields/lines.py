"""One row of a table, read as a line item."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from itertools import combinations, pairwise
from math import prod

from pipeline.documents.fields.days import DAYS, as_headed, is_a_day
from pipeline.documents.fields.headings import NUMERIC, Column
from pipeline.documents.fields.numbers import Number, plain
from pipeline.documents.fields.paper import Paper
from pipeline.documents.fields.price_bases import base_after, base_in, per_unit
from pipeline.documents.layout import Cell, Span, lexicon
from pipeline.item.fields import Value

_FACTORS = ("quantity", "unit_price", "amount")
_UNITS = frozenset(("measured", "packages"))
_A_COUNT = re.compile(r"\d{1,3}(?:[.,]\d+)?")
_AFTER_A_NUMBER = re.compile(r"\D{0,12}|.{0,3}|\D{0,5}(?:/|per|je|pro) ?1[.,]?0{1,3}\D{0,7}")
_CODE = re.compile(r"(?=.*\d|[A-Z][^a-z ]+$)(?:[^\sa-z]{1,30}(?: [\d.]{2,8}){0,3}|[A-Z]{1,4} [^\sa-z]{2,12}|\S*\d\S*)")
#: Each is taken off what the one before has left.
_DISCOUNTS = re.compile(r"\d\d?(?:[.,]\d\d?)?%?(?: ?\+ ?\d\d?(?:[.,]\d\d?)?%?){1,3}")
_CODE_IN_BRACKETS = re.compile(r"\[([^\[\] ]{2,40})\] (.+)")
_USUAL_BASES, _CENT = (Decimal(100), Decimal(1000)), Decimal("0.01")


@dataclass
class Line:
    row: int
    texts: dict[str, Value] = field(default_factory=dict)
    numbers: dict[str, Number] = field(default_factory=dict)
    #: Each kind of day, as it is written.
    days: dict[str, list[Value]] = field(default_factory=dict)
    #: The unit that the quantity or its heading names, and what a column says of the pack.
    unit: Value | None = None
    pack: Value | None = None
    #: What follows the price. An M there is a metre or a thousand.
    after_price: str = ""
    further_rows: list[int] = field(default_factory=list)
    #: Of a row that is no item: whether it has labelled values, and whether it has headings of its own.
    is_a_note: bool = False
    is_second: bool = False

    def values(self) -> dict[str, Value]:
        found = ({"unit": self.unit} if self.unit else {}) | self.texts
        words = found.get("description")
        if words and "code" not in found and (coded := _CODE_IN_BRACKETS.fullmatch(words.text)):
            found |= {"code": replace(words, text=coded[1]), "description": replace(words, text=coded[2])}
        if self.pack:
            found["description"] = joined(found.get("description"), self.pack)
        for name, number in self.numbers.items():
            text = plain(number.value) if name in ("amount", "unit_price") else f"{number.value:f}"
            if name not in ("other_amount", "list_price", "price_base"):
                found[name] = number.span.value(f"{text}%" if number.unit == "%" else text)
        if "list_price" in self.numbers and "amount" not in self.numbers:
            # It has been taken off already.
            found.pop("discount", None)
        if "quantity" not in found and "ordered" in found:
            found["quantity"] = replace(found["ordered"], text="0")
        return found

    @property
    def is_counted(self) -> bool:
        return "quantity" in self.numbers or "ordered" in self.numbers

    def has_a_code(self) -> bool:
        codes = (self.texts[name].text for name in ("code", "customer_code") if name in self.texts)
        return any(map(is_a_code, codes))

    def is_discounted(self) -> bool:
        """Whether it multiplies out once its discount is taken off, as a rate or as a sum."""
        if not self.numbers.keys() >= {*_FACTORS, "discount"}:
            return False
        quantity, price, amount, off = (abs(self.numbers[name].value) for name in (*_FACTORS, "discount"))
        nets = (quantity * price * (1 - off / 100), quantity * price - off)
        return any(abs(net - amount) <= max(quantity * _CENT / 2, _CENT) for net in nets)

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
            is_per_m = re.search(r"\bm\b", self.after_price) is not None
            shares = (1, 1 - abs(discount.value) / 100) if discount else (1,)
            fitting = (
                base
                for base in (stated, *_USUAL_BASES)
                for share in shares
                if base and (base != 1000 or quantity.value >= 1000 or base == stated or is_per_m)
                if abs(abs(quantity.value * price.value * share / base) - abs(amount.value)) <= _CENT
            )
            stated = next(fitting, stated)
        if stated:
            self.numbers["unit_price"] = replace(price, value=per_unit(price.value, stated))

    def take_in(self, other: "Line") -> None:
        """Adds another printed row of the same item."""
        for name, value in other.texts.items():
            if other.is_a_note and name != "description" and name in self.texts:
                continue
            pair = (self.texts.get(name), value)
            self.texts[name] = joined(*pair) if other.row > self.row or not pair[0] else joined(value, pair[0])
        if other.days and not other.texts.keys() - {"unit"}:
            # Its quantity is only a part of the item's.
            other = replace(other, numbers={})
        if other.numbers and not self.multiplies_out():
            self.numbers = other.numbers | self.numbers
            self.price_one_unit(None)
        self.numbers, self.unit = other.numbers | self.numbers, self.unit or other.unit
        for name, days in other.days.items():
            self.days.setdefault(name, []).extend(days)
        self.further_rows.append(other.row)


def is_a_code(text: str) -> bool:
    return _CODE.fullmatch(text) is not None


def placed(columns: Sequence[Column], paper: Paper, cells: Sequence[Cell]) -> list[tuple[Span, list[int]]]:
    """Each value of a row, with the places of the columns from the likeliest on."""
    found = []
    for span in (span for cell in cells for span in _parts(paper, cell, columns)):
        left, _, right, _ = span.box
        # Numbers are set to the right, and so may lie well past a heading that is set to the left.
        distances = [max(left, column.x0) - min(right, column.x1) for column in columns]
        found.append((span, sorted(range(len(columns)), key=distances.__getitem__)))
    is_full = len(found) == len(columns) and all(place in ranked[:2] for place, (_, ranked) in enumerate(found))
    # Two values far apart under one heading, and none under the next.
    gaps = (two.box[0] - one.box[2] for (one, first), (two, second) in pairwise(found) if first[0] == second[0])
    if is_full and min(gaps, default=0) > cells[0].height:
        return [(span, [place, *ranked]) for place, (span, ranked) in enumerate(found)]
    return found


def line_under(columns: Sequence[Column], paper: Paper, cells: Sequence[Cell]) -> Line:
    line = Line(cells[0].row)
    for span, places in placed(columns, paper, cells):
        number, ranked = number_filling(paper, span), [columns[place] for place in places]
        if number and [each.name for each in ranked[:2]] == ["unit", "quantity"] and "quantity" not in line.numbers:
            ranked = ranked[1:] if number.span.end < span.end or number.unit else ranked
        if ranked[0].name in DAYS:
            day = span.value(as_headed(span.text, ranked[0].heading))
            line.days[ranked[0].name] = [joined(next(iter(line.days.get(ranked[0].name, ())), None), day)]
        elif number and ranked[0].name in NUMERIC:
            _put_number(line, ranked[0], number, span)
        elif column := next((each for each in ranked if each.name not in (*NUMERIC, *DAYS)), None):
            if ranked[0].name not in NUMERIC or len(span.text) > 5 or span.cell is cells[0]:
                _put_words(line, column, span, is_a_number=number is not None)
            elif ranked[0].name == "quantity" and "quantity" in line.numbers and span.text.isalpha():
                line.texts.setdefault("unit", span.value())
    if (order := line.texts.get("order_reference")) and _A_COUNT.fullmatch(order.text):
        # Beside "Ship", "Order" heads the quantity that was ordered.
        del line.texts["order_reference"]
    line.price_one_unit(_stated_base(line, columns, cells))
    return line


def _put_number(line: Line, column: Column, number: Number, span: Span) -> None:
    known = line.numbers.get(column.name)
    if number.unit == "%" and column.name in ("quantity", "unit_price"):
        return
    if known and known.span.cell is span.cell and column.name == "unit_price" and known.looks_like_money:
        line.numbers["price_base"] = number
        return
    if column.name == "discount" and _DISCOUNTS.fullmatch(span.text):
        left = prod(1 - Decimal(rate.strip(" %").replace(",", ".")) / 100 for rate in span.text.split("+"))
        number = replace(number, value=(100 - 100 * Decimal(left)).normalize())
    line.numbers[column.name] = number
    if column.name in ("quantity", "ordered"):
        after = Span(span.cell, number.span.end, span.end)
        words = lexicon("columns").find(Cell.of(column.heading)) if column.kinds & _UNITS else ()
        headed = (each.span.text.split()[-1] for each in words if each.kinds & _UNITS)
        if unit := after.text.strip(" x×") or next(headed, ""):
            line.unit = (after if after.text else span).value(unit)


def _put_words(line: Line, column: Column, span: Span, *, is_a_number: bool) -> None:
    name, value = column.name, span.value()
    if name == "position" and len(span.text) > 8 and not is_a_number:
        name = "description"
    elif name == "pack" and span.text != "1":
        line.pack = span.value(f"(pack of {span.text})" if span.text.isdigit() else f"({span.text})")
    if name not in ("other", "pack"):
        line.texts[name] = joined(line.texts.get(name), value)


def _stated_base(line: Line, columns: Sequence[Column], cells: Sequence[Cell]) -> Decimal | None:
    if (price := line.numbers.get("unit_price")) is None:
        return None
    cell = price.span.cell
    beside = next((other.folded for other in cells if other.x0 > cell.x0), "")
    unit = line.texts["unit"].text.lower() if "unit" in line.texts else ""
    line.after_price = f"{cell.folded[price.span.end :]} {beside} {unit}"
    if any(column.name == "price_base" for column in columns):
        beside = f"per {beside}" if beside.isalpha() else beside
    headed = next((column.per for column in columns if column.name == "unit_price"), None)
    return base_after(cell.folded, price.span.end) or base_after(beside, 0) or base_in(unit) or headed


def line_by_arithmetic(paper: Paper, cells: Sequence[Cell]) -> Line | None:
    """With no headings that we know, an item shows itself: words, then two numbers and their product."""
    numbers = [number for cell in cells[1:] if (number := number_filling(paper, cell.whole())) and number.unit != "%"]
    words = [cell for cell in cells if not number_filling(paper, cell.whole())]
    if len(numbers) < 2 or not words or not numbers[-1].looks_like_money or not numbers[-1].value:
        return None
    if first := number_filling(paper, cells[0].whole()):
        numbers.insert(0, first)
    for one, other in reversed(list(combinations(numbers[-6:-1], 2))):
        quantity, price = (other, one) if one.looks_like_money and not other.looks_like_money else (one, other)
        if _is_product(quantity, price, numbers[-1]):
            longest = max(words, key=lambda cell: len(cell.text))
            codes = [
                cell for cell in words[:1] if cell.x0 < longest.x0 and is_a_code(cell.text) and not is_a_day(cell.text)
            ]
            texts = ({"code": codes[0].whole().value()} if codes else {}) | {"description": longest.whole().value()}
            return Line(
                cells[0].row,
                texts,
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


def number_filling(paper: Paper, span: Span) -> Number | None:
    """The number that is all of a span, but for a unit or a tax code after it."""
    number = paper.numbers.at(span)
    is_all = number and (
        _AFTER_A_NUMBER.fullmatch(span.cell.text[number.span.end : span.end]) or _DISCOUNTS.fullmatch(span.text)
    )
    return number if is_all else None


def joined(first: Value | None, second: Value) -> Value:
    if first is None or first.box is None or second.box is None:
        return Value(f"{first.text} {second.text}") if first else second
    (a0, b0, a1, b1), (c0, d0, c1, d1) = first.box, second.box
    return Value(f"{first.text} {second.text}", first.page, (min(a0, c0), min(b0, d0), max(a1, c1), max(b1, d1)))
