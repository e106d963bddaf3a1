"""Reads a table's dates, as people and spreadsheets write them."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, date, datetime

from dateutil import parser

from handlers.kit.notation import DateMatch, leading_date

#: As in `Sat Mar 14 09:15:00 2026` and `9:15 AM, 14 March 2026`.
_TIME_BEFORE_YEAR = re.compile(
    r"^(\D+\d\d? |)(\d\d?:[\d:]+(?: ?[APap][Mm]| [A-Z]{3}(?= \d{4})| [+-]\d{4})?),? (.*\d\d)$"
)


def read_moment(text: str, readings_of: Callable[[DateMatch], list[date]] = DateMatch.readings) -> datetime:
    """In UTC unless it says otherwise. Raises `ValueError` unless it has a year, a month and a day, read one way."""
    spelt = _TIME_BEFORE_YEAR.sub(r"\1\3 \2", " ".join(text[:100].split()))
    spelt = re.sub(r"^\d{8}(?=\d{4})", r"\g<0>T", spelt)
    moments = []
    if found := leading_date(spelt):
        time = spelt[found.end :].lstrip("Tt.,- ")
        with suppress(ValueError, OverflowError):
            read = [(day, parser.parse(f"{day} {time}", tzinfos=_zone)) for day in readings_of(found)]
            moments = [moment.replace(tzinfo=moment.tzinfo or UTC) for day, moment in read if moment.date() == day]
    if not moments:
        raise ValueError(f"{text[:40]!r} is not a date such as 2026-03-04 or 2026-03-04 09:15+01:00")
    readings = sorted(map(plausible, moments))
    if readings[1:]:
        raise ValueError(f"{text!r} can be read in two ways. Write {readings[0]:%Y-%m-%d} or {readings[1]:%Y-%m-%d}")
    return readings[0]


def plausible(moment: datetime) -> datetime:
    if not 1970 <= moment.year < 2200:
        raise ValueError(f"no mail was sent in the year {moment.year}")
    return moment.astimezone(UTC)


def _zone(name: str | None, offset: int | None) -> int:
    if name and offset is None:
        raise ValueError("a zone's name can stand for several zones")
    return offset or 0
