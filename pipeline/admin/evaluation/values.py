"""Labelled values, and when a value that was read is the same one."""

import re
import unicodedata
from datetime import date
from decimal import Decimal
from typing import Any

from handlers.kit.documents import KNOWN_FIELDS

_AMOUNT_FIELD = re.compile(r"(.*_)?(total|price|amount|net|tax)")
_DATE_FIELD = re.compile(r"eta|etd|date|.*_(date|until)")
_QUANTITY = re.compile(r"-?(0|[1-9]\d*)(\.\d+)?")
_DECIMAL = re.compile(r"-?\d+(\.\d+)?")


def checked(field: str, value: object) -> Any:
    """A label that is spelt another way would count a right answer as wrong, so it is refused."""
    if isinstance(value, list) and all(isinstance(row, dict) for row in value):
        return [{name: checked(name, cell) for name, cell in row.items() if cell not in (None, "")} for row in value]
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise ValueError(f"{field} must be text or a number")
    text = str(value).strip()
    if _AMOUNT_FIELD.fullmatch(field) and not _DECIMAL.fullmatch(text):
        raise ValueError(f'{field} is {text!r}, and must be a plain decimal such as "18420.50"')
    if _DATE_FIELD.fullmatch(field) and not _is_iso_date(text):
        raise ValueError(f'{field} is {text!r}, and must be a date such as "2026-03-04"')
    return text


def agree(field: str, read: object, labelled: str | list[dict[str, str]]) -> bool:
    """A list must have the labelled rows, in their order. A row may have more columns."""
    if isinstance(labelled, list):
        return (
            isinstance(read, list)
            and len(read) == len(labelled)
            and all(
                name in row and agree(name, row[name], cell)
                for row, wanted in zip(read, labelled, strict=True)
                for name, cell in wanted.items()
            )
        )
    if _AMOUNT_FIELD.fullmatch(field) or (field == "quantity" and _DECIMAL.fullmatch(labelled)):
        return bool(_DECIMAL.fullmatch(str(read))) and Decimal(str(read)) == Decimal(labelled)
    # A type's own fields hold sums and counts under any name, and 950 is 950.00.
    if field not in KNOWN_FIELDS and all(_QUANTITY.fullmatch(each) for each in (str(read), labelled)):
        return Decimal(str(read)) == Decimal(labelled)
    return folded(str(read)) == folded(labelled)


def folded(text: str) -> str:
    """Without what tells no two names apart: case, spaces, and how an accent is encoded."""
    return re.sub(r"\s", "", unicodedata.normalize("NFKC", text)).casefold()


def _is_iso_date(text: str) -> bool:
    try:
        return date.fromisoformat(text).isoformat() == text
    except ValueError:
        return False
