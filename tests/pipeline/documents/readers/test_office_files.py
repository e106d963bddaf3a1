import struct
from datetime import date, datetime

import pytest

from tests.support import files
from tests.support.inspecting import finding, outcome
from tests.support.outlook import compound_file
from tests.support.post import zipped

ROWS = [[], [None, "Größe", "007", 100, 0.1 + 0.2, 1e-7, 12345678901234, date(2026, 3, 2), True]]
READ = ((), ("", "Größe", "007", "100", "0.3", "0.0000001", "12345678901234", "2026-03-02", "TRUE"))
BOOK = files.workbook({"Prices": ROWS})


def paragraph(*runs):
    return f"<w:p>{''.join(run if run[0] == '<' else f'<w:r><w:t>{run}</w:t></w:r>' for run in runs)}</w:p>"


def word_97(text, *, flags=0, **storages):
    document = bytearray(0x400) + text.encode("utf-16-le")
    table = struct.pack("<BLLLHLH", 2, 16, 0, len(text), 0, 0x400, 0)
    struct.pack_into("<HH6xH", document, 0, 0xA5EC, 0xC1, flags)
    struct.pack_into("<LL", document, 0x1A2, 0, len(table))
    return compound_file({"WordDocument": bytes(document), "0Table": table, **storages})


def open_document(**parts):
    text = '<d xmlns:t="urn:oasis:names:tc:opendocument:xmlns:text:1.0"><t:p>A<t:s/><t:span>blue</t:span> mug</t:p></d>'
    return zipped({"mimetype": "application/vnd.oasis.opendocument.text", "content.xml": text, **parts})


@pytest.mark.parametrize("data", [BOOK, files.old_workbook(ROWS)], ids=["xlsx", "xls"])
def test_cells_keep_their_places_and_come_in_plain_form(inspect, data):
    assert inspect(data).content.sheets[0].rows == READ


def test_a_workbook_that_only_excel_would_open_is_read(inspect):
    usual, strict = b"schemas.openxmlformats.org/officeDocument/2006", b"purl.oclc.org/ooxml/officeDocument"
    parts = {name.replace("/", "\\"): part.replace(usual, strict) for name, part in files.unzipped(BOOK).items()}
    assert inspect(zipped(parts)).content.sheets[0].rows == READ


def test_hidden_sheets_come_last_and_are_flagged(inspect):
    def hide(book):
        book["Old"].sheet_state, book.active = "hidden", 1

    result = inspect(
        files.workbook({"Old": [[1]], "Empty": [], "New": [[datetime.fromisoformat("2026-03-02 09:30")]]}, hide)
    )
    assert [(sheet.name, sheet.rows) for sheet in result.content.sheets] == [
        ("Empty", ()),
        ("New", (("2026-03-02T09:30:00",),)),
        ("Old", (("1",),)),
    ]
    assert finding(result, "structure").verdict == "flagged"


