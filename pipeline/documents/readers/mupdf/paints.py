"""What lies over and under a page's text, and a quick look at whether any of it could hide a word."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

Box = tuple[float, float, float, float]
Colour = tuple[float, ...]

#: In points: a thinner shape is a rule or an underline, and hides nothing.
THIN = 2.5
#: Colours and opacities within this of each other may not be told apart.
ALIKE = 0.12
#: In points: smaller letters are a speck.
SPECK = 1.0

_WHITE = (1.0, 1.0, 1.0)
_TEXT, _PICTURE, _SHAPE = 0, 1, 3
_BANDS = 64


class Paint(NamedTuple):
    order: int
    box: Box
    is_picture: bool = False
    #: Known only for a plain, opaque rectangle.
    colour: Colour | None = None


class Paints:
    """A page's shapes and pictures, by the height at which they lie."""

    def __init__(self, paints: Iterable[Paint], height: float) -> None:
        self._step = max(height, 1) / _BANDS
        self._bands: dict[int, list[Paint]] = defaultdict(list)
        for paint in paints:
            for band in self._range(paint.box[1], paint.box[3]):
                self._bands[band].append(paint)

    def _range(self, top: float, bottom: float) -> range:
        return range(int(min(max(top / self._step, 0), _BANDS)), int(min(max(bottom / self._step, 0), _BANDS)) + 1)

    def on(self, box: Box) -> list[Paint]:
        """Those that reach well into the box, in the order in which they were painted."""
        if not self._bands:
            return []
        x0, y0, x1, y1 = box
        inset, rise = min((x1 - x0) / 3, 1.5), min((y1 - y0) / 3, 4)
        x0, y0, x1, y1 = x0 + inset, y0 + rise, x1 - inset, y1 - rise
        found = {
            paint.order: paint
            for band in self._range(y0, y1)
            for paint in self._bands.get(band, ())
            if paint.box[0] <= x1 and x0 <= paint.box[2] and paint.box[1] <= y1 and y0 <= paint.box[3]
        }
        return sorted(found.values())


def is_thick(box: Box) -> bool:
    return box[2] - box[0] > THIN and box[3] - box[1] > THIN


def blends_in(colour: Colour, opacity: float, beneath: Sequence[Paint]) -> bool:
    """On a picture or an odd shape, only text of the paper's colour is suspect."""
    ground = (beneath[-1].colour if beneath else None) or _WHITE
    return opacity < ALIKE or _are_alike(colour, ground)


@lru_cache(256)
def _are_alike(colour: Colour, ground: Colour) -> bool:
    return all(abs(one - other) < ALIKE for one, other in zip(colour, ground, strict=False))


def has_pictures(outline: Sequence[Any]) -> bool:
    return any(block[6] == _PICTURE for block in outline)


def may_hide_text(blocks: Sequence[dict[str, Any]], outline: Sequence[Any], height: float) -> bool:
    """`blocks` are a page's text and shapes in full, and `outline` its blocks with the pictures, each as painted."""
    pictures = Paints((Paint(block[5], block[:4]) for block in outline if block[6] == _PICTURE), height)
    if any(each.order > block[5] for block in outline if block[6] == _TEXT for each in pictures.on(block[:4])):
        return True
    shapes = Paints(_shapes(blocks), height)
    for order, block in enumerate(blocks):
        is_bare = block["type"] == _TEXT and not shapes.on(block["bbox"])
        for span in (span for line in block.get("lines", ()) for span in line["spans"] if not span["text"].isspace()):
            there = [] if is_bare else shapes.on(span["bbox"])
            if span["size"] < SPECK:
                return True
            if (there and there[-1].order > order) or blends_in(_colour(span["color"]), span["alpha"] / 255, there):
                return True
    return False


def _shapes(blocks: Sequence[dict[str, Any]]) -> Iterator[Paint]:
    for order, block in enumerate(blocks):
        if block["type"] != _SHAPE or not is_thick(box := block["bbox"]):
            continue
        colour = _colour(block["color"])
        if not block["stroked"]:
            yield Paint(order, box, colour=colour if block["isrect"] and block["alpha"] == 255 else None)
        # An outline hides nothing, unlike a stroke of a broad pen.
        elif blends_in(colour, 1, ()) or not block["isrect"]:
            yield Paint(order, box)


@lru_cache(256)
def _colour(packed: int) -> Colour:
    return tuple((packed >> shift & 255) / 255 for shift in (16, 8, 0))
