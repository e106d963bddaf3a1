"""An open PDF: its words, its pictures and the files in it."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise
from typing import Any, NamedTuple

import pymupdf

from pipeline.core.text import storable
from pipeline.documents.readers.layout import turned_page, without_overprint
from pipeline.documents.readers.mupdf.hidden import find_hidden
from pipeline.documents.readers.mupdf.paints import has_pictures, may_hide_text
from pipeline.documents.readers.mupdf.sieve import text_without
from pipeline.documents.readers.mupdf.superscripts import with_cents_read, with_raised_digits
from pipeline.item.content import Page, Word
from pipeline.item.controls import corrupt, locked

pymupdf.TOOLS.mupdf_display_errors(False)

#: Without the other flags, ligatures come as their letters and a glyph with no known letter as U+FFFD.
_FLAGS = pymupdf.TEXT_MEDIABOX_CLIP
#: MuPDF reads on past damage, and says so only in warnings. These are the ones after which something is missing.
_LOSS = re.compile(
    r"zlib error|read error|cannot load object|content stream is not a stream|non-page object|cannot find page"
    r"|syntax error in content stream|too many syntax errors|corrupt object stream|premature end of file in jpeg"
)
_NO_MEMORY = re.compile(r"(?:[mc]|re)alloc.* failed|out of memory")


class Raster(NamedTuple):
    mode: str
    size: tuple[int, int]
    samples: bytes


class EmbeddedFile(NamedTuple):
    name: str
    data: bytes


@contextmanager
def open_pdf(data: bytes, password: str | None) -> Iterator["Pdf"]:
    pymupdf.TOOLS.reset_mupdf_warnings()
    try:
        document = pymupdf.open(stream=data, filetype="pdf")
    except pymupdf.FileDataError:
        if re.search(rb"/Encrypt\s*(?:\d+ \d+ R|<<)", data):
            raise locked(password) from None
        raise corrupt("It starts as a PDF, but is too damaged to open.") from None
    with document:
        if document.needs_pass and not (password and document.authenticate(password)):
            raise locked(password)
        try:
            yield Pdf(document)
        except (RuntimeError, pymupdf.mupdf.FzErrorBase) as error:
            if _NO_MEMORY.search(str(error)):
                raise MemoryError from None
            raise


class Pdf:
    def __init__(self, document: Any) -> None:
        self._document = document
        self._catalog = document.pdf_catalog()
        self._loaded: tuple[int, Any] = (-1, None)
        #: The pages read so far on which it cannot be told what text is seen, counted from 1.
        self.obscured: set[int] = set()
        self.page_count: int = document.page_count
        self.repaired: bool = document.is_repaired
        self.encrypted: bool = bool(document.metadata.get("encryption"))

    def has(self, key: str) -> bool:
        """Whether the catalog has a value at this path, such as `Names/JavaScript`."""
        return self._document.xref_get_key(self._catalog, key)[1] not in ("null", "false")

    def lost_something(self) -> bool:
        """Whether MuPDF has skipped damaged data since the last call."""
        warnings = pymupdf.TOOLS.mupdf_warnings()
        if _NO_MEMORY.search(warnings):
            raise MemoryError
        return _LOSS.search(warnings) is not None

    def text_layer(self, index: int) -> Page:
        """The page's own words that are seen, form fields included, as it is shown."""
        return with_cents_read(self._layer(index)[0])

    def upright_text_layer(self, index: int) -> Page:
        shown, layer, words = self._layer(index)
        if _runs_level(words) and not self._page(index).rotation:
            return with_cents_read(shown)
        angle = _main_angle(layer) + self._page(index).rotation
        rotation = -round(angle / 90) * 90
        skew = round(-angle - rotation, 2)
        return with_cents_read(turned_page(shown, rotation % 360, skew if 0.2 <= abs(skew) <= 10 else 0.0))

    def picture_share(self, index: int) -> float:
        """How much of the page its pictures cover."""
        page = self._page(index)
        if not page.get_images() and b"BI" not in page.read_contents():
            return 0.0
        covered = sum(abs(pymupdf.Rect(box)) for kind, box in page.get_bboxlog() if kind.startswith("fill-im"))
        return float(covered / (abs(page.rect) or 1))

    def outlines(self, index: int) -> int:
        """How many filled shapes of a letter's or a word's height it has: text that was turned into curves."""
        boxes = (box for kind, box in self._page(index).get_bboxlog() if kind == "fill-path")
        return sum(y1 - y0 > 2 and x1 - x0 > 1 for x0, y0, x1, y1 in boxes)

    def size(self, index: int) -> tuple[float, float]:
        box = self._page(index).rect
        return box.width, box.height

    def raster(self, index: int, scale: float, *, colour: bool) -> Raster:
        space = pymupdf.csRGB if colour else pymupdf.csGRAY
        pixmap = self._page(index).get_pixmap(matrix=pymupdf.Matrix(scale, scale), colorspace=space)
        raster = Raster("RGB" if colour else "L", (pixmap.width, pixmap.height), pixmap.samples)
        # MuPDF would keep every scan that it has decoded.
        pymupdf.TOOLS.store_shrink(100)
        return raster

    def attachments(self) -> Iterator[EmbeddedFile]:
        """PyMuPDF's own list misses nested name trees, and files that only `AF` or an annotation points to."""
        seen = set()
        for specification in self._file_specifications():
            stream = pymupdf.mupdf.pdf_dict_getp(specification, "EF/F")
            if not pymupdf.mupdf.pdf_is_stream(stream):
                stream = pymupdf.mupdf.pdf_dict_getp(specification, "EF/UF")
            if pymupdf.mupdf.pdf_is_stream(stream) and (number := pymupdf.mupdf.pdf_to_num(stream)) not in seen:
                seen.add(number)
                names = (pymupdf.mupdf.pdf_dict_gets(specification, key) for key in ("UF", "F"))
                name = next(filter(None, map(pymupdf.mupdf.pdf_to_text_string, names)), "")
                yield EmbeddedFile(storable(name), self._document.xref_stream(number))

    def _file_specifications(self) -> Iterator[Any]:
        mupdf = pymupdf.mupdf
        document = mupdf.pdf_specifics(self._document.this)
        if self.has("Names/EmbeddedFiles"):
            tree = mupdf.pdf_load_name_tree(document, mupdf.pdf_new_name("EmbeddedFiles"))
            yield from (mupdf.pdf_dict_get_val(tree, place) for place in range(mupdf.pdf_dict_len(tree)))
        if self.has("AF"):
            yield from _items(mupdf.pdf_dict_getp(mupdf.pdf_trailer(document), "Root/AF"))
        for index in range(self.page_count):
            annotations = mupdf.pdf_dict_gets(mupdf.pdf_lookup_page_obj(document, index), "Annots")
            yield from (mupdf.pdf_dict_gets(annotation, "FS") for annotation in _items(annotations))

    def _page(self, index: int) -> Any:
        if self._loaded[0] != index:
            self._loaded = index, self._document.load_page(index)
        return self._loaded[1]

    def _layer(self, index: int) -> tuple[Page, Any, list[Any]]:
        page = self._page(index)
        layer, blocks = self._seen_layer(index)
        spans = [
            {**span, "dir": line["dir"]}
            for block in blocks
            for line in block.get("lines", ())
            for span in line["spans"]
        ]
        found = layer.extractWORDS()
        words = without_overprint([Word(storable(text), x0, y0, x1, y1) for x0, y0, x1, y1, text, _, _, _ in found])
        words = with_raised_digits(words, spans)
        width, height = self.size(index)
        # MuPDF gives the boxes as they lie before the page's own /Rotate.
        if rotation := page.rotation:
            stored = Page(height, width, words) if rotation % 180 else Page(width, height, words)
            words = turned_page(stored, rotation).words
        return Page(width, height, words), layer, found

    def _seen_layer(self, index: int) -> tuple[Any, list[dict[str, Any]]]:
        page = self._page(index)
        layer = page.get_textpage(flags=_FLAGS | pymupdf.TEXT_COLLECT_VECTORS | pymupdf.TEXT_PRESERVE_IMAGES)
        outline = layer.extractBLOCKS()
        if has_pictures(outline):
            # To list the blocks in full would copy each picture.
            layer = page.get_textpage(flags=_FLAGS | pymupdf.TEXT_COLLECT_VECTORS)
        blocks = layer.extractDICT()["blocks"]
        if not may_hide_text(blocks, outline, max(self.size(index))):
            return layer, blocks
        hidden = find_hidden(page)
        if hidden.is_unclear:
            self.obscured.add(index + 1)
        if not hidden.glyphs:
            return layer, blocks
        layer = text_without(page, hidden.glyphs, _FLAGS)
        return layer, layer.extractDICT()["blocks"]


def _items(array: Any) -> Iterator[Any]:
    return (pymupdf.mupdf.pdf_array_get(array, place) for place in range(pymupdf.mupdf.pdf_array_len(array)))


def _runs_level(words: list[Any]) -> bool:
    """A quick yes for the usual page, on which most words follow their neighbour to the right, at its height."""
    steps = [(left, right) for left, right in pairwise(words) if left[5:7] == right[5:7]]
    level = sum(right[0] > left[0] and abs(right[3] - left[3]) < 0.01 for left, right in steps)
    return not words or level > max(len(steps) * 0.8, len(words) * 0.2)


def _main_angle(layer: Any) -> float:
    """The direction in which most of the text runs, in degrees clockwise."""
    letters: Counter[float] = Counter()
    for block in layer.extractDICT()["blocks"]:
        for line in block.get("lines", ()):
            across, down = line["dir"]
            # Vertical Chinese and Japanese run down a page that is upright.
            angle = 0.0 if line["wmode"] else round(math.degrees(math.atan2(down, across)), 1)
            letters[angle] += sum(len(span["text"]) for span in line["spans"])
    return max(letters, key=letters.__getitem__, default=0.0)
