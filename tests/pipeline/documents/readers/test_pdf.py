import io
import re

import pymupdf
import pytest
from PIL import Image

from pipeline.core.errors import Permanent, Postpone
from pipeline.documents.readers.garbling import is_garbled
from pipeline.item.content import Word
from tests.support import files
from tests.support.inspecting import files_in, finding, outcome
from tests.support.post import invoice, pdf, ubl_invoice

WHOLE = invoice()


def word(page, text):
    return next(each for each in page.words if each.text == text)


def revised(tmp_path):
    (tmp_path / "a.pdf").write_bytes(WHOLE)
    with pymupdf.open(tmp_path / "a.pdf") as document:
        document[0].insert_text((60, 500), "Cancelled")
        document.saveIncr()
    return (tmp_path / "a.pdf").read_bytes()


def test_words_have_boxes_and_text_has_lines_cells_and_pages(inspect):
    content = inspect(pdf([["Blue mug", "100"], "Thank you"], [], ["The end"])).content
    assert content.text == "Blue mug\t100\nThank you\f\fThe end"
    assert (content.pages[0].width, content.pages[0].height, content.pages[0].ocr) == (595, 842, False)
    assert word(content.pages[0], "100")[1:] == pytest.approx((280, 68, 298, 83), abs=1)


@pytest.mark.parametrize(
    "data",
    [
        b"\xef\xbb\xbf\r\n" + WHOLE,
        b"\x1b%-12345X@PJL ENTER LANGUAGE=PDF\n" * 60 + WHOLE,
        b"HTTP/1.1 200 OK\r\nContent-Type: application/pdf\r\n\r\n" + WHOLE,
        b"MIME-Version: 1.0\r\nContent-Type: application/pdf\r\n\r\n" + WHOLE,
        WHOLE + bytes(9000),
        WHOLE + b"<html><body>Thank you</body></html>" * 99,
        WHOLE[: WHOLE.rindex(b"%%EOF")],
        WHOLE[: WHOLE.rindex(b"%%EOF")].rstrip(),
        re.sub(rb"startxref\s+\d+", b"startxref\n12", WHOLE),
        files.edited_pdf(WHOLE).replace(b"%PDF-1.7", b"%PDF-2.0"),
        files.locked_pdf(password=""),
        files.locked_pdf(password="", method=pymupdf.PDF_ENCRYPT_RC4_40),
    ],
    ids=range(12),
)
def test_a_pdf_that_any_viewer_opens_is_read(inspect, data):
    result = inspect(data, "invoice.pdf")
    assert (result.state, result.content.text) == ("done", inspect(WHOLE).content.text)


@pytest.mark.parametrize("kept", [0.02, 0.3, 0.6, 0.9, 0.97])
@pytest.mark.parametrize("padding", [b"", bytes(999)], ids=["bare", "padded"])
def test_a_truncated_pdf_fails(inspect, kept, padding):
    assert outcome(inspect(WHOLE[: int(len(WHOLE) * kept)] + padding)) == ("failed", "structure")


def test_a_pdf_cut_within_its_last_revision_does_not_pass_as_the_earlier_one(inspect, tmp_path):
    data = revised(tmp_path)
    assert "Cancelled" in inspect(data).content.text
    assert outcome(inspect(data[: len(WHOLE) + 90])) == ("failed", "structure")


@pytest.mark.parametrize(("pages", "state"), [(1, "failed"), (2, "review")])
def test_a_page_that_does_not_decompress_is_not_passed_over(inspect, pages, state):
    data = files.long_pdf(pages)
    start = data.index(b"stream\nx") + 9
    assert outcome(inspect(data[:start] + b"\xff" * 20 + data[start + 20 :])) == (state, "structure")


def test_a_pdf_with_nothing_between_its_ends_fails(inspect):
    assert outcome(inspect(b"%PDF-1.7\nnothing\n%%EOF\n")) == ("failed", "structure")


def test_a_locked_pdf_opens_with_its_password_only(inspect):
    assert "does not open" in finding(inspect(files.locked_pdf(), password="wrong"), "encryption").detail
    assert "KW-5001" in inspect(files.locked_pdf(), password="sesame").content.text


@pytest.mark.parametrize("drawn", [0, 90, 180, 270, 2])
@pytest.mark.parametrize("shown", [0, 90, 180, 270])
def test_a_turned_page_reads_upright_and_its_picture_matches(inspect, drawn, shown):
    with pymupdf.open() as document, pymupdf.open(stream=WHOLE) as source:
        page = document.new_page(width=700, height=800)
        page.show_pdf_page(page.rect, source, rotate=drawn)
        page.set_cropbox(pymupdf.Rect(10, 20, 690, 790))
        page.set_rotation(shown)
        data = document.tobytes()
    content = inspect(data).content
    assert content.text == inspect(WHOLE).content.text
    picture, page = Image.open(io.BytesIO(inspect.inspector.render_page(data, 1))).convert("L"), content.pages[0]
    for each in page.words:
        box = [edge * picture.width / page.width for edge in each[1:]]
        assert picture.crop(box).getextrema()[0] < 100
        picture.paste(255, (int(box[0]) - 2, int(box[1]) - 2, int(box[2]) + 3, int(box[3]) + 3))
    assert picture.getextrema()[0] > 200


