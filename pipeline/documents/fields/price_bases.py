"""Reads the quantity that a price is for, as in "49.29 per 100"."""

import re
from decimal import Decimal

_BASE = re.compile(
    r"(?:/|\b(?:per|pro|je|par|por|les|le|x|za)\b|每) ?(?:(?P<count>1[., ]000|[1-9]\d{0,2}0|12)(?![.,/]?\d)"
    r"|(?P<word>hundred|thousand|dozen|doz|mille|millar|hundert|tausend|tsd|c)\b|(?P<sign>[百千]))"
)
_COUNTS = {
    "dozen": 12, "doz": 12, "hundred": 100, "hundert": 100, "c": 100, "百": 100,
    "thousand": 1000, "mille": 1000, "millar": 1000, "tausend": 1000, "tsd": 1000, "千": 1000,
}  # fmt: skip
_CURRENCY = re.compile(r" ?[^\d\s/]{0,3} ?")


def base_in(folded: str) -> Decimal | None:
    return _count(_BASE.search(folded))


def base_after(folded: str, place: int) -> Decimal | None:
    """The one that follows a price, perhaps after its currency."""
    match = _BASE.search(folded, place)
    return _count(match) if match and _CURRENCY.fullmatch(folded, place, match.start()) else None


def per_unit(price: Decimal, count: Decimal) -> Decimal:
    """The price of one, to as many places as it takes, up to eight."""
    one = Decimal(f"{price / count:.8f}").normalize()
    return one if int(one.as_tuple().exponent) < -2 else Decimal(f"{one:.2f}")


def _count(match: re.Match[str] | None) -> Decimal | None:
    if match is None:
        return None
    return Decimal(re.sub(r"\D", "", match["count"]) if match["count"] else _COUNTS[match["word"] or match["sign"]])
