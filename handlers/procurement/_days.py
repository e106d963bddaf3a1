"""Holds the days that an acknowledgement gives against those on which the order is due. An earlier one is no change."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import date, timedelta

from handlers.kit import Document, Line, Mail, Mention, Pair, Record, find_dates, find_vague_dates, untabled, values
from handlers.kit.dates import readings_of
from handlers.kit.notation import fold
from handlers.kit.sentences import sentences
from handlers.kit.stance import negators
from handlers.kit.values import days
from handlers.kit.values.labels import MOST_VALUES, in_clause_with, is_superseded, label_of
from handlers.kit.vocabulary import calendar
from handlers.procurement._differences import Differences
from handlers.procurement._figures import WORDS

_OF_GOODS = (values.DELIVERY, values.ETA, values.SHIP, values.READY, values.ETD)
_OF_ELSE = (values.VALID, days.PAYMENT, days.OTHER_DATES)
_COLUMNS = ("delivery_date", "ship_date")
#: So much of the quoted history is taken for the mail that is answered.
_QUOTED = 1_200
#: In days.
_FAR = 60
_SPAN = re.compile(
    rf"\b(?P<count>\d{{1,3}}|{'|'.join(calendar.COUNTS)}) (?:(?P<working>working|business|werk|arbeits) ?)?"
    rf"(?:{calendar.DAYS}|(?P<weeks>{calendar.WEEKS})|(?P<months>months?|monaten?|mois|meses|mesi))\b"
)
_WEEK = re.compile(rf"\b(?:{calendar.WEEK_NUMBER})\.? ?([0-5]?\d)\b")


def compare(
    found: Differences, mail: Mail, order: Record | None, paper: Document | None, pairs: Sequence[Pair]
) -> None:
    due = {line: line.due_date for line in (order.lines if order else ()) if line.due_date}
    read, dated = set[date](), set[Line]()
    for pair in (pair for pair in pairs if pair.line in due):
        if day := _day_in(pair.item.row):
            read.add(day)
            dated.add(pair.line)
            if day > due[pair.line]:
                found.add(pair.line, "due_date", due[pair.line], day)
    recorded = set(due.values()) or set(filter(None, [_day_in(order.attributes if order else {}, ["due_date"])]))
    if not (asked := recorded or set(filter(None, [_asked_for(mail)]))):
        return
    last = max(asked)
    if day := max(filter(None, [_day_in(paper.fields) if paper else None, _day_in_text(mail)]), default=None):
        read.add(day)
        late = [line for line in due if line not in dated and due[line] < day]
        for line in late:
            found.add(line, "due_date", due[line], day)
        if day > last and not late:
            found.add(None, "due_date", last, day)
        if day > last and not recorded:
            found.doubt(f"Only our quoted mail says that it was wanted on {last}")
        elif late and day <= last:
            found.doubt(f"Its one date may be only the last line's, and is later than that of line {late[0].number}")
    words = f"{untabled(mail.text)}\n\n{mail.own_subject}"
    for text in (words, *([paper.text] if paper else ())):
        later = (*_later_days(text, mail.sent_on, asked, read), *_later_times(text, mail.sent_on, last, read))
        for written in later:
            found.doubt(f"It gives “{' '.join(written.split())}”, which may be later than the order is due")
    vague = [words[one.start : one.end] for one in find_vague_dates(words, mail.sent_on)]
    printed = paper.text if paper else ""
    vague += [
        printed[one.start : one.end] for one in find_vague_dates(printed, mail.sent_on) if printed[one.start].isalpha()
    ]
    vague = [one for one in vague if not _WEEK.search(fold(one))]
    vague += [match.quote for match in WORDS.phrases("vague").find(words)]
    vague += [match.quote for match in WORDS.phrases("undated").find(printed)]
    if vague:
        found.doubt(f"It gives “{vague[0]}”, which could not be compared with the order's date")


def _day_in(cells: Mapping[str, str], columns: Sequence[str] = _COLUMNS) -> date | None:
    with suppress(ValueError):
        return max(date.fromisoformat(value) for name, value in cells.items() if name.lower() in columns)
    return None


def _day_in_text(mail: Mail) -> date | None:
    """Only in the news, or in a sentence that says little else. A table's dates are its lines' own."""
    if any(_day_in(row) for row in mail.lines):
        return None
    text = untabled(mail.text)
    found = (values.pick_date(text, mail.sent_on, label, *_OF_GOODS, values.DUE) for label in _OF_GOODS)
    return max((one.value for one in found if one and one.sure and _is_plainly_given(text, one)), default=None)


def _is_plainly_given(text: str, day: Mention[date]) -> bool:
    sentence = next((one for one in sentences(text) if one.start <= day.start < one.end), None)
    if sentence is None or WORDS.phrases("aside").within(sentence) or WORDS.phrases("of_payment").within(sentence):
        return False
    return not any(day.start - 40 < sentence.spans[place][0] < day.start for place in negators(sentence))


def _asked_for(mail: Mail) -> date | None:
    quoted = mail.quoted[:_QUOTED].replace("\n> ", " ")
    found = values.pick_date(quoted, mail.sent_on, WORDS.phrases("wanted"), WORDS.phrases("answer"))
    return found.value if found and found.sure and found.value > mail.sent_on else None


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