def test_a_page_that_cannot_be_drawn_says_why(inspect):
    with pytest.raises(Permanent, match="no page 2"):
        inspect.inspector.render_page(WHOLE, 2)
    with pytest.raises(Permanent, match="needs a password"):
        inspect.inspector.render_page(files.locked_pdf(), 1)
    assert inspect.inspector.render_page(files.locked_pdf(), 1, password="sesame").startswith(b"\x89PNG")


def test_a_word_printed_twice_for_bold_is_one_word(inspect):
    def embolden(document):
        for shift in (0, 0.4):
            document[0].insert_text((60 + shift, 200), "Total 11 11")

    assert inspect(files.edited_pdf(pdf(["Invoice"]), embolden)).content.text == "Invoice\nTotal 11 11"


def test_a_filled_form_field_is_read(inspect):
    def fill(document):
        field = pymupdf.Widget()
        field.field_type, field.field_name, field.field_value = pymupdf.PDF_WIDGET_TYPE_TEXT, "total", "99.50"
        field.rect, field.text_fontsize = pymupdf.Rect(200, 68, 300, 84), 11
        document[0].add_widget(field)

    assert inspect(files.edited_pdf(pdf(["Total"]), fill)).content.text == "Total\t99.50"


def test_an_xfa_form_s_placeholder_page_is_doubted(inspect):
    data = files.edited_pdf(WHOLE, lambda pdf: pdf.xref_set_key(pdf.pdf_catalog(), "NeedsRendering", "true"))
    assert outcome(inspect(data)) == ("review", "structure")


@pytest.mark.parametrize("holder", ["Names/EmbeddedFiles", "Kids", "AF"])
def test_an_e_invoice_is_found_wherever_it_is_attached(inspect, holder):
    def move(document):
        catalog = document.pdf_catalog()
        tree = document.xref_get_key(catalog, "Names/EmbeddedFiles")[1]
        if holder == "Kids":
            document.xref_set_key(catalog, "Names/EmbeddedFiles", f"<</Kids[{tree}]>>")
        elif holder == "AF":
            document.xref_set_key(catalog, "Names", "null")
            document.xref_set_key(catalog, "AF", "[" + tree[tree.index(")") + 1 : -2])

    result = inspect(files.edited_pdf(files.pdf_with_files({"factur-x.xml": ubl_invoice()}), move))
    assert result.content.xml == (ubl_invoice().decode().partition("\n")[2],)
    assert (result.state, result.children) == ("done", ())


def test_other_attachments_are_not_passed_over_in_silence(inspect):
    assert outcome(inspect(files.pdf_with_files({"factur-x.xml": b"<a><b></a>"}))) == ("review", "embedded_files")
    assert finding(inspect(files.pdf_with_files({"terms.pdf": WHOLE})), "embedded_files").verdict == "flagged"


def test_a_portfolio_is_a_container(inspect):
    data = files.pdf_with_files({"invoice.pdf": WHOLE}, pdf(["Open this in Acrobat"]))
    result = inspect(files.edited_pdf(data, lambda pdf: pdf.xref_set_key(pdf.pdf_catalog(), "Collection/View", "/D")))
    assert (result.container, files_in(result)) == (True, {"invoice.pdf": WHOLE})


def test_text_that_was_turned_into_curves_needs_ocr(inspect):
    with pymupdf.open(stream=WHOLE) as document:
        curves = document[0].get_svg_image(text_as_path=True).encode()
    with pymupdf.open(stream=curves, filetype="svg") as drawing, pytest.raises(Postpone):
        inspect(drawing.convert_to_pdf())


PROSE = (
    "Please transfer the total amount within thirty days, quoting the invoice number shown above. Goods remain our "
    "property until payment has been received. Questions about delivery, prices or returns should reach accounts."
)


@pytest.mark.parametrize(
    ("text", "garbled"),
    [
        (PROSE, False),
        (PROSE.upper(), False),
        ("发票号码 12345 金额 合计 人民币 壹仟贰佰元整 " * 5, False),
        ("Faktura VAT: sprzedawca, nabywca, wartość, Szczecin, przelew, płatność, brutto " * 3, False),
        ("\uf0b7 Mug \uf0b7 Jug \uf0b7 Cup", False),
        ("Total ****1,200.00 ........ ($12.00) 20% ======== #4 *** " * 3, False),
        ("\ufffd\ufffd\ufffd\ufffd\ufffd 1,200.00 \ufffd\ufffd\ufffd", True),
        ("".join(chr(0xF000 + ord(char)) if char != " " else char for char in PROSE), True),
        ("".join(chr(ord(char) - 29) if char != " " else char for char in PROSE), True),
        ("".join(chr(33 + list(dict.fromkeys(PROSE)).index(char)) for char in PROSE), True),
        ("Счёт на оплату товаров и услуг по договору поставки номер".encode("cp1251").decode("latin-1"), True),
    ],
    ids=range(11),
)
def test_a_garbled_text_layer_is_told_from_a_sound_one(text, garbled):
    assert is_garbled([Word(each, 0, 0, 1, 1) for each in text.split(" ")]) is garbled
