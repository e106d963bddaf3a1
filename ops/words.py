"""Small helpers for text that a person reads."""

import re
from collections.abc import Mapping

# A terminal obeys control characters, and the marks of direction can disguise a file's name.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]+")


def plain(text: object) -> str:
    return "" if text is None else _UNPRINTABLE.sub(" ", str(text))


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + ("" if number == 1 else "s")


def pairs(values: Mapping[str, object]) -> str:
    # Every command imports this module, and the kit is dear.
    from handlers.kit.payloads import in_words

    return ", ".join(f"{name} {in_words(value)}" for name, value in values.items())
