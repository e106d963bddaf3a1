"""Finds the text of a page that a reader does not see: covered, of its background's colour, or never painted.

Boxes and colours only raise a suspicion. Then the page is drawn with and without the
suspect glyphs, so clips, blends and see-through pictures count as they do in a viewer.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from pipeline.documents.readers.mupdf.paints import ALIKE, SPECK, THIN, Box, Colour, Paint, Paints, blends_in, is_thick
from pipeline.documents.readers.mupdf.sieve import Easel, Key

if TYPE_CHECKING:
    from PIL.Image import Image

_PICTURES = ("fill-image", "fill-imgmask")
_UNPAINTED = 3
#: Pixels within this many of 255 levels look alike.
_FAINT = 12
#: A glyph is hidden below the first share of its ink, and seen above the second.
_HIDDEN, _SEEN = 0.25, 0.5
_MOST_LAYERS, _SAMPLE = 5, 30
_INK = [255 * (level < 160) for level in range(256)]
_CHANGED = [255 * (level > _FAINT) for level in range(256)]


class _Glyph(NamedTuple):
    key: Key
    box: Box
    letter: str
    is_blank: bool
    is_painted: bool
    colour: Colour
    opacity: float


@dataclass(frozen=True)
class Hidden:
    glyphs: frozenset[Key] = frozenset()
    #: Some text is half covered, or something that cannot be read stands in its place.
    is_unclear: bool = False


def find_hidden(page: Any) -> Hidden:
    paints = Paints(_paints(page), max(page.rect.width, page.rect.height))
    glyphs = _glyphs(page)
    over = {glyph.key: paints.on(glyph.box) for glyph in glyphs if not glyph.is_blank}
    written = [glyph for glyph in glyphs if not glyph.is_blank]
    recognised = _ocr_layer(page, written, over)
    hidden: set[Key] = set()
    layers: dict[int, list[_Glyph]] = defaultdict(list)
    for glyph in written:
        later = [paint for paint in over[glyph.key] if paint.order > glyph.key[0]]
        if glyph.key in recognised:
            hidden |= {glyph.key} if _is_blotted(over[glyph.key]) else set()
        elif not glyph.is_painted:
            hidden.add(glyph.key)
        elif later or blends_in(glyph.colour, glyph.opacity, over[glyph.key]):
            # A glyph and the one that replaces it lie under different numbers of shapes, and are tried apart.
            layers[min(len(later), _MOST_LAYERS)].append(glyph)
    unseen, is_unclear = _try_by_drawing(page, layers, {glyph.key for glyph in glyphs})
    hidden |= unseen
    for word in _words(glyphs):
        left = [glyph for glyph in word if glyph.key not in hidden]
        if len(left) < len(word) and not any(glyph.letter.isalnum() for glyph in left):
            # A comma's tail may hang out under the box.
            hidden |= {glyph.key for glyph in left}
        elif any(glyph.letter.isdigit() for glyph in left):
            # What is left of a number, with whatever was written into it, cannot be put together for sure.
            is_unclear = is_unclear or any(glyph.key in hidden and glyph.letter.isdigit() for glyph in word)
    return Hidden(_with_blanks(glyphs, hidden), is_unclear)


def _words(glyphs: Sequence[_Glyph]) -> Iterator[list[_Glyph]]:
    word: list[_Glyph] = []
    for glyph in glyphs:
        if word and (glyph.letter.isspace() or not _adjoins(word[-1], glyph)):
            yield word
            word = []
        word += [] if glyph.is_blank else [glyph]
    yield word


def _adjoins(left: _Glyph, right: _Glyph) -> bool:
    reach = (left.box[3] - left.box[1]) / 6
    is_alike = (left.colour, left.is_painted) == (right.colour, right.is_painted)
    return is_alike and abs(right.box[0] - left.box[2]) < reach and abs(right.box[3] - left.box[3]) < reach


def _paints(page: Any) -> list[Paint]:
    log = page.get_bboxlog()
    paints = [
        Paint(order, box, kind in _PICTURES)
        for order, (kind, box) in enumerate(log)
        if kind in (*_PICTURES, "fill-shade")
    ]
    if not any(kind.endswith("-path") and is_thick(box) for kind, box in log):
        return paints
    for shape in page.get_cdrawings():
        box = shape["rect"]
        if "f" in shape["type"] and is_thick(box):
            is_plain = shape.get("fill_opacity") == 1 and len(shape["items"]) <= 4 and _is_rectangle(shape["items"])
            paints.append(Paint(shape["seqno"], box, colour=shape.get("fill") if is_plain else None))
        elif "s" in shape["type"] and (reach := (shape.get("width") or 0) / 2) > THIN / 2:
            paints.append(Paint(shape["seqno"], (box[0] - reach, box[1] - reach, box[2] + reach, box[3] + reach)))
    return paints


def _is_rectangle(items: Sequence[Any]) -> bool:
    if len(items) == 1:
        return bool(items[0][0] == "re")
    return all(item[0] == "l" and (item[1][0] == item[2][0] or item[1][1] == item[2][1]) for item in items)


def _glyphs(page: Any) -> list[_Glyph]:
    glyphs: list[_Glyph] = []
    places: Counter[int] = Counter()
    for span in page.get_texttrace():
        order, is_painted = span["seqno"], span["type"] != _UNPAINTED and span["opacity"] > 0
        for letter, shape, _, box in span["chars"]:
            is_blank = shape < 0 or letter in (0x20, 0xA0)
            # Some fonts state a size that says nothing of their letters'.
            is_speck = span["size"] < SPECK and 0 < max(box[2] - box[0], box[3] - box[1]) < SPECK * 1.5
            looks = is_blank, is_painted and not is_speck, span["color"], span["opacity"]
            glyphs.append(_Glyph((order, places[order]), box, chr(max(letter, 0)), *looks))
            places[order] += 1
    return glyphs


def _ocr_layer(page: Any, glyphs: Sequence[_Glyph], over: dict[Key, list[Paint]]) -> set[Key]:
    """A scanner puts the words that it has read on its picture, unpainted, or else under it."""
    unpainted, under, shown = set[Key](), list[_Glyph](), 0
    for glyph in glyphs:
        pictures = [paint for paint in over[glyph.key] if paint.is_picture]
        if pictures and not glyph.is_painted:
            unpainted.add(glyph.key)
        elif pictures and pictures[-1].order > glyph.key[0]:
            under.append(glyph)
        else:
            shown += bool(pictures)
    # On a letterhead most words are painted, and a patch covers only a few.
    layer = unpainted if len(unpainted) > shown else set()
    if len(under) > len(glyphs) * 2 / 3:
        # A watermark lies over them all too, and lets them through.
        sample = [under[place] for place in range(0, len(under), len(under) // _SAMPLE + 1)]
        if len(_try_by_drawing(page, {0: sample}, ())[0]) > len(sample) * 0.9:
            layer |= {glyph.key for glyph in under}
    return layer


def _is_blotted(paints: Sequence[Paint]) -> bool:
    """Whether a part of a scan was painted out. A coloured box is a highlight."""
    top = paints[-1].colour
    return top is not None and max(top) - min(top) < ALIKE


def _try_by_drawing(page: Any, layers: dict[int, list[_Glyph]], every: Collection[Key]) -> tuple[set[Key], bool]:
    if not layers:
        return set(), False
    from PIL import ImageChops

    x0, y0, x1, y1 = zip(*(glyph.box for glyphs in layers.values() for glyph in glyphs), strict=True)
    easel = Easel(page, (min(x0), min(y0), max(x1), max(y1)))
    whole = _picture(easel.draw_without(())[0])
    unseen, covered, halves = set[Key](), list[Box](), 0
    for depth, glyphs in layers.items():
        rest, alone = map(_picture, easel.draw_without({glyph.key for glyph in glyphs}))
        ink = alone.point(_INK)
        changes = ImageChops.difference(whole, rest).point(_CHANGED * 3).convert("L")
        for glyph in glyphs:
            box = easel.in_pixels(glyph.box)
            levels = changes.crop(box).histogram(ink.crop(box))
            if not (amount := sum(levels)):
                continue
            share = 1 - levels[0] / amount
            if share < _HIDDEN:
                unseen.add(glyph.key)
                covered += [box] if depth else []
            halves += _HIDDEN <= share < _SEEN
    return unseen, halves > 1 or _shows_something_else(easel, covered, every)


def _shows_something_else(easel: Easel, covered: Sequence[Box], every: Collection[Key]) -> bool:
    """Whether the cover bears marks of its own, such as a figure in a pasted picture."""
    if not covered:
        return False
    bare = _picture(easel.draw_without(every)[0]).convert("L")
    marked = 0
    for x0, y0, x1, y1 in covered:
        middle = bare.crop((x0, y0 + (y1 - y0) // 4, x1, y1 - (y1 - y0) // 4))
        # A table's rule runs right across or right down, and so leaves each row, or each column, of one shade.
        marked += _varies(middle) and _varies(middle.rotate(90, expand=True))
    return marked > 1 or marked == len(covered)


def _varies(picture: "Image") -> bool:
    pixels, width = picture.tobytes(), max(picture.width, 1)
    rows = (pixels[start : start + width] for start in range(0, len(pixels), width))
    return any(max(row) - min(row) > 80 for row in rows)


def _picture(pixmap: Any) -> "Image":
    from PIL import Image

    return Image.frombytes("RGB" if pixmap.n == 3 else "L", (pixmap.width, pixmap.height), pixmap.samples)


def _with_blanks(glyphs: Sequence[_Glyph], hidden: set[Key]) -> frozenset[Key]:
    """A space, or a ligature's second letter, goes with the glyph before it."""
    for glyph in glyphs:
        order, place = glyph.key
        if glyph.is_blank and (order, place - 1) in hidden:
            hidden.add(glyph.key)
    return frozenset(hidden)
