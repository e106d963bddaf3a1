"""Reads a mail about several records: each record's words as a mail of their own, and then what is left over."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from handlers.kit import Action, ActionSpec, Mail, find_amounts, find_dates, find_vague_dates
from handlers.kit.checking import NOTHING, UNCLEAR
from handlers.kit.fields import Kind, kind_of
from handlers.kit.payloads import as_published
from handlers.kit.sentences import words_of
from handlers.kit.values import days
from pipeline.item.anchors import Part
from pipeline.meaning.courtesy import asks_a_question, tampering, wants_something
from pipeline.meaning.hosted.panel import Panel
from pipeline.meaning.outcome import LIKELY, UNSURE, Choice, Interpretation, Share
from pipeline.meaning.reservations import WORDS

#: How likely "nothing" must be, for a part to be passed over. Rows without news are terse, and seldom polite.
_IDLE_AT = 0.9
#: The kinds of word that, outside the parts, may bear on all of them.
_OVER_ALL = ("condition", "hedge", "unapproved", "list_opener")
_FOOTNOTE = re.compile(r"(?m)^(?:[*†](?!\*)|\(\d\)) ?\w.*|\d+ ?%")
#: A report is often called by its week.
_WEEK = re.compile(r"(?i)week|wk|kw|cw|semaine|semana")


@dataclass(frozen=True)
class Several:
    """A mail about several records, with each part and the rest as a mail of its own."""

    whole: Mail
    parts: Sequence[tuple[Part, Mail]]
    rest: Mail
    panel_for: Callable[[Part], Panel | None] = lambda _: None


def is_of_the_whole(spec: ActionSpec) -> bool:
    """A bill, a statement or a price is one action, however many records it lists."""
    return bool(spec.key or spec.recurs or any(kind_of(field) is Kind.AMOUNT for field in spec.fields))


def needs_parts(mail: Mail, whole: Choice, specs: Mapping[str, ActionSpec]) -> bool:
    """`whole` is the local reading of the mail as one."""
    best = next(iter(whole.candidates), None)
    if best and best.confidence >= LIKELY and best.action and is_of_the_whole(specs[best.action]):
        return False
    return not (whole.needs_no_anchor or tampering(mail))


def interpreted(
    several: Several,
    choice: Choice,
    specs: Mapping[str, ActionSpec],
    interpret: Callable[[Part, Mail, Choice], Interpretation],
) -> Interpretation:
    by_record: dict[object, list[tuple[Part, Mail, Choice]]] = {}
    rest = several.rest.text
    for (part, mail), own in zip(several.parts, choice.parts, strict=True):
        by_record.setdefault(part.anchor.record_id if part.anchor else part.written, []).append((part, mail, own))
    shares = [share for group in by_record.values() if (share := _share(group, rest, interpret))]
    other = next((one for one in (choice.rest.candidates[:1] if choice.rest else ()) if one.confidence >= LIKELY), None)
    news = other.action if other and other.action and not specs[other.action].documents else None
    reason = _reason_over_all(several)
    shares = [_vetted(share, specs, news, reason) for share in shares]
    remark = ""
    if news and news not in {action.name for share in shares for action in share.actions}:
        remark = f"Beside its records, the mail can be read as {news}"
    elif asks_a_question(rest) or (reason and not shares):
        remark = reason or "Beside its news, the mail asks a question"
    elif wants_something(rest) and (not shares or (choice.rest and choice.rest.scores.get(UNCLEAR, 0) >= _IDLE_AT)):
        remark = "Beside its records, the mail may ask for something"
    category = next((share.category for share in shares if share.actions), None)
    if not (shares or remark):
        return Interpretation(None, choice.version, nothing_follows=True, reason="No record has news in it", shares=())
    return Interpretation(category, choice.version, reason=remark, shares=tuple(shares))


def _reason_over_all(several: Several) -> str | None:
    """What the mail says or carries outside its parts that may bear on any of them."""
    whole, rest = several.whole, several.rest.text
    read = {part.document for part, _ in several.parts}
    if unread := next((one for one in whole.documents if one.id not in read), None):
        return f"{unread.filename or 'A file'} is attached, and may say more of this record"
    words = [WORDS.undenied("correction", whole.text), *(WORDS.undenied(kind, rest) for kind in _OVER_ALL)]
    quotes = [one.quote for one in words if one and not WORDS.found("harmless", one.quote)]
    dates = [one for one in find_dates(rest, whole.sent_on) if one.value > whole.sent_on and one.sure]
    quotes += [rest[one.start : one.end] for one in dates if not days.is_loose(rest, one)]
    quotes += [rest[one.start : one.end] for one in find_amounts(rest)]
    vague = (rest[one.start : one.end] for one in find_vague_dates(rest, whole.sent_on))
    quotes += [one for one in vague if not _WEEK.match(one)]
    quotes += _FOOTNOTE.findall(rest)
    return f"The mail also says, of no one record: “{quotes[0]}”" if quotes else None


def _share(
    group: Sequence[tuple[Part, Mail, Choice]], rest: str, interpret: Callable[[Part, Mail, Choice], Interpretation]
) -> Share | None:
    """What follows for one record, from all its parts. None if they have no news."""
    read = [(each, interpret(*each)) for each in group]
    live = [(each, meaning) for each, meaning in read if not _is_idle(*each, meaning)]
    if not live:
        return None
    (part, mail, choice), meaning = min(live, key=lambda pair: (not pair[1].actions, pair[0][2].confidence))
    part = part.doubted(next((one.anchor.doubt for one, _, _ in group if one.anchor and one.anchor.doubt), None))
    if not meaning.actions:
        return Share(part, meaning.category, (), meaning.reason)
    told = [[(one.name, _values(one)) for one in each.actions] for _, each in live]
    if any(each != told[0] for each in told):
        actions = {one.name: one for _, each in live for one in each.actions}.values()
        return Share(part, meaning.category, _doubted(list(actions), "The mail has different news of this record"))
    if len(live) > 1:
        # A row may be of one line of an order, and the rows together of all.
        mail = replace(mail, text="\n\n".join(each[1].text for each, _ in live))
        meaning = interpret(part, mail, choice)
    if sum(one.is_row for one, _, _ in group) > sum(each[0].is_row for each, _ in live) and part.is_row:
        return Share(part, meaning.category, _doubted(meaning.actions, "Only some of its rows have this news"))
    # "The balance follows", said of no one record, may be said of this one.
    remarks = "\n\n".join(line for line in rest.splitlines() if not any(map(str.isdigit, line)))
    wider = interpret(part, replace(mail, text=f"{mail.text}\n\n{remarks}"), choice) if remarks else meaning
    doubt = None if _gist(wider) == _gist(meaning) else "Words that are about no one record may change its news"
    return Share(part, meaning.category, _doubted(meaning.actions, doubt), meaning.reason)


def _gist(meaning: Interpretation) -> list[object]:
    return [
        (one.name, bool(one.doubt), [name for name, value in one.payload.items() if value == "true"])
        for one in meaning.actions
    ]


def _values(action: Action) -> dict[str, object]:
    return {name: value for name, value in as_published(action.payload).items() if value != "true"}


def _is_idle(part: Part, mail: Mail, choice: Choice, meaning: Interpretation) -> bool:
    """A bare reference has lost its news on the way, and a day after the one that we asked for is news."""
    is_held = any(one.hold or one.news for one in choice.readings) or (part.anchor and part.anchor.doubt)
    if not meaning.nothing_follows and (choice.scores.get(NOTHING, 0) < _IDLE_AT or is_held):
        return False
    due = [line.due_date for line in (mail.anchor.lines if mail.anchor else ()) if line.due_date]
    is_late = bool(due) and any(one.value > max(*due, mail.sent_on) for one in find_dates(mail.text, mail.sent_on))
    is_late = is_late or bool(due and find_vague_dates(mail.text, mail.sent_on))
    is_bare = sum(map(str.isalpha, words_of(mail.text))) < 2
    return not (is_late or is_bare or asks_a_question(mail.text))


def _vetted(share: Share, specs: Mapping[str, ActionSpec], news: str | None, reason: str | None) -> Share:
    """`news` and `reason` are what the rest of the mail says."""
    for action in share.actions:
        if is_of_the_whole(specs[action.name]) or specs[action.name].sensitive:
            reason = reason or "It may be one action for all the records that the mail names"
        elif news and news != action.name:
            reason = reason or f"Beside its records, the mail can be read as {news}"
        elif share.part.is_shared and any(kind_of(name) is Kind.REFERENCE for name in action.payload):
            reason = reason or (None if _has_one_number(share.part.text, action) else "Its number may be another's")
    return replace(share, actions=_doubted(share.actions, reason))


def _has_one_number(text: str, action: Action) -> bool:
    """Two orders may travel under one number. With two numbers, nothing says which is whose."""
    numbers = {str(value) for name, value in action.payload.items() if kind_of(name) is Kind.REFERENCE}
    shapes = {(len(each), each[:2]) for each in numbers}
    return all(word in numbers for word in text.replace(",", " ").split() if (len(word), word[:2]) in shapes)


def _doubted(actions: Sequence[Action], reason: str | None) -> tuple[Action, ...]:
    if not reason:
        return tuple(actions)
    return tuple(replace(one.doubted(reason), confidence=min(one.confidence, UNSURE)) for one in actions)
