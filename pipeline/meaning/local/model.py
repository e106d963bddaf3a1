"""Scores each label for a mail: once by its words, and once by its meaning if the encoder can be had."""

import hashlib
from functools import cached_property
from pathlib import Path

import numpy as np

from handlers.kit.checking import BULK, NOTHING, UNCLEAR
from handlers.kit.sentences import sentences
from pipeline.meaning.local.embedder import Embedder, Vectors
from pipeline.meaning.local.gist import gist, sentence_for
from pipeline.meaning.local.terms import BUCKETS, terms
from pipeline.meaning.odds import Opinion

#: How fast the likeness of two mails falls with the angle between them.
_SHARPNESS = 2
#: A text of up to this many characters is read whole.
_ENOUGH = 400
_SEARCHED = 3_000


def likeness(ones: Vectors, others: Vectors) -> Vectors:
    # For one mail, BLAS would wake threads that spin for longer than the sum takes.
    cosines = np.einsum("ik,jk->ij", ones, others) if len(ones) == 1 else ones @ others.T
    alike: Vectors = np.exp(_SHARPNESS * (cosines - 1))
    return alike


class Bags:
    def __init__(self, rarity: Vectors | None = None) -> None:
        self._rarity = np.ones(BUCKETS, dtype=np.float32) if rarity is None else rarity

    def of(self, subject: str, text: str) -> dict[int, float]:
        """The mail's terms, weighted by their rarity, as a vector of length 1."""
        found = terms(subject, text)
        weights = np.array(list(found.values()), dtype=np.float32) * self._rarity[list(found)]
        return dict(zip(found, (weights / (np.linalg.norm(weights) or 1)).tolist(), strict=True))


class LocalModel:
    def __init__(self, embedder: Embedder, weights: Path) -> None:
        self._embedder, self._path = embedder, weights
        with np.load(weights) as file:
            self._labels = [str(label) for label in file["labels"]]
            self.bags = Bags(file["rarity"].astype(np.float32))
            self._by_term, self._term_scale = file["by_term"], float(file["term_scale"])
            self._examples = file["examples"].astype(np.float32) * file["example_scale"]
            self._by_example = file["by_example"].astype(np.float32)

    @cached_property
    def version(self) -> str:
        return f"local-{hashlib.sha256(self._path.read_bytes()).hexdigest()[:8]}"

    def opinion(self, subject: str, text: str) -> Opinion:
        subject, text = gist(subject, text)
        text = self._news_in(text)
        by_words = self._by_words(subject, text)
        vector = self._embedder.embed([sentence_for(subject, text)])
        by_meaning = [] if vector is None else self._by_meaning(vector).tolist()
        return Opinion(
            dict(zip(self._labels, by_words.tolist(), strict=True)), dict(zip(self._labels, by_meaning, strict=False))
        )

    def evidence(self, label: str, text: str) -> str:
        """The sentence whose words speak most for a label."""
        found = sentences(text[:_SEARCHED])
        if not found or label not in self._labels:
            return ""
        column = self._labels.index(label)
        best = max(found, key=lambda one: self._by_words("", one.text)[column] * len(one.words) ** 0.5)
        return " ".join(best.text.split())[:_ENOUGH]

    def _by_words(self, subject: str, text: str) -> Vectors:
        bag = self.bags.of(subject, text)
        scores: Vectors = np.array(list(bag.values()), dtype=np.float32) @ self._by_term[list(bag)] * self._term_scale
        return scores

    def _by_meaning(self, vector: Vectors) -> Vectors:
        scores: Vectors = np.einsum("j,jl->l", likeness(vector, self._examples)[0], self._by_example)
        return scores

    def _news_in(self, text: str) -> str:
        """Small talk drowns a long mail's one piece of news, so only the sentences most like news are kept."""
        if len(text) <= _ENOUGH:
            return text
        found, actions = sentences(text), [label not in (NOTHING, UNCLEAR, BULK) for label in self._labels]
        kept, length = set(), 0
        for sentence in sorted(
            found, key=lambda one: -self._by_words("", one.text)[actions].max() * len(one.words) ** 0.5
        ):
            if length < _ENOUGH // 2:
                kept.add(sentence)
                length += len(sentence.text)
        return " ".join(sentence.text.strip() for sentence in found if sentence in kept)
