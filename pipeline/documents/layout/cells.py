"""Runs of words, and which of them lie beside, above and below each other."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, NamedTuple

from pipeline.item.content import Word
from pipeline.item.fields import Value

#: The made-up size of a spreadsheet's cell, so that one geometry serves for every kind of document.
COLUMN_WIDTH, ROW_HEIGHT = 100.0, 10.0
#: In plain text, how far each tab moves what follows it.
TAB_WIDTH = 1000
_UNDECOMPOSED = {"°": "o", "ß": "s", "ł": "l", "ø": "o", "ı": "i", "đ": "d", "−": "-", "–": "-", "‐": "-", "’": "'"}

Medium = Literal["print", "scan", "sheet", "text"]


def fold(text: str) -> str:
    """Lower case with no accents, one character for one, so that places in it are places in `text`."""
    return text.lower() if text.isascii() else "".join(map(_fold, text))


@lru_cache(maxsize=8192)
def _fold(char: str) -> str:
    # A Korean syllable comes apart into letters, and not into a letter and its accents.
    if "가" <= char <= "힣":
        return char
    lower = char.lower()[0]
    return _UNDECOMPOSED.get(lower) or unicodedata.normalize("NFD", lower)[0]


class Cell:
    """Words on one line with no wide gap between them, or a cell of a spreadsheet."""

    __slots__ = ("folded", "height", "medium", "page", "row", "text", "words", "x0", "x1", "y0", "y1")

    def __init__(self, words: Sequence[Word], page: int, row: int, medium: Medium) -> None:
        self.words, self.page, self.row, self.medium = words, page, row, medium
        texts, lefts, tops, rights, bottoms = zip(*words, strict=True)
        self.text: str = " ".join(texts)
        self.folded = fold(self.text)
        self.x0: float = lefts[0]
        self.x1: float = rights[-1]
        self.y0: float = min(tops)
        self.y1: float = max(bottoms)
        self.height = max(self.y1 - self.y0, 1.0)

    @classmethod
    def of(cls, text: str) -> "Cell":
        """Words that stand on no page."""
        return cls([Word(text, 0, 0, 1, 1)], 0, 0, "text")

    def __repr__(self) -> str:
        return f"<Cell in row {self.row}>"

    def whole(self) -> "Span":
        return Span(self, 0, len(self.text))


class Span(NamedTuple):
    cell: Cell
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.cell.text[self.start : self.end]

    @property
    def words(self) -> Sequence[Word]:
        touched, place = [], 0
        for word in self.cell.words:
            if place < self.end and place + len(word.text) > self.start:
                touched.append(word)
            place += len(word.text) + 1
        return touched or self.cell.words

    @property
    def box(self) -> tuple[float, float, float, float]:
        cell = self.cell
        if len(cell.words) == 1:
            return cell.x0, cell.y0, cell.x1, cell.y1
        _, lefts, tops, rights, bottoms = zip(*self.words, strict=True)
        return min(lefts), min(tops), max(rights), max(bottoms)

    def value(self, text: str | None = None) -> Value:
        """`text`, or the words as they stand, with the place where a reviewer will find them."""
        text, cell = self.text if text is None else text, self.cell
        if cell.medium == "text":
            return Value(text)
        if cell.medium == "sheet":
            column, row = cell.x0 // COLUMN_WIDTH + 1, cell.y0 // ROW_HEIGHT + 1
            return Value(text, cell.page, (column, row, column, row))
        left, top, right, bottom = self.box
        return Value(text, cell.page, (round(left, 1), round(top, 1), round(right, 1), round(bottom, 1)))


@dataclass(frozen=True)
class Layout:
    #: From top to bottom and page after page, each from left to right.
    rows: Sequence[Sequence[Cell]]
    #: Whether the document goes on past the last row.
    cut_short: bool = False
    #: The page and top left corner of each word that OCR doubted.
    smudges: frozenset[tuple[int, float, float]] = frozenset()

    def is_smudged(self, span: Span) -> bool:
        return any((span.cell.page, word.x0, word.y0) in self.smudges for word in span.words)

    def cells(self) -> Iterator[Cell]:
        return (cell for row in self.rows for cell in row)

    def right_of(self, cell: Cell) -> list[Cell]:
        return sorted((other for other in self._level_with(cell) if other.x0 > cell.x0), key=lambda other: other.x0)

    def left_of(self, cell: Cell) -> list[Cell]:
        """Nearest first."""
        return sorted((other for other in self._level_with(cell) if other.x0 < cell.x0), key=lambda other: -other.x0)

    def below(self, cell: Cell, reach: float = 2.2) -> Cell | None:
        """The nearest cell under this one, at most `reach` lines away."""
        return self._stacked(cell, range(cell.row + 1, min(cell.row + 7, len(self.rows))), reach)

    def above(self, cell: Cell, reach: float = 2.2) -> Cell | None:
        return self._stacked(cell, range(cell.row - 1, max(cell.row - 7, -1), -1), reach)

    def _level_with(self, cell: Cell) -> list[Cell]:
        """Its own row, and what other type sizes, centring or a skewed scan have put a little higher or lower."""
        level = [other for other in self.rows[cell.row] if other is not cell]
        near = [
            (shared / min(cell.height, other.height), other)
            for row in self.rows[max(cell.row - 2, 0) : cell.row + 3]
            if row[0].page == cell.page and row[0].row != cell.row
            for other in row
            if (shared := min(cell.y1, other.y1) - max(cell.y0, other.y0)) > 0
        ]
        for share, other in sorted(near, key=lambda pair: -pair[0]):
            if share > 0.35 and all(overlap(other, taken) <= 0 for taken in (cell, *level)):
                level.append(other)
        return level

    def _stacked(self, cell: Cell, rows: range, reach: float) -> Cell | None:
        for index in rows:
            other = max(self.rows[index], key=lambda other: overlap(cell, other))
            gap = max(other.y0 - cell.y1, cell.y0 - other.y1)
            if other.page == cell.page and overlap(cell, other) > 0:
                return other if gap <= reach * max(cell.height, other.height) else None
        return None


def overlap(one: Cell, other: Cell) -> float:
    """The width that two cells share. It is negative for the gap between them."""
    return min(one.x1, other.x1) - max(one.x0, other.x0)
