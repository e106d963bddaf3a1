"""Gives each row of a table that is no item to the item above it or below it."""

import re
from bisect import bisect
from collections.abc import Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import pairwise

from pipeline.documents.fields.captions import FigureRole, caption_in, caption_of, is_before_tax, names_carriage
from pipeline.documents.fields.lines import Line, is_a_code, joined
from pipeline.documents.fields.notes import note_in, order_in
from pipeline.documents.fields.paper import Paper
from pipeline.documents.layout import Cell, lexicon
from pipeline.item.fields import Value

_CENT = Decimal("0.01")
_MOST_FURTHER_ROWS = 8
_COUNTS = frozenset(("quantity", "ordered", "outstanding"))


class Gatherer:
    def __init__(self, paper: Paper, lines: list[Line], rows: set[int]) -> None:
        """It adds the items to `lines`, and the rows that hold their figures to `rows`."""
        self._paper, self._lines, self._rows = paper, lines, rows
        #: The rows since the last item, and the orders that such rows name.
        self._waiting: list[Line] = []
        self._orders: dict[int, Value] = {}
        #: How many rows stood over the figures of the first item.
        self._lead = 0
        self._sum = Decimal(0)
        #: The first row under the latest headings.
        self.start = 0

    def add_row(self, line: Line) -> None:
        cells = self._paper.layout.rows[line.row]
        if order := order_in(self._paper, cells):
            self._orders[line.row] = order
        if order and not self._starts_an_item(line):
            note = note_in(self._paper, Line(line.row), cells)
            note.texts.pop("description", None)
            self._waiting.append(replace(note, is_a_note=True))
        else:
            self._waiting.append(line if self._starts_an_item(line) else note_in(self._paper, line, cells))

    def add_item(self, line: Line) -> None:
        self._take_codes(line)
        start = self._start_of(line)
        own, self._waiting = self._waiting[start:], self._waiting[:start]
        self.close()
        if not self._lines and "description" not in line.texts:
            self._lead = len(own)
        for other in reversed(own):
            line.take_in(_as_words(other, line) if other is not own[0] else other)
        self._append(line)

    def _take_codes(self, line: Line) -> None:
        """Out of a description such as "Oak shelf, SKU: S-10"."""
        name = line.texts.get("description")
        cells = (
            [cell for cell in self._paper.cut(line.row) if cell.text == name.text] if name and ":" in name.text else []
        )
        note = note_in(self._paper, Line(line.row), cells)
        if note.has_a_code():
            del line.texts["description"]
            line.texts = note.texts | line.texts
            line.days = note.days | line.days

    def close(self) -> None:
        """The waiting rows go on from the last item, or are items with no amount."""
        reached = 0
        for line in self._waiting:
            last = self._lines[-1] if self._lines else None
            if self._is_unpriced(line) or (last and _is_coded_like(line, last)):
                self._append(line)
                reached = 0
            elif last and self._goes_on(last, line, reached):
                last.take_in(_as_words(line, last))
            else:
                reached = _MOST_FURTHER_ROWS
            reached += 1
        self._waiting = []

    def _append(self, line: Line) -> None:
        self._lines.append(line)
        self._rows.add(line.row)
        self._sum += line.numbers["amount"].value if "amount" in line.numbers else 0

    def _goes_on(self, last: Line, line: Line, reached: int) -> bool:
        rows = self._paper.layout.rows
        is_first_on_page = line.row == self.start and rows[line.row][0].page != rows[last.row][0].page
        if _announces_a_back_order(rows[line.row]):
            return False
        if line.is_a_note or line.days:
            is_next = line.row - 1 in (last.row, *last.further_rows)
            return is_first_on_page or (is_next and self._gap(line.row) < 1.5)
        is_words = not line.numbers and line.texts.keys() <= {"description", "code", "customer_code", "unit", "remark"}
        is_second_row = line.is_second and last.numbers.keys().isdisjoint(line.numbers)
        is_next = is_first_on_page or line.row - 1 in (last.row, *last.further_rows)
        return (is_words or is_second_row) and is_next and reached < _MOST_FURTHER_ROWS and self._gap(line.row) < 0.7

    def _gap(self, row: int) -> float:
        """The space over a row, in lines."""
        above, below = self._paper.layout.rows[row - 1][0], self._paper.layout.rows[row][0]
        return (below.y0 - above.y1) / below.height if above.page == below.page else float("inf")

    def _starts_an_item(self, line: Line) -> bool:
        position = line.texts.get("position")
        is_numbered = position is not None and position.text[0].isdigit() and len(line.texts) > 1
        return is_numbered or (line.has_a_code() and bool(line.numbers.keys() & _COUNTS))

    def _is_unpriced(self, line: Line) -> bool:
        """An item that is free, on back order or not to be had."""
        is_named = "description" in line.texts and self._starts_an_item(line)
        return is_named and bool(line.numbers.keys() & _COUNTS) and len(line.texts["description"].text) > 2

    def _start_of(self, item: Line) -> int:
        """The first of the waiting rows that are the item's own."""
        waiting, end = self._waiting, len(self._waiting)
        is_named = "description" in item.texts or item.has_a_code()
        for place in reversed(range(max(end - _MOST_FURTHER_ROWS, 0), end)):
            above = waiting[place]
            is_own = "position" not in item.texts and above.numbers.keys().isdisjoint(item.numbers)
            is_whole = is_named and "quantity" in item.numbers and self._is_unpriced(above)
            if self._starts_an_item(above):
                return place if is_own and not is_whole else end
        first, below = end, item.row
        while first and self._gap(below) < 0.7 and waiting[first - 1].row == below - 1:
            above = waiting[first - 1]
            is_a_heading = above.row in self._orders or _announces_a_back_order(self._paper.layout.rows[above.row])
            if is_a_heading or (above.is_a_note and is_named) or not above.numbers.keys().isdisjoint(item.numbers):
                break
            first, below = first - 1, below - 1
        if first == end:
            return end
        if not self._lines:
            return end - 1 if is_named else max(first, end - 2)
        gaps = [self._gap(row) for row in range(waiting[first].row, item.row + 1)]
        if gaps[0] >= 0.7 and gaps[0] != float("inf") and not waiting[first].is_a_note:
            return first
        if waiting[-1].numbers or ("description" not in item.texts and not self._follows(item)):
            return first + gaps.index(max(gaps[:-1])) if max(gaps) > min(gaps) + 0.15 else self._by_habit(first)
        # Where figures stand level with the middle of a long description, it starts above them.
        is_nearer = all(after < before - 0.15 for before, after in pairwise(gaps[-2:])) and not waiting[-1].is_a_note
        return (
            end - 1 if is_nearer and gaps[-2] < 0.7 and self._paper.layout.rows[item.row][0].medium == "print" else end
        )

    def _follows(self, item: Line) -> bool:
        """Whether an item's description comes under its code."""
        return item.has_a_code() and not self._lead and self._gap(item.row) > -0.2

    def _by_habit(self, first: int) -> int:
        """With even rows, an item starts at a code, or as far above its figures as the first one did."""
        coded = [place for place, line in enumerate(self._waiting) if line.has_a_code() and not line.is_a_note]
        return coded[-1] if coded and coded[-1] >= first else max(first, len(self._waiting) - max(self._lead, 1))

    def is_like_the_others(self, line: Line, key: str) -> bool:
        """A figure in the items' column may be a count of pallets, or the part of a quantity that comes on some day."""
        if not self._lines or line.numbers.keys() != {key} or line.has_a_code() or self._starts_an_item(line):
            return True
        if key == "quantity":
            is_named = line.texts.keys() > {"unit"} or "description" in line.texts or "code" in line.texts
            is_opened = self._lead > 0 or any(self._starts_an_item(each) and not each.numbers for each in self._waiting)
            return is_opened or (is_named and not all(each.has_a_code() for each in self._lines[:3]))
        last = self._lines[-1].numbers.get(key)
        is_rounder = last is not None and last.looks_like_money and not line.numbers[key].looks_like_money
        return not is_rounder or line.numbers[key].span.cell.medium == "sheet"

    def role_by_sum(self, line: Line) -> FigureRole | None:
        """A row with only an amount, which is that of all the items, is their sum whatever it is called."""
        if line.numbers.keys() != {"amount"} or not self._sum or line.numbers["amount"].value != self._sum:
            return None
        words = " ".join(cell.text for cell in self._paper.layout.rows[line.row])
        if is_before_tax(caption_in(words).words) and not names_carriage(words):
            return FigureRole.NET
        name = line.texts.get("description")
        is_bare = name is None or "description" in lexicon("columns").meaning_of(name.text)
        is_bare = is_bare or bool(name and caption_in(name.text).words & {"total", "subtotal", "amount", "net"})
        are_counted = all("quantity" in each.numbers for each in self._lines[:2])
        return FigureRole.SUBTOTAL if are_counted and (len(self._lines) > 1 or is_bare) else None

    def takes_as_a_condition(self, line: Line, cells: Sequence[Cell]) -> bool:
        """Whether the row is an item's gross price, its discount or its net value, each of which may have a row."""
        amount = line.numbers.get("amount")
        if amount is None or "position" in line.texts or line.has_a_code():
            return False
        words = next((cell for cell in cells if any(map(str.isalpha, cell.text))), cells[0])
        kinds = lexicon("notes").meaning_of(words.text)
        if "price" in kinds and any(
            self._starts_an_item(each) and "quantity" in each.numbers for each in self._waiting
        ):
            self.add_item(Line(line.row, {}, {name: each for name, each in line.numbers.items() if name != "quantity"}))
            return True
        last = self._lines[-1] if self._lines else None
        if last is None or "amount" not in last.numbers or "quantity" not in last.numbers:
            return False
        if any(map(self._starts_an_item, self._waiting)):
            return False
        before = last.numbers["amount"]
        if "item_net" in kinds and amount.value == before.value and ("discount" in last.numbers or len(kinds) > 1):
            last.numbers |= {name: each for name, each in line.numbers.items() if name == "unit_price"}
        elif caption_of(words.whole()).role is FigureRole.DISCOUNT:
            rates = (each for cell in cells for each in self._paper.numbers.in_cell(cell) if each is not amount)
            fitting = (each for each in rates if abs(abs(before.value * each.value / 100) - abs(amount.value)) <= _CENT)
            rate = next(fitting, None)
            if rate is None or "discount" in last.numbers or not amount.value or before.value <= 0:
                return False
            last.numbers["discount"] = replace(rate, value=abs(rate.value), unit="%")
            last.numbers["amount"] = replace(before, value=before.value - abs(amount.value))
            self._sum -= abs(amount.value)
        else:
            return False
        self.close()
        self._rows.add(line.row)
        last.further_rows.append(line.row)
        return True

    def give_orders(self, over_tables: Mapping[int, Value]) -> None:
        """A row that names an order heads the items below it, unless such rows end each item."""
        orders = self._orders | dict(over_tables)
        if not orders or not self._lines:
            return
        rows, last = sorted(orders), self._lines[-1]
        are_notes = rows[0] > self._lines[0].row and rows[-1] in last.further_rows and rows[-1] > last.row
        for line in self._lines:
            if are_notes:
                row = next((row for row in line.further_rows if row in orders), None)
            else:
                row = rows[place - 1] if (place := bisect(rows, line.row)) else None
            if row is not None:
                line.texts.setdefault("order_reference", orders[row])


