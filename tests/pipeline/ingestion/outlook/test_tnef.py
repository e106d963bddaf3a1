import pytest

from pipeline.errors import Permanent
from pipeline.ingestion.opening import open_tnef
from pipeline.ingestion.outlook.mapi import Tag
from tests.support.mails import PDF, files_of
from tests.support.outlook import tnef, tnef_attribute, tnef_file, tnef_properties


def test_files_come_out_under_their_long_names():
    code_page = tnef_attribute(0x69007, (1251).to_bytes(8, "little"))
    long_name = tnef_file(b"PACKIN~1.PDF", PDF, {0x8001: "named", Tag.FILENAME: "Packing list ü.pdf\0"})
    message = open_tnef(tnef(code_page, long_name, tnef_file("Счёт.pdf".encode("cp1251"), b"x")) + b"\r\n")
    assert (files_of(message), message.defects) == ([("Packing list ü.pdf", PDF), ("Счёт.pdf", b"x")], ())


def test_the_body_is_read():
    assert open_tnef(tnef(tnef_attribute(0x69003, tnef_properties({Tag.HTML: b"<p>Ready.</p>"})))).text == "Ready."


def test_an_embedded_mail_is_a_file_in_the_same_format():
    inner = tnef(tnef_file(b"a.pdf", PDF))
    (file,) = open_tnef(tnef(tnef_file(b"Result", b"", {Tag.DATA: (0x0D, bytes(16) + inner)}))).files
    assert files_of(open_tnef(file.data)) == [("a.pdf", PDF)]


def test_a_truncated_file_gives_what_it_has_and_says_so():
    message = open_tnef(tnef(tnef_file(b"a.pdf", PDF), tnef_file(b"b.pdf", PDF))[:-40])
    assert files_of(message) == [("a.pdf", PDF), ("b.pdf", b"")]
    assert "truncated_tnef" in message.defects


def test_broken_properties_do_not_cost_the_files_after_them():
    message = open_tnef(tnef(tnef_attribute(0x69003, b"\xff" * 40), tnef_file(b"a.pdf", PDF)))
    assert (files_of(message), message.defects) == ([("a.pdf", PDF)], ("broken_tnef_properties",))


@pytest.mark.parametrize("raw", [b"", PDF, tnef(b"\xff" * 40)])
def test_what_cannot_be_read_at_all_fails_for_good(raw):
    with pytest.raises(Permanent, match=r"winmail\.dat"):
        open_tnef(raw)