@pytest.mark.parametrize("data", [BOOK, files.old_workbook(ROWS * 99), word_97("Note" * 2000)], ids=range(3))
def test_an_office_file_that_is_cut_short_fails(inspect, data):
    assert outcome(inspect(data[: len(data) // 2])) == ("failed", "structure")


def test_a_docx_is_read_as_it_shows(inspect):
    cell = "<w:tc><w:tcPr><w:gridSpan w:val='2'/></w:tcPr>{}</w:tc><w:sdt><w:tc>{}</w:tc></w:sdt>"
    body = (
        paragraph("Invoice KW-", "5001", "<w:del><w:r><w:delText>9</w:delText></w:r></w:del>")
        + paragraph("<w:pPr><w:tabs><w:tab/></w:tabs></w:pPr>", "Date", "<w:r><w:tab/></w:r>", "2 March")
        + f"<w:tbl><w:tr>{cell.format(paragraph('Total'), paragraph('12.00'))}</w:tr></w:tbl>"
    )
    content = inspect(files.word_document(body, footer1=paragraph("Page 1"), header1=paragraph("Kiln"))).content
    assert content.text == "Kiln\nInvoice KW-5001\nDate\t2 March\nTotal\t\t12.00\nPage 1"
    assert content.sheets[0].rows == (("Total", "", "12.00"),)


def test_a_docx_that_is_only_a_picture_is_doubted(inspect):
    data = zipped({**files.unzipped(files.word_document("<w:p/>")), "word/media/image1.png": b"\x89PNG"})
    assert outcome(inspect(data)) == ("review", "structure")


def test_slides_odt_and_word_97_are_read(inspect):
    slides = {f"ppt/slides/slide{number}.xml": f"<s><p><r><t>{number}</t></r></p></s>" for number in (10, 9)}
    assert inspect(zipped({"[Content_Types].xml": "", "ppt/presentation.xml": "", **slides})).content.text == "9\n10"
    assert inspect(open_document()).content.text == "A blue mug"
    assert inspect(word_97("Größe \x13PAGE\x141\x15\rMug\x0712\x07\x07End")).content.text == "Größe 1\nMug\t12\nEnd"


def excel_4_macro():
    data = bytearray(files.old_workbook(ROWS))
    data[data.index(b"Sheet1") - 3] = 1
    return bytes(data)


@pytest.mark.parametrize(
    "data",
    [
        files.macro_workbook(),
        zipped({**files.unzipped(BOOK), "xl/macrosheets/sheet1.xml": b""}),
        zipped({**files.unzipped(BOOK), "[Content_Types].xml": b"application/vnd.ms-office.vbaProject"}),
        excel_4_macro(),
        word_97("Note", Macros={"VBA": {"dir": b"x"}}),
        open_document(**{"Basic/Standard/Module1.xml": ""}),
    ],
    ids=range(6),
)
def test_macros_are_found_under_an_innocent_name(inspect, data):
    assert outcome(inspect(data, "prices.xlsx")) == ("quarantined", "macros")


@pytest.mark.parametrize(("policy", "state"), [("review", "review"), ("flag", "done")])
def test_by_policy_a_macro_workbook_is_read(inspect, policy, state):
    result = inspect(files.macro_workbook(), settings={"macros": policy})
    assert (result.state, result.content.text) == (state, "Mug\t12")


def test_a_locked_workbook_opens_with_its_password_only(inspect):
    data = files.locked_office(BOOK)
    assert outcome(inspect(data, "a.xlsx")) == ("quarantined", "encryption")
    assert inspect(data, "a.xlsx", password="sesame").content.sheets[0].rows == READ


def test_excel_s_built_in_password_hides_no_macro(inspect):
    assert inspect(files.locked_office(files.macro_workbook(), "VelvetSweatshop")).reason == "macros"


def test_other_locked_documents_are_quarantined(inspect):
    assert inspect(open_document(**{"META-INF/manifest.xml": "<encryption-data/>"})).reason == "encryption"
    assert inspect(word_97("Note", flags=0x100)).reason == "encryption"


def test_a_docx_that_leaves_a_part_for_word_to_convert_is_doubted(inspect):
    document = b"<document><body><p><r><t>Invoice</t></r></p><altChunk/></body></document>"
    result = inspect(zipped({"[Content_Types].xml": b"<Types/>", "word/document.xml": document}), "a.docx")
    assert (*outcome(result), result.content.text) == ("review", "structure", "Invoice")


def test_hidden_text_in_a_word_file_is_left_out(inspect):
    looks = {"1,480.00": "<w:vanish/>", "1,230.00": '<w:vanish w:val="0"/>'}
    runs = "".join(f"<w:r><w:rPr>{look}</w:rPr><w:t>{figure}</w:t></w:r>" for figure, look in looks.items())
    assert inspect(files.word_document(f"<w:p>{runs}</w:p>")).content.text == "1,230.00"
