"""Wipes out grain, specks and photos, which Tesseract takes for letters and toils over for minutes.

Lengths are in pixels at 300 dpi.
"""

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter

from pipeline.documents.scans.cleaning import FAINT_INK_LEVEL
from pipeline.documents.scans.masks import Mask, spread

#: Large enough to hold a gap between lines of print.
TILE = 128
#: In a texture, every row and column of a tile has this share of ink, and ink begins at this share of its pixels.
TEXTURE_INK = 0.08
TEXTURE_EDGES = 0.02
#: Blurred, a letter stays darker than this and a speck does not.
LETTER_LEVEL = 205
SPECKLED_SHARE = 0.3


def without_noise(picture: Image.Image) -> Image.Image:
    levels = np.array(picture)
    ink = levels < FAINT_INK_LEVEL
    solid = np.pad(ink[1:, 1:] & ink[1:, :-1] & ink[:-1, 1:] & ink[:-1, :-1], ((0, 1), (0, 1)))
    levels[~spread(solid & (levels < FAINT_INK_LEVEL - 20), np.maximum)] = 255
    levels[_textures(levels < FAINT_INK_LEVEL)] = 255
    return Image.fromarray(_without_specks(levels))


def _textures(ink: Mask) -> Mask:
    height, width = ink.shape
    padded = np.pad(ink, ((0, -height % TILE), (0, -width % TILE)), "symmetric")
    tiles = padded.reshape(-1, TILE, padded.shape[1] // TILE, TILE)
    gapless = np.minimum(tiles.sum(3, np.uint8).min(1), tiles.sum(1, np.uint8).min(2)) > TEXTURE_INK * TILE
    if not gapless.any():
        return np.zeros_like(ink)
    # A heavy heading has no gaps either, but few edges.
    busy = (tiles[..., 1:] > tiles[..., :-1]).mean((1, 3)) > TEXTURE_EDGES
    return np.asarray(gapless & busy).repeat(TILE, 0).repeat(TILE, 1)[:height, :width]


def _without_specks(levels: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Only on a page that is full of them, since a faint decimal point looks the same."""
    dark = levels < FAINT_INK_LEVEL - 60
    letters = spread(np.asarray(Image.fromarray(levels).filter(ImageFilter.BoxBlur(3))) < LETTER_LEVEL, np.maximum)
    if np.count_nonzero(dark & ~letters) > SPECKLED_SHARE * np.count_nonzero(dark):
        levels[~letters] = 255
    return levels
