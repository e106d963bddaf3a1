"""Reads the line items that a type declares, by the headings of their columns."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from handlers.kit import Field
from pipeline.documents.declared import labels_of
from pipeline.documents.doctypes.headings import HeadedColumn, Headings
from pipeline.documents.fields.draft import Draft
from pipeline.documents.fields.kinds import Kinds, is_blank, misfit
from pipeline.documents.fields.lines import joined
from pipeline.documents.fields.paper import Paper
from pipeline.documents.fields.table import Table
from pipeline.documents.layout import Cell, LabelFinder, Span, lexicon, phrase_key
from pipeline.item.fields import Value

_CAPTION = re.compile(r"[^\W\d][^:\d]{0,40}:(?: |$)")
_SUMS = frozenset(("total", "subtotal", "gross", "carried"))
#: After this many rows with no item in them, the table is over.
_LONGEST_GAP = 3


@dataclass
class _Item:
    row: int
    places: dict[Field, Span]
    values: dict[str, Value]
    #: The columns that stand under a declared label.
    labelled: set[str]


def read_lines(paper: Paper, draft: Draft, priced: Table) -> set[int]:
    """Returns the rows of the table. `priced` is what the engine's own reader of priced items found."""
    fields = draft.spec.lines
    reader = _Reader(paper, draft, fields)
    reader.read()
    required = {each.name for each in fields if each.required}
    if draft.lines and len(draft.lines) >= len(reader.items) and all(line.keys() >= required for line in draft.lines):
        # That reader knows discounts, prices per hundred and items of several rows. This one adds its own columns,
        # and knows better which of two codes or quantities is meant.
        own = {item.row: item for item in reader.items}
        for line, values in zip(priced.lines, draft.lines, strict=True):
            if item := own.get(line.row):
                better = item.labelled - {"description", "unit_price"}
                reader.keep(
                    item, values, [each for each in item.places if each.name in better or each.name not in values]
                )
    elif reader.items:
        draft.lines = [{} for _ in reader.items]
        for item, values in zip(reader.items, draft.lines, strict=True):
            reader.keep(item, values, list(item.places))
        if reader.doubts:
            draft.judge("lines", reader.doubts)
    if reader.faults:
        draft.judge("field_kinds", reader.faults)
    return reader.rows | priced.rows


