"""Works out what the words around a value say of it: what it is, and whether it still stands."""

import re
from collections.abc import Sequence
from datetime import date

from handlers.kit.mention import Mention, Value
from handlers.kit.phrases import Match, Phrases
from handlers.kit.sentences import Sentence, sentences
from handlers.kit.stance import Stance, clause_of, stance_of
from handlers.kit.vocabulary import values as words

#: A text with more values than this is a table, and guessing among them is not safe.
MOST_VALUES = 60
#: How many words before a value can mark it as old or new.
_REACH = 6
_SUPERSEDED, _CURRENT = Phrases(words.SUPERSEDED), Phrases(words.CURRENT)
_OVERTAKEN, _AFTERTHOUGHT = Phrases(words.OVERTAKEN), Phrases(words.AFTERTHOUGHT)
# "Stopped until the 20th" marks a later date, but does not rank it above another.
_TOWARDS = re.compile(r"\buntil (?:the )?$")
# "Not ready until the 4th" and "not later than the 4th" give no old date.
_BOUNDS = frozenset(("until", "till", "before", "later", "vor", "avant"))
_AND = frozenset(("and", "und", "et", "y"))
_ARROW = re.compile(r"\s{0,3}(?:→|-{1,2}>|=>)")


def is_superseded(text: str, mention: Mention[Value]) -> bool:
    return _change(text, mention) is _SUPERSEDED


def is_current(text: str, mention: Mention[Value], reach: int = _REACH) -> bool:
    return _change(text, mention, reach) is _CURRENT


def is_afterthought(text: str, mention: Mention[Value]) -> bool:
    """Whether the words before a value offer it in place of one that was just given."""
    sentence, place = _locate(text, mention)
    return any(place - 8 <= match.places[-1] < place for match in _AFTERTHOUGHT.within(sentence))


def is_asked(text: str, mention: Mention[Value]) -> bool:
    sentence, place = _locate(text, mention)
    return stance_of(Match(sentence, (place,))) is Stance.QUESTION


def is_preceded_by(text: str, mention: Mention[Value], phrases: Phrases) -> bool:
    sentence, place = _locate(text, mention)
    return any(match.places[-1] == place - 1 for match in phrases.within(sentence))


def is_followed_by(text: str, mention: Mention[Value], phrases: Phrases) -> bool:
    """Whether one of the phrases comes after a value, in its clause."""
    sentence, place = _locate(text, mention)
    last = max([place, *(at for at, span in enumerate(sentence.spans) if span[0] < mention.end)])
    return any(last < match.places[0] < clause_of(sentence, last, last).stop for match in phrases.within(sentence))


def is_led_by(text: str, mention: Mention[Value], phrases: Phrases) -> bool:
    """Whether one of the phrases comes before a value, in its part of a clause."""
    sentence, place = _locate(text, mention)
    part = _between_ands(sentence, _clause_around(sentence, place, place), place, place)
    return any(part.start <= match.places[0] < place for match in phrases.within(sentence))


def in_sentence_with(text: str, mention: Mention[Value], phrases: Phrases) -> bool:
    return bool(phrases.within(_locate(text, mention)[0]))


def _between_ands(sentence: Sentence, clause: range, first: int, last: int) -> range:
    ands = [at for at in clause if sentence.words[at] in _AND]
    start = max((at + 1 for at in ands if at < first), default=clause.start)
    return range(start, min((at for at in ands if at > last), default=clause.stop))


def only(text: str, mentions: Sequence[Mention[Value]]) -> Mention[Value] | None:
    changes = [(mention, _change(text, mention)) for mention in mentions]
    standing = [mention for mention, change in changes if change is not _SUPERSEDED]
    for group in (
        standing,
        [one for one, change in changes if change is _CURRENT and not _TOWARDS.search(text[: one.start][-12:])],
    ):
        if len({mention.value for mention in group}) == 1:
            return max(group, key=lambda mention: mention.sure)
    return None


