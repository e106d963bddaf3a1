"""Finds the small differences between a mail and its examples that turn its meaning, and that the encoder misses."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise
from statistics import median_low

from handlers.kit import Mail, Match, Stance, stance_of
from handlers.kit.patterns import MARKS
from handlers.kit.sentences import sentences
from handlers.kit.stance import clause_of
from pipeline.meaning.reservations import denials, reservation
from pipeline.meaning.support import Support

_TONES = frozenset({Stance.QUESTION, Stance.CONDITIONAL, Stance.DOUBTFUL, Stance.FUTURE, Stance.HISTORY})
#: How many words a denial reaches, and how many letters make two words the same.
_DENIED, _STEM = 3, 4
#: How many different names or numbers show that a place in a text is a blank to be filled in.
_A_BLANK = 3
#: How many examples count as the nearest, and the share of all that must ask for an action to be an enquiry.
_NEAREST, _USUAL = 5, 0.2
_EXAMPLES_TRIED, _WORDS_TRIED = 12, 30
_WORD = re.compile(r"[^\W\d]+")

#: The plain word that a name or a number follows, and which of the two it is.
_Place = tuple[str, str]


@lru_cache(maxsize=2048)
def tones(text: str) -> frozenset[Stance]:
    matches = (Match(sentence, (at,)) for sentence in sentences(text) for at in range(len(sentence.words)))
    return _TONES.intersection(map(stance_of, matches))


@lru_cache(maxsize=2048)
def denied(text: str) -> frozenset[str]:
    """The words that follow a denial in its clause. A denial that no long word follows stands for itself."""
    found: set[str] = set()
    for sentence in sentences(text):
        for (at,) in (match.places for match in denials(sentence)):
            following = sentence.words[at + 1 : clause_of(sentence, at, at).stop]
            found.update([word[:_STEM] for word in following if len(word) >= _STEM][:_DENIED] or ["-"])
    return frozenset(found)


def has_new_tone(text: str, examples: Sequence[str]) -> bool:
    """Whether it asks, supposes or foresees where its examples state. Enquiries are put in all manner of ways."""
    asked = sum(Stance.QUESTION in tones(one) for one in examples)
    if asked >= max(2, _USUAL * len(examples)):
        return bool(tones(text).difference({Stance.DOUBTFUL, Stance.FUTURE}, *map(tones, examples)))
    return bool(tones(text).difference(*map(tones, examples[:_NEAREST])))


def new_reservation(mail: Mail, support: Support, examples: Sequence[str]) -> str | None:
    """As `reservation`, but for words that the examples have too. "Wrong" takes nothing back from a complaint."""

    def pause(text: str, without: Collection[str] = ()) -> str | None:
        text = _WORD.sub(lambda word: "" if word[0].lower() in without else word[0], text)
        return reservation(replace(mail, text=text), support, sentences(text))

    if not (found := pause(mail.text)):
        return None
    expected = set()
    for example in filter(pause, examples[:_EXAMPLES_TRIED]):
        words = sorted(dict.fromkeys(_WORD.findall(example.lower())), key=len, reverse=True)[:_WORDS_TRIED]
        expected.add(next((word for word in words if not pause(example, {word})), ""))
    return pause(mail.text, expected) and found


def may_be_opposite(text: str, examples: Sequence[str]) -> bool:
    """To the encoder "it works" is much like "it does not work", so a mail must deny what its examples deny."""
    theirs = [denied(example) for example in examples]
    if ours := denied(text):
        return ours.isdisjoint(frozenset().union(*theirs))
    stated = [_stems(example) - one for example, one in zip(examples, theirs, strict=True)]
    affirmed = (
        word[:_STEM]
        for sentence in sentences(text)
        for at, word in enumerate(sentence.words)
        if len(word) >= _STEM and stance_of(Match(sentence, (at,))) not in (Stance.QUESTION, Stance.REQUESTED)
    )
    return any(sum(stem in one for one in theirs) > sum(stem in one for one in stated) for stem in affirmed)


def novelty(text: str, examples: Sequence[str]) -> tuple[int, int]:
    """How many pairs of words the text has that no example has, and how many a typical example has that no other has.

    Names and numbers do not count where the examples vary in them too.
    """
    fillers = defaultdict(set)
    for example in examples:
        for word, place in _placed(example):
            if place:
                fillers[place].add(word)
    blanks = {place for place, words in fillers.items() if len(words) >= _A_BLANK}

    def pairs(of: str) -> set[tuple[str, str]]:
        words = [place[1] if place and place in blanks else word for word, place in _placed(of)]
        return set(pairwise(["", *words, ""]))

    theirs = list(map(pairs, examples))
    seen = Counter(pair for one in theirs for pair in one)
    return len(pairs(text) - seen.keys()), median_low(sum(seen[pair] == 1 for pair in one) for one in theirs)


def _placed(text: str) -> Iterator[tuple[str, _Place | None]]:
    """Each word, with its place if it may be a name or a number. A zero is a denial, and capitals may be a verdict."""
    for sentence in sentences(text):
        plain = ""
        for word, (start, end) in zip(sentence.words, sentence.spans, strict=True):
            if any(map(str.isdigit, word)) and word.strip("0.,"):
                yield word, (plain, "<number>")
            elif plain and text[start:end].istitle():
                yield word, (plain, "<name>")
            elif word not in MARKS:
                plain = word
                yield word, None


@lru_cache(maxsize=2048)
def _stems(text: str) -> frozenset[str]:
    return frozenset(word[:_STEM] for sentence in sentences(text) for word in sentence.words if len(word) >= _STEM)
