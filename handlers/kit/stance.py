"""Tells a phrase that is stated from one that is denied, asked about, foreseen or made to depend on something."""

import re
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache

from handlers.kit.patterns import MARKS
from handlers.kit.phrases import Match, Phrases
from handlers.kit.sentences import Sentence
from handlers.kit.vocabulary import grammar, script


class Stance(StrEnum):
    STATED = "stated"
    FUTURE = "future"
    NEGATED = "negated"
    QUESTION = "question"
    CONDITIONAL = "conditional"
    DOUBTFUL = "doubtful"
    REQUESTED = "requested"
    HISTORY = "history"


@dataclass(frozen=True)
class _Marker:
    phrases: Phrases
    exceptions: Phrases | None = None

    def places(self, sentence: Sentence) -> frozenset[int]:
        found = self.phrases.within(sentence)
        if not found:
            return frozenset()
        excepted = self.exceptions.within(sentence) if self.exceptions else []
        return frozenset(match.places[0] for match in found).difference(*(match.places for match in excepted))


_POLITE = Phrases(grammar.POLITE_CONDITION)
_NEW_CLAUSE = _Marker(Phrases(grammar.NEW_CLAUSE))
_AND = _Marker(Phrases(grammar.AND))
_NEGATION = _Marker(Phrases(grammar.NEGATION), Phrases(grammar.NO_NEGATION))
_NEGATED_AFTER = _Marker(Phrases(grammar.NEGATED_AFTER))
_CONDITION = _Marker(Phrases(grammar.CONDITION), _POLITE)
_LATER_CONDITION = _Marker(Phrases(grammar.LATER_CONDITION), _POLITE)
_FUTURE = _Marker(Phrases(grammar.FUTURE))
_DOUBT = _Marker(Phrases(grammar.DOUBT), Phrases(grammar.NO_DOUBT))
_REQUEST = _Marker(Phrases(grammar.REQUEST), Phrases(grammar.NO_REQUEST))
_HISTORY = _Marker(Phrases(grammar.HISTORY))
_AGENDA = _Marker(Phrases(grammar.AGENDA))
_ASKING = _Marker(Phrases(grammar.ASKING))
_INVERTED = _Marker(Phrases(grammar.INVERTED))
_AWAITED = _Marker(Phrases(grammar.AWAITED), Phrases(grammar.NOT_AWAITED))
#: How many words before a phrase can still bear on it.
_REACH = 9
_EMPTY_BOX = re.compile(script.EMPTY_BOX)
#: How many words may lead in to a sentence's first that matters, as "That is," does.
_OPENING = 3
_FILLERS = frozenset(grammar.FILLERS.split())
_ARTICLES = frozenset(grammar.ARTICLES.split())


@lru_cache(maxsize=1024)
def _places(marker: _Marker, sentence: Sentence) -> frozenset[int]:
    return marker.places(sentence)


def clause_of(sentence: Sentence, first: int, last: int) -> range:
    """The positions of the words in the clause that holds the words from `first` to `last`."""
    words, joints = sentence.words, _places(_NEW_CLAUSE, sentence)
    while first > 0 and words[first - 1] not in MARKS and first not in joints:
        first -= 1
    while last + 1 < len(words) and words[last + 1] not in MARKS and last + 1 not in joints:
        last += 1
    return range(first, last + 1)


