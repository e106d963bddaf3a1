"""Compares a capture with those that are filed, and with those that came into the inbox before it."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

import numpy as np

from pipeline.corpus.captures.capture import Capture
from pipeline.corpus.errors import noting
from pipeline.corpus.proposing import index
from pipeline.corpus.storage.folder import TOPICS, CorpusFolder, is_markdown, shelf_of
from pipeline.review.triage.similarity import Library, resemblance, terms_of
from pipeline.review.triage.suggestion import MatchKind, Similar
from pipeline.review.triage.tasks import DUPLICATE_ABOVE
from pipeline.review.triage.words import words_of

_NEIGHBOURS = 40
#: What a folder's nearest, second and third captures count for.
_VOTES = (1, 0.5, 0.25)
#: A capture from five years away counts for this much less, since a funder's interests drift.
_FADING, _FADED_DAYS = 0.15, 5 * 365
#: Below these, two texts are not worth comparing word by word.
_LIKENESS_OF_A_COPY, _WORDS_OF_A_COPY = 0.45, 12


@dataclass(frozen=True)
class Shelf:
    """A funder's or a topic's folder, and how much a capture is like what it holds."""

    target: str
    score: float
    nearest: tuple[Similar, ...]
    days_apart: int | None
    #: About how many terms it shares with the nearest.
    shared_terms: float


class CaptureLikeness:
    def __init__(self, folder: CorpusFolder, inbox: Sequence[Capture], slugs: Collection[str]) -> None:
        self._folder = folder
        known = index.refresh(folder)
        filed = [each for each in known if is_markdown(each.path)]
        # Of two copies in the inbox, the one captured first is the original.
        never = datetime.max.replace(tzinfo=UTC)
        inbox = sorted(inbox, key=lambda each: (each.time("captured_at") or never, len(each.path), each.path))
        self._inbox = {each.path: each for each in inbox}
        self._terms = {each.path: terms_of([*words_of(each.title), *each.words]) for each in inbox}
        self._paths = [*(each.path for each in filed), *self._inbox]
        self._places = {path: place for place, path in enumerate(self._paths)}
        self._library = Library([*(each.terms for each in filed), *self._terms.values()])
        self._days = np.array([each.day for each in filed], dtype=np.int64)
        self._shelves = [shelf_of(each.path) or "" for each in filed]
        self._shelf_numbers = np.unique(self._shelves, return_inverse=True)[1]
        self._is_target = np.array([each in slugs or each.startswith(TOPICS) for each in self._shelves], dtype=bool)
        self._digests = {each.path: self._digest_of_asset(each) for each in inbox}
        self._holders = _holders(known)
        for path, digest in self._digests.items():
            self._holders.setdefault(digest, path)

    def compare(self, capture: Capture) -> tuple[list[Similar], list[Shelf]]:
        """What it is a copy of, and the folders that it is most like, both best first."""
        likeness = self._library.likeness(self._terms[capture.path])
        earlier = likeness[: self._places[capture.path]]
        digest = self._digests[capture.path]
        holder = self._holders[digest] if digest else capture.path
        copies = [] if holder == capture.path else [Similar(holder, MatchKind.HASH, 1.0)]
        for place in _best(earlier, 3):
            path = self._paths[place]
            if earlier[place] >= _LIKENESS_OF_A_COPY and len(capture.words) >= _WORDS_OF_A_COPY and path != holder:
                words = self._inbox[path].words if path in self._inbox else index.words_in(self._folder, path)
                if (shared := resemblance(capture.words, words)) > DUPLICATE_ABOVE:
                    copies.append(Similar(path, MatchKind.NEAR_DUPLICATE, round(shared, 3)))
        copies.sort(
            key=lambda copy: (-copy.similarity, self._places.get(copy.key, 0) * (copy.match is not MatchKind.HASH))
        )
        return copies, self._vote(capture, likeness[: len(self._shelves)] * self._is_target)

    def _vote(self, capture: Capture, likeness: np.ndarray) -> list[Shelf]:
        day = capture.date.toordinal() if capture.date else 0
        apart = np.where((self._days > 0) & (day > 0), abs(self._days - day), -1)
        weighed = likeness * (1 - _FADING * np.clip(apart / _FADED_DAYS, 0, 1))
        places: dict[str, list[int]] = defaultdict(list)
        nearest = _best(weighed, _NEIGHBOURS)
        if nearest:
            # One large folder can fill every place, and its lead is measured against the others.
            others = np.where(self._shelf_numbers == self._shelf_numbers[nearest[0]], 0, weighed)
            nearest += [place for place in _best(others, _NEIGHBOURS) if place not in nearest]
        for place in nearest:
            places[self._shelves[place]].append(place)
        shelves = [
            Shelf(
                target,
                sum(vote * float(weighed[place]) for vote, place in zip(_VOTES, found, strict=False)),
                tuple(Similar(self._paths[at], MatchKind.LIKENESS, round(float(likeness[at]), 3)) for at in found[:3]),
                int(apart[found[0]]) if apart[found[0]] >= 0 else None,
                float(likeness[found[0]]) * self._terms[capture.path].shape[1],
            )
            for target, found in places.items()
        ]
        return sorted(shelves, key=lambda shelf: -shelf.score)

    def _digest_of_asset(self, capture: Capture) -> str:
        if not capture.asset:
            return ""
        with noting([], capture.path):
            if capture.asset.path and self._folder.locate(capture.asset.path).stat().st_size:
                return self._folder.digest(capture.asset.path) or ""
        return "" if capture.asset.path else capture.asset.declared_sha256


def _holders(known: Sequence[index.IndexedCapture]) -> dict[str, str]:
    """For each digest, the capture whose asset has it, or else the bare file."""
    files = {each.path: each.sha256 for each in known if not is_markdown(each.path)}
    captures = {files.get(each.asset, each.sha256): each.path for each in reversed(known) if is_markdown(each.path)}
    return {digest: path for path, digest in reversed(files.items())} | captures


def _best(scores: np.ndarray, count: int) -> list[int]:
    least = np.partition(scores, -count)[-count] if len(scores) > count else 0
    places = np.flatnonzero((scores >= least) & (scores > 0))
    return [int(place) for place in places[np.argsort(-scores[places], kind="stable")[:count]]]