class _Reader:
    def __init__(self, paper: Paper, draft: Draft, fields: Sequence[Field]) -> None:
        self._paper, self._kinds = paper, Kinds(paper, draft)
        self._headings = Headings(fields)
        self._labels = LabelFinder((label, each.name, "") for each in draft.spec.fields for label in labels_of(each))
        self.items: list[_Item] = []
        self.rows: set[int] = set()
        self.doubts: list[str] = []
        self.faults: list[str] = []

    def keep(self, item: _Item, line: dict[str, Value], fields: Sequence[Field]) -> None:
        for each in fields:
            if each.name in item.values:
                line[each.name] = item.values[each.name]
                self._kinds.heed(each, item.places[each], key=f" {item.row}")
            else:
                self.faults.append(misfit(each, item.places[each].text))

    def read(self) -> None:
        rows = self._paper.layout.rows
        columns: list[HeadedColumn] = []
        gap = body = 0
        for index, cells in enumerate(rows):
            if index < body:
                continue
            if found := self._headings.at(self._paper.layout, index):
                columns, height, doubts = found
                gap, body = 0, index + height
                self.doubts += doubts
                self.rows.update(range(index, body))
            elif columns:
                above = rows[index - 1][0]
                if cells[0].page != above.page and cells[0].medium == "sheet":
                    columns = []
                    continue
                is_apart = cells[0].page != above.page or cells[0].y0 - above.y1 > 3 * cells[0].height
                gap = self._take(columns, cells, _LONGEST_GAP if is_apart and index > body else gap, above)

    def _take(self, columns: Sequence[HeadedColumn], cells: Sequence[Cell], gap: int, above: Cell) -> int:
        """Returns how many rows have now gone by with no item."""
        declared = [column.field for column in columns if column.field]
        places = _places(columns, cells)
        values = {each.name: value for each, place in places.items() if (value := self._kinds.read(each, place))}
        typed = [each for each in places if each.kind != "text"]
        sound = [each for each in typed if each.name in values]
        is_whole = len(values) == len(declared)
        if self._closes(cells, is_whole=is_whole):
            return _LONGEST_GAP
        last = self.items[-1] if self.items and gap == 0 and above.row in self.rows else None
        is_close = cells[0].medium != "sheet" and cells[0].y0 - above.y1 < 0.7 * cells[0].height
        runs_on = not typed and (len(cells) == 1 or any(each.kind != "text" for each in declared))
        if last and is_close and runs_on and len(declared) > 1:
            for each, place in places.items():
                last.places.setdefault(each, place)
                last.values[each.name] = joined(last.values.get(each.name), values[each.name])
            self.rows.add(cells[0].row)
            return 0
        if not sound and any(each.kind != "text" for each in declared) and self._is_a_footer(columns, cells, places):
            return gap + 1
        if gap >= _LONGEST_GAP:
            is_an_item = len(cells) > 1 and len(places) >= max(len(declared) - 1, 2) and bool(sound or is_whole)
            if is_an_item and not (is_whole and len(sound) > 1) and cells[0].page == above.page:
                self.doubts.append(f"The row of “{cells[0].text[:40]}” stands apart, and may be no line item.")
        else:
            is_an_item = bool(places) if len(cells) > 1 else is_whole
        if not is_an_item:
            return gap + 1
        labelled = {column.field.name for column in columns if column.field and column.is_labelled}
        self.items.append(_Item(cells[0].row, places, values, labelled))
        self.rows.add(cells[0].row)
        return 0

    def _is_a_footer(self, columns: Sequence[HeadedColumn], cells: Sequence[Cell], places: dict[Field, Span]) -> bool:
        """Of a row with no sound value: it runs across the columns, or fills only some of them after a wider gap."""
        if any(len(_under(columns, cell)) > 1 for cell in cells):
            return True
        rows, row = self._paper.layout.rows, cells[0].row
        tops = [each[0].y0 for each in rows[max(row - 2, 0) : row + 1]]
        is_loose = len(tops) == 3 and tops[2] - tops[1] > 1.5 * (tops[1] - tops[0])
        return is_loose and len(places) < sum(column.field is not None for column in columns)

    def _closes(self, cells: Sequence[Cell], *, is_whole: bool) -> bool:
        """Whether it is a row of sums or of labelled values. "Total care shampoo" is an item all the same."""
        first = next((cell for cell in cells if any(map(str.isalpha, cell.text))), cells[0])
        sums = lexicon("sums").find(first)
        if not is_whole and len(sums) > 1 and "net" in sums[0].kinds and sums[1].kinds & {"total", "amount"}:
            return True
        for label in (*sums[:1], *self._labels.find(first)[:1]):
            fills = not first.text[label.end :].strip(" :.")
            is_a_sum = bool(label.kinds & _SUMS) and len(first.text.split()) <= 4
            if is_a_sum and (not is_whole or (label.start == 0 and fills)):
                return True
        is_labelled = any(phrase_key(first.text) == phrase_key(each.span.text) for each in self._labels.find(first))
        return first is cells[0] and not is_whole and (is_labelled or _CAPTION.match(first.text) is not None)


def _under(columns: Sequence[HeadedColumn], cell: Cell) -> list[HeadedColumn]:
    return [column for column in columns if column.x0 < cell.x1 and cell.x0 < column.x1]


def _places(columns: Sequence[HeadedColumn], cells: Sequence[Cell]) -> dict[Field, Span]:
    """What stands in each declared column. A cell that reaches under two headings is cut between its words."""

    def nearest(x0: float, x1: float) -> HeadedColumn:
        return min(columns, key=lambda column: max(x0, column.x0) - min(x1, column.x1))

    if cells[0].medium == "text" and len(cells) == len(columns):
        # Typed columns are parted by bars or spaces, and seldom line up.
        paired = zip(columns, (cell.whole() for cell in cells), strict=True)
        return {column.field: span for column, span in paired if column.field and not is_blank(span)}
    places: dict[Field, Span] = {}
    for cell in cells:
        under = _under(columns, cell)
        if cell.medium == "sheet" and not under:
            continue
        owners = [nearest(cell.x0, cell.x1)] * len(cell.words)
        if len(under) > 1:
            owners = [next((each for each in under[::-1] if each.x0 < word.x1), under[0]) for word in cell.words]
        start = 0
        for column, group in groupby(zip(owners, cell.words, strict=True), key=lambda pair: pair[0]):
            end = start + len(" ".join(word.text for _, word in group))
            span, start = Span(cell, start, end), end + 1
            if column.field and not is_blank(span):
                places[column.field] = _with(places.get(column.field), span)
    return places


def _with(first: Span | None, second: Span) -> Span:
    """Two cells in one column. They are read as text, and as nothing else."""
    if first is None:
        return second
    cell = first.cell
    return Cell([*first.words, *second.words], cell.page, cell.row, cell.medium).whole()
