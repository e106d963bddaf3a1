"""The notation of phrases.

Phrases are separated by `;` or a new line, unless that line starts with `|`. Within one:

    ready|finished     either word               ready_to_ship   several words as one choice
    confirm*  *invoice any ending or beginning   now?            may be left out
    ..                 up to eight other words   <>              the same, with the two sides in either order
    #                  a word with a digit in it ¤               a currency sign
    ^  $               a clause's start or end   ~ (first)       a hint, too weak to stand alone

Articles, auxiliaries and small adverbs may stand between any two words.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from handlers.kit.sentences import words_of
from handlers.kit.vocabulary.grammar import CLAUSE_MARKS, FILLERS

MARKS = frozenset(CLAUSE_MARKS.split())
_GAP = 8
_MOST_FILLERS = 4
_SHORTEST_STEM = 3
_FILLERS = frozenset(words_of(FILLERS))


@dataclass(frozen=True, eq=False)
class Slot:
    """The runs of words that may fill one place in a phrase."""

    choices: tuple[tuple[str, ...], ...]


#: For each slot, the positions in a sentence at which it can be filled, and by how many words.
Hits = dict[Slot, dict[int, set[int]]]


@dataclass(frozen=True)
class _Step:
    slot: Slot
    optional: bool
    after_gap: bool


class Pattern:
    def __init__(self, parts: list[str], *, weak: bool) -> None:
        self.weak = weak
        self._opens, self._closes = parts[:1] == ["^"], parts[-1:] == ["$"]
        inner = parts[self._opens : len(parts) - self._closes]
        self.steps = [
            _Step(_slot(part.removesuffix("?")), part.endswith("?"), index > 0 and inner[index - 1] == "..")
            for index, part in enumerate(inner)
            if part != ".."
        ]
        if not self.steps or self.steps[0].optional:
            raise ValueError(f"the phrase {' '.join(parts)!r} must start with a word that cannot be left out")
        self._needs = frozenset(step.slot for step in self.steps if not step.optional)

    def places(self, words: tuple[str, ...], hits: Hits) -> Iterator[tuple[int, ...]]:
        if hits.keys() >= self._needs:
            for at in hits[self.steps[0].slot]:
                opens_clause = not at or words[at - 1] in MARKS
                if (opens_clause or not self._opens) and (places := self._fill(words, hits, 0, at)):
                    yield places

    def _fill(self, words: tuple[str, ...], hits: Hits, index: int, at: int) -> tuple[int, ...] | None:
        if index == len(self.steps):
            return () if not self._closes or at == len(words) or words[at] in MARKS else None
        step = self.steps[index]
        reach = 0 if index == 0 else _GAP if step.after_gap else _MOST_FILLERS
        starts = hits.get(step.slot, {})
        for start in range(at, min(at + reach + 1, len(words))):
            for length in sorted(starts.get(start, ()), reverse=True):
                if (rest := self._fill(words, hits, index + 1, start + length)) is not None:
                    return (*range(start, start + length), *rest)
            if words[start] == ";" or not (step.after_gap or words[start] in _FILLERS):
                break
        return self._fill(words, hits, index + 1, at) if step.optional else None


def parse(source: str) -> list[Pattern]:
    lines = "\n".join(line.strip() for line in source.splitlines())
    patterns = []
    for phrase in filter(None, map(str.strip, lines.replace("\n|", "|").replace("\n", ";").split(";"))):
        one, either_order, other = phrase.removeprefix("~").partition("<>")
        if either_order and not (one.strip() and other.strip()):
            raise ValueError(f"the phrase {phrase!r} needs words on both sides of <>")
        orders = (f"{one} .. {other}", f"{other} .. {one}") if either_order else (one,)
        patterns += [Pattern(order.split(), weak=phrase.startswith("~")) for order in orders]
    return patterns


@cache
def _slot(source: str) -> Slot:
    return Slot(tuple(map(_choice, source.split("|"))))


@cache
def _choice(source: str) -> tuple[str, ...]:
    return tuple(word for part in source.split("_") for word in _words(part))


def _words(part: str) -> list[str]:
    words = [part] if part == "#" else list(words_of(part.strip("*")))
    if not words or ("*" in part and len(words[0 if part[0] == "*" else -1]) < _SHORTEST_STEM):
        raise ValueError(f"{part!r} cannot be part of a phrase: it needs a word, of three letters or more beside a *")
    if part.endswith("*"):
        words[-1] += "*"
    elif part.startswith("*"):
        words[0] = "*" + words[0]
    return words


def key_of(pattern: str) -> str:
    """What a pattern's word is filed under. Each word that fits it has this among its `keys_of`."""
    return "*" + pattern[-3:] if pattern[0] == "*" else pattern[:3]


def keys_of(word: str) -> tuple[str, ...]:
    return word[:3], "*" + word[-3:], "#"


def fits(pattern: str, word: str) -> bool:
    if pattern[-1] == "*":
        return word.startswith(pattern[:-1])
    if pattern[0] == "*":
        return word.endswith(pattern[1:])
    return any(map(str.isdigit, word)) if pattern == "#" else word == pattern
