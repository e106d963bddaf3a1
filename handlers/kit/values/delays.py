"""Picks the new date of a delay, which stands among the old date and the dates of its cause."""

import re
from collections.abc import Sequence
from datetime import date, timedelta

from handlers.kit.dates import find_dates, is_bare_day
from handlers.kit.mention import Mention
from handlers.kit.phrases import Phrases
from handlers.kit.tables import untabled
from handlers.kit.values import days
from handlers.kit.values.labels import (
    MOST_VALUES,
    in_clause_with,
    in_sentence_with,
    is_current,
    is_followed_by,
    is_led_by,
    is_preceded_by,
    is_superseded,
    label_of,
    only,
)
from handlers.kit.values.news import is_before_news, is_in_news, news_of
from handlers.kit.view import Mail
from handlers.kit.vocabulary import calendar
from handlers.kit.vocabulary import values as words

_READY_BY_NAME = Phrases(words.READY)
_LABELS = (_READY_BY_NAME, days.SHIP, days.ETD, days.ETA, days.DELIVERY, days.VALID, days.OTHER_DATES, days.PAYMENT)
_SAID_OF, _AS_PLANNED, _FORESEEN = Phrases(words.SAID_OF), Phrases(words.AS_PLANNED), Phrases(words.FORESEEN)
_CAUSE, _UPSTREAM, _BOARDING = Phrases(words.CAUSE), Phrases(words.UPSTREAM), Phrases(words.BOARDING)
_UNTIL, _ARTICLE, _THING = Phrases("until|till the?"), Phrases("the|our|your"), Phrases(words.DATED_THING)
_BECOMES, _AS_ORDERED = Phrases(words.BECOMES), Phrases(words.AS_ORDERED)
_INSTEAD, _GOES_ON = re.compile(words.INSTEAD, re.IGNORECASE), re.compile(words.GOES_ON, re.IGNORECASE)
_MOVED_BY = re.compile(
    r"(?i)(?P<more>\b(?:add|plus|another|further|extra|by) )?"
    r"(?P<about>(?:about|around|roughly|at least|up to|some|or|to|-) ?)?"
    rf"\b(?:(?P<count>\d\d?|{'|'.join(calendar.COUNTS)}) )?(?:more )?(?P<unit>days?|weeks?|fortnight)\b"
    r"(?:(?P<than> (?:later than|after|beyond|past|on from|to|onto|on top of) (?:that|this|then)\b)"
    r"| later\b(?! than)|(?(more)(?! \d)|(?!)))"
)


def new_ready_date(mail: Mail) -> date | None:
    """A supplier often calls the day on which its goods are done their shipping or delivery date."""
    if is_counted_on(mail):
        return _counted_on(mail)
    named = days.date_in(mail, days.READY, days.ETA, days.ETD, days.DELIVERY)
    return _unless_given_up(mail, named) or _new_date(mail, (_READY_BY_NAME, None), (days.SHIP,), (days.DELIVERY,))


def new_eta(mail: Mail) -> date | None:
    if is_counted_on(mail):
        return _counted_on(mail)
    named = _unless_given_up(mail, days.date_in(mail, days.ETA, days.ETD, days.DELIVERY))
    # Beside a departure, a date that is called nothing may be that.
    unlabelled = () if days.ETD.first(mail.text) else (None,)
    return named or _new_date(mail, (days.ETA, *unlabelled), (days.DELIVERY,))


def is_counted_on(mail: Mail) -> bool:
    """Whether the last date that the mail gives is only where the counting starts: "a week later than that"."""
    dates = [one for one in find_dates(mail.text, mail.sent_on) if not days.SPAN.search(mail.text[one.start : one.end])]
    moved = _MOVED_BY.search(mail.text, dates[-1].end) if dates else None
    return bool(moved and (moved["than"] or not any(is_current(mail.text, one) for one in dates)))


def _counted_on(mail: Mail) -> date | None:
    """Only from one sure day, by one exact span, and where the words say that it is counted from that day."""
    dates, spans = find_dates(mail.text, mail.sent_on), list(_MOVED_BY.finditer(mail.text))
    if len(dates) != 1 or len(spans) != 1 or not dates[0].sure or spans[0]["about"] or not spans[0]["than"]:
        return None
    if not spans[0]["count"] and spans[0]["unit"].endswith("s"):
        return None
    count, unit = (spans[0]["count"] or "a").lower(), spans[0]["unit"].lower()
    length = 14 if unit == "fortnight" else 7 if unit.startswith("week") else 1
    return dates[0].value + timedelta(days=length * (calendar.COUNTS.get(count) or int(count)))


def is_brought_forward(mail: Mail, new: date) -> bool:
    """Whether the date that `new` replaces was later than it."""
    text = untabled(mail.text)
    found = (one for one in find_dates(text, mail.sent_on)[:MOST_VALUES] if is_superseded(text, one))
    # An old "Monday" or "the 3rd" is read as the next one, and may well be the last.
    old = [one.value for one in found if not is_bare_day(text, one) or (_is_this_month(mail, text, one))]
    return bool(old) and min(old) > new


