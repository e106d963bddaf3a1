"""Reads the line items of a table that is typed or pasted into a mail."""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from pipeline.core.settings.documents import Habits
from pipeline.documents.fields.captions import caption_in
from pipeline.documents.fields.context import Context
from pipeline.documents.fields.days import Days
from pipeline.documents.fields.draft import Draft
from pipeline.documents.fields.notes import order_in
from pipeline.documents.fields.paper import Paper
from pipeline.documents.fields.table import find_table
from pipeline.documents.layout import Cell, lay_out, lexicon
from pipeline.item.content import Content
from pipeline.item.fields import Value

_GAP = re.compile(r"[\t|]|(?<=\S)  +(?=\S)")
_RULE = re.compile(r"[-=+|:_*\s]*[-=_]{3}[-=+|:_*\s]*")
_CURRENCIES = {"GBP": "£", "EUR": "€", "USD": "$"}
#: A heading is no longer than this, and a cell has no more lines.
_LONGEST_HEADINGS, _MOST_LINES = 400, 8


def lines_in_text(text: str, context: Context, habits: Habits) -> list[dict[str, str]]:
    if not _GAP.search(text) or not any(map(_may_head, text.splitlines())):
        return []
    rows = [_with_tabs(line) for line in text.splitlines() if not _RULE.fullmatch(line[:_LONGEST_HEADINGS])]
    paper = Paper(lay_out(Content("\n".join(_mended(rows, context, habits)))), context, habits)
    named = [code for code, sign in _CURRENCIES.items() if code in text or sign in text]
    draft = Draft(fields={"currency": Value(named[0])} if len(named) == 1 else {})
    lines = find_table(paper).values(Days(paper, draft))
    if paper.layout.cut_short or not any(line.keys() & {"quantity", "unit_price"} for line in lines):
        return []
    return [{name: value.text for name, value in line.items()} for line in lines]


def _may_head(line: str) -> bool:
    cells = _GAP.split(line) if len(line) < _LONGEST_HEADINGS else []
    short = (cell for cell in cells if len(cells) > 1 and 0 < len(cell.strip()) < 40)
    return sum(bool(lexicon("columns").find(Cell.of(cell))) for cell in short) > 1


def _with_tabs(line: str) -> str:
    """Columns that are parted by bars seldom line up."""
    if "|" not in line or "\t" in line:
        return line
    return "\t".join(cell.strip(" *") for cell in line.strip().removeprefix("|").removesuffix("|").split("|"))


def _mended(lines: Sequence[str], context: Context, habits: Habits) -> Iterator[str]:
    """With each row of a tabbed table whole, and the further lines of its cells under it in their own columns."""
    place = 0
    while place < len(lines):
        if "\t" not in lines[place] or not _may_head(lines[place]) or re.search(r"\t\W?\d", lines[place]):
            yield lines[place]
            place += 1
            continue
        headings, place = _headings_at(lines, place)
        yield "\t".join(headings)
        rows = _Rows(len(headings), context, habits)
        while place < len(lines) and not (rows.model and "\t" in lines[place] and lines[place].startswith(headings[0])):
            taken, place = rows.at(lines, place)
            yield from taken


def _headings_at(lines: Sequence[str], place: int) -> tuple[list[str], int]:
    """A heading with a line break in it breaks the row."""
    headings, place = lines[place].split("\t"), place + 1
    while place < len(lines) and len(headings) < 30 and not re.search(r"\d", lines[place]):
        first, *others = lines[place].split("\t")
        is_a_heading = _may_head(lines[place]) if len(others) > 2 else not others or _is_known(others[-1])
        is_its_end = _is_known(f"{headings[-1]} {first}") or (others and len(others) + 1 != len(headings))
        if not (is_a_heading and is_its_end):
            break
        headings, place = [*headings[:-1], f"{headings[-1]} {first}", *others], place + 1
    return headings, place


def _is_known(heading: str) -> bool:
    return bool(lexicon("columns").meaning_of(heading) or lexicon("days").meaning_of(heading))


class _Rows:
    def __init__(self, width: int, context: Context, habits: Habits) -> None:
        self._width, self._context, self._habits = width, context, habits
        #: Which cells of the last whole row were figures.
        self.model: list[bool] = []

    def at(self, lines: Sequence[str], place: int) -> tuple[list[str], int]:
        """The lines of the row that starts here, and where the next one starts."""
        cells, end = self._whole_row(lines, place)
        if not cells:
            return [self._in_place(lines[place].split("\t"))], place + 1
        self.model = [_is_a_figure(cell[0]) for cell in cells]
        return ["\t".join(row) for row in zip_longest(*cells, fillvalue="")], end

    def _whole_row(self, lines: Sequence[str], start: int) -> tuple[list[list[str]], int]:
        if not lines[start].strip():
            return [], start
        cells: list[list[str]] = [[]]
        is_parted = False
        for place in range(start, min(start + _MOST_LINES, len(lines))):
            first, *others = lines[place].split("\t")
            if not first and not others:
                # A table inside a cell has ended, and the tab after it is lost.
                is_parted = True
                continue
            if (
                others
                and len(cells) + len(others) + 1 == self._width
                and (is_parted or self._starts_a_cell(first, cells))
            ):
                cells.append([])
            cells[-1].append(first)
            cells += [[other] for other in others]
            if len(cells) >= self._width:
                is_sound = len(cells) == self._width and ("\t" in lines[start] or self._may_lead(lines[start]))
                return cells if is_sound else [], place + 1
            # A row of sums is as short as a broken one.
            if others and (_is_a_sum(first) or (is_parted and len(cells) > 1)):
                break
        return [], start

    def _starts_a_cell(self, text: str, cells: Sequence[Sequence[str]]) -> bool:
        return bool(cells[-1]) and len(cells) == 1 and _is_a_figure(text) and self.model[:2] == [False, True]

    def _may_lead(self, line: str) -> bool:
        """Whether a line with no tab is the start of a row's first cell, and no heading over a group of rows."""
        paper = Paper(lay_out(Content(line)), self._context, self._habits)
        return not any(order_in(paper, row) for row in paper.layout.rows) and not _is_a_sum(line)

    def _in_place(self, cells: list[str]) -> str:
        """Empty cells at the start of a row are lost, and a sum's caption spans several."""
        missing = self._width - len(cells)
        if len(cells) < 2 or missing <= 0 or not self.model:
            return "\t".join(cells)
        shape = list(map(_is_a_figure, cells))
        if len(cells) == 2 and shape == [False, True] and self.model[-1] and self._width > 3:
            return "\t".join([cells[0], *[""] * missing, cells[1]])
        fits = [sum(map(bool.__eq__, shape, self.model[shift:])) for shift in range(missing + 1)]
        return "\t" * fits.index(max(fits)) + "\t".join(cells)


def _is_a_figure(text: str) -> bool:
    return re.fullmatch(r"(?:[A-Z]{3} ?|\W{0,2})\d[\d.,' ]*(?: ?[^\d\s]{1,6})?", text.strip()) is not None


def _is_a_sum(text: str) -> bool:
    caption = caption_in(text[:80] or " ")
    return caption.role is not None and not caption.unknown_words
