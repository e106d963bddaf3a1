"""Finds the table of line items by its column headings, and reads it row by row and page after page."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal

from pipeline.extraction.fields.captions import Role, caption_of
from pipeline.extraction.fields.headings import NUMERIC, Column, columns_at
from pipeline.extraction.fields.numbers import Number, plain
from pipeline.extraction.fields.paper import Paper
from pipeline.layout import Cell, Span
from pipeline.reading import Value

_SUMS = (Role.GROSS, Role.TOTAL, Role.DUE, Role.NET, Role.SUBTOTAL, Role.TAX)
#: After this many rows with no item in them, the table is over.
_LONGEST_GAP = 12


@dataclass
class Line:
    row: int
    texts: dict[str, Value] = field(default_factory=dict)
    numbers: dict[str, Number] = field(default_factory=dict)

    def values(self) -> dict[str, Value]:
        numbers = {
            name: found.span.value(plain(found.value) if name in ("amount", "unit_price") else f"{found.value:f}")
            for name, found in self.numbers.items()
        }
        return self.texts | {name: value for name, value in numbers.items() if name != "other_amount"}

    def multiplies_out(self) -> bool:
        if not {"quantity", "unit_price", "amount"} <= self.numbers.keys():
            return False
        quantity, price, amount = (abs(self.numbers[name].value) for name in ("quantity", "unit_price", "amount"))
        return abs(quantity * price - amount) * 200 <= max(quantity, Decimal(2))


@dataclass
class Table:
    lines: list[Line] = field(default_factory=list)
    #: The rows of headings and items, in which no figure is one of the document's totals.
    rows: set[int] = field(default_factory=set)
    #: Whether a row in it had a sum of money that fits no column.
    ragged: bool = False


def find_table(paper: Paper) -> Table:
    table, rows = Table(), paper.layout.rows
    columns: Sequence[Column] = ()
    index = gap = 0
    while index < len(rows):
        headings, height = columns_at(paper, index)
        if headings:
            columns, gap = headings, 0
            table.rows.update(range(index, index + height))
            index += height
            continue
        if columns and index and rows[index][0].page != rows[index - 1][0].page:
            gap = 1
        if columns and gap <= _LONGEST_GAP:
            line = _line_of(paper, rows[index], columns)
            role = _role_of(paper, rows[index], line)
            if role in _SUMS:
                columns = ()
            elif role is not Role.CARRIED:
                gap = 0 if _add(paper, table, line, columns, gap) else gap + 1
        index += 1
    if not table.lines:
        table.rows.clear()
    return table


def _add(paper: Paper, table: Table, line: Line, columns: Sequence[Column], gap: int) -> bool:
    names = {column.name for column in columns}
    key = next((name for name in ("amount", "unit_price", "quantity", "packages") if name in names), "result")
    found = line.numbers.get(key)
    if (
        found
        and (found.looks_like_money or len(line.numbers) > 1 or line.texts)
        and (gap < 3 or len(line.numbers) > 1 or found.looks_like_money)
    ) or key in line.texts:
        table.lines.append(line)
        table.rows.add(line.row)
        return True
    cells = paper.layout.rows[line.row]
    table.ragged |= any(number.looks_like_money for number in paper.numbers.in_cell(cells[-1]))
    if table.lines and gap < 3 and line.texts.keys() == {"description"} and not line.numbers:
        last, more = table.lines[-1].texts, line.texts["description"]
        previous = paper.layout.rows[line.row - 1][0]
        if (
            previous.page == cells[0].page
            and cells[0].y0 - previous.y1 < cells[0].height
            and line.row - table.lines[-1].row == gap + 1
        ):
            last["description"] = _joined(last.get("description"), more)
    return False


def _role_of(paper: Paper, cells: Sequence[Cell], line: Line) -> Role | None:
    """A row of sums, unless it is an item with such a word in its name, as "Total care shampoo" has."""
    if line.multiplies_out() and "description" in line.texts and line.numbers["amount"].value:
        return None
    if not any(paper.numbers.in_cell(cell) for cell in cells):
        captions = [caption_of(cell.whole()) for cell in cells]
        sums = [caption.role for caption in captions if caption.role in _SUMS and not caption.strange]
        return sums[0] if len(sums) == len(cells) > 1 else None
    for cell in cells:
        caption = caption_of(cell.whole())
        if caption.role is Role.CARRIED or (caption.role in _SUMS and caption.strange <= (3 if caption.opens else 0)):
            is_an_item = caption.role is Role.TAX and (
                caption.strange
                or (
                    cell is not cells[0] and "description" in line.texts and line.texts["description"].text != cell.text
                )
            )
            if not is_an_item:
                return caption.role
    return None


def _line_of(paper: Paper, cells: Sequence[Cell], columns: Sequence[Column]) -> Line:
    line = Line(cells[0].row)
    for cell in cells:
        for span in _parts(paper, cell, columns):
            left, _, right, _ = span.box
            number = _number_filling(paper, span)
            fitting = [column for column in columns if number or column.name not in NUMERIC] or columns
            name = max(fitting, key=lambda column: min(right, column.x1) - max(left, column.x0)).name
            nearest = max(columns, key=lambda column: min(right, column.x1) - max(left, column.x0)).name
            if number and name in NUMERIC:
                line.numbers[name] = number
            elif name != "other" and (nearest not in NUMERIC or len(span.text) > 5 or span.cell is cells[0]):
                line.texts[name] = _joined(line.texts.get(name), span.value())
    return line


def _parts(paper: Paper, cell: Cell, columns: Sequence[Column]) -> list[Span]:
    """A cell, cut where narrow columns or a long description have run together."""
    parts, end = [], len(cell.text)
    if len(cell.words) > 1:
        for number in reversed(paper.numbers.in_cell(cell)):
            left, _, right, _ = number.span.box
            under = any(column.name in NUMERIC and column.x0 < right and left < column.x1 for column in columns)
            if not under or not number.span.start or len(cell.text[number.span.end : end].strip()) > 6:
                break
            parts.append(Span(cell, number.span.start, end))
            end = len(cell.text[: number.span.start].rstrip())
    return [Span(cell, 0, end), *reversed(parts)] if end else parts[::-1]


def _number_filling(paper: Paper, span: Span) -> Number | None:
    """The number that is all of a span, but for a unit or a tax code after it."""
    number = paper.numbers.at(span)
    return (
        number if number and re.fullmatch(r"[^\d]{0,12}|.{0,3}", span.cell.text[number.span.end : span.end]) else None
    )


def _joined(first: Value | None, second: Value) -> Value:
    if first is None or first.box is None or second.box is None:
        return Value(f"{first.text} {second.text}") if first else second
    (a0, b0, a1, b1), (c0, d0, c1, d1) = first.box, second.box
    return Value(f"{first.text} {second.text}", first.page, (min(a0, c0), min(b0, d0), max(a1, c1), max(b1, d1)))
