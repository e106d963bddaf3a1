import io

import pymupdf
import pytest
from PIL import Image

from pipeline.core.settings.validation import ValidationSettings
from pipeline.documents.readers import pdf
from pipeline.documents.request import Request
from pipeline.item.message import File
from tests.support import files

WHITE, BLACK, NAVY = (1, 1, 1), (0, 0, 0), (0, 0, 0.4)
FIGURE = pymupdf.Rect(298, 89, 360, 104)
PROSE = "Payment is due within thirty days of the date that is shown above"


def drawn(*steps, rotation=0):
    """A page with enough words not to be taken for a scan."""
    document = pymupdf.open()
    page = document.new_page()
    for step in steps:
        step(page)
    page.insert_text((60, 600), "\n".join([PROSE] * 4))
    page.set_rotation(rotation)
    return document.tobytes()


def read(data):
    reading = pdf.read(Request(File("1", None, data), ValidationSettings()))
    doubted = any(finding.verdict == "doubted" for finding in reading.findings)
    return " ".join(reading.content.text.replace(PROSE, "").split()), doubted


def write(text, x=300, y=100, **style):
    return lambda page: page.insert_text((x, y), text, **style)


def box(fill=WHITE, area=FIGURE, **style):
    return lambda page: page.draw_rect(area, color=None, fill=fill, **style)


def picture(image, area=FIGURE):
    stream = io.BytesIO()
    image.save(stream, "PNG")
    return lambda page: page.insert_image(area, stream=stream.getvalue(), keep_proportion=False)


def annotation(page):
    cover = page.add_rect_annot(FIGURE)
    cover.set_colors(stroke=WHITE, fill=WHITE)
    cover.update()


def clipped_box(page):
    """A box as large as the page, of which only a corner is painted."""
    stream = page.get_contents()[-1]
    page.parent.update_stream(stream, page.parent.xref_stream(stream) + b" q 0 0 9 9 re W n 1 g 0 0 600 900 re f Q")


LABEL, OLD, NEW = write("Total", 200), write("1,480.00"), write("1,230.00")
COVERS = {
    "white box": box(),
    "tinted box": box((0.9, 0.9, 0.7)),
    "rounded box": box(radius=0.1),
    "thick line": lambda page: page.draw_line((298, 96), (360, 96), color=WHITE, width=14),
    "blank picture": picture(Image.new("RGB", (8, 8), "white")),
    "picture over the page's edge": picture(Image.new("RGB", (8, 8), "white"), (298, -20, 700, 104)),
    "box over the page's edge": box(area=(298, -20, 700, 104)),
}


@pytest.mark.parametrize("cover", COVERS.values(), ids=COVERS)
@pytest.mark.parametrize("rotation", [0, 90])
def test_covered_text_gives_way_to_what_is_written_over_it(cover, rotation):
    assert read(drawn(LABEL, OLD, cover, NEW, rotation=rotation)) == ("Total 1,230.00", False)


def test_a_cover_is_found_on_a_cropped_page():
    data = files.edited_pdf(drawn(LABEL, OLD, box(), NEW), lambda document: document[0].set_cropbox((40, 50, 500, 800)))
    assert read(data) == ("Total 1,230.00", False)


def test_a_figure_may_be_replaced_twice():
    assert read(drawn(LABEL, OLD, box(), write("1,999.00"), box(), NEW)) == ("Total 1,230.00", False)


def test_only_the_covered_part_of_a_line_goes():
    line = write("Total 1,480.00 net", 272.4)
    assert read(drawn(line, box(area=(299, 89, 344, 104)), NEW)) == ("Total 1,230.00 net", False)


@pytest.mark.parametrize(
    "steps",
    [
        [OLD, box(BLACK)],
        [OLD, annotation],
        [write("1,480.00", fontsize=0.3)],
        [OLD, lambda page: page.draw_polyline([(298, 96), (330, 95), (360, 96)], color=BLACK, width=14)],
        [write("1,480.00", color=WHITE)],
        [write("1,480.00", color=(0.99, 0.99, 0.99))],
        [write("1,480.00", render_mode=3)],
        [write("1,480.00", fill_opacity=0)],
        [box(NAVY), write("1,480.00", color=NAVY)],
        [picture(Image.new("RGB", (8, 8), "white"), (0, 0, 595, 842)), write("1,480.00", render_mode=3)],
    ],
    ids=range(10),
)
def test_text_that_is_not_seen_is_not_read(steps):
    assert read(drawn(*steps, LABEL)) == ("Total", False)


def test_white_text_in_the_place_of_a_figure_leaves_the_figure():
    assert read(drawn(LABEL, write("1,480.00", color=WHITE), NEW)) == ("Total 1,230.00", False)


