"""Picks, from the dates and sums in a text, the one that a label names. Where two could be meant, it picks none."""

import re
from collections.abc import Iterator, Sequence
from datetime import date

from handlers.kit.amounts import Money, find_amounts
from handlers.kit.dates import find_dates
from handlers.kit.mention import Mention, Value
from handlers.kit.phrases import Match, Phrases
from handlers.kit.sentences import Sentence, sentences
from handlers.kit.stance import clause_of
from handlers.kit.view import Mail
from handlers.kit.vocabulary import values as words

READY, SHIP, ETD, ETA = Phrases(words.READY), Phrases(words.SHIP), Phrases(words.ETD), Phrases(words.ETA)
DUE, VALID, TOTAL, PART = Phrases(words.DUE), Phrases(words.VALID), Phrases(words.TOTAL), Phrases(words.PART)
ATTACHED = Phrases(words.ATTACHED)
_OTHER_DATES, _PER_UNIT, _UNIT_PRICE = Phrases(words.OTHER_DATES), Phrases(words.PER_UNIT), Phrases(words.UNIT_PRICE)
_SUPERSEDED, _CURRENT = Phrases(words.SUPERSEDED), Phrases(words.CURRENT)
_ARROW = re.compile(r"\s{0,3}(?:→|-{1,2}>|=>)")
#: A text with more values than this is a table, and guessing among them is not safe.
_MOST_VALUES = 60


def pick_date(text: str, today: date, label: Phrases, *others: Phrases) -> Mention[date] | None:
    """The date that `label` names, unless one of `others` stands nearer to it or it has been superseded."""
    return _only(text, _labelled(text, find_dates(text, today), label, (*others, _OTHER_DATES)))


def date_in(mail: Mail, label: Phrases, *others: Phrases) -> date | None:
    """As `pick_date`, from the first of the mail's texts that has one, and only if it can be read one way."""
    for text in texts_of(mail):
        if found := pick_date(text, mail.sent_on, label, *others):
            return found.value if found.sure else None
    return None


def texts_of(mail: Mail) -> Iterator[str]:
    """What the sender wrote this time: the text, a subject of their own, then the documents."""
    yield mail.text
    if not mail.is_reply:
        yield mail.subject
    yield from (document.text for document in mail.documents)


def pick_amount(text: str, label: Phrases, *others: Phrases, alone: bool = False) -> Money | None:
    """The sum that `label` names. With `alone`, a text's only sum needs no label. A unit price is never picked."""
    sums = [mention for mention in find_amounts(text)[:_MOST_VALUES] if not _is_unit_price(text, mention)]
    found = _only(text, _labelled(text, sums, label, others))
    if found is None and alone and len({mention.value for mention in sums}) == 1:
        found = None if any(_labelled(text, sums, other, (label,)) for other in others) else _only(text, sums)
    return found.value if found and found.sure else None


def pick_unit_price(text: str) -> Money | None:
    found = _only(text, [mention for mention in find_amounts(text)[:_MOST_VALUES] if _is_unit_price(text, mention)])
    return found.value if found else None


def pick_number(text: str, label: Phrases) -> str | None:
    """The reference that directly follows `label`, such as a booking number."""
    pattern = (
        r"[ \t:#.°º：]{0,12}\n?(?:(?:is|no|nr|number|ref|n)\b[ :#.°º]{1,4}){0,2}([A-Z\d][A-Za-z\d/_.-]{2,38}[A-Za-z\d])"
    )
    following = (re.compile(pattern, re.IGNORECASE).match(text, match.end) for match in label.find(text))
    numbers = {found[1] for found in following if found and any(map(str.isdigit, found[1]))}
    return numbers.pop() if len(numbers) == 1 else None


def _is_unit_price(text: str, mention: Mention[Money]) -> bool:
    after = _PER_UNIT.first(text[mention.end : mention.end + 16].partition("\n")[0])
    if after and after.places[0] == 0:
        return True
    return bool(_labelled(text, [mention], _UNIT_PRICE, (TOTAL, PART)))


