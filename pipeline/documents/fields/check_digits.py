"""The check digits of an IBAN (ISO 13616) and of a container's number (ISO 6346)."""

import re
from functools import cache

from stdnum import iban, iso6346, numdb


@cache
def length_of_iban(country: str) -> int | None:
    """None for a country that has none."""
    structure = numdb.get("iban").info(country)[0][1].get("bban")
    return 4 + sum(map(int, re.findall(r"\d+", structure))) if structure else None


def looks_like_an_iban(text: str) -> bool:
    return re.fullmatch(r"[A-Z]{2}[0-9]{2}[A-Z0-9]{8,30}", text) is not None and length_of_iban(text[:2]) is not None


def is_iban(text: str) -> bool:
    # A country's own check rests on a list of its banks, which goes out of date.
    return _is_as_long_as_one(text) and iban.is_valid(text, check_country=False)


def has_an_ibans_form(text: str) -> bool:
    """Whether it would be one with other check digits."""
    return _is_as_long_as_one(text) and is_iban(text[:2] + iban.calc_check_digits(text) + text[4:])


def _is_as_long_as_one(text: str) -> bool:
    return looks_like_an_iban(text) and len(text) == length_of_iban(text[:2])


def is_container(text: str) -> bool:
    return re.fullmatch(r"[A-Z]{3}[UJZ][0-9]{7}", text) is not None and iso6346.is_valid(text)
