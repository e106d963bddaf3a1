"""Reads a document's own number."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from pipeline.documents.fields.dates import dates_in
from pipeline.documents.fields.draft import Draft
from pipeline.documents.fields.paper import Paper
from pipeline.documents.fields.references import is_a_prefix
from pipeline.documents.fields.replaced import find_replaced
from pipeline.documents.layout import FieldLabel, Span, identifier_at, phrase_key
from pipeline.documents.purposes import Purpose, purpose_of

#: Letters that OCR takes digits for, where they stand among digits.
_MISREADABLE = re.compile(r"\d[OoIlSB]\d|\d[Ool]|[ol]\d|[A-Z][01][A-Z]|[-/][OI]\d")
#: From this rank, a label by itself says that a number is the document's own.
_FIRM = 2.0
#: For the first number of a list, and for "Invoice no." on a credit note. The mail would name those in any case.
_MAY_BE_ANOTHERS = 1.8


class _Candidate(NamedTuple):
    rank: float
    span: Span
    label: FieldLabel


def read_number(paper: Paper, draft: Draft) -> Span | None:
    candidates = _without_quoted(paper, list(_own_numbers(paper, draft.type, draft.spec.name)))
    candidates.sort(key=lambda found: (found.span.cell.page > 1, -found.rank))
    if not candidates:
        return None
    best = candidates[0]
    if best.rank < 3:
        best = max(candidates, key=lambda found: found.rank)
    text = best.span.text
    rivals = {phrase_key(found.span.text) for found in candidates if found.rank >= max(best.rank, 3)} - {
        phrase_key(text)
    }
    confirmed = best.rank >= _FIRM or (best.rank != _MAY_BE_ANOTHERS and paper.cover_confirms(text))
    ours = best.rank < _FIRM and not draft.uses("order") and paper.context.is_record(text)
    if ours or (not confirmed and not draft.uses("bill") and best.rank < 1.5):
        return None
    draft.fields["number"] = best.span.value()
    if rivals:
        draft.doubt("number", "The document gives more than one number as its own.")
    elif not confirmed and draft.uses("bill"):
        draft.doubt("number", f"No label says that {text} is the document's own number.")
    elif best.span.cell.medium == "scan" and may_be_misread(paper, best.span):
        draft.doubt("number", f"The number {text} was read from a scan, and a character in it may be wrong.")
    return best.span


def _without_quoted(paper: Paper, candidates: list[_Candidate]) -> list[_Candidate]:
    """Without the invoice that this one replaces, and the deposit invoices that a final one lists."""
    replaced = [each.number for each in find_replaced(paper)]
    candidates = [found for found in candidates if found.span not in replaced]
    first = next(iter(paper.form.labels(*Purpose.DEMAND.labels("title", "number"))), None)
    deposits = paper.remarks("for_a_deposit")
    if first is None or any(remark.cell is first.cell for remark in deposits):
        return candidates
    listed = {remark.cell for remark in deposits}
    own = [found for found in candidates if found.label.cell not in listed]
    return own if any(found.rank >= _FIRM for found in own) else candidates


def _own_numbers(paper: Paper, type: str, name: str) -> Iterator[_Candidate]:
    """`name` is that of the type, or of the notice."""
    form = paper.form
    ranks = {
        f"number:{type}": 4.0,
        "number": 3.5,
        f"title:{type}": 3.0,
        "any_number": 2.0,
        f"name:{type}": 1.6,
        "reference": 1.5,
    }
    if (purpose := purpose_of(type)) in (Purpose.ADVANCE, Purpose.CREDIT):
        ranks |= dict.fromkeys(Purpose.DEMAND.labels("number"), 2.5 if purpose is Purpose.ADVANCE else _MAY_BE_ANOTHERS)
    if type == "other":
        ranks["number:booking"] = 1.9
    if name != type:
        # A despatch note quotes the number of its sales order, which is a notice too.
        ranks |= {f"number:{name}": 4.2, "number:other": 2.5}
    for kind, rank in ranks.items():
        for label in form.labels(kind):
            leads = form.leads(label)
            if rank < 3 and (not leads or (label.start and not _follows_a_title(paper, label))):
                continue
            if is_a_prefix(label) and kind.startswith("name:"):
                found = identifier_at(label.cell.whole()) if _stands_by_the_title(paper, label, type) else None
            else:
                found = form.identifier_of(label)
            if found is None or (rank < 4 and not _stands_out(label, found)):
                continue
            # The first of a list is no more the document's own than the others.
            if found.cell.row > label.cell.row and _heads_a_list(paper, found):
                if rank > _FIRM:
                    yield _Candidate(_MAY_BE_ANOTHERS, found, label)
                continue
            yield _Candidate(rank - _penalty(kind, leads=leads, apart=found.cell is not label.cell), found, label)


def _penalty(kind: str, *, leads: bool, apart: bool) -> float:
    """For a label that other words run into, and for a number that only stands near the title."""
    penalty = 0.0
    if not leads:
        penalty = 1.5 if kind.startswith("number") else 2.0
    return penalty + 0.9 if apart and kind.startswith("title:") else penalty


def _stands_out(label: FieldLabel, found: Span) -> bool:
    """Whether a vaguely labelled value is more than a house number, a postcode or a line's position."""
    rest = found.cell.text[found.end :].strip(" .)")
    ends = not rest or bool(dates_in(found.cell))
    if found.cell is not label.cell:
        return ends and len(found.text) > 2
    return ends or "any_number" not in label.kinds or len(found.text) > 6 or label.start > 0


def _follows_a_title(paper: Paper, label: FieldLabel) -> bool:
    before = label.cell.text[: label.start]
    titled = any(
        kind.startswith("title:")
        for other in paper.form.labels_in(label.cell)
        if other.end <= label.start
        for kind in other.kinds
    )
    return (
        titled
        or not any(char.isalpha() and char.isascii() for char in before)
        or before.rstrip()[-1:] in "|·•"
        or before.rstrip()[-1:].isdigit()
    )


def _stands_by_the_title(paper: Paper, label: FieldLabel, type: str | None) -> bool:
    near = (cell for row in paper.layout.rows[max(label.cell.row - 3, 0) : label.cell.row + 4] for cell in row)
    return label.start == 0 and any(
        f"title:{type}" in other.kinds for cell in near for other in paper.form.labels_in(cell)
    )


def _heads_a_list(paper: Paper, found: Span) -> bool:
    following = paper.layout.below(found.cell, reach=1.5)
    other = identifier_at(following.whole()) if following else None
    return (
        other is not None
        and other.text != found.text
        and re.sub(r"\d", "0", other.text) == re.sub(r"\d", "0", found.text)
    )


def may_be_misread(paper: Paper, number: Span) -> bool:
    text = number.text
    if paper.cover_confirms(text):
        return False
    if paper.layout.is_smudged(number):
        return paper.text.count(text) < 2
    return _MISREADABLE.search(text) is not None or (" " in text and not text.split()[0].isalpha())
