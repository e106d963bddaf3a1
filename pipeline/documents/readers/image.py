"""Reads a scan, a fax or a photo. Each frame of a TIFF is a page."""

import io
from collections.abc import Iterator
from contextlib import contextmanager

from PIL import Image, ImageFile, ImageOps

from pipeline.documents.identify import kinds
from pipeline.documents.identify.sniffing import sniff
from pipeline.documents.readers.layout import text_of
from pipeline.documents.readers.paging import index_of, require_ocr
from pipeline.documents.request import Readout, Request
from pipeline.documents.scans.recognition import check_confidence, ocr_scale, recognise
from pipeline.item.content import Content, Page
from pipeline.item.controls import Control, corrupt, too_much

#: Pillow reads many more, some through outside programs.
FORMATS = ("PNG", "JPEG", "GIF", "TIFF", "BMP", "WEBP", "AVIF", "JPEG2000")
A4_LONG_SIDE = 842
#: An icon or a spacer has no room for a line of text.
LEAST_PIXELS = (24, 100)
#: Small print is enlarged for OCR. Beyond this there is only blur to enlarge.
MOST_ENLARGEMENT = 3

# Our own limit applies instead.
Image.MAX_IMAGE_PIXELS = None


def read(request: Request) -> Readout:
    with _open(request) as image:
        count = _page_count(image)
        if _is_tiny(image):
            _frame(image, 0, request)
            return Readout(Content("", pages=(Page(*_points(image), ()),)), (Control.OCR.passed("It is too small."),))
        if request.tesseract is None:
            # A damaged picture should not wait its turn for OCR to fail.
            _frame(image, count - 1, request)
        require_ocr(count, request)
        pages, confidences = zip(*(_recognise(image, index, request) for index in range(count)), strict=True)
    return Readout(Content(text_of(pages), pages=pages), (check_confidence(confidences, request.settings),))


def read_page(request: Request, number: int) -> Page:
    with _open(request) as image:
        index = index_of(number, _page_count(image))
        if _is_tiny(image):
            return Page(*_points(image), ())
        require_ocr(1, request)
        return _recognise(image, index, request)[0]


def draw_page(request: Request, number: int, long_side: int) -> Image.Image:
    with _open(request) as image:
        frame = _frame(image, index_of(number, _page_count(image)), request, "RGB")
        width, height = _points(frame)
        return _resized(frame, (width, height), min(long_side, max(frame.size)) / max(width, height))


@contextmanager
def _open(request: Request) -> Iterator[ImageFile.ImageFile]:
    formats: tuple[str, ...] = FORMATS
    if sniff(request.file) is kinds.HEIC:
        from pi_heif import register_heif_opener

        register_heif_opener(decode_threads=1)
        formats = ("HEIF", "AVIF")
    try:
        image = Image.open(io.BytesIO(request.file.data), formats=formats)
    except OSError:
        raise corrupt("The image is cut short or damaged.") from None
    with image:
        yield image


def _page_count(image: ImageFile.ImageFile) -> int:
    # In other formats, further frames are an animation or a preview.
    return int(getattr(image, "n_frames", 1)) if image.format == "TIFF" else 1


def _is_tiny(image: Image.Image) -> bool:
    return min(image.size) < LEAST_PIXELS[0] or max(image.size) < LEAST_PIXELS[1]


def _frame(image: ImageFile.ImageFile, index: int, request: Request, mode: str = "L") -> Image.Image:
    """As a viewer shows it: turned as its camera noted, and on white."""
    image.seek(index)
    if image.width * image.height > request.settings.max_megapixels * 10**6:
        raise too_much("megapixels", request.settings.max_megapixels, "max_megapixels")
    image.draft(mode, None)
    try:
        ImageOps.exif_transpose(image, in_place=True)
    except OSError:
        raise corrupt("The image is cut short or damaged.") from None
    if image.mode.startswith("I"):
        return image.point(lambda level: level / 256).convert(mode)
    if not image.has_transparency_data:
        return image.convert(mode)
    layered = image if image.mode in ("RGBA", "LA") else image.convert("RGBA")
    frame = Image.new(mode, image.size, "white")
    frame.info = image.info
    frame.paste(layered.convert(mode), mask=layered.getchannel("A"))
    return frame


def _points(frame: Image.Image) -> tuple[float, float]:
    """A scanner states its resolution, and a fax's pixels are not square. A camera's 72 dpi means nothing."""
    across, down = (float(dpi) for dpi in frame.info.get("dpi", (0, 0)))
    if across >= 100 and down >= 90 and 200 <= max(frame.width / across, frame.height / down) * 72 <= 1700:
        return frame.width * 72 / across, frame.height * 72 / down
    # A till receipt is long and narrow.
    scale = max(A4_LONG_SIDE / max(frame.size), min(226 / min(frame.size), 1))
    return frame.width * scale, frame.height * scale


def _recognise(image: ImageFile.ImageFile, index: int, request: Request) -> tuple[Page, float | None]:
    frame = _frame(image, index, request)
    size = _points(frame)
    frame = _resized(frame, size, min(ocr_scale(*size), MOST_ENLARGEMENT * frame.width / size[0]))
    return recognise(frame, size, request)


def _resized(frame: Image.Image, size: tuple[float, float], scale: float) -> Image.Image:
    return frame.resize((max(round(size[0] * scale), 1), max(round(size[1] * scale), 1)), Image.Resampling.BICUBIC)
