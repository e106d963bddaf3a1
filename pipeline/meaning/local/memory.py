"""Remembers what reviewers decided, and recalls it for a mail that is much like one of theirs."""

import hashlib
import heapq
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from handlers.kit.sentences import words_of
from pipeline.meaning.local.embedder import Embedder, Vectors
from pipeline.meaning.local.gist import gist, sentence_for
from pipeline.meaning.outcome import Example
from pipeline.meaning.precedents import Precedent

MOST_EXAMPLES = 2_000
#: Embedding is dear, so words choose what is compared: the few that share most, and the latest that share enough.
_CLOSEST, _LATEST = 5, 60
_SOME_WORDS, _ENOUGH_WORDS = 0.2, 0.35
#: The cosine from which two mails are alike: of their meanings, or with no encoder of their words.
_ALIKE_IN_MEANING, _ALIKE_IN_WORDS = 0.8, 0.7
_NUMBER = re.compile(r"\d[\d.,:/-]*\d|\d")


@dataclass(eq=False)
class Lesson:
    label: str
    subject: str
    text: str
    vector: Vectors | None = None

    @cached_property
    def gist(self) -> tuple[str, str]:
        return gist(self.subject, self.text)

    @cached_property
    def wording(self) -> str:
        """Mails of one kind differ in their numbers, which sway the encoder."""
        return _NUMBER.sub("#", sentence_for(*self.gist))

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(words_of(self.wording))


class Memory:
    """Learning only files an example. It is read, and embedded, when a mail first needs it."""

    def __init__(self, embedder: Embedder) -> None:
        self._embedder = embedder
        self._lessons: dict[bytes, Lesson] = {}
        #: Rises whenever something is learnt.
        self.edition = 0

    @property
    def lessons(self) -> Iterable[Lesson]:
        """Oldest first."""
        return self._lessons.values()

    def learn(self, examples: Sequence[Example]) -> None:
        for example in examples[-MOST_EXAMPLES:]:
            key = hashlib.sha256(f"{example.subject}\0{example.text}".encode("utf-8", "replace")).digest()
            lesson = self._lessons.pop(key, None) or Lesson(example.label, example.subject, example.text)
            lesson.label = example.label
            self._lessons[key] = lesson
        for key in list(self._lessons)[:-MOST_EXAMPLES]:
            del self._lessons[key]
        self.edition += 1

    def recall(self, subject: str, text: str) -> list[Precedent]:
        """The decided mails that are like this one, latest first."""
        mail = Lesson("", subject, text)
        shared = {lesson: _shared(mail, lesson) for lesson in reversed(self._lessons.values())}
        closest = [one for one in heapq.nlargest(_CLOSEST, shared, shared.__getitem__) if shared[one] >= _SOME_WORDS]
        listed = {*closest, *[one for one in shared if shared[one] >= _ENOUGH_WORDS][:_LATEST]}
        found = []
        for lesson in (one for one in shared if one in listed):
            meaning = self._cosine(mail, lesson)
            if shared[lesson] >= _ALIKE_IN_WORDS if meaning is None else meaning >= _ALIKE_IN_MEANING:
                found.append(Precedent(lesson.label, *lesson.gist, meaning or shared[lesson], meaning is not None))
        return found

    def _cosine(self, one: Lesson, other: Lesson) -> float | None:
        for lesson in (one, other):
            if lesson.vector is None:
                lesson.vector = self._embedder.embed([lesson.wording])
        return None if one.vector is None or other.vector is None else float(one.vector[0] @ other.vector[0])


def _shared(one: Lesson, other: Lesson) -> float:
    return float(len(one.words & other.words) / (len(one.words) * len(other.words) or 1) ** 0.5)
