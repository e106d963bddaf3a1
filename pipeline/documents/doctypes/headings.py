"""Knows the row of headings over the line items that a type declares."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from handlers.kit import Field
from handlers.kit.documents import KNOWN_COLUMNS
from pipeline.documents.declared import labels_of
from pipeline.documents.layout import Cell, LabelFinder, Layout, Span, lexicon, phrase_key
from pipeline.documents.layout.cells import overlap

_NOTE = re.compile(r"\([^()]*\)")
_A_VALUE = re.compile(r"^\W*\d[\W\d]*$|\d{3}|\d[./-]\d|: \S")


class HeadedColumn(NamedTuple):
    #: None for one that is not declared.
    field: Field | None
    x0: float
    x1: float
    #: Its heading is a declared label, and not just one that the vocabulary has.
    is_labelled: bool = False


class Headings:
    def __init__(self, fields: Sequence[Field]) -> None:
        self._fields = {each.name: each for each in fields}
        self._own = LabelFinder((label, each.name, "") for each in fields for label in labels_of(each, KNOWN_COLUMNS))

    def at(self, layout: Layout, index: int) -> tuple[list[HeadedColumn], int, list[str]] | None:
        """The columns whose headings start in this row, how many rows the headings take, and what is in doubt."""
        row, *following = layout.rows[index : index + 2]
        if not _may_head(row) or not any(self._own.find(cell) or self._names(cell) for cell in row):
            return None
        ways = [[(Cell.of(part.text), *part.box[::2]) for cell in row for part in self._parts(cell)]]
        # With only words in its columns, a table's first item looks like a second row of headings.
        if following and any(each.kind != "text" for each in self._fields.values()) and _continues(row, following[0]):
            stacks = [[cell, *(other for other in following[0] if overlap(cell, other) > 0)] for cell in row]
            ways.append([(Cell.of(" ".join(cell.text for cell in each)), each[0].x0, each[0].x1) for each in stacks])
        named = [self._named(way) for way in ways]
        counts = [sum(column.field is not None for column in columns) for columns, _ in named]
        height = 2 if len(ways) > 1 and counts[1] >= counts[0] else 1
        (columns, doubts), count = named[height - 1], counts[height - 1]
        return (columns, height, doubts) if count >= min(2, len(self._fields)) else None

    def heads_all(self, row: Sequence[Cell]) -> bool:
        columns, _ = self._named([(cell, cell.x0, cell.x1) for cell in row] if _may_head(row) else [])
        return sum(column.field is not None for column in columns) == len(self._fields)

    def _parts(self, cell: Cell) -> list[Span]:
        """The headings of narrow columns come as one cell."""
        labels = [*self._own.find(cell)] if len(cell.words) > 1 else []
        spelt = "".join(phrase_key(label.span.text) for label in labels)
        are_apart = len({label.kinds for label in labels}) == len(labels) > 1 and spelt == phrase_key(cell.text)
        return [label.span for label in labels] if are_apart else [cell.whole()]

    def _names(self, cell: Cell) -> dict[str, int]:
        """The columns that it may head. The lowest rank is a declared label and nothing more."""
        bare = phrase_key(_NOTE.sub("", cell.text))
        ranks: dict[str, int] = {}
        for words, rank in ((lexicon("columns"), 1), (self._own, 0)):
            for label in words.find(cell) if len(cell.text) < 40 else ():
                is_all = phrase_key(label.span.text) in (bare, phrase_key(cell.text))
                names = label.kinds & self._fields.keys()
                if words is self._own or is_all:
                    ranks |= {name: min(rank if is_all else 2, ranks.get(name, 2)) for name in names}
        return ranks

    def _named(self, headings: Sequence[tuple[Cell, float, float]]) -> tuple[list[HeadedColumn], list[str]]:
        claims = sorted(
            (rank, place, name) for place, (cell, *_) in enumerate(headings) for name, rank in self._names(cell).items()
        )
        named: dict[int, str] = {}
        ranks, doubts = {}, []
        for rank, place, name in claims:
            if place not in named and name not in ranks:
                named[place], ranks[name] = name, rank
            elif place not in named and ranks[name] == rank:
                doubts.append(f"More than one column may hold the {name.replace('_', ' ')}.")
        columns = [
            HeadedColumn(self._fields[named[place]], x0, x1, ranks[named[place]] == 0)
            if place in named
            else HeadedColumn(None, x0, x1)
            for place, (_, x0, x1) in enumerate(headings)
        ]
        return columns, doubts


def _may_head(row: Sequence[Cell]) -> bool:
    """Headings hold no values."""
    return not any(_A_VALUE.search(cell.text) for cell in row)


def _continues(row: Sequence[Cell], following: Sequence[Cell]) -> bool:
    is_close = following[0].page == row[0].page and following[0].y0 - row[0].y1 < 0.6 * row[0].height
    is_words = all(len(cell.text) < 20 and not any(map(str.isdigit, cell.text)) for cell in following)
    return row[0].medium != "sheet" and is_close and is_words and len(following) < len(row) + (len(row) > 2)