def _announces_a_back_order(cells: Sequence[Cell]) -> bool:
    """As "Items to follow" does, and "Balance to follow" under an item does not."""
    labels = lexicon("columns").find(cells[0]) if len(cells) == 1 and not re.search(r"\d", cells[0].text) else []
    kinds = {kind for label in labels for kind in label.kinds}
    return "outstanding" in kinds and ("description" in kinds or cells[0].text.endswith((":", "s", "S")))


def _is_coded_like(line: Line, last: Line) -> bool:
    """A code of the same pattern with a description starts an item, though it has words in place of figures."""
    if line.is_a_note or not all(each.texts.keys() >= {"code", "description"} for each in (line, last)):
        return False
    one, other = (re.sub(r"[A-Z]", "A", re.sub(r"\d", "0", each.texts["code"].text)) for each in (line, last))
    return one == other and line.has_a_code() and len(one) > 3


def _as_words(line: Line, item: Line) -> Line:
    """What stands under a code is a part of the description, unless it is the rest of that code."""
    texts = dict(line.texts)
    for name in () if line.is_a_note else ("code", "customer_code"):
        below, code = texts.get(name), item.texts.get(name)
        is_its_end = below and code and (code.text[-1] in "-/_." or below.text[0] in "-/_." or len(below.text) < 4)
        if below and not is_its_end and (is_a_code(code.text) if code else not is_a_code(below.text)):
            words = texts.pop(name)
            texts["description"] = joined(words, texts["description"]) if "description" in texts else words
    return replace(line, texts=texts)
