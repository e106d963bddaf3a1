"""Finds where a printed invoice names one whose place it takes."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from pipeline.documents.fields.dates import date_at, dates_in
from pipeline.documents.fields.paper import Paper
from pipeline.documents.fields.references import EARLIER, REPLACED, identifiers_of
from pipeline.documents.layout import Cell, FieldLabel, Span, identifier_at
from pipeline.documents.purposes import Purpose

_INVOICES = frozenset((*Purpose.DEMAND.labels("title", "name", "number", "date"), "invoices", *EARLIER))
#: "The incorrect", "unsere fehlerhafte".
_FEW_WORDS = re.compile(r"[\s:]*(?:[^\W\d]+[ ']){0,3}[^\W\d]?")
_CONDITION = re.compile(r"\b(?:if|should|any|all|an|not|falls|wenn|nicht|keine?|eine?r?|si|une?|pas|no|non|geen)\b")
_THIS = re.compile(r"\b(?:this|dieser?|cette|esta|questa|deze) $")
_NUMBER_NEXT = re.compile(r"[ ,]*(?:(?:with |under )?(?:no|nr|n|number|numero)\b\W{0,3}|#)")


class Replaced(NamedTuple):
    #: The words that say so, and the number if one follows.
    label: FieldLabel
    number: Span | None


def find_replaced(paper: Paper) -> list[Replaced]:
    form = paper.form
    named = [*form.labels(*REPLACED), *filter(None, (_object_of(paper, verb) for verb in _verbs(paper)))]
    return [*(Replaced(label, _number_of(paper, label)) for label in named), *_withdrawn(paper)]


def find_bare(paper: Paper) -> list[Span]:
    """The numbers straight after "replaces", which may be a part's or an order's as well."""
    verbs = [
        verb for verb in paper.form.labels("replaces") if paper.form.leads(verb) or _follows_an_invoice(paper, verb)
    ]
    return [number for number in identifiers_of(paper, verbs) if not paper.context.is_record(number.text)]


def is_small_print(label: FieldLabel) -> bool:
    """It tells how to ask for the correction of an invoice, or when to ignore this one."""
    before = label.cell.folded[: label.start]
    return label.start > 60 or _CONDITION.search(before) is not None or _THIS.search(before) is not None


def _verbs(paper: Paper) -> list[FieldLabel]:
    return paper.form.labels("replaces", "corrects")[:20]


def _object_of(paper: Paper, verb: FieldLabel) -> FieldLabel | None:
    """The word "invoice" after it, perhaps on the next line."""
    cell = verb.cell
    places = [(cell, verb.end)]
    if _FEW_WORDS.fullmatch(f"{cell.text[verb.end :]} ") and (below := paper.layout.below(cell, reach=0.9)):
        places.append((below, 0))
    for near, edge in places:
        for label in paper.form.labels_in(near):
            if label.start >= edge and _FEW_WORDS.fullmatch(near.text, edge, label.start):
                if label.kinds & _INVOICES and (near is cell or label.span.text[0].islower() or len(cell.text) > 40):
                    return label
                if any(":" in kind for kind in label.kinds):
                    return None
    return None


def _follows_an_invoice(paper: Paper, verb: FieldLabel) -> bool:
    before = [label for label in paper.form.labels_in(verb.cell) if label.end <= verb.start]
    return any(label.kinds & _INVOICES for label in before) or "this" in verb.cell.folded[: verb.start].split()


def _number_of(paper: Paper, label: FieldLabel) -> Span | None:
    return next(identifiers_of(paper, [label]), None) or paper.form.value_of(label, _after_a_date, below=False)


def _after_a_date(place: Span) -> Span | None:
    """As in "replaces our invoice of 3 May 2026, no. 17"."""
    written = date_at(place) or date_at(place._replace(start=place.start + len(place.text.partition(" ")[0]) + 1))
    match = _NUMBER_NEXT.match(place.cell.folded, written.span.end) if written else None
    return identifier_at(place._replace(start=match.end())) if match else None


def _withdrawn(paper: Paper) -> Iterator[Replaced]:
    """As in "Invoice 17 of 3 May 2026 is cancelled"."""
    for verb in paper.form.labels("withdrawn")[:20]:
        for label in paper.form.labels_in(verb.cell):
            number = paper.form.identifier_of(label, below=False) if label.kinds & _INVOICES else None
            if _CONDITION.search(verb.cell.folded, max(label.start - 12, 0), label.start):
                continue
            if number and number.cell is verb.cell and _only_a_date_parts(verb.cell, number.end, verb.start):
                yield Replaced(label, number)


def _only_a_date_parts(cell: Cell, start: int, end: int) -> bool:
    dated = sum(len(each.span.text) + 8 for each in dates_in(cell) if start <= each.span.start < end)
    return 0 <= end - start <= dated + 3
