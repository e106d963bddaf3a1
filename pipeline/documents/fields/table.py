"""Finds the table of line items, and reads it row by row and page after page."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal

from pipeline.documents.fields.captions import FigureRole, caption_of
from pipeline.documents.fields.days import Days
from pipeline.documents.fields.fitting import fitted
from pipeline.documents.fields.gathering import Gatherer
from pipeline.documents.fields.headings import Column, columns_at, counted_in_packages, sends_packages
from pipeline.documents.fields.lines import Line, line_by_arithmetic, line_under
from pipeline.documents.fields.notes import order_in
from pipeline.documents.fields.paper import Paper
from pipeline.documents.layout import Cell, lexicon
from pipeline.documents.layout.cells import overlap
from pipeline.item.fields import Value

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
#: So many items show what the columns are.
_SAMPLE = 8
_PAGE_NUMBER = re.compile(r"\d{1,3} ?(?:/|[a-z]{1,3} ) ?\d{1,3}")


@dataclass
class Table:
    lines: list[Line] = field(default_factory=list)
    #: The rows of headings and items, in which no figure is one of the document's totals.
    rows: set[int] = field(default_factory=set)
    #: Whether there may be items that we did not read.
    ragged: bool = False

    @property
    def all_rows(self) -> set[int]:
        """With the further rows of each item."""
        return self.rows.union(*(line.further_rows for line in self.lines))

    def values(self, days: Days) -> list[dict[str, Value]]:
        return [
            line.values() | (days.settled(line.days) if line.days and line.is_counted else {}) for line in self.lines
        ]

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


def find_table(paper: Paper, *, counts_packages: bool = False) -> Table:
    """With `counts_packages`, packages are the quantity where there is no other."""
    table, rows = Table(), paper.layout.rows
    gatherer = Gatherer(paper, table.lines, table.rows)
    index, first_key, starts = 0, None, []
    names_by_headings: dict[tuple[str, ...], list[str]] = {}
    while index < len(rows):
        columns, height = columns_at(paper, index)
        is_packed = _key_of(columns) == "packages" or sends_packages(columns)
        if is_packed and counts_packages:
            columns = counted_in_packages(columns)
        if columns:
            # A page with few items shows less of what the columns are than the first did.
            names = names_by_headings.get(headed := tuple(column.heading for column in columns))
            named = zip(columns, names or (), strict=False)
            columns = [replace(each, name=name) for each, name in named] or _fitted(paper, columns, index + height)
        # A later table of another kind, such as a list of packages, holds none of the items.
        if (key := _key_of(columns)) is None or first_key not in (None, key):
            index += 1
            continue
        count, headings = len(table.lines), range(index, index + height)
        index = _read_body(paper, table, gatherer, columns, index + height)
        gatherer.close()
        if len(table.lines) > count:
            first_key, counts_packages = key, counts_packages and is_packed
            table.rows.update(headings)
            starts.append(headings.start)
            if len(table.lines) > count + 1 and all(column.is_main for column in columns):
                names_by_headings[headed] = [column.name for column in columns]
    if not table.lines:
        found = (line_by_arithmetic(paper, row) for row in rows if len(row) > 2)
        table.lines = [line for line in found if line and _role_of(paper, rows[line.row], None) is None]
        table.rows, table.ragged = {line.row for line in table.lines}, True
    gatherer.give_orders(_orders_over(paper, table, starts) if len(starts) > 1 else {})
    if first_key == "quantity":
        _set_apart_what_follows(paper, table)
    return table


def _set_apart_what_follows(paper: Paper, table: Table) -> None:
    """Under "Items to follow", a quantity is of what was not sent."""
    rows, own = paper.layout.rows, table.all_rows
    for index in range(table.lines[0].row + 1, table.lines[-1].row):
        cell = rows[index][0]
        is_a_heading = index not in own and len(rows[index]) == 1 and not any(map(str.isdigit, cell.text))
        if is_a_heading and any("outstanding" in label.kinds for label in lexicon("columns").find(cell)):
            for line in (line for line in table.lines if line.row > index and "quantity" in line.numbers):
                line.numbers.setdefault("outstanding", line.numbers["quantity"])
                line.numbers["quantity"] = replace(line.numbers["quantity"], value=Decimal(0))
            return


def _key_of(columns: Sequence[Column]) -> str | None:
    return next((name for name in _KEYS if any(column.name == name for column in columns)), None)


def _orders_over(paper: Paper, table: Table, starts: Sequence[int]) -> dict[int, Value]:
    """Where each order has a table of its own, by the row that names it."""
    near = (row for start in starts for row in range(max(start - 3, 0), start) if row not in table.rows)
    found = {row: order for row in near if (order := order_in(paper, paper.layout.rows[row]))}
    return found if len({order.text for order in found.values()}) > 1 else {}


def _fitted(paper: Paper, columns: Sequence[Column], start: int) -> list[Column]:
    main, sample = [column for column in columns if column.is_main], list[Sequence[Cell]]()
    for index in range(start, min(start + 5 * _SAMPLE, len(paper.layout.rows))):
        cells = paper.cut(index)
        if len(cells) < max(2, len(main) / 2) or not any(paper.numbers.in_cell(cell) for cell in cells):
            if sample and len(cells) > 1 and _role_of(paper, cells, None) in _SUMS:
                break
            continue
        line = line_under(main, paper, cells)
        if ((role := _role_of(paper, cells, line)) in _SUMS and sample) or len(sample) == _SAMPLE:
            break
        has_figures = len(line.numbers) > 1 or _key_of(main) in line.numbers or len(cells) == len(main)
        has_figures |= "quantity" in line.numbers and len(line.texts) > 1
        # A row with fewer cells than the items before it is likely a charge or a note.
        if role is None and has_figures and len(cells) >= max(map(len, sample), default=0) - 1:
            sample.append(cells)
    return [*fitted(main, paper, sample), *(column for column in columns if not column.is_main)]


def _read_body(paper: Paper, table: Table, gatherer: Gatherer, columns: Sequence[Column], start: int) -> int:
    """Reads the items under one row of headings, and returns the row at which they end."""
    rows, gap, count, key = paper.layout.rows, 0, len(table.lines), _key_of(columns) or ""
    gatherer.start = start
    main, second = ([column for column in columns if column.is_main is each] for each in (True, False))
    for index in range(start, len(rows)):
        cells = paper.cut(index)
        if _numbers_the_page(paper, index):
            continue
        line = line_under(main, paper, cells)
        if second and not _is_an_item(line, key, _LONGEST_GAP):
            line = replace(line_under(second, paper, cells), is_second=True)
        if gatherer.takes_as_a_condition(line, cells):
            gap = 0
            continue
        role = _role_of(paper, cells, line) or gatherer.role_by_sum(line)
        gap = gap if cells[0].page == rows[index - 1][0].page else min(gap, 3)
        if role in _SUMS and len(table.lines) > count and _items_follow(paper, main, index):
            gatherer.close()
            table.rows.add(index)
            continue
        if role in _SUMS or gap > _LONGEST_GAP or (key not in line.numbers and columns_at(paper, index)[0]):
            return index
        if role in (FigureRole.CARRIED, FigureRole.EARLIER):
            gatherer.close()
        elif _is_an_item(line, key, gap) and gatherer.is_like_the_others(line, key):
            gatherer.add_item(line)
            gap = 0
        else:
            table.ragged |= any(number.looks_like_money for number in paper.numbers.in_cell(cells[-1]))
            gatherer.add_row(line)
            gap = 0 if line.has_a_code() and line.is_counted else gap + 1
    return len(rows)


def _numbers_the_page(paper: Paper, row: int) -> bool:
    cells = paper.layout.rows[row]
    labels = (label for cell in cells for label in paper.form.labels_in(cell) if "page" in label.kinds)
    is_paged = any(_PAGE_NUMBER.fullmatch(paper.form.rest_of(label).text) for label in labels)
    return (
        is_paged and not any(number.looks_like_money for number in paper.numbers.in_cell(cells[-1])) and len(cells) < 4
    )


def _items_follow(paper: Paper, columns: Sequence[Column], index: int) -> bool:
    """Whether a row of sums closes only one section of the table."""
    for row in range(index + 1, min(index + 5, len(paper.layout.rows))):
        if columns_at(paper, row)[0]:
            break
        line = line_under(columns, paper, cells := paper.cut(row))
        is_priced = line.multiplies_out() or line.is_discounted()
        if is_priced and line.numbers["amount"].value and line.texts and not _role_of(paper, cells, None):
            return True
    return False


def _is_an_item(line: Line, key: str, gap: int) -> bool:
    number = line.numbers.get(key)
    if number is None or number.unit == "%":
        return key == "result" and key in line.texts and len(line.texts) > 1
    return number.looks_like_money or len(line.numbers) > 1 or (bool(line.texts) and gap < 3)


def _role_of(paper: Paper, cells: Sequence[Cell], line: Line | None) -> FigureRole | None:
    """The role of a row of sums, or of the headings over one. "Total care shampoo" is an item all the same."""
    is_priced = line and (line.multiplies_out() or line.is_discounted())
    if line and is_priced and "description" in line.texts and line.numbers["amount"].value:
        return None
    if line and line.texts.keys() >= {"code", "description"} and "quantity" in line.numbers and line.has_a_code():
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
        if caption.role is FigureRole.OTHER and "total" in caption.words and not caption.unknown_words:
            return FigureRole.TOTAL
        # A tax's name in an item's row is the rate of that item, and on a customs entry it is the item.
        if caption.role is FigureRole.TAX and (caption.unknown_words or len(worded) > 1):
            continue
        if caption.role in _SUMS and caption.unknown_words <= (3 if caption.opens else 0):
            return caption.role
    return None
