"""Finds written dates. One such as 03/04/2026 keeps both its readings until the document settles their order."""

import re
from dataclasses import dataclass
from datetime import date
from functools import lru_cache

from handlers.kit.notation import COMPACT_DATE, day_of, whole_dates
from pipeline.documents.layout import Cell, Span

_MAY_HOLD_ONE = re.compile(r"\d ?[./-] ?\d\d? ?[./-]|(?:19|20|25)\d\d|[a-z][ .,'/-]{0,2}\d\d\b|年")
#: The few words that may stand between a label and its date: a weekday, a place, "on".
_LEAD_IN = re.compile(r"(?:[a-z][a-z .'-]{0,24}(?:,[a-z .]{0,12}){1,2}|[a-z]{2,3}\.? |[a-z]{3,6}day )? ?")


@dataclass(frozen=True)
class WrittenDate:
    span: Span
    day_first: date | None
    month_first: date | None
    #: What parts its numbers, if day and month are both numbers and the year is last.
    mark: str | None = None

    @property
    def ambiguous(self) -> bool:
        return None not in (self.day_first, self.month_first) and self.day_first != self.month_first

    def read(self, day_first: bool) -> date:
        day = (self.day_first or self.month_first) if day_first else (self.month_first or self.day_first)
        assert day is not None
        return day


@lru_cache(maxsize=1024)
def dates_in(cell: Cell) -> tuple[WrittenDate, ...]:
    if len(cell.text) < 6 or not _MAY_HOLD_ONE.search(cell.folded):
        return ()
    found = whole_dates(cell.folded)
    return tuple(WrittenDate(Span(cell, one.start, one.end), one.day_first, one.month_first, one.mark) for one in found)


def date_at(place: Span) -> WrittenDate | None:
    """The date with which a place starts."""
    for written in dates_in(place.cell):
        if written.span.start >= place.start:
            return written if _LEAD_IN.fullmatch(place.cell.folded, place.start, written.span.start) else None
    if (match := COMPACT_DATE.match(place.cell.folded, place.start)) and (day := day_of(*match.groups())):
        return WrittenDate(Span(place.cell, *match.span()), day, day)
    return None
