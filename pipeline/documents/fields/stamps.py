"""Finds the stamp or the words by which an invoice says that it has been paid."""

import re
from statistics import median

from pipeline.documents.fields.captions import FigureRole, caption_in
from pipeline.documents.fields.dates import dates_in
from pipeline.documents.fields.paper import Paper
from pipeline.documents.fields.table import Table
from pipeline.documents.fields.vocabulary import DENIALS
from pipeline.documents.layout import FieldLabel

_DENIED = re.compile(r"\b(?:not|nicht|non|no|niet|to be|part|partly|partially)\W+$")
_STARTS_A_SENTENCE = re.compile(r"(?:^|[.:!|*(-])\s*$")


def mark_of_payment(paper: Paper, table: Table) -> FieldLabel | None:
    """A stamp, or a sentence, that says that the invoice has been paid."""
    marks = paper.remarks("stamped_paid")[:50]
    if large := next((remark for remark in marks if _is_large(paper, remark)), None):
        return large
    stamps = (remark for remark in marks if _is_stamped(remark) and remark.cell.row not in table.rows)
    sentences = (
        remark
        for remark in paper.remarks("settled")
        # Small print keeps the goods "until paid in full", and a line may break before those words.
        if _STARTS_A_SENTENCE.search(remark.cell.text[: remark.start])
        and (remark.start or not remark.span.text[0].islower())
        and not re.match(r" (?:until|before|within|if|when|unless)\b", remark.cell.folded[remark.end :])
    )
    nothing = (
        FieldLabel(cell, 0, len(cell.text), frozenset(), frozenset())
        for cell in paper.layout.cells()
        if cell.folded.split()[-1:] == ["nil"] and cell.row not in table.rows
        if caption_in(" ".join(each.text for each in (*paper.layout.left_of(cell)[:1], cell))).role is FigureRole.DUE
    )
    return next((mark for mark in (*stamps, *sentences, *nothing) if not _captions_a_sum(paper, mark)), None)


def _is_large(paper: Paper, remark: FieldLabel) -> bool:
    """A stamp may fall across other words."""
    usual = median(row[0].height for row in paper.layout.rows[:100])
    _, top, _, bottom = remark.span.box
    return (
        remark.span.text.isupper()
        and bottom - top > 1.8 * usual
        and not _DENIED.search(remark.cell.folded, 0, remark.start)
    )


def _is_stamped(remark: FieldLabel) -> bool:
    cell = remark.cell
    words = re.sub(r"[\W\d_]+", " ", f"{cell.folded[: remark.start]} {cell.folded[remark.end :]}").split()
    dated = remark.start == 0 and len(words) <= 2 and (dates := dates_in(cell)) and dates[0].span.start - remark.end < 6
    is_alone = not words and not cell.text.endswith((":", "?", "."))
    return not remark.span.text.islower() and (is_alone or (bool(dated) and "by" not in words))


def _captions_a_sum(paper: Paper, mark: FieldLabel) -> bool:
    """As does the "Paid" beside or over 0.00, or beside "No"."""
    cell = mark.cell
    beside = paper.layout.right_of(cell)[:1]
    if any(other.folded in DENIALS for other in beside):
        return True
    near = [cell, *beside, *filter(None, [paper.layout.below(cell, reach=1)])]
    return any(
        number.looks_like_money or not number.value
        for other in near
        for number in paper.numbers.in_cell(other)
        if other is cell or number.span.start == 0
    )
