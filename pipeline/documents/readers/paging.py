"""What PDFs and images have in common."""

from pipeline.documents.request import NeedsOcr, Request
from pipeline.item.controls import corrupt, too_much


def index_of(number: int, count: int) -> int:
    if not 1 <= number <= count:
        raise corrupt(f"It has no page {number}: its pages are 1 to {count}.")
    return number - 1


def require_ocr(pages: int, request: Request) -> None:
    if pages > request.settings.max_ocr_pages:
        raise too_much("scanned pages", request.settings.max_ocr_pages, "max_ocr_pages")
    if request.tesseract is None:
        raise NeedsOcr(pages)
