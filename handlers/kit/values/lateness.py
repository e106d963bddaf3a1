"""Finds the day for which a text promises goods, and whatever else in it may mean a later one."""

import re
from collections.abc import Collection, Iterator
from datetime import date, timedelta

from handlers.kit.dates import find_dates, find_vague_dates, is_period, readings_of
from handlers.kit.lexicon import Lexicon
from handlers.kit.mention import Mention
from handlers.kit.notation import fold
from handlers.kit.sentences import LIMIT, sentences
from handlers.kit.stance import negators
from handlers.kit.values import days
from handlers.kit.values.labels import MOST_VALUES, in_clause_with, is_superseded, label_of
from handlers.kit.vocabulary import calendar

WORDS = Lexicon(__file__)
_OF_GOODS = (days.DELIVERY, days.ETA, days.SHIP, days.READY, days.ETD)
_OF_ELSE = (days.VALID, days.PAYMENT, days.OTHER_DATES)
#: In days.
_FAR = 60
_SPAN = re.compile(
    rf"\b(?P<count>\d{{1,3}}|{'|'.join(calendar.COUNTS)}) (?:(?P<working>working|business|werk|arbeits) ?)?"
    rf"(?:{calendar.DAYS}|(?P<weeks>{calendar.WEEKS})|(?P<months>months?|monaten?|mois|meses|mesi))\b"
)
_FRACTION = re.compile(r"1/\d")
_WEEK = re.compile(rf"\b(?:{calendar.WEEK_NUMBER})\.? ?([0-5]?\d)\b")


def promised_day(text: str, today: date) -> date | None:
    """The last day on which goods are plainly said to be ready, to leave or to arrive."""
    found = (days.pick_date(text, today, label, *_OF_GOODS, days.DUE) for label in _OF_GOODS)
    return max((one.value for one in found if one and one.sure and _is_plainly_given(text, one)), default=None)


def times_after(text: str, today: date, due: Collection[date], read: Collection[date] = ()) -> Iterator[str]:
    """The days, weeks and lead times that may put goods after all that are `due`, but for those that were `read`."""
    yield from _later_days(text, today, set(due), set(read))
    yield from _later_times(text[:LIMIT], today, max(due), set(read))
    vague = (text[one.start : one.end] for one in find_vague_dates(text, today))
    yield from (one for one in vague if one[0].isalpha() and not _WEEK.search(fold(one)))
    yield from (match.quote for match in WORDS.phrases("vague").find(text))


def is_of_payment(text: str) -> bool:
    return bool(WORDS.found("of_payment", text))


def _is_plainly_given(text: str, day: Mention[date]) -> bool:
    sentence = next((one for one in sentences(text) if one.start <= day.start < one.end), None)
    if sentence is None or WORDS.phrases("aside").within(sentence) or WORDS.phrases("of_payment").within(sentence):
        return False
    return not any(day.start - 40 < sentence.spans[place][0] < day.start for place in negators(sentence))


def _later_days(text: str, today: date, asked: set[date], read: set[date]) -> Iterator[str]:
    """A day after the order's own may be a delivery, whatever it is called, unless it is plainly something else's."""
    for one in find_dates(text, today)[:MOST_VALUES]:
        meant = readings_of(text, one)
        if max(meant) <= max(asked) or not {*asked, *read}.isdisjoint(meant) or today in meant:
            continue
        # 03/10 is not next March, beside an order that is due in October.
        if len(meant) > 1 and min(meant) <= max(asked) and (max(meant) - max(asked)).days > _FAR:
            continue
        is_aside = label_of(text, one, (*_OF_GOODS, *_OF_ELSE), near=True) in _OF_ELSE or is_superseded(text, one)
        is_aside |= (is_period(text, one) or bool(_FRACTION.fullmatch(text, one.start, one.end))) and not any(
            in_clause_with(text, one, each) for each in _OF_GOODS
        )
        if not (is_aside or _is_in_terms(text, one)):
            yield text[one.start : one.end]


def _later_times(text: str, today: date, last: date, read: set[date]) -> Iterator[str]:
    """Lead times that end after the last day, and weeks that begin after it."""
    plain = fold(text)
    for found in _SPAN.finditer(plain):
        length = 30 if found["months"] else 7 if found["weeks"] else 1.4 if found["working"] else 1
        end = today + timedelta(days=length * (calendar.COUNTS.get(found["count"]) or int(found["count"])))
        where = Mention(end, *found.span())
        is_of_goods = found["weeks"] or any(
            in_clause_with(text, where, each) for each in (*_OF_GOODS, WORDS.phrases("lead"))
        )
        if end > last and is_of_goods and not _is_in_terms(text, where):
            yield text[found.start() : found.end()]
    year, week = today.isocalendar()[:2]
    for found in _WEEK.finditer(plain):
        its = (year + (int(found[1]) < week - 4), int(found[1]))
        if its > last.isocalendar()[:2] and its not in {day.isocalendar()[:2] for day in read}:
            yield text[found.start() : found.end()]


def _is_in_terms(text: str, one: Mention[date]) -> bool:
    return any(in_clause_with(text, one, WORDS.phrases(key)) for key in ("terms", "of_payment"))
