"""What a written date or number can mean. Mail, documents, forms, tables and labels are all read by this.

Where there are two readings, both are given, and the caller chooses by what it knows or refuses.
"""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import date
from decimal import Decimal
from functools import cache, lru_cache
from typing import NamedTuple

from handlers.kit.sentences import unaccented
from handlers.kit.vocabulary.calendar import BUDDHIST_YEARS_AHEAD, ERAS, MONTH_NUMBERS, MONTHS

COMPACT_DATE = re.compile(r"(20\d\d|1[1-3]\d) ?(\d\d) ?(\d\d)(?!\d)")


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


class DateShapes(NamedTuple):
    """Patterns, without what may stand around them."""

    year_first: str
    east_asian: str
    in_figures: str
    day_month: str
    month_day: str
    #: A month's name alone.
    month: str


def date_shapes(*, prose: bool) -> DateShapes:
    day = r"(?P<day>\d\d?)(?:st|nd|rd|th|er|o|°|\.)?"
    if prose:
        # A sentence may leave out the year or give a range, and has other numbers and words close by.
        names, gap, optional = " ".join(MONTHS).split(), "", "?"
        leading, year = r"20\d\d", r"(?P<year>(?:20)?\d\d)"
        after_month = after_day = (
            r"(?:(?:[-/]|\.?,?\s{0,2}(?:del? )?)(?P<year>20\d\d)|(?:-|(?<=\d[a-z]{3}))(?P<short>\d\d))?"
        )
        to_month, to_day = "[ /-]{0,2}", r"\.?[ -]{0,2}"
        since, until = r"(?P<range>\d\d?(?:st|nd|rd|th|\.)? ?(?:-|–|/|or|and) ?)?", r"(?P<range>[-–]\d\d?)?"
    else:
        # Print has stray spaces. Taiwan's years have three digits, and Thailand's are 543 ahead.
        names, gap, optional = list(MONTH_NUMBERS), " ?", ""
        full = r"(?:19|20)\d\d|25[4-9]\d"
        leading, year = rf"{full}|1[0-3]\d", rf"(?:พ\.ศ\. ?|b\.?e\.? )?(?P<year>{full}|\d\d(?![.,:]\d))"
        after_month, after_day = rf"(?: del? |[ .,'/-]{{0,3}}){year}", rf"[ .,/-]{{1,3}}{year}"
        to_month = to_day = "[ ./-]{0,3}"
        since = until = ""
    month = f"(?P<month>{'|'.join(map(re.escape, sorted(names, key=len, reverse=True)))})"
    mark, again = f"{gap}(?P<mark>[-/.]){gap}", f"{gap}(?P=mark){gap}"
    return DateShapes(
        year_first=rf"(?P<year>{leading}){mark}(?P<month>\d\d?){again}(?P<day>\d\d?)",
        east_asian=rf"(?:(?P<year>{leading}) ?[年년] ?){optional}(?P<month>\d\d?) ?[月월] ?(?P<day>\d\d?) ?[日号일]?",
        in_figures=rf"(?P<first>\d\d?){mark}(?P<second>\d\d?){again}{year}",
        day_month=f"{since}{day}(?: of | de |{to_month}){month}{after_month}",
        month_day=f"{month}{to_day}(?:the )?{day}{until}{after_day}",
        month=month,
    )


def date_of(match: re.Match[str], year_of: Callable[[int], int] | None = None) -> DateMatch | None:
    """What a shape has matched, if there is such a day. `year_of` gives a month's year where none is written."""
    parts = match.groupdict()

    def read(month: str, day: str) -> date | None:
        year = parts.get("year") or parts.get("short") or (year_of and year_of(MONTH_NUMBERS.get(month) or int(month)))
        return day_of(str(year), month, day, parts.get("era"))

    if "first" in parts:
        one, other = read(parts["second"], parts["first"]), read(parts["first"], parts["second"])
        return DateMatch(*match.span(), one, other, parts["mark"]) if one or other else None
    day = read(parts["month"], parts["day"])
    return DateMatch(*match.span(), day, day) if day else None


