"""Finds what the sentences around an order say against publishing its lines as they stand."""

import re
from collections.abc import Iterator, Sequence
from datetime import date

from handlers.kit import find_dates
from handlers.sales import _words as words
from handlers.sales._items import COUNT, Item


def reservations(sentences: Sequence[str], items: Sequence[Item], today: date, *, is_known: bool) -> Iterator[str]:
    """An order that `is_known` is on record, so it only closes as a copy: "it may not have come" is no doubt."""
    goods = stems(" ".join(f"{item.cells.get('code', '')} {item.cells.get('description', '')}" for item in items))
    for sentence in sentences:
        said = words.HARMLESS.sub(" ", sentence)
        is_of_goods = bool(goods & stems(said))
        is_hedged = words.CONDITION.search(said) or words.DENIAL.search(said)
        bears = is_of_goods or (words.BEARING.search(said) and not is_known)
        if business := other_business(said):
            yield business
        elif words.UNSETTLED.search(said) or (is_hedged and bears and not words.ASIDE.search(said)):
            yield f"The order may not be firm: “{sentence[:200]}”"
        elif words.CHANGE_ASKED.search(said) or (words.EARLIER.search(said) and not is_known):
            yield f"It may add to an earlier order, or change it: “{sentence[:200]}”"
        elif words.MORE.search(said):
            yield f"There may be more to the order than its lines: “{sentence[:200]}”"
        elif not words.TOTAL.search(said) and _has_a_count(said, today, any_figure=is_of_goods):
            yield f"“{sentence[:200]}” has a figure that was not read"


def other_business(said: str) -> str | None:
    found = ((business, pattern.search(said)) for business, pattern in words.OTHER_BUSINESS.items())
    return next((f"It may be mail that {business}: “{match[0]}”" for business, match in found if match), None)


def _has_a_count(text: str, today: date, *, any_figure: bool) -> bool:
    for found in reversed(find_dates(text, today)):
        text = text[: found.start] + text[found.end :]
    text = words.NO_COUNT.sub("", text)
    of_something = (
        rf"(?<![\w£$€.,/#-]){COUNT}(?:x| (?!(?:more )?(?:attached|for|is|before|and|of (?:our|my|us))\b)[a-z])"
        r"|\b[x×] ?\d"
    )
    return bool(re.search(rf"(?i){of_something}", text) or (any_figure and re.search(rf"(?i)\b{COUNT}", text)))


def stems(text: str) -> set[str]:
    return {word.rstrip("es") for word in re.findall(r"[a-z][\w-]{3,}", text.lower())} - {
        "with",
        "pack",
        "ord",
        "order",
    }
