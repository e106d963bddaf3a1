"""The check digits of an IBAN (ISO 13616) and of a container's number (ISO 6346)."""

import re
from string import ascii_uppercase, digits

from pipeline.extraction.fields.vocabulary import IBAN_LENGTHS
from pipeline.validation.sensitive import checksums

LENGTH_OF_IBAN = {country: length for length, countries in IBAN_LENGTHS.items() for country in countries.split()}
# Letters count up from 10, leaving out the multiples of 11.
_CONTAINER_VALUES = dict(zip(digits + ascii_uppercase, (n for n in range(39) if n == 0 or n % 11), strict=True))


def looks_like_an_iban(text: str) -> bool:
    return re.fullmatch(r"[A-Z]{2}[0-9]{2}[A-Z0-9]{8,30}", text) is not None and text[:2] in LENGTH_OF_IBAN


def is_iban(text: str) -> bool:
    return looks_like_an_iban(text) and len(text) == LENGTH_OF_IBAN[text[:2]] and checksums.iban(text)


def is_container(text: str) -> bool:
    if not re.fullmatch(r"[A-Z]{3}[UJZ][0-9]{7}", text):
        return False
    return sum(_CONTAINER_VALUES[char] << place for place, char in enumerate(text[:10])) % 11 % 10 == int(text[10])
