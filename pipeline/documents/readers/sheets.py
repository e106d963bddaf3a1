"""Builds sheets from rows of cells, whichever format they came in."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from pipeline.core.settings.validation import ValidationSettings
from pipeline.core.text import storable
from pipeline.item.content import Sheet
from pipeline.item.controls import too_much


class Sheets:
    """The sheets of one file, which share its limit on cells."""

    def __init__(self, settings: ValidationSettings) -> None:
        self._limit = settings.max_cells
        self._cells = 0
        self.all: tuple[Sheet, ...] = ()

    def add(self, name: str, rows: Iterable[Sequence[str]]) -> None:
        """Every cell keeps its row and column. Empty ones at the end of a row, and of the sheet, are left off."""
        kept = []
        # A long table repeats its values, which then need cleaning and memory only once.
        clean = lru_cache(maxsize=1 << 14)(lambda cell: storable(cell).strip())
        for row in rows:
            cells = list(map(clean, row))
            while cells and not cells[-1]:
                cells.pop()
            self._cells += len(cells)
            if self._cells > self._limit:
                raise too_much("cells", self._limit, "max_cells")
            kept.append(tuple(cells))
        while kept and not kept[-1]:
            kept.pop()
        self.all += (Sheet(storable(name), tuple(kept)),)

    def text(self) -> str:
        return "\f".join("\n".join(_row_text(row) for row in sheet.rows if row) for sheet in self.all)


def _row_text(cells: Iterable[str]) -> str:
    return "\t".join(" ".join(cell.split()) for cell in cells)


def table_row_text(cells: Sequence[str]) -> str:
    """A table that lays out a page has blocks of lines in its cells, and those stay lines."""
    return "\n".join(cells) if any("\n" in cell for cell in cells) else _row_text(cells)
