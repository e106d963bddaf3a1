"""Sums the marks: in all, by action, by tag and by confidence."""

import math
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise

from pydantic import BaseModel

from pipeline.admin.evaluation.marks import Mark, MarkedMail, Measure

#: Where each row of the calibration table starts.
STEPS = (0, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99)
# One-sided, at 95%.
_Z = 1.645


class Tally(BaseModel):
    #: The labelled actions, and how they fared.
    due: int
    automated: int
    proposed: int
    missed: int
    wrong_actions: int
    wrong_proposals: int


class Bin(BaseModel):
    low: float
    high: float
    decisions: int
    right: int
    mean_confidence: float
    precision: float
    #: The precision that so few decisions prove, with 95% confidence.
    at_least: float


def figures(marks: Sequence[Mark]) -> dict[str, int | float]:
    """A share that no label bears on is left out."""
    asked = Counter(mark.figure for mark in marks)
    amiss = Counter(mark.figure for mark in marks if mark.fault)
    return {
        figure.value: amiss[figure] if figure.counts_errors else round(1 - amiss[figure] / asked[figure], 3)
        for figure in Measure
        if figure.counts_errors or asked[figure]
    }


def by_action(marks: Iterable[Mark]) -> dict[str, Tally]:
    return _tallies((mark.action, mark) for mark in marks if mark.action)


def by_tag(mails: Iterable[MarkedMail]) -> dict[str, Tally]:
    return _tallies((tag, mark) for mail in mails for tag in set(mail.tags) for mark in mail.marks)


def _tallies(pairs: Iterable[tuple[str, Mark]]) -> dict[str, Tally]:
    counts: dict[str, Counter[tuple[Measure, bool]]] = defaultdict(Counter)
    for name, mark in pairs:
        counts[name][mark.figure, mark.fault is None] += 1
    return {
        name: Tally(
            due=count[Measure.AUTOMATED, True] + count[Measure.AUTOMATED, False],
            automated=count[Measure.AUTOMATED, True],
            proposed=count[Measure.AUTOMATED_OR_PROPOSED, True] - count[Measure.AUTOMATED, True],
            missed=count[Measure.AUTOMATED_OR_PROPOSED, False],
            wrong_actions=count[Measure.WRONG_ACTIONS, False],
            wrong_proposals=count[Measure.PROPOSALS_RIGHT, False],
        )
        for name, count in sorted(counts.items())
    }


def calibration(marks: Iterable[Mark]) -> list[Bin]:
    judged: dict[int, list[tuple[float, bool]]] = defaultdict(list)
    for mark in marks:
        if mark.confidence is not None:
            judged[bisect_right(STEPS, mark.confidence) - 1].append((mark.confidence, mark.fault is None))
    return [_bin(*edges, judged[place]) for place, edges in enumerate(pairwise((*STEPS, 1))) if judged[place]]


def _bin(low: float, high: float, judged: Sequence[tuple[float, bool]]) -> Bin:
    count, right = len(judged), sum(is_right for _, is_right in judged)
    return Bin(
        low=low,
        high=high,
        decisions=count,
        right=right,
        mean_confidence=round(sum(confidence for confidence, _ in judged) / count, 3),
        precision=round(right / count, 3),
        at_least=round(_wilson_floor(right, count), 3),
    )


def _wilson_floor(right: int, count: int) -> float:
    margin = _Z * math.sqrt(right * (count - right) / count + _Z**2 / 4)
    return max(0, (right + _Z**2 / 2 - margin) / (count + _Z**2))
