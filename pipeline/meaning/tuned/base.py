"""The pretrained model's weights, in the arrangement that training and reading share."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

Floats = NDArray[np.float32]

BLOCKS, WIDTH, HEADS = 12, 768, 12
HEAD_WIDTH = WIDTH // HEADS
EPSILON = 1e-7
#: A block's four matrices, in the order in which a token meets them.
MATRICES = ("attend", "mix", "widen", "narrow")
#: The blocks from whose output the actions are scored. The last alone has lost much of what a mail is about.
TAPS = (5, 7, 9, 11)
#: Attention adds three scores: content to content, content to position, and position to content.
_SCALE = np.float32((3 * HEAD_WIDTH) ** -0.5)


@dataclass(frozen=True)
class Affine:
    """A matrix (inputs by outputs) or a layer norm's gains, with its bias."""

    weight: Floats
    bias: Floats


@dataclass(frozen=True)
class Block:
    #: `attend` gives the queries, already scaled, and then the keys and the values.
    matrices: dict[str, Affine]
    norms: tuple[Affine, Affine]
    #: The query and the key of each distance between two tokens, by head. Training leaves them as they are.
    distance_queries: Floats
    distance_keys: Floats


class Base:
    def __init__(self, folder: Path) -> None:
        self._file = safe_open(folder / "model.safetensors", "np")
        self.entry_norm = self._affine("deberta.embeddings.LayerNorm")
        self.pooler, self.classifier = self._affine("pooler.dense"), self._affine("classifier")
        distances = self._file.get_tensor("deberta.encoder.rel_embeddings.weight").astype(np.float32)
        self._distances = normed(distances, self._affine("deberta.encoder.LayerNorm"))

    def embeddings(self) -> NDArray[np.float16]:
        table: NDArray[np.float16] = self._file.get_tensor("deberta.embeddings.word_embeddings.weight")
        return table

    def block(self, number: int) -> Block:
        def part(name: str) -> Affine:
            return self._affine(f"deberta.encoder.layer.{number}.{name}")

        def by_head(one: Affine) -> Floats:
            flat = self._distances @ one.weight + one.bias
            return np.ascontiguousarray(flat.reshape(-1, HEADS, HEAD_WIDTH).transpose(1, 2, 0))

        query, key, value = (part(f"attention.self.{name}_proj") for name in ("query", "key", "value"))
        three = (Affine(query.weight * _SCALE, query.bias * _SCALE), key, value)
        attend = Affine(np.hstack([one.weight for one in three]), np.hstack([one.bias for one in three]))
        others = map(part, ("attention.output.dense", "intermediate.dense", "output.dense"))
        norms = part("attention.output.LayerNorm"), part("output.LayerNorm")
        return Block(dict(zip(MATRICES, (attend, *others), strict=True)), norms, by_head(three[0]), by_head(key))

    def _affine(self, name: str) -> Affine:
        weight, bias = (self._file.get_tensor(f"{name}.{part}").astype(np.float32) for part in ("weight", "bias"))
        return Affine(np.ascontiguousarray(weight.T), bias)


def normed(rows: Floats, norm: Affine) -> Floats:
    centred = rows - rows.mean(axis=-1, keepdims=True)
    result: Floats = centred / np.sqrt(centred.var(axis=-1, keepdims=True) + EPSILON) * norm.weight + norm.bias
    return result
