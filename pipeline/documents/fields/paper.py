"""Everything that the readers of a printed document share."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from statistics import median

from pipeline.core.settings.documents import Habits
from pipeline.documents.fields import vocabulary
from pipeline.documents.fields.context import Context
from pipeline.documents.fields.numbers import Numbers
from pipeline.documents.layout import Cell, FieldLabel, Form, LabelFinder, Layout, fold, lexicon, phrase_key
from pipeline.documents.layout.cells import TAB_WIDTH
from pipeline.item.content import Word

_DINARS = [sign for sign, code in vocabulary.SHORT_SIGNS.items() if code in vocabulary.THREE_DECIMALS]
_THOUSANDTHS = re.compile(rf"(?<![A-Za-z])(?:{'|'.join(vocabulary.THREE_DECIMALS)})(?![A-Za-z])")
_DINAR = rf"(?<![A-Za-z])(?:{'|'.join(map(re.escape, _DINARS))})(?![A-Za-z])"
_IN_DINARS = re.compile(
    rf"{_DINAR}[ .:)-]*[\d,]+[.,]\d{{3}}\b|\d[.,]\d{{3}} *{_DINAR}|\({_DINAR}\)|(?i:amount|price) {_DINAR}"
)


def _gaps(cell: Cell) -> list[float]:
    """Between its words, in lines. A scan's boxes are too rough to go by."""
    words = cell.words if cell.medium == "print" else ()
    return [(after.x0 - before.x1) / cell.height for before, after in pairwise(words)]


def _in_words(cell: Cell) -> Cell:
    """In text of a fixed width, one space may part two columns."""
    width = (cell.x1 - cell.x0) / len(cell.text)
    words = [
        Word(word[0], cell.x0 + width * word.start(), cell.y0, cell.x0 + width * word.end(), cell.y1)
        for word in re.finditer(r"\S+", cell.text)
    ]
    return Cell(words, cell.page, cell.row, cell.medium)


class Paper:
    def __init__(self, layout: Layout, context: Context, habits: Habits, labels: LabelFinder | None = None) -> None:
        self.layout, self.context, self.habits = layout, context, habits
        self._cut: dict[int, list[Cell]] = {}
        self.form = Form(layout, labels or lexicon("labels"))
        self.text = "\n".join("  ".join(cell.text for cell in row) for row in layout.rows)
        self.numbers = Numbers(
            layout.cells(),
            usual_mark=habits.decimal_mark,
            english=self.form.languages <= {"en", "zh", "ja"},
            thousandths=bool(_THOUSANDTHS.search(self.text) or _IN_DINARS.search(self.text)),
        )

    @cached_property
    def folded(self) -> str:
        return fold(self.text)

    def cut(self, row: int) -> Sequence[Cell]:
        """A row, with its cells cut at each gap that is wider than a space, as between narrow columns."""
        if row not in self._cut:
            cells = self.layout.rows[row]
            is_aligned = cells[0].medium == "text" and len(cells) > 1 and cells[-1].x0 < TAB_WIDTH
            self._cut[row] = [
                part for cell in cells for part in ([_in_words(cell)] if is_aligned else self._parts(cell))
            ]
        return self._cut[row]

    def _parts(self, cell: Cell) -> list[Cell]:
        gaps = _gaps(cell)
        if not gaps or max(gaps) <= self._widest_space or (len(gaps) > 2 and max(gaps) - min(gaps) < 0.03):
            return [cell]
        edges = [0, *(place for place, gap in enumerate(gaps, 1) if gap > self._widest_space), len(cell.words)]
        return [Cell(cell.words[start:end], cell.page, cell.row, cell.medium) for start, end in pairwise(edges)]

    @cached_property
    def _widest_space(self) -> float:
        return 1.7 * max(median(gap for cell in self.layout.cells() for gap in _gaps(cell)), 0.2)

    @cached_property
    def _remarks(self) -> list[FieldLabel]:
        return [remark for cell in self.layout.cells() for remark in lexicon("remarks").find(cell)]

    def remarks(self, kind: str) -> list[FieldLabel]:
        return [remark for remark in self._remarks if kind in remark.kinds]

    def is_a_stamp(self, remark: FieldLabel, type: str | None) -> bool:
        """Whether it stands by itself, or with the document's title."""
        cell = remark.cell
        titled = any(f"title:{type}" in label.kinds for label in self.form.labels_in(cell))
        return len(cell.text.strip(" *-!")) == remark.end - remark.start or (titled and len(cell.text) < 40)

    def cover_confirms(self, text: str) -> bool:
        """Whether the mail or the file's name has this identifier, and not just as part of a longer number."""
        key = phrase_key(text)
        pattern = r"(?<!\d)" + r"[\W_]{0,3}".join(map(re.escape, key)) + r"(?!\d)"
        return len(key) >= 4 and re.search(pattern, fold(self.context.cover[:5000])) is not None