@pytest.mark.parametrize(
    "steps",
    [
        [box(), OLD],
        [box(NAVY), write("1,480.00", color=WHITE)],
        [box(NAVY, radius=0.2), write("1,480.00", color=WHITE)],
        [picture(Image.new("RGB", (8, 8), "navy")), write("1,480.00", color=WHITE)],
        [write("1,480.00", color=(0.8, 0.8, 0.8))],
        [OLD, box((1, 1, 0), fill_opacity=0.4)],
        [OLD, lambda page: page.add_highlight_annot(FIGURE)],
        [OLD, lambda page: page.draw_rect(FIGURE, color=BLACK)],
        [OLD, picture(Image.new("RGBA", (8, 8), (255, 0, 0, 40)))],
        [OLD, clipped_box],
        [write("1,480.00", render_mode=2), box(fill_opacity=0.2)],
    ],
    ids=range(11),
)
def test_text_that_shows_through_or_stands_out_is_read(steps):
    assert read(drawn(LABEL, *steps)) == ("Total 1,480.00", False)


def test_a_pasted_figure_or_a_half_covered_one_is_in_doubt():
    pasted = picture(files.picture_of(drawn(NEW), clip=FIGURE))
    assert read(drawn(LABEL, OLD, pasted)) == ("Total", True)
    assert read(drawn(LABEL, OLD, box(area=(298, 89, 360, 97.3))))[1]


def test_a_number_with_one_digit_replaced_is_in_doubt():
    assert read(drawn(LABEL, OLD, box(area=(309.2, 89, 315.3, 104)), write("9", 309.2)))[1]


def test_nothing_is_left_of_a_figure_whose_comma_hangs_out():
    assert read(drawn(LABEL, OLD, box(area=(298, 89, 360, 100.2)), NEW)) == ("Total 1,230.00", False)


def test_a_watermark_over_the_whole_page_does_not_make_it_a_scan():
    watermark = picture(Image.new("RGBA", (8, 8), (0, 0, 0, 10)), (0, 0, 595, 842))
    data = files.edited_pdf(drawn(LABEL, OLD, box(), NEW), lambda document: watermark(document[0]))
    assert read(data) == ("Total 1,230.00", False)


@pytest.mark.parametrize("under", [False, True])
def test_a_scans_own_text_is_read_unless_it_was_painted_out(under):
    scan = picture(files.picture_of(drawn(LABEL, OLD), dpi=50), (0, 0, 595, 500))
    style = {"render_mode": 0 if under else 3}
    layer = [write("Total", 200, **style), write("1,480.00", **style), write("\n".join([PROSE] * 12), 60, 200, **style)]
    steps = [*layer, scan] if under else [scan, *layer]
    assert read(drawn(*steps)) == ("Total 1,480.00", False)
    assert read(drawn(*steps, box(), NEW)) == ("Total 1,230.00", False)


def raised(number, digits, gap=0.0, y=100, after=""):
    edge = 300 + pymupdf.get_text_length(number, fontsize=12) + gap
    end = edge + pymupdf.get_text_length(digits, fontsize=7)
    return [write(number, y=y, fontsize=12), write(digits, edge, y - 4, fontsize=7), write(after, end, y, fontsize=12)]


@pytest.mark.parametrize("gap", [0, 1, 3])
@pytest.mark.parametrize(
    ("number", "digits", "after", "shown"),
    [
        ("1289", "90", "", "1289.90"),
        ("$1,289", "90", " net", "$1,289.90 net"),
        ("1.289", "90", " EUR", "1.289,90 EUR"),
        ("14,", "75", "", "14,75"),
        ("14", ".75", "", "14.75"),
        ("1289", "1", "", "1289 ¹"),
        ("1,289.90", "12", "", "1,289.90 ¹²"),
        ("5 x 10", "12", "", "5 x 10 ¹²"),
    ],
)
def test_raised_digits_are_cents_or_stand_apart(number, digits, after, shown, gap):
    assert read(drawn(LABEL, *raised(number, digits, gap, after=after))) == (f"Total {shown}", False)


@pytest.mark.parametrize("turn", [90, 180, 270])
@pytest.mark.parametrize("gap", [0, 3])
def test_cents_are_found_on_a_page_that_lies_on_its_side(turn, gap):
    upright = pymupdf.open(stream=drawn(LABEL, *raised("1289", "90", gap)))
    document = pymupdf.open()
    page = document.new_page(width=842, height=842)
    page.show_pdf_page(page.rect, upright, rotate=turn)
    assert read(document.tobytes())[0] == "Total 1289.90"


def test_cents_that_are_drawn_after_all_else_find_their_number():
    first, second = raised("1289", "90"), raised("14", "75", y=115)
    assert read(drawn(first[0], second[0], LABEL, first[1], second[1]))[0] == "Total 1289.90 14.75"


def test_a_small_figure_elsewhere_on_the_page_stays_as_it_is():
    row = [write("20", 60, 300, fontsize=8), write("Mugs", 120, 300, fontsize=12)]
    assert read(drawn(LABEL, *raised("1289", "20"), *row))[0] == "Total 1289.20 20 Mugs"


def test_the_mark_of_a_footnote_on_the_page_is_not_cents():
    note = [write("12", 60, 297, fontsize=6), write("Before tax", 69, 300, fontsize=9)]
    assert read(drawn(LABEL, *raised("1289", "12"), *note))[0] == "Total 1289 ¹² ¹² Before tax"
