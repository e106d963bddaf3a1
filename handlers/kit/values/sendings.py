"""Picks the day on which goods were sent. It lies behind the mail, where a bare "Monday" is usually read ahead."""

from dataclasses import replace
from datetime import date, timedelta

from handlers.kit.dates import find_dates, is_bare_day, readings_of
from handlers.kit.mention import Mention
from handlers.kit.phrases import Phrases
from handlers.kit.tables import untabled
from handlers.kit.values import days
from handlers.kit.values.labels import (
    MOST_VALUES,
    in_clause_with,
    is_led_by,
    is_preceded_by,
    is_superseded,
    label_of,
    only,
)
from handlers.kit.values.news import is_before_news, is_in_news, news_text, present_text
from handlers.kit.view import Mail
from handlers.kit.vocabulary import values as words

SENT = Phrases(words.SENT)
_LABELS = (SENT, days.ETA, days.DELIVERY, days.READY, days.OTHER_DATES, days.PAYMENT)
_JUST_NOW, _FORESEEN = Phrases(words.JUST_NOW), Phrases(words.FORESEEN)
_COLON = Phrases(":")
#: The oldest that a day with no month can be.
_RECENT = timedelta(days=14)


def sent_date(mail: Mail) -> date | None:
    """The day that is called so, in the news if that names any. Goods that left "at nine" left today."""
    text = present_text(mail)
    found = days_behind(text, mail.sent_on)
    told = [one for one in found if is_in_news(mail, one)]
    # Before the news, a sentence may tell of an earlier consignment. A form's line does not.
    beside = [one for one in found if not is_before_news(mail, one) or is_preceded_by(text, one, _COLON)]
    for among in (told, beside):
        if named := [one for one in among if is_sending(text, one)]:
            picked = only(text, named)
            return picked.value if picked and picked.sure else None
    if told:
        is_today = all(one.value == mail.sent_on and label_of(text, one, _LABELS, near=True) is None for one in told)
        return mail.sent_on if is_today else None
    is_undated = all(one.value == mail.sent_on for one in found)
    if is_undated and _JUST_NOW.first(news_text(mail)):
        return mail.sent_on
    printed = days.date_in(replace(mail, text=""), SENT, *_LABELS[1:])
    return printed if printed and printed <= mail.sent_on else None


def expected_date(mail: Mail, sent: date | None) -> date | None:
    """When goods that were sent are to arrive."""
    for label in (days.ETA, days.DELIVERY):
        day = days.date_in(mail, label, SENT)
        # Goods that were "delivered to your forwarder today" have only set out.
        if day and day >= mail.sent_on and (day != sent or _is_due_today(mail)):
            return day
    return days.date_in_news(mail, SENT, days.SHIP, after=days.EXPECTED)


def days_behind(text: str, today: date) -> list[Mention[date]]:
    found = (_behind(text, one, today) for one in find_dates(text, today)[:MOST_VALUES])
    return [one for one in found if one and not is_superseded(text, one)]


def is_sending(text: str, one: Mention[date]) -> bool:
    return label_of(text, one, _LABELS, near=True, joined=False) is SENT and not in_clause_with(text, one, days.PAPER)


def _behind(text: str, one: Mention[date], today: date) -> Mention[date] | None:
    if is_led_by(text, one, _FORESEEN):
        return None
    if len(readings := readings_of(text, one)) > 1 and today - _RECENT < min(readings) <= today < max(readings):
        return replace(one, value=min(readings), sure=True)
    if not is_bare_day(text, one) or (one.value > today and not is_sending(text, one)):
        return one if one.value <= today else None
    is_weekday = not text[one.start].isdigit()
    recent = (today - timedelta(days=back) for back in range(_RECENT.days))
    day = next(
        (d for d in recent if (d.weekday() == one.value.weekday() if is_weekday else d.day == one.value.day)), None
    )
    # Said on a Monday, "Monday" may be a week ago.
    return replace(one, value=day, sure=not is_weekday or day != today) if day else None


def _is_due_today(mail: Mail) -> bool:
    text = untabled(mail.text)
    found = (one for one in find_dates(text, mail.sent_on)[:MOST_VALUES] if one.value == mail.sent_on)
    return any(label_of(text, one, _LABELS, near=True) in (days.ETA, days.DELIVERY) for one in found)
