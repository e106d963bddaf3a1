"""Finds a value that the mail states and that its action does not carry.

A subscriber takes a missing field to mean that the mail was silent, so such an action goes to a person.
"""

import re
from collections.abc import Iterator, Mapping
from datetime import date
from functools import lru_cache
from typing import Any

from handlers.kit import values
from handlers.kit.amounts import Money, find_amounts
from handlers.kit.contract import Action, ActionSpec, same_amount
from handlers.kit.dates import find_dates, find_vague_dates, is_bare_day, is_period, readings_of
from handlers.kit.fields import Kind, kind_of, parts_of
from handlers.kit.mention import Mention
from handlers.kit.payloads import as_published, is_list
from handlers.kit.phrases import Phrases
from handlers.kit.tables import untabled
from handlers.kit.values import days, delays, sendings, sums
from handlers.kit.values.labels import MOST_VALUES, in_clause_with, is_asked, is_current, is_superseded, label_of
from handlers.kit.values.news import is_before_news, is_in_news
from handlers.kit.values.numbers import numbers_after, unexplained_in_news
from handlers.kit.view import Mail
from handlers.kit.vocabulary import values as words

#: The labels that name a date field, by a word of the field's name. Each such date lies ahead.
_LABELS = {
    "eta": (values.ETA, values.DELIVERY),
    "etd": (values.ETD,),
    "ready": (values.READY,),
    "ship": (values.SHIP, values.ETD, values.READY),
    "due": (values.DUE,),
    "valid": (values.VALID,),
}
_EVERY_LABEL = (values.DELIVERY, values.READY, values.SHIP, values.ETD, values.ETA, values.VALID, values.DUE)
_INVITATION = Phrases(words.INVITATION)


def with_unread_doubted(action: Action, spec: ActionSpec, mail: Mail) -> Action:
    reason = None if action.doubt else next(_reasons(action, spec, mail), None)
    return action.doubted(reason) if reason else action


def _reasons(action: Action, spec: ActionSpec, mail: Mail) -> Iterator[str]:
    payload = as_published(action.payload)
    carried = {name: value for name, value in payload.items() if not is_list(value)}
    named = {kind_of(field) for field in spec.fields}
    for field in spec.fields:
        kind, meant = kind_of(field), " ".join(parts_of(field))
        if field in spec.columns or is_list(action.payload.get(field)):
            continue
        is_day_sent = spec.past and kind is Kind.DATE and "ship" in parts_of(field)
        if field in carried:
            if written := _two_way_date(carried[field], mail, is_behind=is_day_sent):
                yield f"“{written}” can be read as two different days, so its {meant} is in doubt"
            if not (is_day_sent or action.document) and (written := _passed_over(field, carried, mail)):
                yield f"The news itself gives “{written}”, so its {meant} is in doubt"
            continue
        # A field whose name says nothing may hold either kind of value, unless another field is for that kind.
        found: list[str] = []
        if is_day_sent:
            found += _days_sent(mail)
        elif kind is Kind.DATE or (kind is None and Kind.DATE not in named):
            found += _dates(field, action, spec, mail, set(carried.values()))
        if kind is Kind.AMOUNT or (kind is None and Kind.AMOUNT not in named):
            found += _amounts(field, action, mail, [carried[name] for name in carried if kind_of(name) is Kind.AMOUNT])
        if kind is Kind.REFERENCE:
            numbers = [*sorted(numbers_after(mail, _named_by(field))), *unexplained_in_news(mail)]
            found += [number for number in numbers if number not in carried.values()]
        if field == "currency" and any(kind_of(name) is Kind.AMOUNT for name in carried):
            found += [mail.text[one.start : one.end] for one in find_amounts(mail.text) if not one.value.currency]
        if found:
            yield f"The mail gives “{' '.join(found[0].split())}”, which may be its {meant} and was not read as that"


