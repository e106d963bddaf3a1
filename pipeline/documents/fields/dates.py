"""Finds written dates. One such as 03/04/2026 keeps both its readings until the document settles their order."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from functools import cache, lru_cache

from pipeline.documents.fields.vocabulary import BUDDHIST_YEARS_AHEAD, ERAS, MONTHS
from pipeline.documents.layout import Cell, Span

_MAY_HOLD_ONE = re.compile(r"\d ?[./-] ?\d\d? ?[./-]|(?:19|20|25)\d\d|[a-z][ .,'/-]{0,2}\d\d\b|年")
_COMPACT = re.compile(r"(20\d\d|1[1-3]\d) ?(\d\d) ?(\d\d)(?!\d)")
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


@cache
def _forms() -> tuple[re.Pattern[str], ...]:
    month = rf"(?P<month>{'|'.join(map(re.escape, sorted(MONTHS, key=len, reverse=True)))})"
    era = rf"(?P<era>{'|'.join(map(re.escape, ERAS))}) ?"
    # Taiwan's years have three digits, and Thailand's are 543 ahead.
    long_year = r"(?:19|20)\d\d|25[4-9]\d"
    day, year = r"(?P<day>\d\d?)(?:st|nd|rd|th|er|o)?", rf"(?:พ\.ศ\. ?|b\.?e\.? )?(?P<year>{long_year}|\d\d(?![.,:]\d))"
    forms = (
        rf"{era}(?P<year>\d{{1,3}}|元) ?[年./] ?(?P<month>\d\d?) ?[月./] ?(?P<day>\d\d?) ?日?",
        rf"(?P<year>{long_year}|1[0-3]\d) ?(?P<between>[-/.]) ?(?P<month>\d\d?) ?(?P=between) ?(?P<day>\d\d?)",
        r"(?P<year>\d{4}|1[0-3]\d) ?[年년] ?(?P<month>\d\d?) ?[月월] ?(?P<day>\d\d?) ?[日号일]?",
        rf"(?P<first>\d\d?) ?(?P<mark>[-/.]) ?(?P<second>\d\d?) ?(?P=mark) ?{year}",
        rf"{day}(?: of | de |[ ./-]{{0,3}}){month}(?: del? |[ .,'/-]{{0,3}}){year}",
        rf"{month}[ ./-]{{0,3}}{day}[ .,/-]{{1,3}}{year}",
        rf"(?P<year>(?:19|20)\d\d)[ ./-]{month}[ ./-]{day}",
    )
    return tuple(re.compile(rf"(?<![a-z\d])(?<![a-z\d][-/])(?<!\d\.){form}(?!\d|/\d|-\d+(?![\d./]))") for form in forms)


@lru_cache(maxsize=1024)
def dates_in(cell: Cell) -> tuple[WrittenDate, ...]:
    if len(cell.text) < 6 or not _MAY_HOLD_ONE.search(cell.folded):
        return ()
    found: list[WrittenDate] = []
    for written in _candidates(cell):
        if all(written.span.end <= other.span.start or other.span.end <= written.span.start for other in found):
            found.append(written)
    return tuple(sorted(found, key=lambda written: written.span.start))


def date_at(place: Span) -> WrittenDate | None:
    """The date with which a place starts."""
    for written in dates_in(place.cell):
        if written.span.start >= place.start:
            return written if _LEAD_IN.fullmatch(place.cell.folded, place.start, written.span.start) else None
    if (match := _COMPACT.match(place.cell.folded, place.start)) and (day := _day(*match.groups())):
        return WrittenDate(Span(place.cell, *match.span()), day, day)
    return None


def _candidates(cell: Cell) -> Iterator[WrittenDate]:
    for form in _forms():
        for match in form.finditer(cell.folded):
            parts = match.groupdict()
            if "mark" in parts:
                one = _day(parts["year"], parts["second"], parts["first"])
                other = _day(parts["year"], parts["first"], parts["second"])
            else:
                one = other = _day(parts["year"], parts["month"], parts["day"], parts.get("era"))
            if one or other:
                yield WrittenDate(Span(cell, *match.span()), one, other, parts.get("mark"))


def _day(year: str, month: str, day: str, era: str | None = None) -> date | None:
    with suppress(ValueError):
        return date(_common_year(year, era), MONTHS.get(month) or int(month), int(day))
    return None


def _common_year(year: str, era: str | None) -> int:
    count = 1 if year == "元" else int(year)
    if era or len(year) == 3:
        return count + ERAS[era or "roc"]
    if len(year) == 4:
        return count - BUDDHIST_YEARS_AHEAD if count > 2500 else count
    return count + (1900 if count > 69 else 2000)
