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
    is_followed_by,
    is_superseded,
    label_of,
    labelled,
    only,
)
from handlers.kit.values.texts import texts_of
from handlers.kit.view import Mail
from handlers.kit.vocabulary import calendar
from handlers.kit.vocabulary import values as words

READY, _READY_BY_NAME = Phrases(words.READY, words.MOVED), Phrases(words.READY)
SHIP, ETD, ETA = Phrases(words.SHIP), Phrases(words.ETD), Phrases(words.ETA)
DELIVERY, DUE, VALID = Phrases(words.DELIVERY), Phrases(words.DUE), Phrases(words.VALID)
OTHER_DATES, PAYMENT = Phrases(words.OTHER_DATES), Phrases(words.PAYMENT)
ASIDE, _SAID_OF = Phrases(words.ASIDE), Phrases(words.SAID_OF)
#: A date that is written as a number of days or weeks.
SPAN = re.compile(rf"\w (?:{calendar.DAYS}|{calendar.WEEKS})\b(?! ?\d)")


def pick_date(text: str, today: date, label: Phrases, *others: Phrases) -> Mention[date] | None:
    """The date that `label` names, unless one of `others` stands nearer to it or it has been superseded."""
    return _last_word(text, today, only(text, _named(text, today, label, others)))


def date_in(mail: Mail, label: Phrases, *others: Phrases) -> date | None:
    """As `pick_date`, from the first of the mail's texts that speaks of one, and only if it can be read one way."""
    for text in texts_of(mail):
        if found := _named(text, mail.sent_on, label, others):
            picked = _last_word(text, mail.sent_on, only(text, found))
            if picked and label in (VALID, DUE) and picked.value < mail.sent_on:
                return None
            # "Valid for 30 days" runs from the mail, where "ships in 30 days" may run from a deposit.
            runs_from_mail = (
                picked and label in (VALID, DUE) and text == untabled(mail.text) and is_period(text, picked)
            )
            return picked.value if picked and (picked.sure or runs_from_mail) else None
    return None


def new_date(mail: Mail) -> date | None:
    """The one date to come that the mail calls new, as in "was the 4th, now the 11th", and calls nothing else."""
    text = untabled(mail.text)
    unlabelled = unlabelled_dates(text, mail.sent_on)
    found = {one.value for one in find_dates(text, mail.sent_on) if one.value in unlabelled and is_current(text, one)}
    return next(iter(found)) if len(found) == 1 and min(found) > mail.sent_on else None


def moved_date(mail: Mail, label: Phrases) -> date | None:
    """The one date to come that `label` names and the mail calls new, as in "the new delivery date is the 11th"."""
    others = [each for each in (_READY_BY_NAME, SHIP, ETD, ETA, DELIVERY, OTHER_DATES, PAYMENT) if each is not label]
    for text in (untabled(mail.text), mail.own_subject):
        named = labelled(text, find_dates(text, mail.sent_on), label, others, near=True)
        if new := [one for one in named if is_current(text, one) and not in_clause_with(text, one, ASIDE)]:
            picked = _last_word(text, mail.sent_on, only(text, new))
            is_sure = picked and picked.sure and not is_followed_by(text, picked, _SAID_OF)
            return picked.value if picked and is_sure and picked.value > mail.sent_on else None
    return None


def is_brought_forward(mail: Mail, new: date) -> bool:
    """Whether the date that `new` replaces was later than it."""
    text = untabled(mail.text)
    old = [one.value for one in find_dates(text, mail.sent_on)[:MOST_VALUES] if is_superseded(text, one)]
    return bool(old) and min(old) > new


def unlabelled_dates(text: str, today: date) -> set[date]:
    labels = (READY, SHIP, ETD, ETA, DELIVERY, DUE, VALID, OTHER_DATES)
    found = [one for one in find_dates(text, today)[:MOST_VALUES] if not in_clause_with(text, one, ASIDE)]
    return {one.value for one in found if one.sure and not (label_of(text, one, labels) or is_superseded(text, one))}


def _last_word(text: str, today: date, picked: Mention[date] | None) -> Mention[date] | None:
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
    # "Ready on the 4th. Can you collect on Friday?" states one date.
    stated = [one for one in found if not is_asked(text, one) or is_current(text, one) or is_afterthought(text, one)]
    return stated or found
