"""Remembers what reviewers decided, and recalls it for a mail that is much like one of theirs."""

import hashlib
import heapq
from collections.abc import Sequence
from dataclasses import dataclass

from handlers.kit.sentences import words_of
from pipeline.meaning.local.embedder import Embedder, Vectors
from pipeline.meaning.local.gist import gist, sentence_for
from pipeline.meaning.outcome import Example

MOST_EXAMPLES = 2_000
_SHORTLIST = 5
#: The cosines, of words and of meaning, from which two mails count as alike.
_WORTH_A_LOOK, _ALIKE_IN_WORDS, _ALIKE_IN_MEANING = 0.2, 0.6, 0.8


@dataclass(eq=False)
class _Lesson:
    label: str
    gist: tuple[str, str]
    bag: set[str] | None = None
    vector: Vectors | None = None


@dataclass(frozen=True)
class Recollection:
    label: str
    #: The share of the alike mails that were given this label.
    agreement: float
    count: int


class Memory:
    """Learning only files an example. It is read, and embedded, when a mail first needs it."""

    def __init__(self) -> None:
        self._lessons: dict[bytes, _Lesson] = {}

    def learn(self, examples: Sequence[Example]) -> None:
        for example in examples[-MOST_EXAMPLES:]:
            key = hashlib.sha256(f"{example.subject}\0{example.text}".encode("utf-8", "replace")).digest()
            lesson = self._lessons.pop(key, None) or _Lesson(example.label, gist(example.subject, example.text))
            lesson.label = example.label
            self._lessons[key] = lesson
        for key in list(self._lessons)[:-MOST_EXAMPLES]:
            del self._lessons[key]

    def recall(self, subject: str, text: str, embedder: Embedder) -> Recollection | None:
        if not self._lessons:
            return None
        mail = _Lesson("", gist(subject, text))
        bag = _bag(mail)
        cosines = {lesson: _cosine(bag, lesson) for lesson in reversed(self._lessons.values())}
        nearest = heapq.nlargest(_SHORTLIST, cosines, key=cosines.__getitem__)
        labels = [
            lesson.label
            for lesson in nearest
            if cosines[lesson] >= _ALIKE_IN_WORDS
            or (cosines[lesson] >= _WORTH_A_LOOK and _means_alike(mail, lesson, embedder))
        ]
        if not labels:
            return None
        label = max(labels, key=labels.count)
        return Recollection(label, labels.count(label) / len(labels), labels.count(label))


def _bag(lesson: _Lesson) -> set[str]:
    if lesson.bag is None:
        lesson.bag = set(words_of(sentence_for(*lesson.gist)))
    return lesson.bag


def _cosine(bag: set[str], lesson: _Lesson) -> float:
    return float(len(bag & _bag(lesson)) / (len(bag) * len(_bag(lesson)) or 1) ** 0.5)


def _means_alike(one: _Lesson, other: _Lesson, embedder: Embedder) -> bool:
    for lesson in (one, other):
        if lesson.vector is None:
            lesson.vector = embedder.embed([sentence_for(*lesson.gist)])
    if one.vector is None or other.vector is None:
        return False
    return float(one.vector[0] @ other.vector[0]) >= _ALIKE_IN_MEANING
