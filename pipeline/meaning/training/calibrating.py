"""Weighs the readers' scores against each other, on mail whose writers wrote none of the training mail."""

from collections.abc import Sequence

import torch

from pipeline.meaning.odds import Opinion

_PENALTY, _STEPS = 0.05, 200


def fit(opinions: Sequence[Opinion], answers: Sequence[str]) -> dict[str, float]:
    """A conditional logit: one weight for each score, shared by all labels."""
    labels = list(opinions[0].words)
    names = list(opinions[0].features(labels[0]))
    table = torch.tensor([[list(one.features(label).values()) for label in labels] for one in opinions])
    wanted = torch.tensor([labels.index(answer) for answer in answers])
    weights = torch.zeros(len(names), requires_grad=True)
    optimiser = torch.optim.LBFGS([weights], max_iter=_STEPS, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimiser.zero_grad()
        found = torch.nn.functional.cross_entropy(table @ weights, wanted, reduction="sum")
        found = found + _PENALTY * weights.square().sum()
        found.backward()
        return found

    optimiser.step(loss)
    return {name: round(weight, 3) for name, weight in zip(names, weights.tolist(), strict=True)}
