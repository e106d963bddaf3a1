import base64

import pytest

from tests.support import files
from tests.support.inspecting import files_in, finding, outcome
from tests.support.post import invoice, ubl_invoice, zipped

CSV = b"Item,Quantity,Price\nMug,100,12.00\nJug,5,30.00\n"


@pytest.mark.parametrize(
    ("data", "media_type"),
    [
        (invoice(), "application/pdf"),
        (ubl_invoice(), "application/xml"),
        (b"<Order><Table>12</Table></Order>", "application/xml"),
        (b"<!-- made by hand -->\n<TABLE><TR><TD>Mug", "text/html"),
        (CSV, "text/csv"),
        (CSV.decode().encode("utf-16-le"), "text/csv"),
        (b"Hello, Ann, hello\nWell, yes, it is\nThanks, as ever, Bo\n", "text/plain"),
        (b"MZ-100 hinges are ready", "text/plain"),
        (b"GIFT sets and BMW parts are ready", "text/plain"),
        (b"Save it as %PDF-1.4, please", "text/plain"),
        (b"From: Ann\nTo: Bo\nSubject: a memo\n\nHello", "text/plain"),
        (b"<ann@kiln.example> wrote this", "text/plain"),
        (files.tarred({"invoice.pdf": invoice()}), "application/x-tar"),
        (files.old_workbook([[1]]), "application/vnd.ms-excel"),
    ],
    ids=range(14),
)
def test_the_type_comes_from_the_content(inspect, data, media_type):
    result = inspect(data, "file.dat", "application/octet-stream")
    assert (result.state, result.media_type) == ("done", media_type)


def test_a_wrong_label_is_flagged_and_the_file_is_read(inspect):
    result = inspect(invoice(), "invoice.JPG", "application/zip")
    assert result.state == "done"
    assert finding(result, "type_mismatch").detail == (
        "It is a PDF, but it is named as a JPEG image and declared as a zip archive."
    )
    assert outcome(inspect(invoice(), "a.jpg", settings={"type_mismatch": "review"})) == ("review", "type_mismatch")


def test_windows_s_label_for_csv_is_no_mismatch(inspect):
    assert finding(inspect(CSV, "a.csv", "application/vnd.ms-excel"), "type_mismatch").verdict == "passed"


@pytest.mark.parametrize(
    ("data", "name"),
    [
        (files.program() + invoice(), "invoice.pdf"),
        (b"\x7fELF\x02\x01\x01", "invoice"),
        (b"#!/bin/sh\necho hello\n", "invoice.txt"),
        (b"L\0\0\0\x01\x14\x02\0", "invoice.pdf"),
        (b"WScript.Echo(1)", "invoice.pdf.JS. "),
        (bytes(40_000), "invoice.iso"),
        (zipped({"META-INF/MANIFEST.MF": b"", "Main.class": b""}), "invoice.zip"),
        (files.pdf_with_files({"run.txt": files.program()}), "invoice.pdf"),
    ],
    ids=range(8),
)
def test_a_program_is_quarantined_under_any_name(inspect, data, name):
    assert outcome(inspect(data, name)) == ("quarantined", "executable")


def test_a_pdf_named_after_a_shop_is_no_program(inspect):
    assert inspect(invoice(), "Your order at shop.com").state == "done"


@pytest.mark.parametrize(
    ("data", "name", "detail"),
    [
        (b"", "invoice.pdf", "It is empty."),
        (b"<html><body>404</body></html>", "invoice.pdf", "It is named as a PDF, but it is HTML."),
        (b"Rar!\x1a\x07\x01\0", "papers.rar", "It is a RAR archive, which cannot be read."),
        (b"OggS\0\x02" + bytes(40), "call", "ogg, which cannot be read."),
        (b"\x03\x01\x02\x07" * 9, None, "It is of no known type, which cannot be read."),
    ],
)
def test_what_cannot_be_read_fails_and_says_what_it_is(inspect, data, name, detail):
    result = inspect(data, name)
    assert outcome(result) == ("failed", "type")
    assert result.findings[-1].detail.endswith(detail)


def test_an_empty_file_that_promises_no_document_is_ignored(inspect):
    assert outcome(inspect(b"", ".keep")) == ("ignored", "empty")


@pytest.mark.parametrize(
    ("data", "declared"),
    [
        (b"\x30\x80 and so on", "application/pkcs7-mime"),
        (b"Version: 1\n", "application/pgp-encrypted"),
        (b"-----BEGIN PGP MESSAGE-----\n", "text/plain"),
        (b"\x76\xe8\x04\x60\xc4\x11\xe3\x86", None),
    ],
)
def test_encrypted_mail_is_quarantined(inspect, data, declared):
    assert outcome(inspect(data, None, declared)) == ("quarantined", "encryption")


def test_a_pdf_that_was_encoded_twice_is_unwrapped(inspect):
    assert files_in(inspect(base64.encodebytes(invoice()), "invoice.pdf")) == {"invoice.pdf": invoice()}
