import pytest

from pipeline.documents.doctypes import pages_of, split_pages
from tests.support.einvoices import cii
from tests.support.papers import TYPES, printed, read, typed, values

INVOICE = "!COMMERCIAL INVOICE\nInvoice no: CI-1\nTotal  USD 50.00"
PACKING = "!PACKING LIST\nInvoice no: CI-1\nCartons  20"
BILL = "Shipper          B/L no\nArden Works      NB26031\n\n!BILL OF LADING"


@pytest.mark.parametrize(
    ("pages", "starts"),
    [
        ((INVOICE, PACKING, BILL), [0, 1, 2]),
        ((INVOICE, "More lines\nPage 2 of 2", PACKING, "More cartons"), [0, 2]),
        ((INVOICE, INVOICE.replace("CI-1", "CI-2")), [0, 1]),
        (("Dear Ann, the papers follow.", INVOICE, PACKING), [0, 2]),
        (("!PAYMENT REMINDER\nInvoice no: CI-1", "Bank details"), [0]),
        ((INVOICE, "!Payment Reminder\nInvoice no: CI-0"), [0]),
        ((INVOICE,), [0]),
        ((INVOICE, INVOICE + "\nDUPLICATE"), [0]),
        ((INVOICE, "!INVOICE\nPage 2 of 2"), [0]),
        ((INVOICE, "!TERMS AND CONDITIONS OF SALE\n1. A purchase order binds us once confirmed."), [0]),
        ((INVOICE, "!ANNEX\nPacking list"), [0]),
        ((INVOICE, "!Service report\nPage 2 of 2"), [0]),
        ((INVOICE, "Purchase Order    PO-7788\nLamp  2  8.00"), [0]),
        ((INVOICE, "", "!Time sheet"), [0]),
    ],
)
def test_a_document_starts_at_a_new_heading_or_a_new_number(pages, starts):
    ends = [*starts[1:], len(pages)]
    assert split_pages(printed(*pages), TYPES) == [range(start, end) for start, end in zip(starts, ends, strict=True)]


def test_a_pdf_with_an_einvoice_in_it_is_one_document():
    assert split_pages(printed(INVOICE, PACKING, xml=(cii(),)), TYPES) == [range(2)]


def test_each_part_is_typed_and_read_by_itself():
    whole = printed(PACKING, INVOICE, BILL)
    parts = [pages_of(whole, pages) for pages in split_pages(whole, TYPES)]
    assert [typed(part).type for part in parts] == ["packing_list", "invoice", "bill_of_lading"]
    assert (parts[1].text, values(read(parts[1]), "number", "total")) == (INVOICE, ("CI-1", "50.00"))
