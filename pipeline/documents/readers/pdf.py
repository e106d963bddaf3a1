"""Reads a PDF: its text layer where that is sound, OCR where it is not, and the files embedded in it."""

import re
from contextlib import AbstractContextManager
from dataclasses import replace
from typing import TYPE_CHECKING

from pipeline.documents.identify.sniffing import pdf_start
from pipeline.documents.readers.embedded import read_embedded
from pipeline.documents.readers.garbling import is_garbled
from pipeline.documents.readers.layout import text_of
from pipeline.documents.readers.mupdf import Pdf, open_pdf
from pipeline.documents.readers.paging import index_of, require_ocr
from pipeline.documents.request import Readout, Request
from pipeline.item.content import Content, Page
from pipeline.item.controls import Control, corrupt, too_much
from pipeline.item.findings import Finding, Grade

if TYPE_CHECKING:
    from PIL.Image import Image

#: A page with fewer words may be a scan under a fax header, a stamp or a scanner app's signature.
FEW_WORDS = 40
SCAN_SHARE = 0.25

_OBJECT = re.compile(rb"\d\s+\d+\s+obj\b")


def read(request: Request) -> Readout:
    if is_truncated(request.file.data):
        raise corrupt("The PDF is cut short: its end is missing.")
    with _open(request) as pdf:
        if not pdf.page_count:
            raise corrupt("The PDF has no page that can be read.")
        if pdf.page_count > request.settings.max_pages:
            raise too_much("pages", request.settings.max_pages, "max_pages")
        embedded = read_embedded(pdf, request)
        if embedded.container:
            return embedded
        pages, findings = _read_pages(pdf, request)
        findings = [_encryption(pdf), *embedded.findings, *findings]
    content = replace(embedded.content or Content(""), text=text_of(pages), pages=tuple(pages))
    return Readout(content, tuple(findings))


def read_page(request: Request, number: int) -> Page:
    with _open(request) as pdf:
        index = index_of(number, pdf.page_count)
        page = pdf.upright_text_layer(index)
        if not _needs_ocr(pdf, index, page):
            return page
        require_ocr(1, request)
        return _recognise(pdf, index, request)[0]


def draw_page(request: Request, number: int, long_side: int) -> "Image":
    from PIL import Image

    with _open(request) as pdf:
        index = index_of(number, pdf.page_count)
        return Image.frombytes(*pdf.raster(index, long_side / max(pdf.size(index)), colour=True))


def is_truncated(data: bytes) -> bool:
    """MuPDF would rebuild the rest and call it whole.

    Padding or a web page may follow the last `%%EOF`. Objects may not: then that mark closed an earlier revision,
    or the first page of a linearised file.
    """
    end = data.rfind(b"%%EOF")
    tail = data[end + 1 :]
    if end >= 0 and not _OBJECT.search(tail):
        return False
    return tail.rfind(b"startxref") <= tail.rfind(b"obj")


def _open(request: Request) -> AbstractContextManager[Pdf]:
    data = request.file.data
    return open_pdf(data[pdf_start(data) :], request.password)


def _read_pages(pdf: Pdf, request: Request) -> tuple[list[Page], list[Finding]]:
    # Damage met so far was in no page.
    pdf.lost_something()
    pages, damaged, scans = [], [], []
    for index in range(pdf.page_count):
        pages.append(pdf.upright_text_layer(index))
        if pdf.lost_something():
            damaged.append(index + 1)
        if _needs_ocr(pdf, index, pages[-1]):
            scans.append(index)
    if not scans:
        return pages, [_structure(pdf, pages, damaged)]

    from pipeline.documents.scans.recognition import check_confidence

    require_ocr(len(scans), request)
    confidences = []
    for index in scans:
        pages[index], confidence = _recognise(pdf, index, request)
        confidences.append(confidence)
        if pdf.lost_something():
            damaged.append(index + 1)
    return pages, [check_confidence(confidences, request.settings), _structure(pdf, pages, damaged)]


def _needs_ocr(pdf: Pdf, index: int, page: Page) -> bool:
    if is_garbled(page.words):
        return True
    if len(page.words) >= FEW_WORDS:
        return False
    if not page.words:
        return pdf.picture_share(index) > 0 or pdf.outlines(index) > 0
    return pdf.picture_share(index) >= SCAN_SHARE or pdf.outlines(index) > 3 * FEW_WORDS


def _recognise(pdf: Pdf, index: int, request: Request) -> tuple[Page, float | None]:
    from PIL import Image

    from pipeline.documents.scans.recognition import ocr_scale, recognise, with_text_layer

    size = pdf.size(index)
    picture = Image.frombytes(*pdf.raster(index, ocr_scale(*size), colour=False))
    page, confidence = recognise(picture, size, request)
    layer = pdf.text_layer(index)
    if is_garbled(layer.words):
        return page, confidence or 0.0
    return with_text_layer(page, layer) if page.words else pdf.upright_text_layer(index), confidence


def _encryption(pdf: Pdf) -> Finding:
    return Control.ENCRYPTION.passed("It is encrypted, and it opened." if pdf.encrypted else "")


def _structure(pdf: Pdf, pages: list[Page], damaged: list[int]) -> Finding:
    if damaged and not any(page.words for page in pages):
        raise corrupt("The PDF's pages are damaged.")
    if damaged:
        return Control.STRUCTURE.found(Grade.DOUBTED, f"Page {damaged[0]} is damaged, so text may be missing.")
    if pdf.obscured:
        detail = f"Something is drawn over text on page {min(pdf.obscured)}, and what is seen there cannot be read."
        return Control.STRUCTURE.found(Grade.DOUBTED, detail)
    if pdf.has("NeedsRendering"):
        return Control.STRUCTURE.found(Grade.DOUBTED, "It is an XFA form, whose pages only Adobe Reader can draw.")
    if pdf.repaired:
        return Control.STRUCTURE.found(Grade.FLAGGED, "The PDF's index was wrong, and was rebuilt.")
    return Control.STRUCTURE.passed()
