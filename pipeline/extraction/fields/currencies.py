"""Says which currency a document's total is in."""

import re
from collections.abc import Iterator
from functools import cache

from pipeline.extraction.fields import vocabulary
from pipeline.extraction.fields.draft import Draft
from pipeline.extraction.fields.figures import Figure
from pipeline.extraction.fields.numbers import SIGNS, sign_pattern
from pipeline.extraction.fields.paper import Paper
from pipeline.layout import Span, fold
from pipeline.reading import Value

#: Codes and signs that are also words, which count only beside a number or a label.
_ALSO_WORDS = (
    "TRY",
    "MAD",
    "PEN",
    "COP",
    "RON",
    "PHP",
    "SAR",
    "ARS",
    "RUB",
    "rs",
    "rs.",
    "rp",
    "kr",
    "kr.",
    "sterling",
    "元",
    "euro",
    "yen",
    "yuan",
)


def read_currency(paper: Paper, draft: Draft, total: Figure | None) -> None:
    mentions = list(_mentions(paper))
    codes = {code for sign, _ in mentions if sign not in _ALSO_WORDS and (code := _code_of(sign))}
    labelled = next(
        filter(None, (paper.form.value_of(label, _sign_at) for label in paper.form.labels("currency"))), None
    )
    if labelled and (code := _code_of(labelled[0])):
        codes = {code}
    beside_numbers = [
        (number.sign, number.span)
        for cell in paper.layout.cells()
        for number in paper.numbers.in_cell(cell)
        if number.sign
    ]
    choices = (
        ([(sign, total.number.span)] if total and (sign := _sign_of(paper, total)) else [])
        or ([labelled] if labelled else [])
        or beside_numbers
        or [mention for mention in mentions if mention[0] not in _ALSO_WORDS]
    )
    meant = {sign: _meaning(sign, codes, paper) for sign in {sign for sign, _ in choices}}
    found = {code for code in meant.values() if code}
    if len(found) == 1 and None not in meant.values():
        draft.fields["currency"] = choices[0][1].value(found.pop())
    elif paper.habits.currency and (not found or paper.habits.currency in found):
        draft.fields["currency"] = Value(paper.habits.currency)
    elif choices and total:
        draft.doubt(
            "currency", "The document does not make clear which currency its total is in. Set currency for this sender."
        )


def currency_named_by(figure: Figure) -> str | None:
    """The currency that is written with a figure or in its caption, taking a shared sign at its usual meaning."""
    sign = figure.number.sign or _sign_in(figure.caption)
    return None if sign is None else _code_of(sign) or vocabulary.SHARED_SIGNS[sign][0]


def _sign_of(paper: Paper, total: Figure) -> str | None:
    own, captioned = total.number.sign, _sign_in(total.caption)
    beside = [SIGNS.get(cell.folded) for cell in paper.layout.right_of(total.number.span.cell)[:1]]
    signs = [sign for sign in (own, *beside, captioned) if sign]
    return next((sign for sign in signs if _code_of(sign)), signs[0] if signs else None)


def _code_of(sign: str) -> str | None:
    return None if sign in vocabulary.SHARED_SIGNS else vocabulary.CURRENCY_NAMES.get(sign, sign)


def _meaning(sign: str, named: set[str], paper: Paper) -> str | None:
    if sign not in vocabulary.SHARED_SIGNS:
        return _code_of(sign)
    usual, others = vocabulary.SHARED_SIGNS[sign]
    possible = {*others.split(), *filter(None, [usual])}
    at_home = (
        code
        for code in possible
        if code in vocabulary.HOME_MARKS and re.search(vocabulary.HOME_MARKS[code], paper.text)
    )
    found = named & possible or {paper.habits.currency} & possible or set(at_home)
    return usual if not found else found.pop() if len(found) == 1 else None


@cache
def _pattern() -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z])(?:{sign_pattern()})(?![a-z])|[$€£¥]")


def _signs_in(text: str, folded: str) -> Iterator[tuple[str, re.Match[str]]]:
    for match in _pattern().finditer(folded):
        sign = SIGNS[match[0]]
        # In lower case, most codes are words.
        if (
            sign not in vocabulary.CURRENCY_CODES
            or text[match.start() : match.end()] == sign
            or match[0] in vocabulary.CURRENCY_NAMES
        ):
            yield sign, match


def _sign_in(text: str) -> str | None:
    signs = [sign for sign, _ in _signs_in(text, fold(text))]
    return next((sign for sign in reversed(signs) if _code_of(sign)), signs[-1] if signs else None)


def _sign_at(place: Span) -> tuple[str, Span] | None:
    for sign, match in _signs_in(place.text, place.cell.folded[place.start : place.end]):
        if match.start() < 20 and _code_of(sign):
            return sign, Span(place.cell, place.start + match.start(), place.start + match.end())
    return None


def _mentions(paper: Paper) -> Iterator[tuple[str, Span]]:
    for cell in paper.layout.cells():
        yield from ((sign, Span(cell, *match.span())) for sign, match in _signs_in(cell.text, cell.folded))
