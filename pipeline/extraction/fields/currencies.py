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

_ALSO_WORDS = vocabulary.SIGNS_THAT_ARE_WORDS.split()


def read_currency(paper: Paper, draft: Draft, total: Figure | None) -> None:
    own = []
    if total and (sign := _sign_of(paper, total)):
        if code := _code_of(sign):
            draft.fields["currency"] = total.number.span.value(code)
            return
        own.append((sign, total.number.span))
    stated = (paper.form.value_of(label, _sign_at) for label in paper.form.labels("currency"))
    labelled = list(filter(None, stated))[:1]
    mentions = labelled or [mention for mention in _mentions(paper) if mention[0] not in _ALSO_WORDS]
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


def _beside_numbers(paper: Paper) -> list[tuple[str, Span]]:
    numbers = (number for cell in paper.layout.cells() for number in paper.numbers.in_cell(cell))
    return [(number.sign, number.span) for number in numbers if number.sign]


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
    if not found:
        return usual
    return found.pop() if len(found) == 1 else None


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
