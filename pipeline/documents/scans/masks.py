"""Operations on grids of pixels. A run is an unbroken stretch of ink along a row."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

WINDOW = 7

Mask = NDArray[np.bool_]
#: Counted along the rows laid end to end, with one blank place after each.
Places = NDArray[np.intp]


def runs_of(mask: Mask) -> tuple[Places, Places]:
    """Where each run starts, and the place after its end."""
    line = np.zeros(mask.shape[0] * (mask.shape[1] + 1) + 1, np.bool_)
    line[1:].reshape(mask.shape[0], -1)[:, :-1] = mask
    steps = np.flatnonzero(line[1:] != line[:-1])
    return steps[::2], steps[1::2]


def painted(shape: tuple[int, ...], starts: Places, ends: Places) -> Mask:
    """The mask that has just these runs."""
    edges = np.concatenate(([0], np.column_stack((starts, ends)).ravel(), [shape[0] * (shape[1] + 1)]))
    line = np.repeat(np.arange(len(edges) - 1) % 2 == 1, np.diff(edges))
    return line.reshape(shape[0], -1)[:, :-1]


def spread(grid: NDArray[Any], pick: np.ufunc, window: int = WINDOW) -> NDArray[Any]:
    """The greatest or least value in the square around each place."""
    padded = np.pad(grid, window // 2, "edge")
    rows = padded[: grid.shape[0]].copy()
    for shift in range(1, window):
        pick(rows, padded[shift : shift + grid.shape[0]], out=rows)
    result = rows[:, : grid.shape[1]].copy()
    for shift in range(1, window):
        pick(result, rows[:, shift : shift + grid.shape[1]], out=result)
    return result
