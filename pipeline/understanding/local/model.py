"""Scores each label for a mail: once by its words, and once by its meaning if the encoder can be had."""

import hashlib
from functools import cached_property
from pathlib import Path

import numpy as np

from pipeline.understanding.local.embedder import Embedder, Vectors
from pipeline.understanding.local.gist import gist
from pipeline.understanding.local.terms import terms
from pipeline.understanding.odds import Opinion

WEIGHTS = Path(__file__).parent / "weights.npz"
#: How fast the likeness of two mails falls with the angle between them.
_SHARPNESS = 2


def likeness(ones: Vectors, others: Vectors) -> Vectors:
    alike: Vectors = np.exp(_SHARPNESS * (ones @ others.T - 1))
    return alike


def sentence_for(subject: str, text: str) -> str:
    """The text comes first, because the encoder reads only so far."""
    return f"{text}\n{subject}"


class LocalModel:
    def __init__(self, embedder: Embedder, weights: Path = WEIGHTS) -> None:
        self._embedder, self._path = embedder, weights
        with np.load(weights) as file:
            self._labels = [str(label) for label in file["labels"]]
            self._rarity = file["rarity"].astype(np.float32)
            self._by_term, self._term_scale = file["by_term"], float(file["term_scale"])
            self._examples = file["examples"].astype(np.float32) * file["example_scale"]
            self._by_example = file["by_example"].astype(np.float32)

    @cached_property
    def version(self) -> str:
        return f"local-{hashlib.sha256(self._path.read_bytes()).hexdigest()[:8]}"

    def opinion(self, subject: str, text: str) -> Opinion:
        subject, text = gist(subject, text)
        bag = self.bag(subject, text)
        by_words = np.array(list(bag.values()), dtype=np.float32) @ self._by_term[list(bag)] * self._term_scale
        vector = self._embedder.embed([sentence_for(subject, text)])
        by_meaning = [] if vector is None else (likeness(vector, self._examples) @ self._by_example)[0].tolist()
        return Opinion(
            dict(zip(self._labels, by_words.tolist(), strict=True)), dict(zip(self._labels, by_meaning, strict=False))
        )

    def bag(self, subject: str, text: str) -> dict[int, float]:
        """The mail's terms, weighted by their rarity, as a vector of length 1."""
        found = terms(subject, text)
        weights = np.array(list(found.values()), dtype=np.float32) * self._rarity[list(found)]
        return dict(zip(found, (weights / (np.linalg.norm(weights) or 1)).tolist(), strict=True))
