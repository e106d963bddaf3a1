"""Finds the signs, codes and names of currencies in a text."""

import re
from collections.abc import Iterable, Iterator

from pipeline.documents.fields import vocabulary
from pipeline.documents.fields.vocabulary import SHORT_SIGNS
from pipeline.documents.layout import Cell, fold


def _any_of(signs: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(signs, key=len, reverse=True)))


_LONG_SIGNS = {fold(sign): sign for sign in (*vocabulary.CURRENCY_NAMES, *vocabulary.SHARED_SIGNS)}
_LONG_SIGNS |= {code.lower(): code for code in vocabulary.CURRENCY_CODES}
#: By how each is spelt in the text that `with_short_signs` gives.
SIGNS = _LONG_SIGNS | {sign.upper(): code for sign, code in SHORT_SIGNS.items()}
ANY_SIGN = _any_of(SIGNS)

_LONG = re.compile(rf"(?<![a-z])(?:{_any_of(_LONG_SIGNS)})(?![a-z])|[$€£¥]")
_SHORT = re.compile(rf"(?<![A-Za-z\d/.])(?:{_any_of(SHORT_SIGNS)})(?![A-Za-z$]|[.-] ?N)")
_BEFORE_AN_AMOUNT = re.compile(
    rf"(?<![A-Za-z/.])(?<![A-Za-z]-)(?:{_any_of(SHORT_SIGNS)})(?=\.?[ :]{{0,2}}[-(]?\d{{1,9}}(?: \d{{3}})*[.,]\d\d)"
)
_AFTER_AN_AMOUNT = re.compile(
    rf"(?:\d[.,]\d\d|\d[., ]\d{{3}}) ?({_any_of(SHORT_SIGNS.keys() - vocabulary.TAX_CODES)})(?![A-Za-z\d])"
)


def with_short_signs(cell: Cell) -> str:
    """Its folded text, but with the short signs beside an amount in capitals."""
    text = cell.folded
    places = [match.span() for match in _BEFORE_AN_AMOUNT.finditer(cell.text)]
    for start, end in (*places, *(match.span(1) for match in _AFTER_AN_AMOUNT.finditer(cell.text))):
        text = text[:start] + text[start:end].upper() + text[end:]
    return text


def sign_filling(text: str) -> str | None:
    """The sign that is all of a text."""
    return _LONG_SIGNS.get(fold(text)) or SHORT_SIGNS.get(text)


def signs_in(text: str, *, short: bool) -> Iterator[tuple[str, re.Match[str]]]:
    """`short` is for a caption or a heading."""
    for match in _LONG.finditer(fold(text)):
        sign = _LONG_SIGNS[match[0]]
        # In lower case, most codes are words.
        if (
            sign not in vocabulary.CURRENCY_CODES
            or text[match.start() : match.end()] == sign
            or match[0] in vocabulary.CURRENCY_NAMES
        ):
            yield sign, match
    # A short one comes last in its caption.
    for match in _SHORT.finditer(text) if short else ():
        if not text[match.end() :].strip(" .:)]"):
            yield SHORT_SIGNS[match[0]], match


def sign_in(caption: str) -> str | None:
    signs = [sign for sign, _ in signs_in(caption, short=True)]
    return next((sign for sign in reversed(signs) if sign not in vocabulary.SHARED_SIGNS), signs[-1] if signs else None)
