"""Reads the dates in a text. A relative date or a missing year is read from the day on which it was written."""

import re
from collections.abc import Iterator
from datetime import date
from functools import lru_cache

from handlers.kit.date_forms import Reader, Reading, forms
from handlers.kit.mention import Mention
from handlers.kit.sentences import LIMIT, unaccented
from handlers.kit.vocabulary import calendar

_COUNTING = re.compile(
    rf"(?:a|one|two|three|\d) (?:\w+ )?(?:{calendar.DAYS}|{calendar.WEEKS}) (?:{calendar.COUNTING}) (?:the )?$"
    rf"|\b(?:{calendar.BOUND}) (?:the )?$"
)
_BARE_DAY = re.compile(rf"\d\d?(?:st|nd|rd|th)|{'|'.join(' '.join(calendar.WEEKDAYS).split())}")


@lru_cache(maxsize=32)
def find_dates(text: str, today: date) -> tuple[Mention[date], ...]:
    plain = _plain_text(text[:LIMIT])
    found: list[Mention[date]] = []
    taken: set[int] = set()
    for pattern, read in forms():
        for match in pattern.finditer(plain):
            if taken.isdisjoint(range(*match.span())) and (reading := _safely(read, match, today)):
                # In "a week on Monday" and "two days after the 4th", the date is only where the counting starts.
                counted_from = _COUNTING.search(plain, max(0, match.start() - 24), match.start())
                found.append(Mention(reading[0], *match.span(), sure=reading[1] and not counted_from))
                taken.update(range(*match.span()))
    return tuple(_without_echoes(sorted(found, key=lambda mention: mention.start), plain))


def is_period(text: str, mention: Mention[date]) -> bool:
    """Whether a date is the end of a month, or of some days that the text does not count from anything else."""
    written = _plain_text(text[mention.start : mention.end])
    after = _plain_text(text[mention.end : mention.end + 30])
    return bool(re.match(f"(?:{calendar.WITHIN}|{calendar.END_OF}) ", written)) and not re.match(
        calendar.COUNTED_FROM, after
    )


def is_bare_day(text: str, mention: Mention[date]) -> bool:
    """Whether a date is written as "Monday" or "the 3rd", and so may be the last one as well as the next."""
    return bool(_BARE_DAY.fullmatch(_plain_text(text[mention.start : mention.end])))


def _plain_text(text: str) -> str:
    return "".join(map(_plain, text))


@lru_cache(maxsize=4096)
def _plain(char: str) -> str:
    """One character for one, so that places in the plain text are places in the original."""
    return " " if char.isspace() else (unaccented(char.lower()) or char)[0]


def _safely(read: Reader, match: re.Match[str], today: date) -> Reading:
    try:
        return read(match, today)
    except (ValueError, OverflowError):
        return None


def _without_echoes(found: list[Mention[date]], plain: str) -> Iterator[Mention[date]]:
    """In "next Friday, 6 March" the first words only describe the date that follows."""
    for mention, following in zip(found, [*found[1:], None], strict=False):
        vague = not any(map(str.isdigit, plain[mention.start : mention.end]))
        if not (vague and following and plain[mention.end : following.start].strip(" ,(") in ("", "the", "den", "dia")):
            yield mention
