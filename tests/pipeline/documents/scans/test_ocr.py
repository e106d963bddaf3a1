import io
import os
import random

import pymupdf
import pytest
from PIL import Image, ImageChops, ImageOps

from pipeline.core.errors import Postpone, Retryable
from pipeline.documents.scans import locating
from pipeline.documents.scans.tesseract import OcrWord, _with_ideographs_joined
from pipeline.item.content import Word
from tests.support import files
from tests.support.inspecting import finding, outcome
from tests.support.post import pdf

LINES = ["Invoice number KW-5001", "Please pay within thirty days", "Total amount 1,200.00"]
TEXT = "\n".join(LINES)
#: A slip of paper, since OCR takes time by the area.
SLIP = pymupdf.Rect(30, 40, 280, 150)


def slip(lines=LINES, **options):
    return files.picture_of(pdf(lines), clip=SLIP, **{"dpi": 200, **options})


def scan(picture):
    return files.scanned_pdf(picture, dpi=200)


@pytest.fixture
def read(inspect):
    return lambda data, **settings: inspect(data, may_ocr=True, settings=settings)


@pytest.mark.parametrize("pack", [scan, files.saved])
def test_ocr_waits_for_its_lane(inspect, pack):
    with pytest.raises(Postpone) as postponed:
        inspect(pack(slip()))
    assert postponed.value.lane == "ocr"


@pytest.mark.parametrize(("turn", "rotation", "skew"), [(0, 0, 0), (93, 90, 3), (180, 180, 0), (265, 270, -5)])
def test_a_turned_or_crooked_scan_reads_upright_and_its_picture_matches(inspect, read, turn, rotation, skew):
    data = scan(slip(turn=turn))
    content = read(data).content
    (page,) = content.pages
    assert (content.text, page.ocr, page.rotation, page.skew) == (TEXT, True, rotation, pytest.approx(skew, abs=0.4))
    picture = Image.open(io.BytesIO(inspect.inspector.render_page(data, 1, page=page))).convert("L")
    ink = [edge * page.width / picture.width for edge in picture.point(lambda level: 255 * (level < 128)).getbbox()]
    _, lefts, tops, rights, bottoms = zip(*page.words, strict=True)
    assert ink == pytest.approx([min(lefts), min(tops), max(rights), max(bottoms)], abs=2)


def test_a_scan_is_drawn_upright_without_its_stored_page(inspect):
    width, height = Image.open(io.BytesIO(inspect.inspector.render_page(files.saved(slip(turn=90)), 1))).size
    assert width > height


