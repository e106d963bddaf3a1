"""Reads who issued a document, keeping clear of the name and tax number of whoever it is addressed to."""

import re

from pipeline.extraction.fields import vocabulary
from pipeline.extraction.fields.draft import Draft
from pipeline.extraction.fields.paper import Paper
from pipeline.layout import Cell, Label, Span, key_of

_FORMS = "|".join(r"\.? ?".join(form) if len(form) < 5 else form for form in vocabulary.LEGAL_FORMS.split())
_COMPANY = re.compile(
    rf"[^\W\d][^:|·•]{{1,70}}?(?:[ ,]|(?=有))(?:{_FORMS})\b\.?(?:[ ,&]{{1,3}}(?:{_FORMS})\b\.?){{0,2}}"
)
_TAX_ID = re.compile(r"(?:[A-Z]{1,3}[ -]?)?[A-Z\d]*\d[A-Z\d]*(?:[ .-]\d+[A-Z]?\d*|[ .-]B\d\d|-[A-Z]\b)*")
_BLOCK_ROWS, _HEAD_ROWS = 7, 12


def read_issuer(paper: Paper, draft: Draft) -> None:
    # An order is issued by the buyer.
    ours, theirs = ("buyer", "seller") if draft.type == "purchase_order" else ("seller", "buyer")
    addressee = _blocks(paper, theirs)
    labelled = draft.type in ("invoice", "proforma_invoice", "credit_note", "quotation", "packing_list")
    if name := (_labelled_name(paper, ours) if labelled else None) or _letterhead(paper, addressee):
        draft.fields["issuer"] = name.value()
    found = [
        span
        for label in paper.form.labels("tax_id")
        if label.cell not in addressee and (span := paper.form.value_of(label, _tax_id_at))
    ]
    own_block = _blocks(paper, ours)
    found = [span for span in found if span.cell in own_block] or found
    # With two numbers and nothing to say whose each is, a guess could merge two suppliers.
    if len({key_of(span.text) for span in found}) == 1:
        draft.fields["issuer_tax_id"] = found[0].value(key_of(found[0].text).upper())


def _introduces(paper: Paper, label: Label) -> bool:
    rest = paper.form.rest_of(label)
    return label.start == 0 and (not rest.text or ":" in label.cell.text[label.end : rest.start])


def _blocks(paper: Paper, kind: str) -> set[Cell]:
    """The cells of the addresses that this kind of label heads."""
    cells = set()
    for label in paper.form.labels(kind)[:10]:
        if not _introduces(paper, label):
            continue
        beside = [
            cell
            for cell in paper.layout.right_of(label.cell)[:1]
            if cell.x0 - label.cell.x1 < 6 * cell.height and not paper.form.rest_of(label).text
        ]
        for start in (label.cell, *beside):
            cell: Cell | None = start
            for step in range(_BLOCK_ROWS):
                if cell is None or (
                    step
                    and any(
                        found.kinds & {"seller", "buyer"} and _introduces(paper, found)
                        for found in paper.form.labels_in(cell)
                    )
                ):
                    break
                cells.add(cell)
                cell = paper.layout.below(cell, reach=1.5 if step == 0 else 0.9)
    return cells


def _labelled_name(paper: Paper, kind: str) -> Span | None:
    def name_at(place: Span) -> Span | None:
        is_a_label = any(
            label.start == place.start and _introduces(paper, label) for label in paper.form.labels_in(place.cell)
        )
        if is_a_label or not place.text[:1].isalpha() or place.text.endswith(":"):
            return None
        # "From" also starts a period or a route.
        return _company_in(place) or (
            place if len(label.span.text) > 4 and not re.search(r"\d|:", place.text) else None
        )

    for label in paper.form.labels(kind)[:10]:
        if _introduces(paper, label) and (name := paper.form.value_of(label, name_at)):
            return name
    return None


def _letterhead(paper: Paper, addressee: set[Cell]) -> Span | None:
    rows = [row for row in paper.layout.rows[:150] if row[0].page == paper.layout.rows[0][0].page]
    for cell in (cell for row in rows[:2] for cell in row if cell not in addressee):
        if company := _company_in(cell.whole()):
            return company
        named = any(
            ":" in kind or kind in ("page", "qualifier", "date")
            for label in paper.form.labels_in(cell)
            for kind in label.kinds
            if label.end - label.start > 3 or not label.span.text.isascii()
        )
        if not named and not re.search(r"[\d:@]|www", cell.text) and 2 < len(cell.text) < 60:
            return cell.whole()
    cells = (cell for row in (*rows[:_HEAD_ROWS], *rows[-5:]) for cell in row if cell not in addressee)
    return next(filter(None, (_company_in(cell.whole()) for cell in cells)), None)


def _company_in(place: Span) -> Span | None:
    match = _COMPANY.match(place.cell.folded, place.start, place.end)
    return Span(place.cell, *match.span()) if match and not place.text[0].islower() else None


def _tax_id_at(place: Span) -> Span | None:
    match = _TAX_ID.match(place.text)
    if (
        match is None
        or not 8 <= len(key_of(match[0])) <= 20
        or re.match(r"[.,]\d", place.text[match.end() :])
        or (re.search(r"\.\d\d$", match[0]) and match[0][0].isdigit())
    ):
        return None
    return Span(place.cell, place.start, place.start + match.end())
