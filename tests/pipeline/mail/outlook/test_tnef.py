import pytest
from compressed_rtf import compress

from pipeline.core.errors import Permanent
from pipeline.mail.opening import open_file, open_tnef
from pipeline.mail.outlook.mapi import PropertyTag
from tests.support.mails import PDF, attachment, files_of, multipart, opened, text
from tests.support.outlook import tnef, tnef_attribute, tnef_file, tnef_properties


def test_files_come_out_under_their_long_names():
    code_page = tnef_attribute(0x69007, (1251).to_bytes(8, "little"))
    long_name = tnef_file(b"PACKIN~1.PDF", PDF, {0x8001: "named", PropertyTag.FILENAME: "Packing list ü.pdf\0"})
    message = open_tnef(tnef(code_page, long_name, tnef_file("Счёт.pdf".encode("cp1251"), b"x")) + b"\r\n")
    assert (files_of(message), message.defects) == ([("Packing list ü.pdf", PDF), ("Счёт.pdf", b"x")], ())


def test_the_body_is_read():
    assert (
        open_tnef(tnef(tnef_attribute(0x69003, tnef_properties({PropertyTag.HTML: b"<p>Ready.</p>"})))).text == "Ready."
    )


def test_an_embedded_mail_is_a_file_in_the_same_format():
    inner = tnef(tnef_file(b"a.pdf", PDF))
    (file,) = open_tnef(tnef(tnef_file(b"Result", b"", {PropertyTag.DATA: (0x0D, bytes(16) + inner)}))).files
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


def carrying(properties, *beside):
    data = tnef(tnef_attribute(0x69003, tnef_properties(properties)))
    return opened(multipart(*beside, attachment(data, "winmail.dat", "application/ms-tnef")), Subject="Re: Lot 7")


@pytest.mark.parametrize(
    "body",
    [
        {PropertyTag.BODY: "Not ready.\r\n\r\nRegards\r\nMei\r\n\r\n> Is it ready?"},
        {PropertyTag.HTML: b"<p>Not ready.</p>Regards<br>Mei<blockquote>Is it ready?</blockquote>"},
        {PropertyTag.RTF: compress(rb"{\rtf1 Not ready.\par\par Regards\par Mei\par\par > Is it ready?}")},
    ],
    ids=["plain", "html", "rtf"],
)
@pytest.mark.parametrize("outer", [None, "", "Not ready.", "CAUTION: This message is from an external sender."])
def test_the_body_inside_is_the_mails_own_and_is_read_once(body, outer):
    message = carrying(body, *([] if outer is None else [text(outer)]))
    assert (message.text, message.forwards, len(message.files)) == ("Not ready.", (), 1)
    assert "Is it ready?" in message.quoted


def test_other_words_outside_it_are_kept_too():
    assert (
        carrying({PropertyTag.BODY: "Not ready."}, text("Sorry for the wait.")).text
        == "Sorry for the wait.\n\nNot ready."
    )


def test_a_body_by_someone_else_is_not_the_senders():
    assert carrying({PropertyTag.BODY: "It passed.", PropertyTag.SENDER_SMTP_ADDRESS: "ana@lab.example"}).text == ""


def test_a_body_that_cannot_be_read_is_a_loss():
    assert "unreadable_body" in carrying({PropertyTag.RTF: b"\xff" * 40}).defects


def test_one_that_is_handed_in_alone_has_its_words():
    data = tnef(tnef_attribute(0x69003, tnef_properties({PropertyTag.BODY: "Ready."})))
    message = open_file("winmail.dat", data)
    assert (message.text, [(file.path, file.data) for file in message.files]) == ("Ready.", [("1", data)])
