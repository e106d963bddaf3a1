"""Reads the dates in a text. A relative date or a missing year is read from the day on which it was written."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from functools import lru_cache

from handlers.kit.date_forms import Reader, Reading, forms
from handlers.kit.mention import Mention
from handlers.kit.notation import fold
from handlers.kit.sentences import LIMIT
from handlers.kit.vocabulary import calendar

_COUNTING = re.compile(
    rf"(?:a|one|two|three|\d) (?:\w+ )?(?:{calendar.DAYS}|{calendar.WEEKS}) (?:{calendar.COUNTING}) (?:the )?$"
    rf"|\b(?:{calendar.BOUND}) (?:the )?$"
)
_BARE_DAY = re.compile(rf"\d\d?(?:st|nd|rd|th)|{'|'.join(' '.join(calendar.WEEKDAYS).split())}")
_TWO_WAY = re.compile(r"(?<![\d/-])\d\d?[-/]\d\d?(?:[-/]\d+)?$")
_FULL_MONTHS = "|".join(
    name for names in calendar.MONTHS for name in names.split() if len(name) > 3 or name in ("may", "mai", "mei")
)
_OPENING_HOURS = re.compile(
    rf"\b{calendar.WORKING_WEEK}(?=\W{{1,3}}(?:from |between |von )?\d[\d:.]{{0,4}} ?(?:[ap]m|h|-|–|to|and|bis))"
    rf"|(?:(?<=\d[ap]m)|(?<=[:.][03]0))\W{{1,3}}{calendar.WORKING_WEEK}"
)
_VAGUE = re.compile(
    rf"(?<![\w./-])(?:(?:{calendar.PART_OF_MONTH})[ -]{{1,2}}(?:{_FULL_MONTHS})(?! ?\d\d?\b)"
    rf"|(?:{calendar.WEEK_NUMBER})\.? ?[0-5]?\d|\d\d?(?:st|nd|rd|th) (?:week|of next month)"
    rf"|(?:{calendar.PUT_OFF_TO}) (?:the )?(?:{calendar.SEASONS})"
    # These have the shape of a date, in a language or an order that is not read.
    r"|\d\d?\.? [a-z]{3,12},? 20\d\d|\d\d?([-/. ])\d\d?\1[2]0\d\d|20[2-9]\d[01]\d[0-3]\d"
    rf"|[a-z-]{{2,14}}(?:st|nd|rd|th) of (?:{_FULL_MONTHS}))(?![\w/-])"
)


@lru_cache(maxsize=32)
def find_dates(text: str, today: date) -> tuple[Mention[date], ...]:
    plain = fold(text[:LIMIT])
    found: list[Mention[date]] = []
    taken = {place for hours in _OPENING_HOURS.finditer(plain) for place in range(*hours.span())}
    for pattern, read in forms():
        for match in pattern.finditer(plain):
            if taken.isdisjoint(range(*match.span())) and (reading := _safely(read, match, today)):
                # In "a week on Monday" and "two days after the 4th", the date is only where the counting starts.
                counted_from = _COUNTING.search(plain, max(0, match.start() - 24), match.start())
                found.append(Mention(reading[0], *match.span(), sure=reading[1] and not counted_from))
                taken.update(range(*match.span()))
    return tuple(_without_echoes(sorted(found, key=lambda mention: mention.start), plain))


def find_vague_dates(text: str, today: date) -> list[Mention[date]]:
    """What tells a time and cannot be read as a day, such as "mid-June" or "week 24". Its value means nothing."""
    read = {place for one in find_dates(text, today) for place in range(one.start, one.end)}
    found = _VAGUE.finditer(fold(text[:LIMIT]))
    return [Mention(date.max, *one.span(), sure=False) for one in found if read.isdisjoint(range(*one.span()))]


def readings_of(text: str, mention: Mention[date]) -> list[date]:
    """Two, where nothing tells the day from the month."""
    day = mention.value
    if mention.sure or day.day > 12 or day.day == day.month or not _TWO_WAY.search(text, mention.start, mention.end):
        return [day]
    return [day, date(day.year, day.day, day.month)]


def is_period(text: str, mention: Mention[date]) -> bool:
    """Whether a date is the end of a month, or of some days that the text does not count from anything else."""
    written = fold(text[mention.start : mention.end])
    after = fold(text[mention.end : mention.end + 30])
    return bool(re.match(f"(?:{calendar.WITHIN}|{calendar.END_OF}) ", written)) and not re.match(
        calendar.COUNTED_FROM, after
    )


def is_bare_day(text: str, mention: Mention[date]) -> bool:
    """Whether a date is written as "Monday" or "the 3rd", and so may be the last one as well as the next."""
    return bool(_BARE_DAY.fullmatch(fold(text[mention.start : mention.end])))


def _safely(read: Reader, match: re.Match[str], today: date) -> Reading:
    try:
        return read(match, today)
    except (ValueError, OverflowError):
        return None


def _without_echoes(found: list[Mention[date]], plain: str) -> Iterator[Mention[date]]:
    """In "next Friday, 6 March" the first words only describe the date that follows, and are a part of it."""
    start = None
    for mention, following in zip(found, [*found[1:], None], strict=False):
        vague = not any(map(str.isdigit, plain[mention.start : mention.end]))
        start = mention.start if start is None else start
        if not (vague and following and plain[mention.end : following.start].strip(" ,(") in ("", "the", "den", "dia")):
            yield replace(mention, start=start)
            start = None
