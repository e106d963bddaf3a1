"""The pretrained model in torch, with low-rank adapters on its upper blocks and heads that score the labels."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from pipeline.meaning.tuned import base
from pipeline.meaning.tuned.layout import Layout

#: The lower blocks stay as they are, which saves a sixth of the time.
FROZEN, RANK = 4, 24
_FEATURES = len(base.TAPS) * base.WIDTH
_UNSEEN, _DROPPED, _DRIFT = -1e4, 0.3, 0.03
#: A processor that has these numbers multiplies matrices of them four times as fast. Any other is far slower at it.
_NUMBERS = torch.bfloat16 if torch.cpu.get_capabilities().get("avx512_bf16") else torch.float32


@dataclass(frozen=True)
class Output:
    #: For each mail, the logit of each label; and the logarithm of each token's share of the news.
    labels: Tensor
    salience: Tensor
    #: The logit of each claim's truth, for all the mails in a row.
    claims: Tensor


class _Matrix(nn.Module):
    def __init__(self, affine: base.Affine, rank: int) -> None:
        super().__init__()
        self.weight, self.bias = (torch.from_numpy(one).to(_NUMBERS) for one in (affine.weight, affine.bias))
        inputs, outputs = self.weight.shape
        self.down = nn.Parameter(torch.randn(inputs, rank) * inputs**-0.5 / 2) if rank else None
        self.up = nn.Parameter(torch.zeros(rank, outputs)) if rank else None

    def forward(self, rows: Tensor) -> Tensor:
        result = torch.addmm(self.bias, rows := rows.to(_NUMBERS), self.weight)
        if self.down is None or self.up is None:
            return result
        return result.addmm_(rows @ self.down.to(_NUMBERS), self.up.to(_NUMBERS))


class _Block(nn.Module):
    def __init__(self, block: base.Block, rank: int) -> None:
        super().__init__()
        self.attend, self.mix, self.widen, self.narrow = (_Matrix(one, rank) for one in block.matrices.values())
        self._block = block

    def forward(self, rows: Tensor, places: Tensor, span: slice, bias: Tensor) -> Tensor:
        mails, _, length, _ = places.shape
        heads = self.attend(rows).view(mails, length, 3, base.HEADS, base.HEAD_WIDTH).permute(2, 3, 0, 1, 4)
        query, key, value = heads.contiguous().unbind()

        def by_distance(tokens: Tensor, table: base.Floats) -> Tensor:
            scores = tokens.flatten(1, 2) @ torch.from_numpy(table[:, :, span]).to(_NUMBERS)
            return scores.view(base.HEADS, mails, length, -1)

        index = places.transpose(0, 1).expand(base.HEADS, -1, -1, -1)
        scores = query @ key.mT + bias + by_distance(query, self._block.distance_keys).gather(-1, index)
        scores += by_distance(key, self._block.distance_queries).gather(-1, index.mT).mT
        mixed = (scores.softmax(-1).to(_NUMBERS) @ value).permute(1, 2, 0, 3).reshape(-1, base.WIDTH)
        rows = _normed(rows + self.mix(mixed), self._block.norms[0])
        return _normed(rows + self.narrow(functional.gelu(self.widen(rows))), self._block.norms[1])


class Network(nn.Module):
    """Its parameters are all that training changes, and all that is stored."""

    def __init__(self, pretrained: base.Base, labels: int) -> None:
        super().__init__()
        self._base, self._embeddings = pretrained, pretrained.embeddings()
        self.blocks = nn.ModuleList(_Block(pretrained.block(n), RANK * (n >= FROZEN)) for n in range(base.BLOCKS))
        self.salience = nn.Parameter(torch.zeros(_FEATURES))
        self.by_feature = nn.Parameter(torch.zeros(2 * _FEATURES, labels))
        # Features vary little around large means, and the head learns several times faster once those are taken off.
        self.mean: Tensor = nn.Buffer(torch.zeros(2 * _FEATURES))
        self.variance: Tensor = nn.Buffer(torch.zeros(2 * _FEATURES))
        self.prior = nn.Parameter(torch.zeros(labels))
        self.verdict = nn.Parameter(torch.tensor(pretrained.classifier.weight))
        self.verdict_bias = nn.Parameter(torch.tensor(pretrained.classifier.bias))

    def forward(self, layouts: Sequence[Layout]) -> Output:
        taps = self.taps(layouts)
        mails, length, _ = taps[0].shape
        own, verdicts = torch.zeros(mails, length, dtype=torch.bool), torch.zeros(mails, length, dtype=torch.bool)
        for row, layout in enumerate(layouts):
            own[row, : int((layout.parts == 0).sum())], verdicts[row, layout.verdicts] = True, True
        features = torch.cat([functional.layer_norm(tap, (base.WIDTH,)) for tap in taps], dim=-1)
        salience = (features @ self.salience).masked_fill(~own, _UNSEEN).log_softmax(-1)
        shares = torch.stack([salience.exp(), own / own.sum(-1, keepdim=True)], dim=1)
        pooler = self._base.pooler
        pooled = functional.gelu(taps[-1][verdicts] @ torch.from_numpy(pooler.weight) + torch.from_numpy(pooler.bias))
        # Entailment, against the two other verdicts.
        three = pooled @ self.verdict + self.verdict_bias
        labels = self._standard((shares @ features).flatten(1)) @ self.by_feature + self.prior
        return Output(labels, salience, three[:, 0] - three[:, 1:].logsumexp(-1))

    def _standard(self, features: Tensor) -> Tensor:
        if self.training:
            rate = _DRIFT if self.variance.any() else 1.0
            self.mean.lerp_(features.detach().mean(0), rate)
            self.variance.lerp_((features.detach() - self.mean).square().mean(0), rate)
        return functional.dropout((features - self.mean) / self._spread, _DROPPED, self.training)

    def save(self, path: Path, labels: Sequence[str], claims: Mapping[str, str]) -> None:
        """The features' means and spreads are folded into the head."""
        stored = {name: parameter.detach() for name, parameter in self.named_parameters()}
        stored["by_feature"] = stored["by_feature"] / self._spread[:, None]
        stored["prior"] = stored["prior"] - self.mean @ stored["by_feature"]
        arrays = {name: (one.half() if name.startswith("blocks.") else one).numpy() for name, one in stored.items()}
        np.savez_compressed(path, allow_pickle=False, labels=labels, claims=list(claims.items()), **arrays)

    @property
    def _spread(self) -> Tensor:
        return (self.variance + 0.01).sqrt()

    def taps(self, layouts: Sequence[Layout]) -> list[Tensor]:
        mails, length = len(layouts), max(len(one.tokens) for one in layouts)
        tokens = np.zeros((mails, length), dtype=np.int64)
        places = np.full((mails, 1, length, length), layouts[0].distances[0, 0])
        bias = np.full((mails, length, length), _UNSEEN, dtype=np.float32)
        for row, layout in enumerate(layouts):
            end = len(layout.tokens)
            tokens[row, :end], places[row, 0, :end, :end] = layout.tokens, layout.distances
            bias[row, :end, :end][layout.sight] = 0
        span = slice(places.min(), places.max() + 1)
        rows = torch.from_numpy(base.normed(self._embeddings[tokens.ravel()].astype(np.float32), self._base.entry_norm))
        found = []
        for number, block in enumerate(self.blocks):
            rows = block(rows, torch.from_numpy(places - span.start), span, torch.from_numpy(bias))
            found += [rows.view(mails, length, -1)] if number in base.TAPS else []
        return found


def _normed(rows: Tensor, norm: base.Affine) -> Tensor:
    weight, bias = torch.from_numpy(norm.weight), torch.from_numpy(norm.bias)
    return functional.layer_norm(rows, (base.WIDTH,), weight, bias, base.EPSILON)
