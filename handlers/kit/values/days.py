"""Picks the date that a label names."""

import re
from datetime import date

from handlers.kit.dates import find_dates, is_period
from handlers.kit.mention import Mention
from handlers.kit.phrases import Phrases
from handlers.kit.tables import untabled
from handlers.kit.values.labels import (
    MOST_VALUES,
    in_clause_with,
    is_afterthought,
    is_asked,
    is_current,
    is_led_by,
    is_preceded_by,
    is_superseded,
    label_of,
    labelled,
    only,
)
from handlers.kit.values.news import is_before_news, is_in_news, news_of, present_text
from handlers.kit.values.texts import texts_of
from handlers.kit.view import Mail
from handlers.kit.vocabulary import calendar
from handlers.kit.vocabulary import values as words

READY = Phrases(words.READY, words.MOVED)
SHIP, ETD, ETA = Phrases(words.SHIP), Phrases(words.ETD), Phrases(words.ETA)
DELIVERY, DUE, VALID = Phrases(words.DELIVERY), Phrases(words.DUE), Phrases(words.VALID)
EXPECTED, _THROUGH = Phrases(words.EXPECTED), Phrases(words.THROUGH)
OTHER_DATES, PAYMENT = Phrases(words.OTHER_DATES), Phrases(words.PAYMENT)
ASIDE, PAYING, PAPER = Phrases(words.ASIDE), Phrases(words.PAYING), Phrases(words.PAPER)
#: A date that is written as a number of days or weeks.
SPAN = re.compile(rf"(?:\d|\b(?:{'|'.join(calendar.COUNTS)})) (?:{calendar.DAYS}|{calendar.WEEKS})\b(?! ?\d)")


def pick_date(text: str, today: date, label: Phrases, *others: Phrases) -> Mention[date] | None:
    """The date that `label` names, unless one of `others` stands nearer to it or it has been superseded."""
    return last_word(text, today, only(text, _named(text, today, label, others)))


def date_in(mail: Mail, label: Phrases, *others: Phrases) -> date | None:
    """As `pick_date`, from the first of the mail's texts that speaks of one, and only if it can be read one way."""
    for text in texts_of(mail):
        found = _named(text, mail.sent_on, label, others)
        if found := _of_the_news(mail, text, found, label, others) if text == untabled(mail.text) else found:
            picked = last_word(text, mail.sent_on, only(text, found))
            if picked and label in (VALID, DUE) and picked.value < mail.sent_on:
                return None
            # "Valid for 30 days" runs from the mail, where "ships in 30 days" may run from a deposit.
            runs_from_mail = (
                picked and label in (VALID, DUE) and text == untabled(mail.text) and is_period(text, picked)
            )
            return picked.value if picked and (picked.sure or runs_from_mail) else None
    return None


def date_in_news(mail: Mail, *others: Phrases, after: Phrases | None = None) -> date | None:
    """The news's one date to come that none of `others` names, and that directly follows `after` if that is given."""
    text = untabled(mail.text)
    found = [
        one
        for one in find_dates(text, mail.sent_on)[:MOST_VALUES]
        if is_in_news(mail, one)
        and one.value > mail.sent_on
        and not label_of(text, one, (*others, OTHER_DATES, PAYMENT), near=True)
        and not any(in_clause_with(text, one, each) for each in (ASIDE, PAYING, PAPER))
        and (after is None or is_preceded_by(text, one, after))
    ]
    picked = last_word(text, mail.sent_on, only(text, found))
    return picked.value if picked and picked.sure else None


def last_valid_day(mail: Mail, *others: Phrases) -> date | None:
    """The day until which an offer stands. Beside the price, "until" is label enough."""
    return date_in(mail, VALID, *others) or date_in_news(mail, READY, *others, after=_THROUGH)


def is_loose(text: str, mention: Mention[date]) -> bool:
    """Whether a date is a word such as "Friday" or "tomorrow", of which small talk is full."""
    return not any(map(str.isdigit, text[mention.start : mention.end]))


def unlabelled_dates(text: str, today: date) -> set[date]:
    labels = (READY, SHIP, ETD, ETA, DELIVERY, DUE, VALID, OTHER_DATES)
    found = [one for one in find_dates(text, today)[:MOST_VALUES] if not in_clause_with(text, one, ASIDE)]
    return {one.value for one in found if one.sure and not (label_of(text, one, labels) or is_superseded(text, one))}


def last_word(text: str, today: date, picked: Mention[date] | None) -> Mention[date] | None:
    """None if a later date with no label of its own may replace this one: "ETA 16 June. Just in: 18 June"."""
    if picked is None:
        return None
    later = [one for one in find_dates(text, today)[:MOST_VALUES] if one.start > picked.start]
    rivals = [one for one in later if one.value != picked.value and one.value > today and is_afterthought(text, one)]
    return None if rivals and not unlabelled_dates(text, today).isdisjoint(one.value for one in rivals) else picked


def _named(text: str, today: date, label: Phrases, others: tuple[Phrases, ...]) -> list[Mention[date]]:
    if label in (DUE, VALID):
        return labelled(text, find_dates(text, today), label, (*others, OTHER_DATES))
    found = labelled(text, find_dates(text, today), label, (*others, OTHER_DATES, PAYMENT))
    found = [mention for mention in found if not in_clause_with(text, mention, ASIDE)]
    # A payment is "due" too.
    found = [one for one in found if not (label is ETA and is_led_by(text, one, PAYING))]
    # "Cancel within 7 days of departure" is no rival to a day.
    found = [one for one in found if not SPAN.search(text[one.start : one.end].lower())] or found
    # "Ready on the 4th. Can you collect on Friday?" states one date.
    stated = [one for one in found if not is_asked(text, one) or is_current(text, one) or is_afterthought(text, one)]
    return stated or found


def _of_the_news(
    mail: Mail, text: str, found: list[Mention[date]], label: Phrases, others: tuple[Phrases, ...]
) -> list[Mention[date]]:
    """Without the dates of small talk, and those that the mail recalls before it comes to its news."""
    if not news_of(mail):
        return found
    found = [
        one
        for one in found
        if (is_in_news(mail, one) and (label is READY or one.value != mail.sent_on))
        or not is_loose(text, one)
        or label_of(text, one, (label, *others), near=True) is label
    ]
    present = present_text(mail)
    told = [one for one in found if is_in_news(mail, one)]
    recalled = [one for one in found if not present[one.start].strip()]
    over = [one for one in found if is_before_news(mail, one) and one.value < mail.sent_on]
    return [one for one in found if one not in (*recalled, *over)] if told else found
