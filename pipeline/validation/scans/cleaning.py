"""Makes a scan or a photo into dark letters on white, which is all that Tesseract reads well."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter

INK_LEVEL = 170
#: The paper's shade is sampled in squares of this many pixels.
PATCH = 8
WINDOW = 7
#: A band is darker than this, and longer than any letter.
BAND_LEVEL = 170
BAND_LENGTH = 120
#: A straight stroke this long, in pixels at 300 dpi, is a table's rule and no part of a letter.
RULE_LENGTH = 110


def on_white(picture: Image.Image) -> Image.Image:
    """Evens out shadows and shaded cells, and turns white letters on a dark band into dark ones."""
    small = picture.reduce(PATCH)
    lightest, darkest = small.filter(ImageFilter.MaxFilter(WINDOW)), small.filter(ImageFilter.MinFilter(WINDOW))
    paper = _enlarged(lightest.filter(ImageFilter.MinFilter(WINDOW)), picture)
    levels = np.asarray(picture, dtype=np.float32)
    # The offset keeps the grain of a dark area from being blown up into ink.
    evened = np.minimum((levels + 16) / (paper + 16), 1) * 255

    ground = small.filter(ImageFilter.MedianFilter(WINDOW))
    high, middle, low = (np.asarray(layer, dtype=np.int16) for layer in (lightest, ground, darkest))
    reversed_out = (middle < BAND_LEVEL) & (high - middle > middle - low + 10)
    band = Image.fromarray(_long_runs(reversed_out, BAND_LENGTH // PATCH).astype(np.uint8) * 255)
    if band.getbbox():
        base = _enlarged(darkest, picture)
        inverse = 255 - np.clip((levels - base - 10) / np.maximum(245 - base, 1), 0, 1) * 255
        evened[_enlarged(band.filter(ImageFilter.MaxFilter(3)), picture) > 100] = 255
        evened = np.where(_enlarged(band, picture) > 200, inverse, evened)
    return Image.fromarray(evened.astype(np.uint8))


def ink_of(picture: Image.Image) -> NDArray[np.bool_]:
    return np.asarray(picture) < INK_LEVEL


def without_rules(picture: Image.Image) -> Image.Image:
    """Tesseract reads a rule as `|` or `1`, and loses the figure that touches it."""
    levels = np.array(picture)
    ink = levels < 200
    rules = _long_runs(ink, RULE_LENGTH) | _long_runs(ink.T, RULE_LENGTH).T
    for axis in (0, 1):
        rules |= np.roll(rules, 1, axis) | np.roll(rules, -1, axis)
    levels[rules] = 255
    return Image.fromarray(levels)


def _long_runs(ink: NDArray[np.bool_], least: int) -> NDArray[np.bool_]:
    padded = np.pad(ink, ((0, 0), (1, 1)))
    steps = np.flatnonzero(np.diff(padded.ravel())) + 1
    starts, ends = steps[::2], steps[1::2]
    long = ends - starts >= least
    marks = np.zeros(padded.size, np.int8)
    marks[starts[long]], marks[ends[long]] = 1, -1
    return np.cumsum(marks, dtype=np.int8).astype(np.bool_).reshape(padded.shape)[:, 1:-1]


def _enlarged(small: Image.Image, like: Image.Image) -> NDArray[np.float32]:
    box = (0, 0, like.width / PATCH, like.height / PATCH)
    return np.asarray(small.resize(like.size, Image.Resampling.BILINEAR, box), dtype=np.float32)
