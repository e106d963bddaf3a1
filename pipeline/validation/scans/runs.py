"""The unbroken stretches of ink along a picture's rows."""

import numpy as np
from numpy.typing import NDArray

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
