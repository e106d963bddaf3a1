"""Draws a page for a person to look at. This runs in the sandbox."""

import io

from pipeline.documents.examination import blaming_the_file
from pipeline.documents.identify.kinds import Family
from pipeline.documents.identify.sniffing import sniff
from pipeline.documents.request import Request
from pipeline.item.controls import Control, Stop

LONG_SIDE_PIXELS = 1800


def render(request: Request, number: int, turn: tuple[int, float] | None) -> bytes:
    from pipeline.documents.readers import image, pdf
    from pipeline.documents.scans.straightening import turned

    family = sniff(request.file).family
    if family not in (Family.PDF, Family.IMAGE):
        raise Stop(Control.TYPE.stopped("Only a PDF or an image has pages to show."))
    with blaming_the_file(request):
        reader = pdf if family is Family.PDF else image
        if turn is None:
            page = reader.read_page(request, number)
            turn = page.rotation, page.skew
        picture = turned(reader.draw_page(request, number, LONG_SIDE_PIXELS), *turn)
        png = io.BytesIO()
        picture.save(png, "PNG", compress_level=3)
        return png.getvalue()
