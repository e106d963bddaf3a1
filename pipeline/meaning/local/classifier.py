"""Tells labels apart by their examples' vectors, and finds on those same examples how far it can be trusted."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pipeline.meaning.local.embedder import Vectors

#: How fast an example's weight falls with its angle to the mail, and how far a fit may stray from the labels.
_SHARPNESS, _RIDGE = 3.0, 0.05
#: A label's likeness is the mean cosine of this many of its examples, or with few examples that of the nearest.
_NEAREST, _FEW = 3, 5
#: The bar to publish stops this share of a label's strangers, for this share of the labels.
_STOPPED = 0.9
#: The bar to propose loses this share of the examples.
_LOST = 0.015
#: A handful of examples says little, so each bar is kept within what this encoder's cosines can mean.
_TO_PUBLISH, _TO_PROPOSE = (0.42, 0.75), (0.15, 0.35)
#: Few actions supply few strangers, so the lowest bar to publish is higher by this for one, and by less for more.
_UNTRIED = 0.2
#: Below this likeness two texts are on different matters, whatever the other examples are.
RELATED = 0.48

Numbers = NDArray[np.float64]


@dataclass(frozen=True)
class Placing:
    """Where a text falls among the examples."""

    label: int
    #: How near it is to that label's examples.
    likeness: float
    #: The label's share of it, which is near 1 for a typical text, times the likeness.
    fit: float
    runner_up: int | None
    runner_up_share: float
    #: The rows of the label's examples, nearest first.
    nearest: Sequence[int]


class Classifier:
    """Kernel ridge regression. What it would say without some examples has a closed form, so that needs no refit."""

    def __init__(self, vectors: Vectors, labels: Sequence[int], actions: int) -> None:
        """Labels count from 0. The first `actions` of them are actions, and any other marks mail that has none."""
        self._vectors, self._actions = vectors, actions
        truth = np.eye(max(labels) + 1)[labels]
        self._rows = [np.flatnonzero(column) for column in truth.T]
        cosines = (vectors @ vectors.T).astype(np.float64)
        inverse = np.linalg.inv(_weights(cosines) + _RIDGE * np.eye(len(labels)))
        self._solution = inverse @ truth
        np.fill_diagonal(cosines, -1)
        # Each example as the others place it.
        placed = map(self._placed, truth - self._solution / inverse.diagonal()[:, None], cosines)
        own = [one.fit for one, label in zip(placed, labels, strict=True) if label == one.label < actions]
        #: The fit that nearly every example has to the others of its action.
        self.to_propose = float(np.clip(np.quantile(own or [0], _LOST), *_TO_PROPOSE))
        passing = []
        for label, rows in enumerate(self._rows):
            # With its label left out, each example stands for a mail that fits no action.
            shares = truth[rows] - np.linalg.solve(inverse[np.ix_(rows, rows)], self._solution[rows])
            shares[:, label] = -1
            placed = map(self._placed, shares, cosines[rows])
            passing.append(np.quantile([one.fit if label != one.label < actions else 0 for one in placed], _STOPPED))
        lowest = _TO_PUBLISH[0] + _UNTRIED / max(actions, 1) ** 0.5
        #: The fit that such a stranger seldom reaches.
        self.to_publish = float(np.clip(np.quantile(passing, _STOPPED), lowest, _TO_PUBLISH[1]))

    def place(self, vector: Vectors) -> Placing:
        # For one mail, BLAS would wake threads that spin for longer than the sums take.
        cosines = np.einsum("jk,k->j", self._vectors, vector).astype(np.float64)
        return self._placed(np.einsum("j,jl->l", _weights(cosines), self._solution), cosines)

    def _placed(self, shares: Numbers, cosines: Numbers) -> Placing:
        best, *others = leading = np.argsort(-shares)[:2].tolist()
        is_vague = best >= self._actions and _likeness(cosines[self._rows[best]]) < RELATED
        if is_vague and shares[leading[-1]] > shares[best] / 2:
            # Mail with no action is about anything, so it has a large share of any text that is short or odd.
            best, *others = sorted(leading, key=lambda label: -_likeness(cosines[self._rows[label]]))
        rows = self._rows[best]
        likeness = _likeness(cosines[rows])
        return Placing(
            best,
            likeness,
            fit=max(0.0, float(shares[best])) * likeness,
            runner_up=others[0] if others else None,
            runner_up_share=float(shares[others[0]]) if others else 0.0,
            nearest=rows[np.argsort(-cosines[rows])].tolist(),
        )


def _weights(cosines: Numbers) -> Numbers:
    return np.exp(_SHARPNESS * (cosines - 1))


def _likeness(cosines: Numbers) -> float:
    return float(np.sort(cosines)[-(_NEAREST if len(cosines) > _FEW else 1) :].mean())
