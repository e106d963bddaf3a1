"""Everything that the readers of a printed document share."""

import re
from functools import cached_property

from pipeline.core.settings.documents import Habits
from pipeline.documents.fields import vocabulary
from pipeline.documents.fields.context import Context
from pipeline.documents.fields.numbers import Numbers
from pipeline.documents.layout import FieldLabel, Form, LabelFinder, Layout, fold, lexicon, phrase_key

_DINARS = [sign for sign, code in vocabulary.SHORT_SIGNS.items() if code in vocabulary.THREE_DECIMALS]
_THOUSANDTHS = re.compile(rf"(?<![A-Za-z])(?:{'|'.join(vocabulary.THREE_DECIMALS)})(?![A-Za-z])")
_DINAR = rf"(?<![A-Za-z])(?:{'|'.join(map(re.escape, _DINARS))})(?![A-Za-z])"
_IN_DINARS = re.compile(
    rf"{_DINAR}[ .:)-]*[\d,]+[.,]\d{{3}}\b|\d[.,]\d{{3}} *{_DINAR}|\({_DINAR}\)|(?i:amount|price) {_DINAR}"
)


class Paper:
    def __init__(self, layout: Layout, context: Context, habits: Habits, labels: LabelFinder | None = None) -> None:
        self.layout, self.context, self.habits = layout, context, habits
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
