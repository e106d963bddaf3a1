"""Writes the pretrained blocks, with a folder's adapters merged in, as an ONNX graph with 8-bit matrices.

The graph takes the keys and values of tokens that it has read before, and gives back those of all tokens, so that
claims can be checked after the mail has been read.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from pipeline.meaning.tuned import base

_WEIGHTS = "graph.weights"
#: Each token's inputs are scaled by themselves. Weights have seven bits, since eight overflow on a CPU with only AVX2.
_INPUT_LEVELS, _WEIGHT_LEVELS = 127, 63
#: A tensor that starts on a page is mapped from its file, and so is shared by all processes.
_PAGE = 2**16


def write(pretrained: base.Base, adapters: Mapping[str, NDArray[Any]], path: Path) -> None:
    with path.with_name(_WEIGHTS).open("wb") as file:
        graph = _Graph(file)
        rows, taps, memories = "rows", [], []
        for number in range(base.BLOCKS):
            rows, memory = graph.block(rows, number, _merged(pretrained.block(number), number, adapters))
            taps += [rows] if number in base.TAPS else []
            memories.append(memory)
    inputs = dict.fromkeys(("rows", "unseen", *(f"memory{n}" for n in range(base.BLOCKS))), TensorProto.FLOAT)
    inputs |= dict.fromkeys(("places", "first", "last"), TensorProto.INT64)
    whole = helper.make_graph(
        graph.nodes,
        "reader",
        [helper.make_tensor_value_info(name, kind, None) for name, kind in inputs.items()],
        [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in (*taps, *memories)],
        graph.constants,
    )
    sets = [helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)]
    path.write_bytes(helper.make_model(whole, opset_imports=sets, ir_version=9).SerializeToString())


def _merged(block: base.Block, number: int, adapters: Mapping[str, NDArray[Any]]) -> base.Block:
    for name, matrix in block.matrices.items():
        if (key := f"blocks.{number}.{name}") + ".up" in adapters:
            change = adapters[f"{key}.down"].astype(np.float32) @ adapters[f"{key}.up"].astype(np.float32)
            block.matrices[name] = base.Affine(matrix.weight + change, matrix.bias)
    return block


class _Graph:
    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def block(self, rows: str, number: int, block: base.Block) -> tuple[str, str]:
        """The block's output, and its memory: keys and values, by head and token."""
        attend, mix, widen, narrow = block.matrices.values()
        three = self._op("Reshape", self._linear(rows, attend), [-1, 3, base.HEADS, base.HEAD_WIDTH])
        three = self._op("Transpose", three, perm=[1, 2, 0, 3])
        memory = self._op("Concat", f"memory{number}", self._op("Slice", three, [1], [3]), axis=2)
        query, key, value = (
            self._op("Gather", one, np.array(at)) for one, at in ((three, 0), (memory, 0), (memory, 1))
        )
        scores = self._op("Add", self._op("MatMul", query, self._turned(key)), "unseen")
        scores = self._op("Add", scores, self._by_distance(query, block.distance_keys, "places"))
        back = self._by_distance(key, block.distance_queries, self._turned("places"))
        weights = self._op("Softmax", self._op("Add", scores, self._turned(back)))
        mixed = self._op("Transpose", self._op("MatMul", weights, value), perm=[1, 0, 2])
        rows = self._normed(rows, self._linear(self._op("Reshape", mixed, [-1, base.WIDTH]), mix), block.norms[0])
        wide = self._op("Gelu", self._linear(rows, widen, block.norms[0]))
        return self._normed(rows, self._linear(wide, narrow), block.norms[1]), memory

    def _by_distance(self, tokens: str, table: base.Floats, places: str) -> str:
        scores = self._op("MatMul", tokens, self._op("Slice", table, "first", "last", [2]))
        return self._op("GatherElements", scores, places, axis=2)

    def _turned(self, name: str) -> str:
        return self._op("Transpose", name, perm=[0, 2, 1])

    def _normed(self, rows: str, change: str, norm: base.Affine) -> str:
        total = self._op("Add", rows, change)
        return self._op("LayerNormalization", total, norm.weight, norm.bias, epsilon=base.EPSILON)

    def _linear(self, rows: str, matrix: base.Affine, after: base.Affine | None = None) -> str:
        """`after` is the layer norm that made the rows. Its few large gains would drown the other inputs."""
        weight = matrix.weight
        if after:
            damping = np.sqrt(np.maximum(abs(after.weight), np.median(abs(after.weight))))
            rows, weight = self._op("Div", rows, damping), weight * damping[:, None]
        steps, step = abs(weight).max(axis=0) / _WEIGHT_LEVELS, np.array(1 / _INPUT_LEVELS, dtype=np.float32)
        largest, zero = self._op("ReduceMax", self._op("Abs", rows), [1]), np.array(_INPUT_LEVELS + 1, dtype=np.uint8)
        levels = self._op("QuantizeLinear", self._op("Div", rows, largest), step, zero)
        factors = (levels, np.rint(weight / steps).astype(np.int8), step, steps, zero)
        product = self._op("MatMulIntegerToFloat", *factors, domain="com.microsoft")
        return self._op("Add", self._op("Mul", product, largest), matrix.bias)

    def _op(self, kind: str, *inputs: str | list[int] | NDArray[Any], **attributes: Any) -> str:
        names = [one if isinstance(one, str) else self._constant(np.asarray(one)) for one in inputs]
        self.nodes.append(helper.make_node(kind, names, [name := f"{kind}{len(self.nodes)}"], **attributes))
        return name

    def _constant(self, array: NDArray[Any]) -> str:
        tensor = numpy_helper.from_array(array, f"constant{len(self.constants)}")
        if array.nbytes >= _PAGE:
            start = self._file.seek(-(-self._file.tell() // _PAGE) * _PAGE)
            for key, value in {
                "location": _WEIGHTS,
                "offset": start,
                "length": self._file.write(tensor.raw_data),
            }.items():
                tensor.external_data.add(key=key, value=str(value))
            tensor.ClearField("raw_data")
            tensor.data_location = TensorProto.EXTERNAL
        self.constants.append(tensor)
        return str(tensor.name)
