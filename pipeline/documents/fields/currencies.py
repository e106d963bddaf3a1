"""Says which currency a document's total is in."""

import re
from collections.abc import Iterator

from handlers.kit.notation import currency_meant
from pipeline.documents.fields import vocabulary
from pipeline.documents.fields.draft import Draft
from pipeline.documents.fields.figures import Figure
from pipeline.documents.fields.paper import Paper
from pipeline.documents.fields.signs import sign_filling, sign_in, signs_in
from pipeline.documents.layout import Cell, Span, lexicon
from pipeline.item.fields import Value

_ODD_DOLLAR = re.compile(r"\b[A-Z][A-Za-z]?[A-Z]?\$")
_ITEM_CODE = re.compile(r"[A-Z]{3}[ -]?\d{5,}(?![.,]?\d)")
_ALSO_WORDS = vocabulary.SIGNS_THAT_ARE_WORDS.split()


def read_currency(paper: Paper, draft: Draft, total: Figure | None) -> None:
    own = []
    if total and (odd := _unknown_dollar(paper, total)):
        draft.doubt("currency", f"The total is in “{odd}”, which is no currency that is known here.")
        return
    if total and (sign := _sign_of(paper, total)):
        if code := _code_of(sign):
            draft.fields["currency"] = total.number.span.value(code)
            return
        own.append((sign, total.number.span))
    stated = (paper.form.value_of(label, _sign_at) for label in paper.form.labels("currency"))
    labelled = list(filter(None, stated))[:1]
    mentions = labelled or [
        (sign, span) for sign, span in _mentions(paper) if sign not in _ALSO_WORDS or _is_a_heading(span.cell)
    ]
    choices = own or labelled or _beside_numbers(paper) or mentions
    named = {code for sign, _ in mentions if (code := _code_of(sign))}
    meant = {_meaning(sign, named, paper) for sign in {sign for sign, _ in choices}}
    usual = paper.habits.currency
    if len(meant) == 1 and None not in meant:
        draft.fields["currency"] = choices[0][1].value(meant.pop())
    elif usual and (meant <= {None} or usual in meant):
        draft.fields["currency"] = Value(usual)
    elif choices and total:
        draft.doubt("currency", "The total may be in more than one currency. Set currency for this sender.")


def code_at(paper: Paper, place: Span) -> Value | None:
    """The currency that a place names, by code, name or sign."""
    if found := _sign_at(place):
        return found[1].value(_code_of(found[0]))
    sign = sign_filling(place.text)
    return place.value(code) if sign and (code := _meaning(sign, set(), paper)) else None


def _unknown_dollar(paper: Paper, total: Figure) -> str | None:
    odd = _ODD_DOLLAR.search(f"{total.caption} {total.number.span.cell.text}")
    return odd[0] if odd and not sign_filling(odd[0]) and not _code_of(_sign_of(paper, total) or "$") else None


def _beside_numbers(paper: Paper) -> list[tuple[str, Span]]:
    numbers = (number for cell in paper.layout.cells() for number in paper.numbers.in_cell(cell))
    return [(number.sign, number.span) for number in numbers if number.sign and not _is_an_item_code(number.span.cell)]


def currency_named_by(figure: Figure) -> str | None:
    """The currency that is written with a figure or in its caption, taking a shared sign at its usual meaning."""
    sign = figure.number.sign or sign_in(figure.caption)
    return None if sign is None else _code_of(sign) or vocabulary.SHARED_SIGNS[sign][0]


def _sign_of(paper: Paper, total: Figure) -> str | None:
    own, captioned = total.number.sign, sign_in(total.caption)
    beside = [sign_filling(cell.text) for cell in paper.layout.right_of(total.number.span.cell)[:1]]
    signs = [sign for sign in (own, *beside, captioned) if sign]
    return next((sign for sign in signs if _code_of(sign)), signs[0] if signs else None)


def _code_of(sign: str) -> str | None:
    return None if sign in vocabulary.SHARED_SIGNS else vocabulary.CURRENCY_NAMES.get(sign, sign)


def _meaning(sign: str, named: set[str], paper: Paper) -> str | None:
    if sign not in vocabulary.SHARED_SIGNS:
        return _code_of(sign)
    usual, others = vocabulary.SHARED_SIGNS[sign]
    marks = vocabulary.HOME_MARKS.items()
    at_home = (code for code, mark in marks if code in others.split() and re.search(mark, paper.text))
    return currency_meant(usual, others, named, [paper.habits.currency], at_home)


def _sign_at(place: Span) -> tuple[str, Span] | None:
    for sign, match in signs_in(place.text, short=len(place.text) < 6):
        if match.start() < 20 and _code_of(sign):
            return sign, Span(place.cell, place.start + match.start(), place.start + match.end())
    return None


def _is_a_heading(cell: Cell) -> bool:
    """Such as "Amount (RM)"."""
    labels = lexicon("columns").find(cell) if len(cell.text) < 30 else []
    return bool(labels) and labels[0].start == 0 and bool(labels[0].kinds & {"amount", "unit_price"})


def _is_an_item_code(cell: Cell) -> bool:
    """A maker's initials may be those of a currency, as in "SEK 100452"."""
    return _ITEM_CODE.match(cell.text) is not None


def _mentions(paper: Paper) -> Iterator[tuple[str, Span]]:
    for cell in (cell for cell in paper.layout.cells() if not _is_an_item_code(cell)):
        yield from ((sign, Span(cell, *match.span())) for sign, match in signs_in(cell.text, short=_is_a_heading(cell)))
