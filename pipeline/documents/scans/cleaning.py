"""Makes a scan or a photo into dark letters on white, which is all that Tesseract reads well.

Lengths are in pixels at 300 dpi.
"""

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter

from pipeline.documents.scans.masks import WINDOW, Mask, Places, painted, runs_of, spread

INK_LEVEL = 170
FAINT_INK_LEVEL = 215
#: The paper's shade is sampled in square patches, a window of which is wider than any stroke.
PATCH = 8
#: A band that carries white letters is dark, longer than any letter, and has nothing much darker on it.
BAND_LEVEL = 175
BAND_LENGTH = 120
BAND_CONTRAST = 50
BAND_DEPTH = 110
#: A stroke this long and thin is a table's rule. So is a shorter one that joins two rules.
RULE_LENGTH = 110
RULE_THICKNESS = 12
CELL_HEIGHT = 44
#: The strokes of ordinary print.
STROKE = 5


def on_white(picture: Image.Image) -> Image.Image:
    """Evens out shadows and shaded cells, and turns white letters on a dark band into dark ones."""
    small = picture.reduce(PATCH)
    levels, shades = np.asarray(picture), np.asarray(small)
    paper = _enlarged(spread(spread(shades, np.maximum), np.minimum), picture)
    # The offset whitens the paper's grain, which in a dark area would be blown up into ink.
    evened = np.minimum((levels + np.uint16(18)) * np.uint16(240) // (paper + np.uint16(1)), 255).astype(np.uint8)

    ground = np.asarray(small.filter(ImageFilter.MedianFilter(WINDOW)))
    lightest, darkest = (spread(_patches(levels, pick), pick).astype(np.int16) for pick in (np.maximum, np.minimum))
    above, below = lightest - ground, ground - darkest
    is_reversed = (ground < BAND_LEVEL) & (above > np.maximum(below, BAND_CONTRAST)) & (below < BAND_DEPTH)
    # Where its letters crowd together, a band is mostly light.
    starts, ends = runs_of(spread(spread(is_reversed, np.maximum, 5), np.minimum, 5))
    long = ends - starts >= BAND_LENGTH // PATCH
    if long.any():
        band = painted(is_reversed.shape, starts[long], ends[long]).astype(np.uint8) * 255
        evened[_enlarged(spread(band, np.maximum, 3), picture) > 100] = 255
        inside = _enlarged(band, picture) > 200
        base = _enlarged(spread(shades, np.minimum), picture)[inside] + 15.0
        evened[inside] = 255 - np.clip((levels[inside] - base) / np.maximum(240 - base, 1), 0, 1) * 255
    return Image.fromarray(evened)


def ink_of(picture: Image.Image) -> Mask:
    return np.asarray(picture) < INK_LEVEL


def at_print_size(picture: Image.Image) -> Image.Image:
    """A close-up has letters so large that they would pass for rules."""
    starts, ends = runs_of(ink_of(picture)[::4])
    stroke = float(np.percentile(ends - starts, 25)) if len(starts) else 0
    if stroke < 1.5 * STROKE:
        return picture
    scale = max(STROKE / stroke, 0.3)
    return picture.resize((max(round(picture.width * scale), 1), max(round(picture.height * scale), 1)))


def without_rules(picture: Image.Image) -> Image.Image:
    """Tesseract reads a rule as `|` or `1`, and joins it to the figure beside it."""
    levels = np.array(picture)
    ink = levels < FAINT_INK_LEVEL
    height, width = ink.shape
    (lefts, rights), (tops, bottoms) = runs_of(ink), runs_of(ink.T)
    long, tall = rights - lefts >= RULE_LENGTH, bottoms - tops >= RULE_LENGTH
    across = painted((height, width), lefts[long], rights[long])
    down = painted((width, height), tops[tall], bottoms[tall]).T
    long, tall = long | _joins(lefts, rights, down), tall | _joins(tops, bottoms, across.T)
    across = painted((height, width), lefts[long], rights[long])
    down = painted((width, height), tops[tall], bottoms[tall]).T

    # Where a letter crosses a rule the ink is thick, and stays.
    flat, slim = bottoms - tops <= RULE_THICKNESS, rights - lefts <= RULE_THICKNESS
    rules = across & (down | painted((width, height), tops[flat], bottoms[flat]).T)
    rules |= down & painted((height, width), lefts[slim], rights[slim])
    levels[spread(rules, np.maximum, 5)] = 255
    return Image.fromarray(levels)


def _joins(starts: Places, ends: Places, rules: Mask) -> Mask:
    """Which runs are the side of a cell, with a rule at either end."""
    rows, firsts = np.divmod(starts, rules.shape[1] + 1)
    return np.asarray((ends - starts >= CELL_HEIGHT) & rules[rows, firsts] & rules[rows, firsts + ends - starts - 1])


def _patches(levels: NDArray[np.uint8], pick: np.ufunc) -> NDArray[np.uint8]:
    padded = np.pad(levels, ((0, -levels.shape[0] % PATCH), (0, 0)), "edge")
    rows = pick.reduce(padded.reshape(-1, PATCH, levels.shape[1]), axis=1)
    return np.asarray(pick.reduceat(rows, np.arange(0, levels.shape[1], PATCH), axis=1))


def _enlarged(small: NDArray[np.uint8], like: Image.Image) -> NDArray[np.uint8]:
    box = (0, 0, like.width / PATCH, like.height / PATCH)
    return np.asarray(Image.fromarray(small).resize(like.size, Image.Resampling.BILINEAR, box))
