"""Finds phrases in text, whatever their case and accents.

Phrases are separated by `;` or a new line, unless that line starts with `|`. Within one:

    ready|finished     either word               ready_to_ship   several words as one choice
    confirm*  *invoice any ending or beginning   now?            may be left out
    ..                 up to eight other words   #               a word with a digit in it
    ^  $               a clause's start or end   ~ (first)       a hint, too weak to stand alone

Articles, auxiliaries and small adverbs may stand between any two words.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from handlers.kit.sentences import Sentence, sentences, words_of
from handlers.kit.vocabulary.grammar import CLAUSE_MARKS, FILLERS

_GAP = 8
_MOST_FILLERS = 4
_SHORTEST_STEM = 3
_FILLERS = frozenset(words_of(FILLERS))
MARKS = frozenset(CLAUSE_MARKS.split())


@dataclass(frozen=True)
class Match:
    sentence: Sentence
    #: The positions, among the sentence's words, of those that the phrase itself names.
    places: tuple[int, ...]
    weak: bool = False

    @property
    def start(self) -> int:
        return self.sentence.spans[self.places[0]][0]

    @property
    def end(self) -> int:
        return self.sentence.spans[self.places[-1]][1]

    @property
    def quote(self) -> str:
        """The sentence as it was written, or the part of a long one around the phrase."""
        start, end = self.start - self.sentence.start, self.end - self.sentence.start
        return " ".join(self.sentence.text[max(0, start - 150) : end + 150].split())


class _Slot:
    """One place in a phrase, and the runs of words that may fill it."""

    def __init__(self, source: str, *, after_gap: bool) -> None:
        self.after_gap = after_gap
        self.optional = source.endswith("?")
        self.choices: dict[str, list[tuple[str, ...]]] = {}
        for choice in source.removesuffix("?").split("|"):
            words = tuple(word for part in choice.split("_") for word in _pattern_words(part))
            self.choices.setdefault("*" + words[0][-3:] if words[0][0] == "*" else words[0][:3], []).append(words)

    def lengths(self, words: tuple[str, ...], at: int) -> Iterator[int]:
        for key in (words[at][:3], "*" + words[at][-3:], "#"):
            for choice in self.choices.get(key, ()):
                if at + len(choice) <= len(words) and all(map(_fits, choice, words[at : at + len(choice)])):
                    yield len(choice)


def _pattern_words(part: str) -> list[str]:
    words = [part] if part == "#" else list(words_of(part.strip("*")))
    if not words or ("*" in part and len(words[0 if part[0] == "*" else -1]) < _SHORTEST_STEM):
        raise ValueError(f"{part!r} cannot be part of a phrase: it needs a word, of three letters or more beside a *")
    if part.endswith("*"):
        words[-1] += "*"
    elif part.startswith("*"):
        words[0] = "*" + words[0]
    return words


def _fits(pattern: str, word: str) -> bool:
    if pattern[-1] == "*":
        return word.startswith(pattern[:-1])
    if pattern[0] == "*":
        return word.endswith(pattern[1:])
    return any(map(str.isdigit, word)) if pattern == "#" else word == pattern


class _Phrase:
    def __init__(self, source: str) -> None:
        self.weak = source.startswith("~")
        parts = source.removeprefix("~").split()
        self.opens, self.closes = parts[:1] == ["^"], parts[-1:] == ["$"]
        parts = parts[self.opens : len(parts) - self.closes]
        self.slots = [
            _Slot(part, after_gap=index > 0 and parts[index - 1] == "..")
            for index, part in enumerate(parts)
            if part != ".."
        ]
        if not self.slots or self.slots[0].optional:
            raise ValueError(f"the phrase {source!r} must start with a word that cannot be left out")
        self.needs = [frozenset(slot.choices) for slot in self.slots if not slot.optional]

    def matches(self, sentence: Sentence) -> Iterator[Match]:
        if any(keys.isdisjoint(sentence.keys) for keys in self.needs):
            return
        words = sentence.words
        for at in range(len(words)):
            if self.opens and at and words[at - 1] not in MARKS:
                continue
            if places := self._fill(words, 0, at):
                yield Match(sentence, places, self.weak)

    def _fill(self, words: tuple[str, ...], index: int, at: int) -> tuple[int, ...] | None:
        if index == len(self.slots):
            return () if not self.closes or at == len(words) or words[at] in MARKS else None
        slot = self.slots[index]
        reach = 0 if index == 0 else _GAP if slot.after_gap else _MOST_FILLERS
        for start in range(at, min(at + reach + 1, len(words))):
            for length in slot.lengths(words, start):
                if (rest := self._fill(words, index + 1, start + length)) is not None:
                    return (*range(start, start + length), *rest)
            if words[start] == ";" or not (slot.after_gap or words[start] in _FILLERS):
                break
        return self._fill(words, index + 1, at) if slot.optional else None


class Phrases:
    """A list of phrases. It is parsed on first use, so that declaring one costs nothing at start-up."""

    def __init__(self, *sources: str) -> None:
        self.source = "\n".join(sources)

    @cached_property
    def _index(self) -> dict[str, list[_Phrase]]:
        index: dict[str, list[_Phrase]] = {}
        lines = "\n".join(line.strip() for line in self.source.splitlines())
        for source in lines.replace("\n|", "|").replace("\n", ";").split(";"):
            if source.strip():
                phrase = _Phrase(source.strip())
                for key in min(phrase.needs, key=lambda keys: ("#" in keys, len(keys))):
                    index.setdefault(key, []).append(phrase)
        return index

    def check(self) -> None:
        """Raises ValueError if a phrase is malformed."""
        _ = self._index

    def within(self, sentence: Sentence) -> list[Match]:
        keys = self._index.keys() & sentence.keys
        if not keys:
            return []
        phrases = dict.fromkeys(phrase for key in keys for phrase in self._index[key])
        found = [match for phrase in phrases for match in phrase.matches(sentence)]
        return sorted(found, key=lambda match: (match.places, match.weak))

    def find(self, text: str) -> list[Match]:
        """Every occurrence, in order, whether it is stated, denied or asked about."""
        return [match for sentence in sentences(text) for match in self.within(sentence)]

    def first(self, text: str) -> Match | None:
        return next((match for sentence in sentences(text) for match in self.within(sentence)), None)