@cache
def _printed_forms() -> tuple[re.Pattern[str], ...]:
    *shapes, month = date_shapes(prose=False)
    era = rf"(?P<era>{'|'.join(map(re.escape, ERAS))}) ?"
    forms = (
        rf"{era}(?P<year>\d{{1,3}}|元) ?[年./] ?(?P<month>\d\d?) ?[月./] ?(?P<day>\d\d?) ?日?",
        *shapes,
        rf"(?P<year>(?:19|20)\d\d)[ ./-]{month}[ ./-](?P<day>\d\d?)(?:st|nd|rd|th|er|o)?",
    )
    return tuple(re.compile(rf"(?<![a-z\d])(?<![a-z\d][-/])(?<!\d\.){form}(?!\d|/\d|-\d+(?![\d./]))") for form in forms)


def whole_dates(folded: str) -> list[DateMatch]:
    """The dates that have a day, a month and a year, in a text in lower case and without accents."""
    found: list[DateMatch] = []
    for one in (date_of(match) for form in _printed_forms() for match in form.finditer(folded)):
        if one and all(one.end <= other.start or other.end <= one.start for other in found):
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


def number_shape(*, digits: int | None = None, decimals: int | None = None, careless: bool = False) -> str:
    """A pattern for a number in groups of three, in India's groups or in none, with so many digits at most.

    The `careless` may change the mark between groups, and use it again for the decimals. They never mix it with a
    space, which then parts two numbers: "1,250 500 pcs".
    """
    mark = r"[.,'’\u00a0\u202f ]"
    more, fraction = digits // 3 - 1 if digits else "", rf"[.,]\d{{1,{decimals or ''}}}"
    marks = [(f"(?P<group>{mark})", "(?P=group)")]
    marks = [(one, one) for one in ("[.,'’]", r"[\u00a0\u202f ]")] if careless else marks
    groups = "|".join(rf"{first}\d{{3}}(?:{again}\d{{3}}){{0,{more}}}" for first, again in marks)
    return (
        rf"(?:\d{{1,3}}(?:{groups})(?:{'' if careless else '(?!(?P=group))'}{fraction})?"
        rf"|\d\d?(?:,\d\d){{1,{more}}},\d{{3}}(?:{'' if careless else '(?!,)'}{fraction})?"
        rf"|\d{{1,{digits or ''}}}(?:{fraction})?)"
    )


def is_number(text: str) -> bool:
    """Whether it is digits and their marks, grouped in one of the ways that people do. No group is a leading zero."""
    found = re.fullmatch(number_shape(), text, re.ASCII)
    return found is not None and (text[0] != "0" or re.fullmatch(r"\d+(?:[.,]\d+)?", text) is not None)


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


def currency_meant(usual: str | None, others: str, *clues: Iterable[str | None]) -> str | None:
    """Of those that share a sign, the one that the first clue to name any names. None if it names several."""
    possible = {*others.split(), *filter(None, [usual])}
    named = next(filter(None, map(possible.intersection, clues)), None)
    return usual if named is None else named.pop() if len(named) == 1 else None


def fold(text: str) -> str:
    """Lower case with no accents, one character for one, so that places in it are places in `text`."""
    return "".join(map(_fold, text))


@lru_cache(maxsize=4096)
def _fold(char: str) -> str:
    # A Korean syllable comes apart into letters, and not into a letter and its accents.
    if "가" <= char <= "힣":
        return char
    return " " if char.isspace() else (unaccented(char.lower()) or char)[0]


def _common_year(year: str, era: str | None) -> int:
    count = 1 if year == "元" else int(year)
    if era or len(year) == 3:
        return count + ERAS[era or "roc"]
    if len(year) == 4:
        return count - BUDDHIST_YEARS_AHEAD if count > 2500 else count
    return count + (1900 if count > 69 else 2000)