def _is_this_month(mail: Mail, text: str, one: Mention[date]) -> bool:
    return not days.is_loose(text, one) and one.value.month == mail.sent_on.month


def _unless_given_up(mail: Mail, day: date | None) -> date | None:
    """The old date has the same label as the new one: "the lot that was to be ready on the 4th is late"."""
    if day is None or day < mail.sent_on:
        return None
    text = untabled(mail.text)
    found = find_dates(text, mail.sent_on)[:MOST_VALUES]
    written = [one for one in found if one.value == day]
    if not written or any(is_current(text, one) for one in written):
        return day
    standing = [one for one in written if not (_is_old(text, one) or is_before_news(mail, one))]
    is_outdone = any(one.value > day for one in _foreseen(mail, text, (None,)))
    return day if standing and day > mail.sent_on and not is_outdone else None


def _new_date(mail: Mail, *choices: Sequence[Phrases | None]) -> date | None:
    """The one date to come that has the first of these kinds of label that any has. None stands for no label."""
    for text in (untabled(mail.text), mail.own_subject):
        for labels in choices:
            if found := _foreseen(mail, text, labels):
                picked = days.last_word(text, mail.sent_on, only(text, found))
                # "Half on the 4th and the rest on the 9th" has no one date.
                told = (one for one in _ahead(mail, text, (*labels, None)) if _is_told(mail, text, one))
                is_last = picked and not any(one.value > picked.value and not _is_old(text, one) for one in told)
                return picked.value if picked and picked.sure and is_last else None
    return None


def _ahead(mail: Mail, text: str, labels: Sequence[Phrases | None]) -> list[Mention[date]]:
    """The dates to come that have one of these labels, and still stand."""
    return [
        one
        for one in find_dates(text, mail.sent_on)[:MOST_VALUES]
        if one.value > mail.sent_on
        and _label(text, one, labels) in labels
        and not (is_superseded(text, one) or in_clause_with(text, one, days.ASIDE))
        and not in_clause_with(text, one, _UPSTREAM)
    ]


def _foreseen(mail: Mail, text: str, labels: Sequence[Phrases | None]) -> list[Mention[date]]:
    """Those of them that the mail gives as new."""

    def is_new(one: Mention[date]) -> bool:
        is_told, is_named = _is_told(mail, text, one), _label(text, one, labels) is not None
        if not is_named and _is_anothers(text, one, labels):
            return False
        if is_current(text, one, 6 if is_named else 3) and not is_preceded_by(text, one, _UNTIL):
            # "I will get to your order tomorrow" moves nothing.
            is_small_talk = bool(news_of(mail)) and not (is_told or is_named) and days.is_loose(text, one)
            return not (is_small_talk or is_followed_by(text, one, _SAID_OF))
        if not is_told or _is_old(text, one) or in_clause_with(text, one, _CAUSE):
            return False
        is_instead = any(
            _INSTEAD.fullmatch(text, one.end, old.start) and is_superseded(text, old)
            for old in find_dates(text, mail.sent_on)[:MOST_VALUES]
        )
        return is_instead or is_preceded_by(text, one, _BECOMES) or (is_named and is_led_by(text, one, _FORESEEN))

    return list(filter(is_new, _ahead(mail, text, labels)))


def _label(text: str, one: Mention[date], labels: Sequence[Phrases | None]) -> Phrases | None:
    return label_of(text, one, (*filter(None, labels), *_LABELS), near=True)


def _is_told(mail: Mail, text: str, one: Mention[date]) -> bool:
    return text == untabled(mail.text) and is_in_news(mail, one)


def _is_anothers(text: str, one: Mention[date], labels: Sequence[Phrases | None]) -> bool:
    """Whether a date with no label near it is that of a payment, of a sailing, or of what an earlier clause names."""
    is_sailing = days.ETA in labels and in_sentence_with(text, one, _BOARDING)
    is_named = label_of(text, one, _LABELS) in (days.VALID, days.OTHER_DATES, days.PAYMENT)
    return is_sailing or is_named or in_clause_with(text, one, days.PAYING)


def _is_old(text: str, one: Mention[date]) -> bool:
    """Whether a date is the plan's, or is spoken of: "the 4th is off", "the 4 March delivery"."""
    if is_current(text, one):
        return False
    names_a_thing = is_preceded_by(text, one, _ARTICLE) and is_followed_by(text, one, _THING)
    is_planned = is_led_by(text, one, _AS_PLANNED) and not is_led_by(text, one, _FORESEEN)
    is_aside = bool(_GOES_ON.match(text, one.end)) or is_preceded_by(text, one, _AS_ORDERED)
    return names_a_thing or is_planned or is_aside or is_followed_by(text, one, _SAID_OF)
