"""Fits the reader that knows only which words a mail has: a logistic regression on hashed terms."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch

from pipeline.meaning.examples import Labelled
from pipeline.meaning.local.terms import BUCKETS, terms_of
from pipeline.meaning.tuned.base import Floats

_PENALTY, _STEPS = 0.02, 60


def save(path: Path, labels: Sequence[str], rarity: Floats, weights: Floats) -> None:
    step = abs(weights).max() / 127
    by_term = np.rint(weights / step).astype(np.int8)
    np.savez_compressed(path, labels=labels, rarity=rarity.astype(np.float16), by_term=by_term, step=step)


def quotes_of(examples: Sequence[Labelled]) -> list[Labelled]:
    """Each example's deciding words as a mail of their own, which keeps the weights off the small talk around them."""
    return [one.model_copy(update={"text": one.quote, "subject": ""}) for one in examples if one.quote]


def fit(taught: Sequence[Labelled], labels: Sequence[str]) -> tuple[Floats, Floats, Floats]:
    """Each term's rarity, its weight for each label, and each example's own scores."""
    bags = [terms_of(one.mail, one.text) for one in taught]
    rows = np.repeat(np.arange(len(bags)), [len(bag) for bag in bags])
    buckets = np.array([bucket for bag in bags for bucket in bag])
    rarity = np.log((1 + len(bags)) / (1 + np.bincount(buckets, minlength=BUCKETS))) + 1
    counts = np.array([count for bag in bags for count in bag.values()]) * rarity[buckets]
    counts /= np.sqrt(np.bincount(rows, counts**2))[rows]
    terms, shares = torch.tensor(buckets), torch.tensor(counts, dtype=torch.float32)
    starts = torch.tensor(np.searchsorted(rows, np.arange(len(bags))))
    wanted = torch.tensor([labels.index(one.label) for one in taught])
    weights = torch.zeros(BUCKETS, len(labels), requires_grad=True)
    optimiser = torch.optim.LBFGS([weights], max_iter=_STEPS, history_size=8, line_search_fn="strong_wolfe")

    def scores() -> torch.Tensor:
        return torch.nn.functional.embedding_bag(terms, weights, starts, mode="sum", per_sample_weights=shares)

    def loss() -> torch.Tensor:
        optimiser.zero_grad()
        found = torch.nn.functional.cross_entropy(scores(), wanted, reduction="sum") + _PENALTY * weights.square().sum()
        found.backward()
        return found

    optimiser.step(loss)
    return rarity.astype(np.float32), weights.detach().numpy(), scores().detach().numpy()
