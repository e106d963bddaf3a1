"""Reads the fields that a type declares, each from beside or under one of its labels."""

import re
from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from handlers.kit import Field
from handlers.kit.contract import same_amount
from handlers.kit.documents import NUMERIC_KINDS
from pipeline.documents.declared import labels_of
from pipeline.documents.fields.draft import AMOUNT_FIELDS, Draft
from pipeline.documents.fields.kinds import Kinds, is_blank, misfit
from pipeline.documents.fields.paper import Paper
from pipeline.documents.layout import Cell, FieldLabel, LabelFinder, Span, phrase_key
from pipeline.documents.layout.cells import overlap
from pipeline.item.fields import Value

#: What parts a label from its value: a note in brackets, and a colon or the like.
_PARTING = re.compile(r"[ .)]*(?:\([^()]{0,40}\) ?)?(?P<colon>[:=#]|-(?= ))?[ :]*")
_CAPTION = re.compile(r"[^\W\d][^:\d]{0,40}:(?: |$)")
_NEXT_CAPTION = re.compile(r"[,;]? [^\W\d]+: ")
#: More make it a file that was built to be slow.
_MOST_LABELS = 50


class _Place(NamedTuple):
    #: 0 is surest: after a colon, or beside the label. 1 is under it, and 2 runs on from it with no colon.
    rank: int
    span: Span
    #: The value may as well be the one under the label.
    is_a_guess: bool = False


def read_labelled(paper: Paper, draft: Draft, fields: Sequence[Field], table_rows: Container[int]) -> None:
    entries = [(label, field.name, "") for field in fields for label in labels_of(field)]
    if not entries:
        return
    finder, kinds, faults = _Finder(paper, LabelFinder(entries), table_rows), Kinds(paper, draft), list[str]()
    # The currency tells the order of a date's parts.
    for field in sorted(fields, key=lambda field: field.kind != "currency"):
        places = sorted(finder.places_of(field), key=lambda place: place.rank)
        read = [(place, kinds.read(field, place.span)) for place in places]
        # "Rent review" is no label of the rent, and "Tenant obligations" names no tenant.
        read = [(place, value) for place, value in read if place.rank < 2 or (value and field.kind != "text")]
        # Under a clause's heading stands its prose.
        read = [(place, value) for place, value in read if place.rank != 1 or not _is_prose(place.span, value)]
        found = [(place, value) for place, value in read if value]
        if not found:
            faults += [misfit(field, place.span.text) for place, _ in read[:1] if field.name not in draft.fields]
            continue
        (best, value), words = found[0], field.name.replace("_", " ")
        _keep(draft, field, value)
        kinds.heed(field, best.span)
        if any(place.rank == best.rank and not _agree(field, value, other) for place, other in found):
            draft.doubt(field.name, f"The document gives more than one {words}.")
        elif best.is_a_guess:
            draft.doubt(field.name, f"The {words} may stand beside its label or under it.")
    if faults:
        draft.judge("field_kinds", faults)


def _is_prose(span: Span, value: Value | None) -> bool:
    words = len(span.text.split())
    return words > 10 or (words > 5 and span.text.endswith(".")) or (value is None and words > 3)


def _agree(field: Field, one: Value, other: Value) -> bool:
    if field.kind in NUMERIC_KINDS:
        return same_amount(one.text, other.text)
    return phrase_key(one.text) == phrase_key(other.text)


def _keep(draft: Draft, field: Field, value: Value) -> None:
    """A declared label wins over the engine's own reading, but two sums of money that differ are a doubt."""
    if (known := draft.fields.get(field.name)) and not _agree(field, known, value):
        if field.name in AMOUNT_FIELDS:
            draft.doubt(field.name, f"The document gives both {known.text} and {value.text} as its {field.name}.")
        else:
            draft.findings = [finding for finding in draft.findings if finding.control != field.name]
    draft.fields[field.name] = value


