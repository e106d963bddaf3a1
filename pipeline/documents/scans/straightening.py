"""Finds which way a scan's lines run, and turns it."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from pipeline.documents.scans.masks import Mask, runs_of

MOST_SKEW = 12.0
LEAST_SKEW = 0.15
SAMPLE_POINTS = 40_000
#: In pixels at 300 dpi.
LETTER_GAP = 14

_QUARTER_TURNS = {90: Image.Transpose.ROTATE_270, 180: Image.Transpose.ROTATE_180, 270: Image.Transpose.ROTATE_90}


def turned(picture: Image.Image, rotation: int, skew: float) -> Image.Image:
    """Turns the picture as `layout.turned_page` turns words."""
    if rotation:
        picture = picture.transpose(_QUARTER_TURNS[rotation])
    return picture.rotate(-skew, Image.Resampling.BILINEAR, fillcolor="white") if skew else picture


def find_skew(ink: Mask) -> float:
    """The clockwise turn at which the ink falls most sharply into rows and columns, whichever way is up."""
    ys, xs = np.divmod(np.flatnonzero(ink), ink.shape[1])
    chosen = np.random.default_rng(0).permutation(len(xs))[:SAMPLE_POINTS]
    # Spread within their pixels, or the grid itself would make zero the sharpest angle.
    jitter = np.random.default_rng(1).random((2, len(chosen)))
    x, y = xs[chosen] + jitter[0], ys[chosen] + jitter[1]

    def sharpness(degrees: float) -> float:
        cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
        return max(_edges(x * sin + y * cos), _edges(x * cos - y * sin))

    rough = max(np.arange(-MOST_SKEW, MOST_SKEW + 0.1, 0.5), key=sharpness)
    fine = round(float(max(np.arange(rough - 0.5, rough + 0.5, 0.05), key=sharpness)), 2)
    return fine if abs(fine) >= LEAST_SKEW else 0.0


def lies_sideways(ink: Mask) -> bool:
    """Letters stand closer to their neighbours in a line than to the lines above and below."""
    return _small_gaps(ink.T) > _small_gaps(ink)


def _edges(positions: NDArray[np.float64]) -> float:
    counts = np.bincount(((positions - positions.min()) / 3).astype(np.intp)).astype(np.float64)
    return float(np.square(np.diff(counts, prepend=0, append=0)).sum())


def _small_gaps(ink: Mask) -> int:
    starts, ends = runs_of(ink)
    return int(np.count_nonzero(starts[1:] - ends[:-1] <= LETTER_GAP))
