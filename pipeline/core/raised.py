"""Reads raised digits after a number: as its cents, or else as a mark that is no part of it.

Readers of formatted text write raised digits as Unicode superscripts, so that one rule serves them all.
"""

import re

#: Stands between a page's words where they must be told apart again afterwards.
WORD_GAP = "\x1f"
#: Type of this share of its neighbour's size, or less, is plainly smaller.
SMALLER = 0.88

_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_RAISE, _LOWER = str.maketrans("0123456789", _RAISED), str.maketrans(_RAISED, "0123456789")
_CONTEXT = 40
_ANY = re.compile(f"[{_RAISED}]")
_AFTER_NUMBER = re.compile(
    rf"(?<![\d.,'’])(?P<number>\d(?:[\d.,'’]{{0,30}}\d)?)(?P<mark>[.,·]?)"
    rf"(?P<sign> ?[€$£]|)(?P<gap> ?)(?P<raised>[{_RAISED}]++)"
)
_WHOLE = re.compile(r"\d+|\d{1,3}(?P<group>[.,'’])(?:\d{2,3}(?P=group))*\d{3}")
_CURRENCY = r"(?:[$€£¥₹₺₽]|\b(?:[A-Z]{2}[DRPYFKN]|Rs|kr|zł|Fr)\b\.?)"
_CURRENCY_BEFORE = re.compile(rf"{_CURRENCY}\s?(?:\d{{1,3}}\s)*\Z")
_CURRENCY_AFTER = re.compile(rf"\s?{_CURRENCY}")
#: The end of a reference, a date or a time.
_INSIDE_A_NAME = re.compile(r"(?:[^\W\d]|\w[-/:]|[#§])\Z")
_MONTH = re.compile(
    r"\b(?:jan|feb|m[aä]r|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz])\w{0,6}\.?\s(?:\d\d?,?\s)?$", re.I
)
_TIMES = re.compile(r"\d\s?[x×*·]\s?$")
_FOOTNOTE = re.compile(rf"^[^\S\n]*+(?:([{_RAISED}]{{2}})|(\d\d)\))[)\s]*+[^\W\d]{{2}}", re.M)
_PLAIN_NUMBER = re.compile(r"(?<![\w/:.,-])(?:[A-Z]{3}(?<=[DRPYF]))?\d+(?:[.,]\d{3})*[€$£]?\Z")
_LEADING_DIGITS = re.compile(r"\s*+[.,]?\d+")


def as_raised(text: str) -> str:
    """A raised stretch of text, with the digits that open it as superscripts."""
    found = _LEADING_DIGITS.match(text)
    return found[0].translate(_RAISE) + text[found.end() :] if found else text


def follows_number(before: str) -> bool:
    return bool(re.search(r"\d[.,·]?(?: ?[€$£])? ?$", before[-5:]))


def is_set_apart(before: str, text: str, *, raised: bool) -> bool:
    """Whether text that is raised, or only smaller than what is `before` it in its line, opens with such digits."""
    if raised:
        return bool(_LEADING_DIGITS.match(text)) and (follows_number(before) or not before.strip())
    return bool(re.match(r"\d\d(?![\w/:-]|[.,]\d)", text) and _PLAIN_NUMBER.search(before[-_CONTEXT:]))


def with_cents(text: str) -> str:
    """`$14⁷⁵` becomes `$14.75`. A footnote's mark or an exponent is parted from its number by a space."""
    if text.isascii() or not _ANY.search(text):
        return text
    notes = {(raised or level).translate(_LOWER) for raised, level in _FOOTNOTE.findall(text)}
    has_prices = any(_has_currency(found) for found in _AFTER_NUMBER.finditer(text))

    def read(found: re.Match[str]) -> str:
        number, digits = found["number"], found["raised"].translate(_LOWER)
        whole = _WHOLE.fullmatch(number)
        if not whole or digits in notes or not _are_cents(found, digits, among_prices=has_prices):
            return f"{number}{found['mark']}{found['sign']} {found['raised']}"
        usual = "," if whole["group"] == "." else "."
        mark = found["mark"] if found["mark"] in (".", ",") and found["mark"] != whole["group"] else usual
        return f"{number}{mark}{digits}{found['sign']}"

    return _AFTER_NUMBER.sub(read, text)


def _before(found: re.Match[str]) -> str:
    return found.string[max(found.start() - _CONTEXT, 0) : found.start()]


def _has_currency(found: re.Match[str]) -> bool:
    after = _CURRENCY_AFTER.match(found.string, found.end())
    return bool(found["sign"] or after or _CURRENCY_BEFORE.search(_before(found)))


def _are_cents(found: re.Match[str], digits: str, *, among_prices: bool) -> bool:
    before = _before(found)
    if re.search(r"\b(?:KW|BH|JO|TN|LY|IQ|K)D\s?$|\bOMR\s?$", before):
        return len(digits) == 3
    if len(digits) != 2:
        return False
    if _has_currency(found) or re.search(r"\b(?:USD|EUR|GBP|CHF|CNY|RMB)$", before):
        return True
    if _INSIDE_A_NAME.search(before) or _MONTH.search(before) or found["gap"]:
        return False
    is_power = found["number"] in ("2", "10") and digits[0] != "0"
    return not is_power or (among_prices and not _TIMES.search(before))
