"""What a written date or number can mean. Mail, documents, forms, tables and labels are all read by this.

Where there are two readings, both are given, and the caller chooses by what it knows or refuses.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from decimal import Decimal
from functools import cache, lru_cache
from typing import NamedTuple

from handlers.kit.sentences import unaccented
from handlers.kit.vocabulary.calendar import BUDDHIST_YEARS_AHEAD, ERAS, MONTH_NUMBERS

COMPACT_DATE = re.compile(r"(20\d\d|1[1-3]\d) ?(\d\d) ?(\d\d)(?!\d)")
_NUMBER = re.compile(
    r"(?:[1-9]\d{0,2}([.,'’ ])\d{3}(?:\1\d{3})*|[1-9]\d?(?:,\d\d)+,\d{3}(?!,)|\d+)(?:(?!\1)[.,]\d+)?", re.ASCII
)


class DateMatch(NamedTuple):
    start: int
    end: int
    day_first: date | None
    month_first: date | None
    #: What parts its numbers, if day and month are both numbers and the year is last.
    mark: str | None = None

    def readings(self) -> list[date]:
        """With nothing else to go by. Those who write points put the day first, if it can be."""
        days = list(dict.fromkeys(filter(None, (self.day_first, self.month_first))))
        return days[:1] if self.mark == "." else days


@cache
def _forms() -> tuple[re.Pattern[str], ...]:
    month = rf"(?P<month>{'|'.join(map(re.escape, sorted(MONTH_NUMBERS, key=len, reverse=True)))})"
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


def whole_dates(folded: str) -> list[DateMatch]:
    """The dates that have a day, a month and a year, in a text in lower case and without accents."""
    found: list[DateMatch] = []
    for one in _candidates(folded):
        if all(one.end <= other.start or other.end <= one.start for other in found):
            found.append(one)
    return sorted(found, key=lambda one: one.start)


def leading_date(text: str) -> DateMatch | None:
    """The date of a cell or a form's field, after a weekday at most. Only there may spaces or nothing part it."""
    folded = re.sub(r"^(\d{4}|\d\d?) (\d\d?) (?=\d)", r"\1/\2/", fold(text))
    if (compact := COMPACT_DATE.match(folded)) and (day := day_of(*compact.groups())):
        found = [DateMatch(*compact.span(), day, day)]
    else:
        found = whole_dates(folded)
    # Taiwan's years of three digits would make a date of a slip of the finger.
    if not found or re.search(r"\d", folded[: found[0].start]) or re.match(r"\d{3}(?:\d{4})?(?!\d)", folded):
        return None
    return found[0]


def day_of(year: str, month: str, day: str, era: str | None = None) -> date | None:
    """None if there is no such day. The month is a number or a name."""
    with suppress(ValueError):
        return date(_common_year(year, era), MONTH_NUMBERS.get(month) or int(month), int(day))
    return None


def is_number(text: str) -> bool:
    """Whether it is digits and their marks, grouped in one of the ways that people do."""
    return _NUMBER.fullmatch(text) is not None


def numbers_meant(digits: str) -> tuple[Decimal, ...]:
    """One number, or for the likes of 1.250 the whole one and then the fraction."""
    groups, marks = re.split(r"\D", digits), re.findall(r"\D", digits)
    whole = Decimal("".join(groups))
    if not marks or marks[-1] not in ".,":
        return (whole,)
    fraction = Decimal(f"{''.join(groups[:-1])}.{groups[-1]}")
    if len(groups[-1]) != 3 or (groups[0] == "0" and not marks[1:]) or len(groups[0]) > 3 or marks[-1] != marks[0]:
        return (fraction,)
    return (whole,) if marks[1:] else (whole, fraction)


def fold(text: str) -> str:
    """Lower case with no accents, one character for one, so that places in it are places in `text`."""
    return "".join(map(_fold, text))


@lru_cache(maxsize=4096)
def _fold(char: str) -> str:
    return " " if char.isspace() else (unaccented(char.lower()) or char)[0]


def _candidates(folded: str) -> Iterator[DateMatch]:
    for form in _forms():
        for match in form.finditer(folded):
            parts = match.groupdict()
            if "mark" in parts:
                one = day_of(parts["year"], parts["second"], parts["first"])
                other = day_of(parts["year"], parts["first"], parts["second"])
            else:
                one = other = day_of(parts["year"], parts["month"], parts["day"], parts.get("era"))
            if one or other:
                yield DateMatch(*match.span(), one, other, parts.get("mark"))


def _common_year(year: str, era: str | None) -> int:
    count = 1 if year == "元" else int(year)
    if era or len(year) == 3:
        return count + ERAS[era or "roc"]
    if len(year) == 4:
        return count - BUDDHIST_YEARS_AHEAD if count > 2500 else count
    return count + (1900 if count > 69 else 2000)
