"""Real files, from their bytes to their fields."""

from datetime import date

import pymupdf
import pytest

from tests.support.einvoices import cii, ubl
from tests.support.files import pdf_with_files, picture_of, scanned_pdf, workbook
from tests.support.inspecting import Desk
from tests.support.papers import doubts, lines, read, typed, values

ROWS = [
    ["Nordholz GmbH", "", "", "INVOICE"],
    [],
    ["Invoice number", "R-17"],
    ["Invoice date", date(2026, 3, 4)],
    ["Currency", "EUR"],
    [],
    ["Description", "Quantity", "Unit price", "Amount"],
    ["Shelf", "2", 50.0, 100.0],
    ["", "", "Net amount", 100.0],
    ["", "", "VAT 19%", 19.0],
    ["", "", "Total", 119.0],
]


def shown(cell):
    return f"{cell:.2f}" if isinstance(cell, float) else f"{cell:%d %B %Y}" if isinstance(cell, date) else cell


def as_pdf():
    with pymupdf.open() as document:
        page = document.new_page()
        for row, cells in enumerate(ROWS):
            for left, cell in zip((60, 200, 330, 460), cells, strict=False):
                page.insert_text((left, 80 + 24 * row), shown(cell), fontsize=12)
        return document.tobytes()


def as_csv():
    rows = ([shown(cell).replace(".00", ",00") for cell in row] for row in ROWS)
    return "\r\n".join(";".join(row + [""] * (4 - len(row))) for row in rows).encode("cp1252")


FILES = {
    "printed.pdf": as_pdf,
    "sideways scan.pdf": lambda: scanned_pdf(picture_of(as_pdf(), dpi=200, turn=91), dpi=200),
    "hybrid.pdf": lambda: pdf_with_files({"factur-x.xml": cii().encode()}, as_pdf()),
    "peppol.xml": lambda: ubl().encode(),
    "merged.xlsx": lambda: workbook({"Sheet1": ROWS}, lambda book: book.active.merge_cells("A1:C1")),
    "semicolons.csv": as_csv,
}


@pytest.fixture(scope="module")
def desk():
    with Desk() as desk:
        yield desk


@pytest.mark.parametrize("name", FILES)
def test_one_invoice_reads_the_same_in_every_kind_of_file(desk, name):
    content = desk(FILES[name](), name, may_ocr=True).content
    typing, reading = typed(content), read(content)
    assert (typing.type, typing.confidence >= 0.95, doubts(reading)) == ("invoice", True, {})
    assert values(reading, "issuer", "number", "issue_date", "currency") == (
        "Nordholz GmbH",
        "R-17",
        "2026-03-04",
        "EUR",
    )
    assert [float(amount) for amount in values(reading, "net", "tax", "total")] == [100, 19, 119]
    assert [(item, float(amount)) for item, amount in lines(reading, "description", "amount")] == [("Shelf", 100)]
