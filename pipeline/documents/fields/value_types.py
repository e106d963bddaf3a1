"""Whether a text is an integer, a number or a date in one of the user's formats."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache

from handlers.kit.notation import day_of
from pipeline.documents.fields.dates import date_at
from pipeline.documents.layout import Cell, fold

_WHOLE = r"[+-]?(?:\d+|\d{1,3}(?:(?P<group>[.,'\s])\d{3})(?:(?P=group)\d{3})*)"
_INTEGER = re.compile(rf"{_WHOLE}(?:[.,]0+)?")
_NUMBER = re.compile(rf"[$€£¥]? ?{_WHOLE}(?:[.,]\d+)?(?:[eE][+-]?\d+)? ?[€%]?")
_TIME = re.compile(r"[ T]\d\d:\d\d(?::\d\d)?$")
_PARTS = {
    "YYYY": r"(?P<year>\d{4})",
    "YY": r"(?P<year>\d\d)",
    "MMM": r"(?P<month>[a-z]{3,12})",
    "MM": r"(?P<month>\d\d?)",
    "DD": r"(?P<day>\d\d?)",
}


def is_of_type(text: str, kind: str, date_formats: Sequence[str]) -> bool:
    text = unicodedata.normalize("NFKC", text)
    if kind == "date":
        cell = Cell.of(text)
        return fits_a_format(_TIME.sub("", text), date_formats) if date_formats else date_at(cell.whole()) is not None
    return kind == "text" or (_INTEGER if kind == "integer" else _NUMBER).fullmatch(text) is not None


def allowed_formats(formats: Sequence[str], *, workbook: bool) -> Sequence[str]:
    """A workbook's date cells come in ISO form, however they are shown."""
    return (*formats, "YYYY-MM-DD") if formats and workbook else formats


def fits_a_format(text: str, formats: Sequence[str]) -> bool:
    matches = (_pattern(written).fullmatch(fold(text)) for written in formats)
    return any(day_of(match["year"], match["month"], match["day"]) for match in matches if match)


@cache
def _pattern(written: str) -> re.Pattern[str]:
    return re.compile(
        "".join(_PARTS.get(part) or re.escape(part) for part in re.split(f"({'|'.join(_PARTS)})", written))
    )