def _only(text: str, mentions: Sequence[Mention[Value]]) -> Mention[Value] | None:
    changes = [(mention, _change(text, mention)) for mention in mentions]
    standing = [mention for mention, change in changes if change is not _SUPERSEDED]
    for group in (standing, [mention for mention, change in changes if change is _CURRENT]):
        if len({mention.value for mention in group}) == 1:
            return max(group, key=lambda mention: mention.sure)
    return None


def _change(text: str, mention: Mention[Value]) -> Phrases | None:
    """Whether the words just before a value mark it as the old one or the new one."""
    if _ARROW.match(text, mention.end):
        return _SUPERSEDED
    sentence, place = _locate(text, mention)
    start = max(place - 6, clause_of(sentence, place - (sentence.words[place - 1] == ":"), place).start)
    marks = [
        (match.places[-1], kind)
        for kind in (_CURRENT, _SUPERSEDED)
        for match in kind.within(sentence)
        if start <= match.places[-1] < place and _bears_on(match, place, text, mention)
    ]
    return max(marks, key=lambda mark: mark[0])[1] if marks else None


def _bears_on(match: Match, place: int, text: str, mention: Mention[Value]) -> bool:
    words = match.sentence.words
    if words[match.places[0]] in ("from", "vom", "从", "由"):
        # "Ready from 4 March" names no old date, but "from 4 March to 9 March" does.
        return place - match.places[-1] <= 2 and bool(re.match(r".{0,8}?(\bto\b|\bauf\b|到|至)", text[mention.end :]))
    if words[match.places[0]] in ("to", "until", "auf", "naar"):
        return place - match.places[-1] <= 2
    return "until" not in words[match.places[0] : place] and "before" not in words[match.places[0] : place]


def _locate(text: str, mention: Mention[Value]) -> tuple[Sentence, int]:
    found = sentences(text)
    sentence = next((sentence for sentence in found if sentence.spans[-1][1] > mention.start), found[-1])
    return sentence, next((at for at, span in enumerate(sentence.spans) if span[1] > mention.start), 0)


def _labelled(
    text: str, mentions: Sequence[Mention[Value]], label: Phrases, others: Sequence[Phrases]
) -> list[Mention[Value]]:
    return [mention for mention in mentions[:_MOST_VALUES] if _label_of(text, mention, (label, *others)) is label]


def _label_of(text: str, mention: Mention[Value], labels: Sequence[Phrases]) -> Phrases | None:
    """The nearest label before the value in its clause, else after it there, else before it in its sentence."""
    sentence, place = _locate(text, mention)
    last = max([place, *(at for at, span in enumerate(sentence.spans) if span[0] < mention.end)])
    clause = clause_of(sentence, place - (place > 0 and sentence.words[place - 1] == ":"), last)
    ranked = []
    for order, label in enumerate(labels):
        for match in label.within(sentence):
            before = match.places[-1] < place
            if before or (match.places[0] > last and match.places[0] in clause):
                distance = place - match.places[-1] if before else match.places[0] - last
                rank = (match.places[-1] not in clause, not before, distance, -len(match.places), order)
                ranked.append((rank, label))
    if ranked:
        return min(ranked, key=lambda pair: pair[0])[1]
    return _label_above(text, sentence, labels) if place <= 1 else None


def _label_above(text: str, sentence: Sentence, labels: Sequence[Phrases]) -> Phrases | None:
    """A form puts a label on one line and its value on the next."""
    found = sentences(text)
    above = found[found.index(sentence) - 1] if sentence is not found[0] else None
    if above is None or len(above.words) > 5 or any(map(str.isdigit, above.text)):
        return None
    named = [label for label in labels if label.within(above)]
    return named[0] if len(named) == 1 else None