def stance_of(match: Match) -> Stance:
    """A word that the phrase itself names is no marker: "not ready", as a phrase, is stated by "it is not ready"."""
    sentence, first, last = match.sentence, match.places[0], match.places[-1]
    clause = clause_of(sentence, first, last)

    def marked(marker: _Marker, start: int, stop: int) -> bool:
        return any(start <= place < stop and place not in match.places for place in _places(marker, sentence))

    if _is_asked(sentence, clause):
        return Stance.QUESTION
    if marked(_CONDITION, clause.start, last) or _follows_condition(match):
        return Stance.CONDITIONAL
    near = max(clause.start, first - _REACH)
    # "We found no defects and the lot passed" denies nothing about the lot.
    nearer = max([near, *(place for place in _places(_AND, sentence) if place < first)])
    after = last + 2 if sentence.words[last + 1 : last + 2] in ((":",), ("(",)) else last + 1
    if _ends_in_denial(match, clause) or _EMPTY_BOX.search(sentence.text):
        return Stance.NEGATED
    # French and Italian double a negator, so a phrase that has its own is not denied by another.
    negative = not _places(_NEGATION, sentence).isdisjoint(match.places)
    if not negative and (marked(_NEGATION, nearer, last) or marked(_NEGATED_AFTER, last, after + 1)):
        return Stance.NEGATED
    for marker, stance in ((_REQUEST, Stance.REQUESTED), (_DOUBT, Stance.DOUBTFUL), (_HISTORY, Stance.HISTORY)):
        if marked(marker, nearer, last):
            return stance
    if marked(_LATER_CONDITION, last, min(clause.stop, _next(_AND, sentence, last) - 2) + 2):
        return Stance.CONDITIONAL
    # "Asks that it be released" has no "will", but it has not happened either.
    opening = first - 1 if first > 0 and sentence.words[first - 1] in _ARTICLES else first
    awaited = marked(_AWAITED, last - 1, last) or marked(_AWAITED, opening - 1, first)
    return Stance.FUTURE if awaited or marked(_FUTURE, near, last) or marked(_AGENDA, 0, 1) else Stance.STATED


def _ends_in_denial(match: Match, clause: range) -> bool:
    """A form answers its label after a colon, and German and Dutch may put the negator last."""
    words = match.sentence.words
    negator_last = words[clause[-1]] in ("nicht", "niet") and clause[-1] > match.places[-1]
    return negator_last or words[-2:] in ((":", "none"), (":", "no"), (":", "nil"))


def _follows_condition(match: Match) -> bool:
    """Whether an earlier clause opens with a condition, as in "Dear Ana, if the dye comes, the goods are ready"."""
    words, first = match.sentence.words, match.places[0]
    return any(
        (place == 0 or words[place - 1] in MARKS) and ";" not in words[place:first]
        for place in _places(_CONDITION, match.sentence)
        if place < first
    )


def _next(marker: _Marker, sentence: Sentence, after: int) -> int:
    return min((place for place in _places(marker, sentence) if place > after), default=len(sentence.words) + 2)


def _is_asked(sentence: Sentence, clause: range) -> bool:
    """In "the goods are ready, when can you collect?" only the second clause asks."""
    if "?" not in sentence.words[-2:] and sentence.words[-1] != "吗":
        return clause.start == 0 and 0 in _places(_INVERTED, sentence)
    openings = _places(_ASKING, sentence)
    asks_later = any(place >= clause.stop for place in openings | _places(_REQUEST, sentence))
    return not asks_later or any(place < clause.stop for place in openings)


def dangling_condition(sentence: Sentence) -> Match | None:
    """A condition with no main clause, which therefore belongs to the sentence before: "Provided you pay first"."""
    places = (place for place in sorted(_places(_LATER_CONDITION, sentence)) if place <= _OPENING)
    place = next(places, None)
    if place is None or _places(_FUTURE, sentence) or _places(_REQUEST, sentence):
        return None
    leads_in = all(word in MARKS or word in _FILLERS for word in sentence.words[:place])
    return Match(sentence, (place,)) if leads_in and MARKS.isdisjoint(sentence.words[place:]) else None


def negators(sentence: Sentence) -> frozenset[int]:
    return _places(_NEGATION, sentence)


def is_denied(match: Match) -> bool:
    """Whether a negator stands just before the phrase, as in "no changes". One further off may be about other words."""
    first = match.places[0]
    before = range(max(first - 3, clause_of(match.sentence, first, first).start), first)
    return not _places(_NEGATION, match.sentence).isdisjoint(before)


def stated(phrases: Phrases, *texts: str) -> Match | None:
    """The first of the phrases that one of the texts states as a fact."""
    matches = (match for text in texts for match in phrases.find(text))
    return next((match for match in matches if stance_of(match) is Stance.STATED), None)


def undenied(phrases: Phrases, *texts: str) -> Match | None:
    """The first of the phrases in any stance, except that "no damage" does not count as "damage"."""
    return next((match for text in texts for match in phrases.find(text) if not is_denied(match)), None)
