"""A heading only hints at what a column is. What stands under it, and what multiplies out, decide."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import pairwise

from pipeline.documents.fields.days import DAYS, is_a_day, kind_of_day
from pipeline.documents.fields.headings import NUMERIC, Column
from pipeline.documents.fields.lines import Line, is_a_code, number_filling, placed
from pipeline.documents.fields.numbers import Number
from pipeline.documents.fields.paper import Paper
from pipeline.documents.layout import Cell, Span

_NAMES = ("position", "code", "description")
_POSITION = re.compile(r"(?:0{0,5}\d{1,3}0?)(?:[./]\d{0,3})?")
#: The columns that may turn out to be the quantity, and the price of one.
_COUNTS = ("ordered", "unit", "position", "other", "packages")
_PRICES = ("list_price", "other_amount", "price_base", "unit", "other")


def fitted(columns: Sequence[Column], paper: Paper, rows: Sequence[Sequence[Cell]]) -> list[Column]:
    """`rows` are some that seem to be items."""
    grid = _Grid(columns, paper, rows)
    if rows:
        grid.find_days()
        grid.find_factors()
        grid.find_unit()
        grid.find_balance()
        grid.find_names()
    return [replace(column, name=name) for column, name in zip(columns, grid.names, strict=True)]


class _Grid:
    def __init__(self, columns: Sequence[Column], paper: Paper, rows: Sequence[Sequence[Cell]]) -> None:
        self._columns, self._paper = columns, paper
        self.names = [column.name for column in columns]
        self._rows = [
            {ranked[0]: span for span, ranked in reversed(placed(columns, paper, cells))} for cells in rows
        ]  # fmt: skip

    def _spans(self, place: int) -> list[Span]:
        return [row[place] for row in self._rows if place in row]

    def _all(self, place: int, test: Callable[[str], object]) -> bool:
        return bool(spans := self._spans(place)) and all(test(span.text) for span in spans)

    def _numbers(self, place: int | None) -> list[Number | None]:
        return [number_filling(self._paper, row[place]) if place in row else None for row in self._rows]

    def _at(self, name: str) -> int | None:
        return self.names.index(name) if name in self.names else None

    def _rename(self, place: int, name: str, *, former: str = "other") -> None:
        """`former` is what the column that had the name becomes."""
        if (old := self._at(name)) not in (None, place):
            self.names[old or 0] = former
        self.names[place] = name

    def find_days(self) -> None:
        """ "Confirmed", "Shipped" and "Delivery" head days as often as quantities."""
        for place, column in enumerate(self._columns):
            kind, name = kind_of_day(column.heading), self.names[place]
            if kind is None and name != "other":
                continue
            if any(is_a_day(span.text, column.heading) for span in self._spans(place)):
                self.names[place] = kind or "some_date"
            elif name in DAYS and any(self._numbers(place)):
                self.names[place] = "other"
        if "quantity" not in self.names and "ordered" in self.names:
            self.names[self.names.index("ordered")] = "quantity"

    def find_factors(self) -> None:
        last, amount = len(self.names) - 1, self._at("amount")
        is_wordy = amount is not None and self._spans(amount) and not any(self._numbers(amount))
        if is_wordy and self.names[last] not in NUMERIC and any(self._numbers(last)):
            # "Your charges" over the words, and "Charge" over the figures.
            self._rename(last, "amount", former="description")
        quantity, price, amount = (self._at(name) for name in ("quantity", "unit_price", "amount"))
        if amount is None:
            if self.names[last] == "other" and self._fits(quantity, price, last) * 2 > len(self._rows):
                self.names[last] = "amount"
            return
        if (net := self._at("other_amount")) is not None and self._fits(quantity, price, net) > self._fits(
            quantity, price, amount
        ):
            # The last column has the tax in it.
            self._rename(net, "amount", former="other_amount")
            return
        stated, priced = self._fits(quantity, price, amount), len(self._spans(amount))
        if stated == priced and not any(self._numbers(self._at("discount"))):
            return
        if not stated and "other_amount" not in self.names and self._fits(None, price, amount, for_one=True):
            # A list price, a discount and the net price, with no amount.
            self._rename(amount, "unit_price", former="list_price")
            return
        is_confirmed = quantity is not None and self._columns[quantity].is_firm
        counts = [quantity] if is_confirmed else [quantity, *self._others(_COUNTS, amount)]
        pairs = [(one, other) for one in counts for other in (price, *self._others(_PRICES, amount)) if one != other]
        scored = [((self._fits(*pair, amount), self._fits(*pair, amount, plainly=True)), pair) for pair in pairs[:40]]
        (best, _), (count, each) = max(scored, key=lambda pair: pair[0], default=((0, 0), (None, None)))
        if count is None or each is None or best * 2 <= priced:
            return
        if quantity is price is None and self._looks_like_money(count) and not self._looks_like_money(each):
            count, each = each, count
        self._rename(count, "quantity")
        self._rename(each, "unit_price", former="list_price")

    def _others(self, names: Sequence[str], amount: int) -> Iterator[int]:
        for place, name in enumerate(self.names):
            if name in names and place != amount and (place or name != "position") and any(self._numbers(place)):
                yield place

    def _looks_like_money(self, place: int) -> bool:
        return all(number.looks_like_money for number in self._numbers(place) if number)

    def _fits(
        self, quantity: int | None, price: int | None, amount: int, *, plainly: bool = False, for_one: bool = False
    ) -> int:
        """How many rows multiply out: `plainly`, with no discount and for no hundred."""
        places = {"quantity": quantity, "unit_price": price, "amount": amount}
        if not plainly:
            places |= {"discount": self._at("discount"), "price_base": self._at("price_base")}
        count = 0
        for numbers in zip(*map(self._numbers, places.values()), strict=True):
            line = Line(0, {}, {name: number for name, number in zip(places, numbers, strict=True) if number})
            if for_one and "discount" in line.numbers:
                line.numbers["quantity"] = replace(line.numbers["discount"], value=Decimal(1))
            if not plainly:
                line.price_one_unit(None)
            count += line.multiplies_out() or (not plainly and line.is_discounted())
        return count

    def find_unit(self) -> None:
        """ "Units" after "Quantity" is no second quantity."""
        place = (self._at("quantity") or 0) + 1
        is_free = "quantity" in self.names and "unit" not in self.names and self.names[place : place + 1] == ["other"]
        if is_free and "quantity" in self._columns[place].kinds and self._all(place, lambda text: text[0].isalpha()):
            self.names[place] = "unit"

    def find_balance(self) -> None:
        """What is ordered less what is sent is outstanding, whatever it is called."""
        if not {"ordered", "quantity"} <= set(self.names) or "outstanding" in self.names:
            return
        pairs = zip(self._numbers(self._at("ordered")), self._numbers(self._at("quantity")), strict=True)
        left = [(ordered.value if ordered else 0) - (sent.value if sent else 0) for ordered, sent in pairs]
        for place in (place for place, name in enumerate(self.names) if name == "other" and self._spans(place)):
            if any(left) and [number.value if number else 0 for number in self._numbers(place)] == left:
                self._rename(place, "outstanding")

    def find_names(self) -> None:
        """ "Item" and "No." head a position, a code or a description."""
        shapes = {
            place: self._shape(place)
            for place, column in enumerate(self._columns)
            if self._spans(place) and (self.names[place] in _NAMES or self._may_name(place, column))
        }
        stated = {place: self.names[place] for place in shapes}
        for place in shapes:
            self.names[place] = "other"

        def rank(place: int) -> tuple[bool, ...]:
            return "second_code" in self._columns[place].kinds, stated[place] != shapes[place], stated[place] == "other"

        for place in sorted(shapes, key=rank):
            name = shapes[place]
            if stated[place] == "other" and name != "description" and not self._columns[place].kinds & set(_NAMES):
                name = name if place == 0 else "other"
            if stated[place] == "other" and name == "description" and self._all(place, lambda text: len(text) < 4):
                name = "other"
            if name == "code" and "code" in self.names and "second_code" in self._columns[place].kinds:
                name = "customer_code"
            if name in self.names:
                name = stated[place] if stated[place] not in self.names else "other"
            self.names[place] = name
        for place, name in enumerate(self.names):
            if name == "customer_code" and not any(any(map(str.isdigit, each.text)) for each in self._spans(place)):
                self.names[place] = name if self._all(place, is_a_code) or not self._spans(place) else "other"
            elif name == "customer_code" and self._is_an_order(place):
                self.names[place] = "order_reference"

    def _may_name(self, place: int, column: Column) -> bool:
        is_unknown = not column.kinds or bool(column.kinds & set(_NAMES) and "other" not in column.kinds)
        is_first = all(name not in NUMERIC or name == "quantity" for name in self.names[:place])
        return self.names[place] == "other" and is_unknown and is_first

    def _shape(self, place: int) -> str:
        texts, stated = [span.text for span in self._spans(place)], self.names[place]
        if self._all(place, _POSITION.fullmatch):
            counts = [int(re.split("[./]", text)[0]) for text in texts]
            steps = {after - before for before, after in pairwise(counts)}
            is_counting = steps <= {0, 1, 10} if steps else counts[0] in (1, 10)
            if stated == "position" or (is_counting and place == 0):
                return "position"
        if not self._all(place, is_a_code):
            # Words under "Code" are its name for the item, where another column describes it.
            return "code" if stated == "code" and "description" in self.names else "description"
        # A name may be one word in capitals.
        has_digits = any(char.isdigit() for text in texts for char in text)
        return "code" if has_digits or stated != "description" else "description"

    def _is_an_order(self, place: int) -> bool:
        """ "Your ref." is our order as often as our code."""
        if "order_reference" in self.names or "reference" not in self._columns[place].kinds:
            return False
        texts = [span.text for span in self._spans(place)]
        return len(set(texts)) < len(texts) or self._paper.context.is_record(texts[0])
