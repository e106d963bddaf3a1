"""Reads who issued a document, keeping clear of the name and tax number of whoever it is addressed to."""

import re

from pipeline.documents.fields import vocabulary
from pipeline.documents.fields.draft import Draft
from pipeline.documents.fields.paper import Paper
from pipeline.documents.layout import Cell, FieldLabel, Span, lexicon, phrase_key

_FORMS = "|".join(r"\.? ?".join(form) if len(form) < 5 else form for form in vocabulary.LEGAL_FORMS.split())
_COMPANY = re.compile(
    rf"[^\W\d][^:|·•]{{1,70}}?(?:[ ,]|(?=有))(?:{_FORMS})\b\.?(?:[ ,&]{{1,3}}(?:{_FORMS})\b\.?){{0,2}}"
)
_TAX_ID = re.compile(r"(?:[A-Z]{1,3}[ -]?)?[A-Z\d]*\d[A-Z\d]*(?:[ .-]\d+[A-Z]?\d*|[ .-]B\d\d|-[A-Z]\b)*")
_BLOCK_ROWS, _HEAD_ROWS = 10, 12


def read_issuer(paper: Paper, draft: Draft) -> None:
    # An order is issued by the buyer.
    ours, theirs = ("buyer", "seller") if draft.uses("order") else ("seller", "buyer")
    addressee = _blocks(paper, theirs)
    name = _labelled_name(paper, ours) if draft.uses("seller") else None
    if name := name or _letterhead(paper, addressee, anywhere=not draft.uses("third_party")):
        draft.fields["issuer"] = name.value()
    found = [
        span
        for label in paper.form.labels("tax_id")
        if label.cell not in addressee and (span := paper.form.value_of(label, _tax_id_at))
    ]
    own_block = _blocks(paper, ours)
    found = [span for span in found if span.cell in own_block] or found
    # With two numbers and nothing to say whose each is, a guess could merge two suppliers.
    if len({phrase_key(span.text) for span in found}) == 1:
        draft.fields["issuer_tax_id"] = found[0].value(phrase_key(found[0].text).upper())


def _introduces(paper: Paper, label: FieldLabel) -> bool:
    rest = paper.form.rest_of(label)
    return label.start == 0 and (not rest.text or ":" in label.cell.text[label.end : rest.start])


def _blocks(paper: Paper, kind: str) -> set[Cell]:
    return {
        cell for label in paper.form.labels(kind)[:10] if _introduces(paper, label) for cell in _block(paper, label)
    }


def _block(paper: Paper, label: FieldLabel) -> list[Cell]:
    """The cells of the address that a label heads."""
    layout, cells = paper.layout, []
    beside = [] if paper.form.rest_of(label).text else layout.right_of(label.cell)[:1]
    for start in (label.cell, *(cell for cell in beside if cell.x0 - label.cell.x1 < 6 * cell.height)):
        cell: Cell | None = start
        while cell and cell.row - start.row < _BLOCK_ROWS and (cell is label.cell or not _heads_a_block(paper, cell)):
            cells.append(cell)
            cell = layout.below(cell, reach=1.5 if cell is start else 0.9)
    return cells


def _heads_a_block(paper: Paper, cell: Cell) -> bool:
    return any(label.kinds & {"seller", "buyer"} and _introduces(paper, label) for label in paper.form.labels_in(cell))


def _labelled_name(paper: Paper, kind: str) -> Span | None:
    """The name in the block that this kind of label heads."""
    form = paper.form
    for heading in form.labels(kind)[:10]:
        if not _introduces(paper, heading):
            continue
        block = _block(paper, heading)
        for label in (label for cell in block for label in form.labels_in(cell)):
            if "name" in label.kinds and _introduces(paper, label) and (name := form.value_of(label, _name_at)):
                return name
        # "From" also starts a period or a route.
        read = _name_at if len(heading.span.text) > 4 or not heading.span.text.isascii() else _company_in
        name = form.value_of(heading, read)
        if name and not _is_a_caption(paper, name):
            return name
        if company := next(filter(None, (_company_in(cell.whole()) for cell in block[1:4])), None):
            return company
    return None


def _name_at(place: Span) -> Span | None:
    plain = place.text[:1].isalpha() and not re.search(r"[\d:@]|www", place.text) and 2 < len(place.text) < 60
    return _company_in(place) or (place if plain else None)


def _is_a_caption(paper: Paper, place: Span) -> bool:
    found = [*paper.form.labels_in(place.cell), *lexicon("cues").find(place.cell), *lexicon("columns").find(place.cell)]
    inside = [label for label in found if label.start >= place.start]
    titled = any(kind.startswith("title:") for label in inside for kind in label.kinds)
    return titled or any((label.end - label.start) * 2 > len(place.text) for label in inside)


def _letterhead(paper: Paper, addressee: set[Cell], *, anywhere: bool) -> Span | None:
    """The name at the very top, or else, with `anywhere`, a company's name in the head or the foot of the page."""
    rows = [row for row in paper.layout.rows[:150] if row[0].page == paper.layout.rows[0][0].page]
    top = [cell for row in rows[:2] if len(row) < 4 for cell in row if cell not in addressee]
    for cell in top:
        smallest = min(other.height for row in rows[:8] for other in row)
        stands_out = (cell.row == 0 and cell.medium != "sheet") or cell.height > 1.2 * smallest
        name = _company_in(cell.whole()) or (_name_at(cell.whole()) if stands_out and anywhere else None)
        if name and name.text.count(" ") < 8 and not name.text[0].islower() and not _is_a_caption(paper, name):
            return name
    # In a letter, the first name under the head is the addressee's, so a name there must come again at the foot.
    head, foot = (
        [name for row in part for cell in row if cell not in addressee and (name := _company_in(cell.whole()))]
        for part in (rows[:_HEAD_ROWS], rows[_HEAD_ROWS:][-6:])
    )
    signed = {phrase_key(name.text) for name in foot}
    sure = [name for name in head if phrase_key(name.text) in signed] or foot or (head if addressee else [])
    return sure[0] if sure and anywhere else None


def _company_in(place: Span) -> Span | None:
    match = _COMPANY.match(place.cell.folded, place.start, place.end)
    # A sentence that ends in a company's name is not that name.
    if match is None or sum(word.islower() and len(word) > 1 for word in place.text[: len(match[0])].split()) > 2:
        return None
    return Span(place.cell, *match.span())


def _tax_id_at(place: Span) -> Span | None:
    match = _TAX_ID.match(place.text)
    if (
        match is None
        or not 8 <= len(phrase_key(match[0])) <= 20
        or re.match(r"[.,]\d", place.text[match.end() :])
        or (re.search(r"\.\d\d$", match[0]) and match[0][0].isdigit())
    ):
        return None
    return Span(place.cell, place.start, place.start + match.end())