def _passed_over(field: str, carried: Mapping[str, object], mail: Mail) -> str | None:
    """A value in the news that no field carries, and that has a better claim to this field than the one it got."""
    if not mail.suggestion or mail.suggestion.consulted or mail.documents or delays.is_counted_on(mail):
        return None
    text, taken = untabled(mail.text), {str(value) for value in carried.values()}
    stray: list[Mention[Any]] = []
    if kind_of(field) is Kind.DATE:
        own = next((_LABELS[part] for part in parts_of(field) if part in _LABELS), ())
        told = [one for one in find_dates(text, mail.sent_on)[:MOST_VALUES] if is_in_news(mail, one)]
        rivals = own[:1] if any(str(one.value) == carried[field] for one in told) else (*own[:1], None)
        ahead = (one for one in told if one.value > mail.sent_on and str(one.value) not in taken)
        stray = [one for one in ahead if _is_explicit(text, one) and _label(text, one) in rivals]
    elif kind_of(field) is Kind.AMOUNT:
        named = [one for one in find_amounts(text)[:MOST_VALUES] if is_in_news(mail, one)]
        is_used = any(same_amount(one.value.amount, value) for one in named for value in taken)
        stray = [] if is_used or len(named) > 1 else named
    firm = (one for one in stray if one.sure and not (is_superseded(text, one) or is_asked(text, one)))
    return next((text[one.start : one.end] for one in firm), None)


def _two_way_date(value: str, mail: Mail, *, is_behind: bool) -> str | None:
    """The words that a carried date was read from, if they might as well mean another day."""
    if not re.fullmatch(r"\d{4}-\d\d-\d\d", value) or any(value in one.fields.values() for one in mail.documents):
        return None
    found = [(text, one) for text in (mail.text, mail.own_subject) for one in find_dates(text, mail.sent_on)]
    if any(one.sure and one.value.isoformat() == value for _, one in found):
        return None
    last = mail.sent_on if is_behind else date.max
    readings = (
        (text[one.start : one.end], [day for day in readings_of(text, one) if day <= last]) for text, one in found
    )
    return next((written for written, days in readings if len(days) > 1 and value in map(str, days)), None)


def _days_sent(mail: Mail) -> Iterator[str]:
    """The dates that may be the day on which goods left, if it was not read."""
    text = untabled(mail.text)
    for one in find_dates(text, mail.sent_on)[:MOST_VALUES]:
        is_told = is_in_news(mail, one) and min(readings_of(text, one)) <= mail.sent_on and not _label(text, one)
        if not is_superseded(text, one) and (is_told or sendings.is_sending(text, one)):
            yield text[one.start : one.end]


def _dates(field: str, action: Action, spec: ActionSpec, mail: Mail, carried: set[str]) -> Iterator[str]:
    own = next((_LABELS[part] for part in parts_of(field) if part in _LABELS), ())
    for text, attached in _texts(mail):
        for one in (*find_dates(text, mail.sent_on)[:MOST_VALUES], *find_vague_dates(text, mail.sent_on)[:MOST_VALUES]):
            written, readings = text[one.start : one.end], readings_of(text, one)
            is_behind = max(readings) <= mail.sent_on if own else readings == [mail.sent_on]
            if is_behind or (one.sure and str(one.value) in carried) or _is_no_day(text, one, own):
                continue
            # "Within 30 days" beside an invoice is its terms, and runs from a day that the mail does not give.
            if (attached or action.document) and not _is_explicit(text, one):
                continue
            if spec.past and values.ETA in own and sendings.is_sending(text, one):
                continue
            label = _label(text, one, own, is_awaited=values.DUE in own and not (attached or spec.payable))
            # Before the news, a day with no label and no figure is history or small talk, unless it is called new.
            is_apart = text == untabled(mail.text) and is_before_news(mail, one) and days.is_loose(text, one)
            if own and is_apart and label is None and not is_current(text, one):
                continue
            is_named = label in own if own else in_clause_with(text, one, _named_by(field))
            # In the news itself, even a bare "Friday" is likely to be the field's.
            is_told = text == untabled(mail.text) and is_in_news(mail, one) and not (spec.past or spec.payable)
            is_named = is_named or (is_told and label is None and is_bare_day(text, one))
            if is_named or (not (attached or action.document) and _may_be_meant(text, one, label, own, spec)):
                yield written


