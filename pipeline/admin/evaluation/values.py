"""Labelled values, and when a value that was read is the same one."""

import re
import unicodedata
from datetime import date
from decimal import Decimal

_AMOUNT_FIELD = re.compile(r"(.*_)?(total|price|amount|net|tax)")
_DATE_FIELD = re.compile(r"eta|etd|date|.*_(date|until)")
_DECIMAL = re.compile(r"-?\d+(\.\d+)?")


def checked(field: str, value: object) -> str:
    """A label that is spelt another way would count a right answer as wrong, so it is refused."""
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise ValueError(f"{field} must be text or a number")
    text = str(value).strip()
    if _AMOUNT_FIELD.fullmatch(field) and not _DECIMAL.fullmatch(text):
        raise ValueError(f'{field} is {text!r}, and must be a plain decimal such as "18420.50"')
    if _DATE_FIELD.fullmatch(field) and not _is_iso_date(text):
        raise ValueError(f'{field} is {text!r}, and must be a date such as "2026-03-04"')
    return text


def agree(field: str, read: object, labelled: str) -> bool:
    if _AMOUNT_FIELD.fullmatch(field):
        return bool(_DECIMAL.fullmatch(str(read))) and Decimal(str(read)) == Decimal(labelled)
    return folded(str(read)) == folded(labelled)


def folded(text: str) -> str:
    """Without what tells no two names apart: case, spaces, and how an accent is encoded."""
    return re.sub(r"\s", "", unicodedata.normalize("NFKC", text)).casefold()


def _is_iso_date(text: str) -> bool:
    try:
        return date.fromisoformat(text).isoformat() == text
    except ValueError:
        return False
