"""Finds the table of line items, and reads it row by row and page after page."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal

from pipeline.documents.fields.captions import FigureRole, caption_of
from pipeline.documents.fields.headings import Column, columns_at
from pipeline.documents.fields.lines import Line, line_by_arithmetic, line_under
from pipeline.documents.fields.paper import Paper
from pipeline.documents.layout import Cell
from pipeline.documents.layout.cells import overlap

_SUMS = (
    FigureRole.GROSS,
    FigureRole.TOTAL,
    FigureRole.DUE,
    FigureRole.ACCOUNT,
    FigureRole.NET,
    FigureRole.SUBTOTAL,
    FigureRole.TAX,
)
#: An item has a value in the first of these columns that its table has.
_KEYS = ("amount", "unit_price", "quantity", "packages", "result")
#: After this many rows with no item in them, the table is over.
_LONGEST_GAP = 14


@dataclass
class Table:
    lines: list[Line] = field(default_factory=list)
    #: The rows of headings and items, in which no figure is one of the document's totals.
    rows: set[int] = field(default_factory=set)
    #: Whether there may be items that we did not read.
    ragged: bool = False

    def is_under_tax(self, cell: Cell) -> bool:
        """Whether a cell of the row that closes the table stands under the items' amounts of tax."""
        last = self.lines[-1] if self.lines else None
        tax = last.numbers.get("tax") if last and cell.row - last.row <= 3 else None
        return tax is not None and tax.looks_like_money and overlap(tax.span.cell, cell) > 0

    def sums(self) -> list[Decimal]:
        """What the items add up to: all of them, their other column of amounts, and those with a price of their own."""
        priced = [line for line in self.lines if "unit_price" in line.numbers]
        columns = [
            [line.numbers[name].value for line in lines if name in line.numbers]
            for lines, name in ((self.lines, "amount"), (self.lines, "other_amount"), (priced, "amount"))
        ]
        return list(dict.fromkeys(abs(sum(column, Decimal(0))) for column in columns if column))


def find_table(paper: Paper) -> Table:
    table, rows = Table(), paper.layout.rows
    index, first_key = 0, None
    while index < len(rows):
        columns, height = columns_at(paper, index)
        key = next((name for name in _KEYS if any(column.name == name for column in columns)), None)
        # A later table of another kind, such as a list of packages, holds none of the items.
        if key is None or first_key not in (None, key):
            index += 1
            continue
        count, headings = len(table.lines), range(index, index + height)
        index = _read_body(paper, table, columns, key, index + height)
        if len(table.lines) > count:
            first_key = key
            table.rows.update(headings)
    if not table.lines:
        found = (line_by_arithmetic(paper, row) for row in rows if len(row) > 2)
        table.lines = [line for line in found if line and _role_of(paper, rows[line.row], None) is None]
        table.rows, table.ragged = {line.row for line in table.lines}, True
    return table


def _read_body(paper: Paper, table: Table, columns: Sequence[Column], key: str, start: int) -> int:
    """Reads the items under one row of headings, and returns the row at which they end."""
    rows, gap, count = paper.layout.rows, 0, len(table.lines)
    held: Line | None = None
    for index in range(start, len(rows)):
        cells = rows[index]
        line = line_under(columns, paper, cells)
        role = _role_of(paper, cells, line)
        gap = gap if cells[0].page == rows[index - 1][0].page else min(gap, 3)
        if role in _SUMS and len(table.lines) > count and _items_follow(paper, columns, index):
            table.rows.add(index)
            continue
        if role in _SUMS or gap > _LONGEST_GAP or (key not in line.numbers and columns_at(paper, index)[0]):
            return index
        if role in (FigureRole.CARRIED, FigureRole.EARLIER):
            continue
        close = _is_close(rows[index - 1][0], cells[0])
        if _is_an_item(line, key, gap):
            if held and close and _opens(held, line, first=len(table.lines) == count):
                line.take_in(held)
            table.lines.append(line)
            table.rows.add(index)
            held, gap = None, 0
            continue
        table.ragged |= any(number.looks_like_money for number in paper.numbers.in_cell(cells[-1]))
        last = table.lines[-1] if len(table.lines) > count else None
        is_only_words = not line.numbers and line.texts.keys() <= {"description", "code"}
        if last and close and not held and gap < 6 and is_only_words:
            last.take_in(line)
        else:
            held = line
        gap += 1
    return len(rows)


def _opens(above: Line, item: Line, *, first: bool) -> bool:
    """Whether the row above an item's is the start of that item."""
    if not above.numbers.keys().isdisjoint(item.numbers):
        return False
    return bool(above.numbers) or first or "description" not in item.texts


def _items_follow(paper: Paper, columns: Sequence[Column], index: int) -> bool:
    """Whether a row of sums closes only one section of the table."""
    for cells in paper.layout.rows[index + 1 : index + 4]:
        if columns_at(paper, cells[0].row)[0]:
            break
        line = line_under(columns, paper, cells)
        if line.multiplies_out() and line.numbers["amount"].value and line.texts and not _role_of(paper, cells, None):
            return True
    return False


def _is_close(above: Cell, below: Cell) -> bool:
    return above.page == below.page and below.y0 - above.y1 < 0.7 * below.height


def _is_an_item(line: Line, key: str, gap: int) -> bool:
    number = line.numbers.get(key)
    if number is None or number.unit == "%":
        return key == "result" and key in line.texts and len(line.texts) > 1
    return number.looks_like_money or len(line.numbers) > 1 or (bool(line.texts) and gap < 3)


def _role_of(paper: Paper, cells: Sequence[Cell], line: Line | None) -> FigureRole | None:
    """The role of a row of sums, or of the headings over one. "Total care shampoo" is an item all the same."""
    if line and line.multiplies_out() and "description" in line.texts and line.numbers["amount"].value:
        return None
    captions = [caption_of(cell.whole()) for cell in cells if cell.text.strip("0123456789.,")]
    if not any(paper.numbers.in_cell(cell) for cell in cells):
        sums = [caption.role for caption in captions if caption.role in _SUMS and caption.unknown_words <= 1]
        return sums[0] if len(sums) > 1 else None
    worded = [caption for caption in captions if caption.role or caption.unknown_words]
    for caption in worded:
        if caption.role is FigureRole.CARRIED or (
            caption.role is FigureRole.EARLIER and caption.opens and len(worded) < 3
        ):
            return caption.role
        # A tax's name in an item's row is the rate of that item, and on a customs entry it is the item.
        if caption.role is FigureRole.TAX and (caption.unknown_words or len(worded) > 1):
            continue
        if caption.role in _SUMS and caption.unknown_words <= (3 if caption.opens else 0):
            return caption.role
    return None
