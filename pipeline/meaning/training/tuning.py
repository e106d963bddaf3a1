"""Fine-tunes the network. Each step is seeded by its number, so a run that is resumed ends as an unbroken one does."""

import time
from collections.abc import Callable, Sequence
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional

from pipeline.meaning.training.lessons import SEED, Lesson
from pipeline.meaning.training.network import Network

#: The peak learning rates, by the end of a parameter's name.
_RATES = {"down": 4e-4, "up": 1.5e-3, "salience": 1e-3, "by_feature": 2.5e-4, "prior": 3e-3}
_OTHER_RATE = 3e-4
#: The rates rise for this many steps, and fall to nothing over this share of the passes.
_RISING, _FALLING = 15, 0.6
#: In the closing passes they rise again to this share, and fall.
_CLOSING_SHARE = 0.35
_SMOOTHING, _SALIENCE_WEIGHT, _CLAIM_WEIGHT = 0.03, 0.5, 2.0
_SAVED_EVERY = 25


def tune(
    network: Network,
    passes: Sequence[Sequence[Sequence[Lesson]]],
    main: int,
    checkpoint: Path,
    report: Callable[[str], object],
) -> None:
    """All passes after the first `main` are closing ones."""
    groups = [
        {"params": [parameter], "lr": _RATES.get(name.rpartition(".")[2], _OTHER_RATE)}
        for name, parameter in network.named_parameters()
    ]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01)
    batches = [batch for one in passes for batch in one]
    left = [1 - (turn + at / len(one)) / main for turn, one in enumerate(passes[:main]) for at in range(len(one))]
    steps, closing = len(batches), len(batches) - len(left)
    shares = [min((step + 1) / _RISING, 1, share / _FALLING) for step, share in enumerate(left)]
    shares += [_CLOSING_SHARE * min(step / _RISING, 1 - step / closing) for step in range(closing)]
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda step: [*shares, 0][step])
    parts = (network, optimiser, schedule)
    if checkpoint.exists():
        for part, state in zip(parts, torch.load(checkpoint), strict=True):
            part.load_state_dict(state)
    recent, started = [], time.monotonic()
    for step in range(schedule.last_epoch, steps):
        torch.manual_seed(SEED + step)
        losses = _losses(network, batches[step])
        (losses @ torch.tensor([1, _SALIENCE_WEIGHT, _CLAIM_WEIGHT])).backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
        recent.append(losses.detach())
        if (step + 1) % _SAVED_EVERY == 0 or step + 1 == steps:
            torch.save([part.state_dict() for part in parts], partial := checkpoint.with_suffix(".part"))
            partial.replace(checkpoint)
            label, news, claim = torch.stack(recent).mean(0).tolist()
            losses_text = f"label {label:.2f}, news {news:.2f}, claim {claim:.3f}"
            report(f"step {step + 1} of {steps}, after {time.monotonic() - started:.0f} s. Losses: {losses_text}")
            recent.clear()


def _losses(network: Network, batch: Sequence[Lesson]) -> Tensor:
    output = network([lesson.layout for lesson in batch])
    labels = torch.tensor([lesson.label for lesson in batch])
    truths = torch.tensor([truth for lesson in batch for truth in lesson.truths], dtype=torch.float32)
    missed = [-output.salience[row, lesson.news].logsumexp(0) for row, lesson in enumerate(batch) if lesson.news]
    return torch.stack(
        [
            functional.cross_entropy(output.labels, labels, label_smoothing=_SMOOTHING),
            torch.stack(missed).sum() / len(batch) if missed else torch.zeros(()),
            functional.binary_cross_entropy_with_logits(output.claims, truths),
        ]
    )
