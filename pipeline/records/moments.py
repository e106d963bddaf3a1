"""Reads a table's dates, as people and spreadsheets write them."""

import re
from datetime import UTC, datetime

from dateutil import parser

_FILLERS = (datetime(2001, 1, 1, tzinfo=UTC), datetime(2004, 12, 28, tzinfo=UTC))


def read_moment(text: str) -> datetime:
    """In UTC unless it says otherwise. Raises `ValueError` unless it has a year, a month and a day, read one way."""
    # After a year the month comes first, and those who write points put the day first.
    orders = [False] if re.match(r"\d{4}", text) else [True] if re.match(r"\d\d?\.", text) else [True, False]
    try:
        found = {
            (order, parser.parse(text[:100], default=filler, dayfirst=order, tzinfos=_zone))
            for order in orders
            for filler in _FILLERS
        }
    except (ValueError, OverflowError):
        found = set()
    if len(found) != len(orders):
        raise ValueError(f"{text[:40]!r} is not a date such as 2026-03-04 or 2026-03-04 09:15+01:00")
    readings = sorted({plausible(moment) for _, moment in found})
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