def phone_photo():
    shadow = Image.linear_gradient("L").resize(slip().size).point(lambda level: 250 - level // 2)
    exif = Image.Exif()
    exif[0x0112] = 6
    return files.saved(ImageChops.multiply(slip(), shadow).rotate(90, expand=True), "JPEG", exif=exif)


def transparent():
    return files.saved(Image.merge("LA", (Image.new("L", slip().size), ImageOps.invert(slip()))))


def fax():
    fine = slip(dpi=204)
    coarse = fine.resize((fine.width, fine.height * 98 // 204)).point(lambda level: 255 * (level > 170), "1")
    return files.saved(coarse, "TIFF", compression="group4", dpi=(204, 98))


def dark_screenshot():
    return files.saved(ImageOps.invert(slip()).point(lambda level: max(level, 30)), "WEBP", lossless=True)


@pytest.mark.parametrize("picture", [phone_photo, transparent, fax, dark_screenshot])
def test_pictures_are_read_as_a_viewer_shows_them(read, picture):
    result = read(picture())
    assert (result.state, result.content.pages[0].rotation) == ("done", 0)
    assert LINES[1] in result.content.text


def test_each_frame_of_a_tiff_is_a_page_up_to_a_limit(read):
    data = files.saved(
        slip(["First page"]), "TIFF", save_all=True, append_images=[slip(["Second page"])], dpi=(200, 200)
    )
    assert read(data).content.text == "First page\fSecond page"
    assert outcome(read(data, max_ocr_pages=1)) == ("quarantined", "content_size")


def test_a_ruled_table_keeps_its_lone_figures_and_its_white_heading(read):
    rows = [("Description", "Quantity", "Amount"), ("Mugs", "4", "48.00"), ("Jugs", "7", "21.00")]
    with pymupdf.open() as document:
        page = document.new_page(width=260, height=110)
        page.draw_rect((20, 20, 230, 40), fill=0.15)
        for down, row in enumerate(rows):
            for across, cell in enumerate(row):
                page.draw_rect((20 + 70 * across, 20 + 20 * down, 90 + 70 * across, 40 + 20 * down), width=0.7)
                page.insert_text((24 + 70 * across, 34 + 20 * down), cell, color=(0 if down else 1,))
        data = scan(files.picture_of(document.tobytes(), dpi=200))
    assert read(data).content.text.split() == [
        "Description",
        "Quantity",
        "Amount",
        "Mugs",
        "4",
        "48.00",
        "Jugs",
        "7",
        "21.00",
    ]


def test_only_the_scanned_page_goes_through_ocr_and_its_stamp_is_kept_once(read):
    def add_scan(document):
        document.insert_pdf(pymupdf.open(stream=scan(slip())))
        document[1].insert_text((30, 15), "Received by fax")

    content = read(files.edited_pdf(pdf(["Cover"]), add_scan)).content
    assert [page.ocr for page in content.pages] == [False, True]
    assert content.text == f"Cover\fReceived by fax\n{TEXT}"


def test_a_garbled_text_layer_gives_way_to_ocr(read):
    def garble(document):
        table = document.get_new_xref()
        document.update_object(table, "<<>>")
        ranges = b"1 begincodespacerange <00> <FF> endcodespacerange 1 beginbfrange <21> <7E> <E021> endbfrange"
        document.update_stream(table, b"begincmap " + ranges + b" endcmap")
        document.xref_set_key(document[0].get_fonts()[0][0], "ToUnicode", f"{table} 0 R")
        document[0].set_cropbox(SLIP)

    assert read(files.edited_pdf(pdf(LINES), garble)).content.text == TEXT


def test_a_picture_of_no_text_is_done_and_has_none(read):
    result = read(files.saved(Image.frombytes("L", (600, 400), random.Random(0).randbytes(240_000))))
    assert (result.state, result.content.text, finding(result, "ocr").verdict) == ("done", "", "flagged")


def test_text_is_read_beside_a_grainy_photo(read):
    page = Image.new("L", (800, 1000), "white")
    page.paste(slip())
    page.paste(Image.frombytes("L", (800, 600), random.Random(0).randbytes(480_000)), (0, 400))
    assert read(scan(page)).content.text.startswith(TEXT)


def speckled():
    chance = random.Random(0)
    specks = Image.frombytes("L", slip().size, chance.randbytes(slip().width * slip().height))
    return scan(ImageChops.darker(slip(), specks.point(lambda level: 255 * (level > 4))))


def test_a_speckled_scan_is_read(read):
    assert "KW-5001" in read(speckled()).content.text


def test_a_poor_reading_goes_to_a_person(read):
    assert outcome(read(scan(slip()), ocr_min_confidence=0.999)) == ("review", "ocr")


@pytest.mark.parametrize("format", ["PNG", "JPEG", "TIFF"])
def test_a_picture_that_is_cut_short_fails_without_waiting_for_ocr(inspect, format):
    data = files.saved(slip(), format)
    assert outcome(inspect(data[: len(data) // 2])) == ("failed", "structure")


def test_a_scan_whose_picture_is_cut_short_is_not_a_success(read):
    def cut(document):
        picture, whole = document[0].get_images()[0][0], files.saved(slip(), "JPEG")
        document.update_stream(picture, whole[: len(whole) * 2 // 3], compress=False)
        document.xref_set_key(picture, "Filter", "/DCTDecode")

    assert read(files.edited_pdf(scan(slip()), cut)).reason == "structure"


def test_chinese_is_not_cut_into_words():
    seen = [
        Word("发票", 0, 0, 20, 10),
        Word("号码", 21, 0, 40, 10),
        Word("77", 42, 0, 50, 10),
        Word("日期", 90, 0, 99, 10),
    ]
    joined = _with_ideographs_joined([OcrWord(word, 0.9) for word in seen])
    assert [each.word for each in joined] == [Word("发票号码", 0, 0, 40, 10), *seen[2:]]


def test_a_broken_tesseract_is_retryable_until_it_is_mended(read, monkeypatch, tmp_path):
    (tmp_path / "tesseract").write_text('#!/bin/sh\n[ "$1" = --list-langs ] && echo eng\n')
    (tmp_path / "tesseract").chmod(0o755)
    with monkeypatch.context() as broken:
        broken.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
        broken.setattr(locating, "_found", {})
        with pytest.raises(Retryable, match="Tesseract stopped"):
            read(scan(slip()))
    assert read(scan(slip())).content.text == TEXT


def test_a_tesseract_that_cannot_be_fetched_is_retryable(read, monkeypatch, tmp_path):
    (tmp_path / "file").touch()
    monkeypatch.setenv("POSTROOM_CACHE", str(tmp_path / "file/cache"))
    with pytest.raises(Retryable, match="no Tesseract with elvish"):
        read(scan(slip()), ocr_languages=["elvish"])
