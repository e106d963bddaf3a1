"""Hybrid retrieval: the gists that are nearest to one, by their words and by their meaning."""

import math
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from pipeline.review.sorting.gists import Gist
from pipeline.review.triage.similarity import fuse

_SHORTLIST = 20
#: Unrelated business mail already has about this cosine, so meaning is counted from here up.
_FLOOR = 0.5


class GistIndex:
    def __init__(self, indexed: Sequence[Gist]) -> None:
        self._size = len(indexed)
        places = defaultdict(list)
        for place, each in enumerate(indexed):
            for word in each.words:
                places[word].append(place)
        self._places = {word: np.array(found) for word, found in places.items()}
        self._lengths = np.array([self._length(each) for each in indexed])
        self._embedded = [place for place, each in enumerate(indexed) if each.vector is not None]
        self._vectors = np.array([indexed[place].vector for place in self._embedded])

    def rarity(self, word: str) -> float:
        return 1 + math.log((self._size + 1) / (len(self._places.get(word, ())) + 1))

    def likeness(self, gist: Gist) -> NDArray[np.float64]:
        """From 0 to 1, for each in the order indexed: the higher of the two measures."""
        return np.asarray(np.maximum(*self._measures(gist)))

    def nearest(self, gist: Gist) -> list[tuple[int, float]]:
        """Places in the index, best first by both rankings fused, each with its likeness."""
        measures = self._measures(gist)
        rankings = [[int(place) for place in np.argsort(-each)[:_SHORTLIST] if each[place] > 0] for each in measures]
        return [(place, min(1.0, float(max(each[place] for each in measures)))) for place, _ in fuse(*rankings)]

    def _measures(self, gist: Gist) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        in_words, in_meaning = np.zeros(self._size), np.zeros(self._size)
        for word in gist.words & self._places.keys():
            in_words[self._places[word]] += self.rarity(word) ** 2
        if gist.vector is not None and self._embedded:
            in_meaning[self._embedded] = np.maximum(0, self._vectors @ gist.vector - _FLOOR) / (1 - _FLOOR)
        return in_words / self._lengths / self._length(gist), in_meaning

    def _length(self, gist: Gist) -> float:
        return math.sqrt(sum(self.rarity(word) ** 2 for word in gist.words)) or 1.0
