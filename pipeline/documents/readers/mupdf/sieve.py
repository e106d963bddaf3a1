"""Runs a page through MuPDF with some of its glyphs left out."""

import math
from collections.abc import Callable, Collection
from typing import Any

import pymupdf
from pymupdf import mupdf

from pipeline.documents.readers.mupdf.paints import Box

#: A glyph, by the number of the operation that paints it and its place in that, as PyMuPDF's traces count them.
Key = tuple[int, int]

_SCALE, _MOST_PIXELS = 2.0, 4_000_000
_PAINTS = ("fill_path", "stroke_path", "fill_shade", "fill_image", "fill_image_mask")
_WRITES = ("fill_text", "stroke_text", "ignore_text")
_OTHERS = (
    *("clip_path", "clip_stroke_path", "clip_text", "clip_stroke_text", "clip_image_mask", "pop_clip"),
    *("begin_mask", "begin_group", "end_group", "begin_metatext", "end_metatext"),
)


def text_without(page: Any, left_out: Collection[Key], flags: int) -> Any:
    layer = mupdf.FzStextPage(mupdf.FzRect(*_bounds(page)))
    _run(page, 1, left_out, mupdf.fz_new_stext_device(layer, mupdf.FzStextOptions(flags)))
    return pymupdf.TextPage(layer)


class Easel:
    """Draws one part of a page, as it lies before the page's own /Rotate."""

    def __init__(self, page: Any, part: Box) -> None:
        area = pymupdf.Rect(part) & _bounds(page)
        self._page, self._scale = page, min(_SCALE, math.sqrt(_MOST_PIXELS / max(abs(area), 1)))
        x0, y0, x1, y1 = (area * self._scale).irect
        self._area = pymupdf.IRect(x0, y0, max(x1, x0 + 1), max(y1, y0 + 1))

    def draw_without(self, left_out: Collection[Key]) -> tuple[Any, Any]:
        """The part without these glyphs, and these glyphs alone in black."""
        rest, alone = self._blank(pymupdf.csRGB), self._blank(pymupdf.csGRAY)
        devices = (mupdf.fz_new_draw_device(mupdf.FzMatrix(), each.this) for each in (rest, alone))
        _run(self._page, self._scale, left_out, *devices)
        # MuPDF would keep every picture that it has decoded.
        pymupdf.TOOLS.store_shrink(100)
        return rest, alone

    def _blank(self, space: Any) -> Any:
        area = self._area
        # PyMuPDF's own blank pixmap allows for spot colours, which makes drawing ten times slower.
        pixmap = mupdf.fz_new_pixmap_with_bbox(
            space.this, mupdf.FzIrect(area.x0, area.y0, area.x1, area.y1), mupdf.FzSeparations(), 0
        )
        mupdf.fz_clear_pixmap_with_value(pixmap, 255)
        return pymupdf.Pixmap("raw", pixmap)

    def in_pixels(self, box: Box) -> Box:
        """Within what is drawn, so a box that lies off the page is empty."""
        area = self._area
        x0, x1 = (min(max(edge * self._scale, area.x0), area.x1) - area.x0 for edge in box[::2])
        y0, y1 = (min(max(edge * self._scale, area.y0), area.y1) - area.y0 for edge in box[1::2])
        return math.floor(x0), math.floor(y0), math.ceil(max(x0, x1)), math.ceil(max(y0, y1))


def _bounds(page: Any) -> Any:
    return page.rect * page.derotation_matrix


def _run(page: Any, scale: float, left_out: Collection[Key], *devices: Any) -> None:
    sieve = _Sieve(left_out, *devices)
    matrix = page.derotation_matrix * pymupdf.Matrix(scale, scale)
    mupdf.fz_run_page(page.this, sieve, mupdf.FzMatrix(*matrix), mupdf.FzCookie())
    for device in (sieve, *devices):
        mupdf.fz_close_device(device)


class _Sieve(mupdf.FzDevice2):  # type: ignore[misc]
    """Passes all on to `target`, but for the glyphs that it leaves out, which go to `aside`."""

    def __init__(self, left_out: Collection[Key], target: Any, aside: Any = None) -> None:
        super().__init__()
        self.left_out, self.target, self.aside = left_out, target, aside
        self.count, self.touched = 0, {order for order, _ in left_out}
        for name in (*_PAINTS, *_WRITES, *_OTHERS, "end_mask"):
            getattr(self, f"use_virtual_{name}")()

    def end_mask(self, _: Any, function: Any) -> None:
        mupdf.ll_fz_end_mask_tr(self.target.m_internal, function)

    def sift(self, text: Any, matrix: Any) -> Any:
        kept, taken = mupdf.FzText(), mupdf.FzText()
        place, span = 0, text.head
        while span:
            glyphs = mupdf.FzTextSpan(span)
            for index in range(span.len):
                glyph, shape = glyphs.items(index), span.trm
                at = mupdf.FzMatrix(shape.a, shape.b, shape.c, shape.d, glyph.x, glyph.y)
                into = taken if (self.count, place + index) in self.left_out else kept
                letter = glyph.adv, glyph.gid, glyph.ucs, glyph.cid
                manner = span.wmode, span.bidi_level, span.markup_dir, span.language
                mupdf.ll_fz_show_glyph_aux(into.m_internal, span.font, at.internal(), *letter, *manner)
            place, span = place + span.len, span.next
        if self.aside:
            grey = mupdf.FzColorspace(mupdf.FzColorspace.Fixed_GRAY)
            mupdf.fz_fill_text(self.aside, taken, mupdf.FzMatrix(matrix), grey, (0,), 1, mupdf.FzColorParams())
        return kept


def _passing_on(name: str) -> Callable[..., None]:
    # The Python wrapper of `fill_text` wants its colour as a tuple, and a device is given a pointer.
    call = getattr(mupdf._mupdf, f"ll_fz_{name}")

    def pass_on(sieve: _Sieve, _: Any, *given: Any) -> None:
        if name in _WRITES and sieve.count in sieve.touched:
            kept = sieve.sift(given[0], given[2 if name == "stroke_text" else 1])
            given = (kept.m_internal, *given[1:])
        call(sieve.target.m_internal, *given)
        sieve.count += name in _PAINTS or name in _WRITES

    return pass_on


for _name in (*_PAINTS, *_WRITES, *_OTHERS):
    setattr(_Sieve, _name, _passing_on(_name))
