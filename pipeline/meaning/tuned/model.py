"""Reads a passage with the prepared model: first which label it has, then whether each of a few claims is true."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from pipeline.meaning.local.sessions import session_for
from pipeline.meaning.tuned import base, preparing
from pipeline.meaning.tuned.layout import Layout
from pipeline.meaning.tuned.passage import Passage, Speller

_UNSEEN = np.float32(-1e4)
_PLAIN = base.Affine(np.ones(base.WIDTH, dtype=np.float32), np.zeros(base.WIDTH, dtype=np.float32))


@dataclass(frozen=True)
class Reading:
    passage: Passage
    #: The logarithm of each label's probability.
    labels: dict[str, float]
    #: The share of the news that each of the passage's sentences holds.
    salience: list[float]
    memories: list[base.Floats]


class TunedModel:
    def __init__(self, folder: Path) -> None:
        self.speller = Speller((folder / preparing.VOCABULARY).read_bytes())
        self._embeddings = np.load(folder / preparing.EMBEDDINGS, mmap_mode="r")
        self._session = session_for(folder / preparing.GRAPH, shared=True)
        with np.load(folder / preparing.HEADS) as file:
            self._heads = dict(file)
        self._labels = [str(label) for label in self._heads["labels"]]
        self._claims = {str(action): self.speller.tokens(str(claim)) for action, claim in self._heads["claims"]}

    def read(self, passage: Passage) -> Reading:
        nothing = np.zeros((2, base.HEADS, 0, base.HEAD_WIDTH), dtype=np.float32)
        taps, memories = self._run(Layout.of(passage.tokens), [nothing] * base.BLOCKS)
        features = np.hstack([base.normed(tap, _PLAIN) for tap in taps])
        shares = np.exp(log_shares(times(features, self._heads["salience"])))
        pooled = np.hstack([times(features.T, shares), features.mean(axis=0)])
        logits = times(self._heads["by_feature"].T, pooled) + self._heads["prior"]
        salience = [float(shares[1:][places].sum()) for _, places in passage.sentences]
        return Reading(passage, dict(zip(self._labels, log_shares(logits).tolist(), strict=True)), salience, memories)

    def check(self, reading: Reading, actions: Sequence[str]) -> dict[str, float]:
        """The logit of each action's being the passage's news."""
        if not actions:
            return {}
        layout = Layout.of(reading.passage.tokens, [self._claims[action] for action in actions])
        taps, _ = self._run(layout, reading.memories)
        found, heads = {}, self._heads
        for action, row in zip(actions, taps[-1][layout.verdicts - len(layout.tokens)], strict=True):
            pooled = times(heads["pooler"].T, row) + heads["pooler_bias"]
            pooled *= [(1 + math.erf(one / math.sqrt(2))) / 2 for one in pooled.tolist()]
            entailed, *others = pooled @ heads["verdict"] + heads["verdict_bias"]
            found[action] = float(entailed - np.logaddexp(*others))
        return found

    def _run(self, layout: Layout, memories: Sequence[base.Floats]) -> tuple[list[base.Floats], list[base.Floats]]:
        """Runs the tokens of which there is no memory yet."""
        new = slice(memories[0].shape[2], None)
        places, entry = layout.distances[new], base.Affine(self._heads["entry"], self._heads["entry_bias"])
        inputs = {
            "rows": base.normed(self._embeddings[layout.tokens[new]].astype(np.float32), entry),
            "unseen": np.where(layout.sight[new], np.float32(0), _UNSEEN),
            "places": np.tile(places - places.min(), (base.HEADS, 1, 1)),
            "first": np.array([places.min()]),
            "last": np.array([places.max() + 1]),
        }
        outputs = self._session.run(None, inputs | {f"memory{n}": one for n, one in enumerate(memories)})
        return outputs[: len(base.TAPS)], outputs[len(base.TAPS) :]


def times(matrix: base.Floats, vector: base.Floats) -> base.Floats:
    # For so little work, BLAS would wake threads that spin for longer than the sum takes.
    product: base.Floats = np.einsum("ij,j->i", matrix, vector)
    return product


def log_shares(logits: base.Floats) -> base.Floats:
    shares: base.Floats = logits - np.logaddexp.reduce(logits)
    return shares