def _label(
    text: str, mention: Mention[date], own: tuple[Phrases, ...] = (), *, is_awaited: bool = False
) -> Phrases | None:
    # Some words are in several labels, and the first of those wins.
    label = label_of(text, mention, (*own[:1], *_EVERY_LABEL, days.OTHER_DATES, days.PAYMENT), near=True)
    if label is days.PAYMENT or (label in (values.DUE, values.ETA) and in_clause_with(text, mention, days.PAYING)):
        return values.DUE
    # "By" and "before" say that there is a deadline, and not what for, unless the action awaits one.
    return None if label is values.DUE and not is_awaited else label


def _may_be_meant(
    text: str, mention: Mention[date], label: Phrases | None, own: tuple[Phrases, ...], spec: ActionSpec
) -> bool:
    """Whether a date that is not called by the field's name may be the field's all the same."""
    is_delay = spec.adverse and not {values.READY, values.ETA}.isdisjoint(own)
    if label is None and label_of(text, mention, (*_EVERY_LABEL, _INVITATION)) is _INVITATION:
        return False
    if label is values.DUE or (label in (values.ETD, values.SHIP) and values.ETA in own):
        return False
    if label is days.OTHER_DATES:
        return is_delay and is_current(text, mention)
    if is_delay or not own:
        return True
    return label is None and _is_explicit(text, mention)


def _is_no_day(text: str, mention: Mention[date], own: tuple[Phrases, ...]) -> bool:
    """An old date, the day of a promised answer, and a span that runs from something else or says how long."""
    written = text[mention.start : mention.end].lower()
    is_span = bool(days.SPAN.search(written)) and (not is_period(text, mention) or written.startswith("for "))
    # "Pay by the 20th" says nothing of the goods, but is a bill's due date.
    is_due = values.DUE in own and in_clause_with(text, mention, days.PAYING)
    return is_span or is_superseded(text, mention) or (in_clause_with(text, mention, days.ASIDE) and not is_due)


def _is_explicit(text: str, mention: Mention[date]) -> bool:
    written = text[mention.start : mention.end]
    return any(map(str.isdigit, written)) and not (is_bare_day(text, mention) or days.SPAN.search(written.lower()))


def _amounts(field: str, action: Action, mail: Mail, carried: list[str]) -> Iterator[str]:
    per_unit = "unit" in parts_of(field)
    for text, attached in _texts(mail):
        if carried and (attached or action.document):
            continue
        text = sums.text_of_sums(mail) if carried and text == untabled(mail.text) else text
        found = [one for one in find_amounts(text)[:MOST_VALUES] if one.value.amount and not is_superseded(text, one)]
        if not carried and not attached:
            yield from (text[one.start : one.end] for one in found)
            yield from sums.bare_sums(text)
            # An old sum with no new one beside it may have been taken for old by mistake.
            yield from (
                text[one.start : one.end] for one in find_amounts(text)[:1] if one.value.amount and not action.document
            )
        elif not carried:
            yield from (text[one.start : one.end] for one in found if sums.is_total(text, one))
        else:
            # Beside a sum that was read, another is this field's only if it is called so.
            found = [one for one in found if not any(_may_be(one, each) for each in carried)]
            if per_unit:
                # The prices of several items are lines of the total.
                found = [one for one in found if sums.is_unit_price(text, one)]
                found = found if len({one.value for one in found}) == 1 else []
            else:
                is_total = "total" in parts_of(field)
                found = [
                    one
                    for one in found
                    if (sums.is_total(text, one) if is_total else in_clause_with(text, one, _named_by(field)))
                ]
            yield from (text[one.start : one.end] for one in found)


def _may_be(mention: Mention[Money], amount: str) -> bool:
    """A sum that is not sure may be in thousands."""
    written = mention.value.amount
    return same_amount(written, amount) or (not mention.sure and same_amount(written * 1000, amount))


def _texts(mail: Mail) -> Iterator[tuple[str, bool]]:
    """Each text, and whether it is a document's."""
    yield untabled(mail.text), False
    yield mail.own_subject, False
    yield from ((untabled(document.text), True) for document in mail.documents)


@lru_cache(maxsize=256)
def _named_by(field: str) -> Phrases:
    """The words of a field's name as a label: "inspection" for `inspection_date`."""
    parts = [
        part for part in parts_of(field) if len(part) > 3 and part not in ("date", "number", "amount", "reference")
    ]
    return Phrases("|".join(parts))
