"""Labelled values, and when a value that was read is the same one."""

import re
import unicodedata
from decimal import Decimal
from typing import Any

from handlers.kit.documents import KNOWN_FIELDS
from pipeline.review.deciding.values import kind_of, value_of
from pipeline.review.states import Refused

_QUANTITY = re.compile(r"-?(0|[1-9]\d*)(\.\d+)?")
_DECIMAL = re.compile(r"-?\d+(\.\d+)?")


def checked(field: str, value: object) -> Any:
    """An amount or a date is read as if it were typed into a form. A plain decimal is taken as it stands."""
    if isinstance(value, list) and all(isinstance(row, dict) for row in value):
        return [{name: checked(name, cell) for name, cell in row.items() if cell not in (None, "")} for row in value]
    if value is True:
        return "true"
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise ValueError(f"{field} must be text or a number")
    text = str(value).strip()
    try:
        is_plain = kind_of(field) != "date" and (kind_of(field) != "amount" or _DECIMAL.fullmatch(text))
        return text if is_plain else value_of(field, text, signed=True)
    except Refused as error:
        raise ValueError(str(error)) from None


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
    if kind_of(field) == "amount" or (field == "quantity" and _DECIMAL.fullmatch(labelled)):
        return bool(_DECIMAL.fullmatch(str(read))) and Decimal(str(read)) == Decimal(labelled)
    # A type's own fields hold sums and counts under any name, and 950 is 950.00.
    if field not in KNOWN_FIELDS and all(_QUANTITY.fullmatch(each) for each in (str(read), labelled)):
        return Decimal(str(read)) == Decimal(labelled)
    return folded(str(read)) == folded(labelled)


def folded(text: str) -> str:
    """Without what tells no two names apart: case, spaces, and how an accent is encoded."""
    return re.sub(r"\s", "", unicodedata.normalize("NFKC", text)).casefold()
