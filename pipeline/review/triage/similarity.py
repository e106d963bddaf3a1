"""How alike texts are: in their subject, to ground a suggestion, and in their wording, to find copies."""

import zlib
from collections.abc import Hashable, Iterable, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Indel
from scipy import sparse

from pipeline.review.triage.words import vocabulary

Key = TypeVar("Key", bound=Hashable)
#: Two rows: hashed terms, and how often each occurs. `tobytes` stores it, and `terms_from` reads it back.
Terms = NDArray[np.int32]

_BUCKETS = 1 << 22
_STOP_WORDS = frozenset(vocabulary("stop_words.txt").split())
_LONGEST_COMPARED = 30_000
#: Damps the lead of the first ranks, so that no one ranking decides alone.
_FUSION_CONSTANT = 60


def start_and_end(words: Sequence[str], start: int, end: int) -> list[str]:
    return list(words) if len(words) <= start + end else [*words[:start], *words[-end:]]


def terms_of(words: Sequence[str]) -> Terms:
    """Telling words, and pairs of them, which catch the names of people and programmes."""
    stems = list(map(_stem, start_and_end(words, 900, 300)))
    terms = [*filter(None, stems), *(f"{first} {second}" for first, second in pairwise(stems) if first and second)]
    hashes = np.fromiter(map(zlib.crc32, map(str.encode, terms)), np.uint32, len(terms))
    return np.array(np.unique(hashes % _BUCKETS, return_counts=True), dtype=np.int32)


def terms_from(stored: bytes) -> Terms:
    return np.frombuffer(stored, dtype=np.int32).reshape(2, -1)


@lru_cache(maxsize=100_000)
def _stem(word: str) -> str:
    """Empty for a word that tells nothing."""
    if word in _STOP_WORDS or word.isdigit():
        return ""
    for ending in ("ies", "ing", "ed", "es", "s", "e", "y"):
        if word.endswith(ending) and len(word) > len(ending) + 3 and not word.endswith("ss"):
            return word.removesuffix(ending)
    return word


class Library:
    """Texts to compare with, by the cosine of their TF-IDF vectors."""

    def __init__(self, texts: Sequence[Terms]) -> None:
        joined = np.concatenate([np.empty((2, 0), np.int32), *texts], axis=1)
        spread = np.bincount(joined[0], minlength=_BUCKETS).astype(np.float32)
        self._rarity = np.log((len(texts) + 2) / (spread + 1))
        starts = np.cumsum([0, *(each.shape[1] for each in texts)])
        matrix = sparse.csr_array((self._weigh(joined), joined[0], starts), shape=(len(texts), _BUCKETS))
        self._lengths = np.maximum(np.sqrt(matrix.power(2).sum(axis=1)), 1e-9)
        self._by_term = matrix.tocsc()

    def likeness(self, terms: Terms) -> NDArray[np.float32]:
        """From 0 to 1, for each text in the order given."""
        weights = self._weigh(terms)
        products = self._by_term[:, terms[0]] @ weights
        return np.asarray(products / self._lengths / max(float(np.linalg.norm(weights)), 1e-9), dtype=np.float32)

    def _weigh(self, terms: Terms) -> NDArray[np.float32]:
        return np.asarray((1 + np.log(terms[1], dtype=np.float32)) * self._rarity[terms[0]], dtype=np.float32)


def resemblance(first: Sequence[str], second: Sequence[str]) -> float:
    """The share of two texts' words that they have in common, in order. Above `DUPLICATE_ABOVE`, one is a copy."""
    if not first or not second:
        return 0.0
    half = _LONGEST_COMPARED // 2
    shared = Indel.normalized_similarity(start_and_end(first, half, half), start_and_end(second, half, half))
    return min(shared, 2 * min(len(first), len(second)) / (len(first) + len(second)))


def fuse(*rankings: Iterable[Key]) -> list[tuple[Key, float]]:
    """Reciprocal rank fusion: one ranking, best first, from several whose scores cannot be compared."""
    scores: dict[Key, float] = {}
    for ranking in rankings:
        for rank, key in enumerate(dict.fromkeys(ranking), start=1):
            scores[key] = scores.get(key, 0.0) + 1 / (_FUSION_CONSTANT + rank)
    return sorted(scores.items(), key=lambda scored: -scored[1])