class _Finder:
    def __init__(self, paper: Paper, own: LabelFinder, table_rows: Container[int]) -> None:
        self._paper, self._table_rows = paper, table_rows
        self._in_cell: dict[Cell, list[FieldLabel]] = {}
        self._of_field: dict[str, list[FieldLabel]] = defaultdict(list)
        for cell in paper.layout.cells():
            if cell.row not in table_rows and (labels := [each for each in own.find(cell) if _leads(each)]):
                self._in_cell[cell] = labels
                for label in labels:
                    for name in label.kinds:
                        self._of_field[name].append(label)

    def places_of(self, field: Field) -> Iterator[_Place]:
        for label in self._of_field[field.name][:_MOST_LABELS]:
            if (place := self._place(label, field)) and not is_blank(place.span):
                yield place._replace(span=self._with_lines_below(place.span, label)) if field.kind == "text" else place

    def _place(self, label: FieldLabel, field: Field) -> _Place | None:
        cell, layout = label.cell, self._paper.layout
        start, has_colon = _past(label)
        if start < len(cell.text):
            following = [each.start for each in self._in_cell[cell] if each.start >= start and _past(each)[1]]
            if caption := _NEXT_CAPTION.search(cell.text, start):
                following.append(caption.start())
            end = len(cell.text[: min(following, default=len(cell.text))].rstrip(" ,;"))
            return _Place(0 if has_colon else 2, Span(cell, start, max(start, end)))
        right = next((other for other in layout.right_of(cell) if other.text != ":"), None)
        below = layout.below(cell)
        beside, under = self._as_value(right), self._as_value(below)
        if beside and under:
            is_far = cell.medium != "sheet" and beside.cell.x0 - cell.x1 > 12 * cell.height
            if self._is_in_a_column(cell) or (has_colon and not is_far):
                return _Place(0, beside)
            if self._is_in_a_row(cell):
                return _Place(1, under)
            readable = [each for each in (beside, under) if Kinds(self._paper, Draft()).read(field, each)]
            return _Place(0, next(iter(readable), beside), is_a_guess=len(readable) > 1)
        # In a column of labels, what stands under one with no value is the next label.
        if under and not (right is None and self._is_in_a_column(cell) and layout.right_of(under.cell)):
            return _Place(1, under)
        return _Place(0, beside) if beside else None

    def _with_lines_below(self, value: Span, label: FieldLabel) -> Span:
        """A value that stands beside its label may go on in the same column, as an address does."""
        layout, cells = self._paper.layout, [value.cell]
        if value.cell.row != label.cell.row or value.cell is label.cell or value.cell.medium == "sheet":
            return value
        while len(cells) < 6 and (below := layout.below(cells[-1], reach=0.7)) and self._as_value(below):
            if abs(below.x0 - value.cell.x0) > 3 or any(each.x1 > label.cell.x0 for each in layout.left_of(below)):
                break
            cells.append(below)
        whole = Cell(
            [word for cell in cells for word in cell.words], value.cell.page, value.cell.row, value.cell.medium
        )
        return Span(whole, value.start, len(whole.text))

    def _as_value(self, cell: Cell | None) -> Span | None:
        if cell is None or cell.row in self._table_rows or _CAPTION.match(cell.text) or self._is_a_label(cell):
            return None
        return Span(cell, len(cell.text) - len(cell.text.lstrip(": ")), len(cell.text))

    def _is_a_label(self, cell: Cell) -> bool:
        labels = (*self._in_cell.get(cell, ()), *self._paper.form.labels_in(cell)[:1])
        return any(label.start == 0 and _past(label)[0] == len(cell.text) for label in labels)

    def _is_in_a_column(self, cell: Cell) -> bool:
        """Whether another label stands over or under it with a value beside."""
        layout = self._paper.layout
        near = (other for row in layout.rows[max(cell.row - 3, 0) : cell.row + 4] for other in row)
        return any(
            self._is_a_label(other) and self._as_value(next(iter(layout.right_of(other)), None))
            for other in near
            if other is not cell and overlap(cell, other) > 0 and other.row not in self._table_rows
        )

    def _is_in_a_row(self, cell: Cell) -> bool:
        """Whether it is one of a row of headings, two of which are labels side by side."""
        labelled = [self._is_a_label(other) for other in self._paper.layout.rows[cell.row]]
        return any(one and other for one, other in pairwise(labelled))


def _past(label: FieldLabel) -> tuple[int, bool]:
    """Where its value may start, and whether a colon says so."""
    parting = _PARTING.match(label.cell.folded, label.end)
    return (parting.end(), bool(parting["colon"])) if parting else (label.end, False)


def _leads(label: FieldLabel) -> bool:
    """It starts its cell or a numbered clause, or follows another label's value. "Previous rent:" is not the rent."""
    before = label.cell.text[: label.start]
    if not any(map(str.isalpha, before)):
        return True
    last = before.rstrip()[-1]
    follows_a_value = (":" in before or last.isdigit()) and label.span.text[0].isupper()
    return _past(label)[1] and (last in ",;.|·•" or follows_a_value)
