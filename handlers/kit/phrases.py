"""Finds phrases in text, whatever their case and accents. `patterns` describes how they are written."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

from handlers.kit.patterns import Hits, Pattern, Slot, fits, key_of, keys_of, parse
from handlers.kit.sentences import Sentence, sentences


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


class Index:
    """Many patterns, arranged so that a sentence is read once however many there are."""

    def __init__(self, patterns: list[Pattern]) -> None:
        self._starting: dict[Slot, list[Pattern]] = {}
        self._choices: dict[str, list[tuple[Slot, tuple[str, ...]]]] = {}
        for pattern in patterns:
            self._starting.setdefault(pattern.steps[0].slot, []).append(pattern)
        for slot in dict.fromkeys(step.slot for pattern in patterns for step in pattern.steps):
            for choice in slot.choices:
                self._choices.setdefault(key_of(choice[0]), []).append((slot, choice))
        self._opened_by = lru_cache(maxsize=8192)(self._look_up)

    def _look_up(self, word: str) -> tuple[tuple[Slot, tuple[str, ...]], ...]:
        entries = (entry for key in keys_of(word) for entry in self._choices.get(key, ()))
        return tuple((slot, choice[1:]) for slot, choice in entries if fits(choice[0], word))

    def search(self, sentence: Sentence) -> list[tuple[Pattern, Match]]:
        words = sentence.words
        hits: Hits = {}
        for at, word in enumerate(words):
            for slot, rest in self._opened_by(word):
                if not rest or (
                    at + len(rest) < len(words) and all(map(fits, rest, words[at + 1 : at + 1 + len(rest)]))
                ):
                    hits.setdefault(slot, {}).setdefault(at, set()).add(len(rest) + 1)
        return [
            (pattern, Match(sentence, places, pattern.weak))
            for slot in hits
            for pattern in self._starting.get(slot, ())
            for places in pattern.places(words, hits)
        ]


class Phrases:
    """A list of phrases. It is parsed on first use, so that declaring one costs nothing at start-up."""

    def __init__(self, *sources: str) -> None:
        self.source = "\n".join(sources)

    @cached_property
    def _index(self) -> Index:
        return Index(parse(self.source))

    def check(self) -> None:
        """Raises ValueError if a phrase is malformed."""
        _ = self._index

    def within(self, sentence: Sentence) -> list[Match]:
        found = [match for _, match in self._index.search(sentence)]
        return sorted(found, key=lambda match: (match.places, match.weak))

    def find(self, text: str) -> list[Match]:
        """Every occurrence, in order, whether it is stated, denied or asked about."""
        return [match for sentence in sentences(text) for match in self.within(sentence)]

    def first(self, *texts: str) -> Match | None:
        found = (match for text in texts for sentence in sentences(text) for match in self.within(sentence))
        return next(found, None)
