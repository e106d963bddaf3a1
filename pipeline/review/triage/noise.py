"""Tells whether a text is probably noise, by the discard rules and by what people have discarded or kept."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from pipeline.review.triage.discard_rules import DiscardRule, DiscardRules
from pipeline.review.triage.words import is_under, words_of

THIN = "next to no content"
#: How many discards, with nothing kept, teach a host or a title. As many keeps in a row silence a rule.
TIMES_TO_LEARN = 3
#: The share of a text that must be in sentences with a rule's phrases, with its title and without.
_SHARE_WITH_TITLE, _SHARE_ALONE = 0.1, 0.45
_SHORT_PAGE = 40
_LONGEST_SITE_NAME = 7
_TITLE_PARTS = re.compile(r"\s[-–—]\s|[|·•»]|::")
_SENTENCES = re.compile(r"(?<=[.!?…])\s+|\n\s*\n|\n(?=\s*[-*#\[A-Z])")
_APOLOGIES = frozenset(["error", "erreur", "fehler", "http", "oops", "sorry", "please", "this", "the", "page"])


@dataclass(frozen=True)
class Noise:
    rule: str
    confidence: float
    rationale: str


@dataclass(frozen=True)
class Lesson:
    """A person discarded something, or kept it."""

    host: str
    title: str
    discarded: bool
    #: The rule that had called it noise, if any.
    rule: str | None = None


class NoiseFilter:
    def __init__(self, rules: DiscardRules, lessons: Iterable[Lesson] = ()) -> None:
        """`lessons` come oldest first."""
        self._settings = rules
        self._rules = [(rule, _pattern(rule.titles), _pattern(rule.phrases)) for rule in rules.rules]
        self._furniture = _pattern(rules.furniture)
        self._discarded: Counter[tuple[str, str]] = Counter()
        self._kept: set[tuple[str, str]] = set()
        self._overruled: Counter[str | None] = Counter()
        for lesson in lessons:
            self._overruled[lesson.rule] = 0 if lesson.discarded else self._overruled[lesson.rule] + 1
            if not lesson.discarded:
                self._kept.update(_traits(lesson.host, lesson.title))
            elif lesson.rule is None:
                # An error page that a rule caught says nothing against its site.
                self._discarded.update(_traits(lesson.host, lesson.title))

    def judge(self, title: str, text: str, host: str = "", *, has_file: bool = False) -> Noise | None:
        """A text that comes with a file may be as short as it likes."""
        words = words_of(text)
        found = [self._listed(host), *(self._fit(*each, title, text, len(words)) for each in self._rules)]
        found += [self._learnt(host, title), None if has_file else self._thin(title, words)]
        heeded = (noise for noise in found if noise and self._overruled[noise.rule] < TIMES_TO_LEARN)
        return max(heeded, key=lambda noise: noise.confidence, default=None)

    def _listed(self, host: str) -> Noise | None:
        domain = next((domain for domain in self._settings.domains if is_under(host, domain)), None)
        return Noise(f"domain {domain}", 0.95, f"{domain} is listed in the discard rules") if domain else None

    def _learnt(self, host: str, title: str) -> Noise | None:
        for kind, value in _traits(host, title):
            if (times := self._discarded[kind, value]) >= TIMES_TO_LEARN and (kind, value) not in self._kept:
                return Noise(f"learnt {kind}", 0.75, f"People discarded {times} with this {kind}, and kept none")
        return None

    def _thin(self, title: str, words: list[str]) -> Noise | None:
        content = " ".join(words).removeprefix(_joined(title))
        if len(self._furniture.sub("", content).split()) >= self._settings.min_words:
            return None
        return Noise(THIN, 0.7, "It has next to no content")

    @staticmethod
    def _fit(
        rule: DiscardRule, titles: re.Pattern[str], phrases: re.Pattern[str], title: str, text: str, length: int
    ) -> Noise | None:
        if length > rule.max_words:
            return None
        share = 0.0
        if phrases.search(_joined(text)):
            sentences = map(_joined, _SENTENCES.split(text))
            share = sum(len(sentence.split()) for sentence in sentences if phrases.search(sentence)) / length
        if _is_titled(titles, title) and (share >= _SHARE_WITH_TITLE or length <= _SHORT_PAGE):
            return Noise(rule.name, rule.confidence, f"Its title and text fit the rule “{rule.name}”")
        if share >= _SHARE_ALONE:
            return Noise(rule.name, round(rule.confidence * 0.9, 2), f"Much of its text fits the rule “{rule.name}”")
        return None


def _is_titled(titles: re.Pattern[str], title: str) -> bool:
    """Whether the title says that and no more: "Access denied: life without a bank" is an article."""
    parts = [_joined(part) for part in _TITLE_PARTS.split(title)]
    return all(len(part.split()) <= _LONGEST_SITE_NAME for part in parts) and any(
        titles.search(part) and _APOLOGIES.issuperset(titles.sub("", part).split()) for part in parts
    )


def _traits(host: str, title: str) -> list[tuple[str, str]]:
    return [(kind, value) for kind, value in (("domain", host), ("title", _joined(title))) if value]


def _joined(text: str) -> str:
    return " ".join(words_of(text))


def _pattern(phrases: Iterable[str]) -> re.Pattern[str]:
    longest_first = sorted(filter(None, map(_joined, phrases)), key=len, reverse=True)
    return re.compile(rf"\b(?:{'|'.join(map(re.escape, longest_first)) or '(?!)'})\b")