def _change(text: str, mention: Mention[Value], reach: int = _REACH) -> Phrases | None:
    """Whether the words just before a value mark it as the old one or the new one."""
    if _ARROW.match(text, mention.end):
        return _SUPERSEDED
    sentence, place = _locate(text, mention)
    after = next((at for at, span in enumerate(sentence.spans) if span[0] >= mention.end), len(sentence.words))
    if any(_follows(match, after) for match in _OVERTAKEN.within(sentence)):
        return _SUPERSEDED
    start = max(place - reach, _clause_around(sentence, place, place).start)
    marks = [
        (match.places[-1], kind)
        for kind in (_CURRENT, _SUPERSEDED)
        for match in kind.within(sentence)
        if start <= match.places[-1] < place and _bears_on(match, place, text, mention)
    ]
    if not marks and place <= 1:
        return _label_above(text, sentence, (_CURRENT, _SUPERSEDED))
    return max(marks, key=lambda mark: mark[0])[1] if marks else None


def _follows(match: Match, after: int) -> bool:
    between = match.sentence.words[after : match.places[0]]
    return match.places[0] >= after and set(between) <= {"is", "has", "was", "been", "ist"}


def in_clause_with(text: str, mention: Mention[Value], phrases: Phrases) -> bool:
    sentence, place = _locate(text, mention)
    clause = _clause_around(sentence, place, place)
    return any(match.places[0] in clause for match in phrases.within(sentence))


def _bears_on(match: Match, place: int, text: str, mention: Mention[Value]) -> bool:
    words = match.sentence.words
    if words[match.places[0]] in ("from", "vom", "从", "由"):
        # "Ready from 4 March" names no old date, but "from 4 March to 9 March" does.
        return place - match.places[-1] <= 2 and bool(re.match(r".{0,8}?(\bto\b|\bauf\b|到|至)", text[mention.end :]))
    if words[match.places[0]] in ("to", "until", "auf", "naar"):
        return place - match.places[-1] <= 2
    if words[match.places[0]] in ("not", "nicht") and not isinstance(mention.value, date):
        # "We have not had the USD 900" denies nothing of the sum.
        return place - match.places[-1] <= 1
    return _BOUNDS.isdisjoint(words[match.places[0] : place])


def _clause_around(sentence: Sentence, first: int, last: int) -> range:
    """A value's clause, with the label before it if a colon joins the two."""
    after_colon = first > 0 and sentence.words[first - 1] == ":"
    return clause_of(sentence, first - 1 if after_colon else first, last)


def _locate(text: str, mention: Mention[Value]) -> tuple[Sentence, int]:
    found = sentences(text)
    sentence = next((sentence for sentence in found if sentence.spans[-1][1] > mention.start), found[-1])
    return sentence, next((at for at, span in enumerate(sentence.spans) if span[1] > mention.start), 0)


def labelled(
    text: str, mentions: Sequence[Mention[Value]], label: Phrases, others: Sequence[Phrases], *, near: bool = False
) -> list[Mention[Value]]:
    return [
        mention for mention in mentions[:MOST_VALUES] if label_of(text, mention, (label, *others), near=near) is label
    ]


def label_of(
    text: str, mention: Mention[Value], labels: Sequence[Phrases], *, near: bool = False, joined: bool = True
) -> Phrases | None:
    """The nearest label before the value in its clause, else after it there, else, unless `near`, earlier on.

    A label after an "and" is of what follows it. Unless `joined`, one before an "and" does not reach over it either.
    """
    sentence, place = _locate(text, mention)
    last = max([place, *(at for at, span in enumerate(sentence.spans) if span[0] < mention.end)])
    clause = _clause_around(sentence, place, last)
    part = _between_ands(sentence, clause, place, last)
    clause = range(clause.start if joined else part.start, part.stop)
    ranked = []
    for order, label in enumerate(labels):
        for match in label.within(sentence):
            # "Good for" ends inside "for 14 days".
            before = match.places[0] < place and match.places[-1] <= place
            after = match.places[0] > last and match.places[0] in clause
            if after or (before and (not near or match.places[-1] in clause)):
                distance = place - match.places[-1] if before else match.places[0] - last
                rank = (match.places[-1] not in clause, not before, distance, -len(match.places), order)
                ranked.append((rank, label))
    if ranked:
        return min(ranked, key=lambda pair: pair[0])[1]
    return _label_above(text, sentence, labels) if place <= 1 else None


def _label_above(text: str, sentence: Sentence, labels: Sequence[Phrases]) -> Phrases | None:
    """A form puts a label on one line and its value on the next."""
    found = sentences(text)
    above = found[found.index(sentence) - 1] if sentence != found[0] else None
    if above is None or len(above.words) > 5 or any(map(str.isdigit, above.text)):
        return None
    named = [label for label in dict.fromkeys(labels) if label.within(above)]
    return named[0] if len(named) == 1 else None
