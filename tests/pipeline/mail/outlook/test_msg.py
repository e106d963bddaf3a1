import pytest
from compressed_rtf import compress

from models.states import Automatic, Format
from pipeline.core.errors import Permanent
from pipeline.mail.opening import open_mail
from pipeline.mail.outlook.mapi import PropertyTag
from tests.support.mails import PDF, attachment, files_of, multipart, opaque_signed, text
from tests.support.outlook import compound_file, msg, msg_storage

MAIL = {
    PropertyTag.SUBJECT: "Größe",
    PropertyTag.BODY: "Ready.\r\n",
    PropertyTag.SENDER_NAME: "Lin, Mei",
    PropertyTag.SENDER_ADDRESS: "Mei@mill.example",
}
INVOICE = {PropertyTag.FILENAME: "März.pdf", PropertyTag.SHORT_FILENAME: "MRZ~1.PDF", PropertyTag.DATA: PDF * 100}


def opened(*arguments):
    return open_mail(msg(*arguments), Format.MSG)


def test_an_outlook_file_gives_its_fields_and_files():
    properties = MAIL | {
        PropertyTag.SUBMIT_TIME: 134170902000000000,
        PropertyTag.MESSAGE_ID: "<1@m>",
        PropertyTag.IN_REPLY_TO: "<0@b>",
    }
    recipients = [
        {PropertyTag.SMTP_ADDRESS: "a@buyer.example"},
        {PropertyTag.ADDRESS: "blind@buyer.example", PropertyTag.RECIPIENT_TYPE: 3},
    ]
    message = opened(properties, [INVOICE], recipients)
    assert (message.subject, message.text) == ("Größe", "Ready.")
    assert (message.sender, message.sender_name) == ("mei@mill.example", "Lin, Mei")
    assert (message.message_id, message.in_reply_to, message.recipients) == ("1@m", "0@b", ("a@buyer.example",))
    assert message.sent_at.isoformat() == "2026-03-04T09:30:00+00:00"
    assert files_of(message) == [("März.pdf", PDF * 100)]


def test_the_headers_that_a_mail_arrived_with_come_first():
    headers = (
        "Microsoft Mail Internet Headers Version 2.0\r\nFrom: <ana@lab.example>\r\nAuto-Submitted: auto-replied\r\n"
    )
    message = opened(MAIL | {PropertyTag.TRANSPORT_HEADERS: headers})
    assert (message.sender, message.automatic) == ("ana@lab.example", Automatic.AUTO_REPLY)


def test_an_exchange_name_is_not_an_address():
    inside = MAIL | {PropertyTag.SENDER_ADDRESS: "/O=MILL/CN=MEI"}
    assert opened(inside).sender is None
    assert opened(inside | {PropertyTag.SENDER_SMTP_ADDRESS: "mei@mill.example"}).sender == "mei@mill.example"


@pytest.mark.parametrize("code_page", [{PropertyTag.CODE_PAGE: 1251}, {PropertyTag.INTERNET_CODE_PAGE: 20866}])
def test_text_that_is_not_unicode_is_read_in_the_files_code_page(code_page):
    assert opened({PropertyTag.SUBJECT: (0x1E, "Счёт\0".encode("cp1251"))} | code_page).subject == "Счёт"


def test_an_rtf_body_keeps_its_fonts_list_numbers_and_plain_signs():
    fonts = rb"{\fonttbl{\f0\fswiss\fcharset0 Arial;}{\f1\fswiss\fcharset238\fprq2 Arial CE;}}"
    link = rb'{\field{\*\fldinst{HYPERLINK "https://mill.example"}}{\fldrslt here}}'
    rtf = rb"{\rtf1%s{\listtext 1.\tab}{\f1\'e8}as\rquote s PO\b\endash 5 %s a\\f1}" % (fonts, link)
    assert opened({PropertyTag.RTF: compress(rtf)}).text == "1.\tčas's PO-5 here a\\f1"


def test_a_body_may_be_html_or_rtf_alone():
    assert opened({PropertyTag.HTML: "<p>Größe</p>".encode(), PropertyTag.INTERNET_CODE_PAGE: 65001}).text == "Größe"
    rtf = rb"{\rtf1\ansicpg1252{\fonttbl{\f1\fcharset204 Arial;}}{\*\htmltag <p>}Gr\'f6\u223?e\par{\f1\'c4\'e0} \{1\}}"
    assert opened({PropertyTag.RTF: compress(rtf)}).text == "Größe\nДа {1}"
    assert "unreadable_body" in opened({PropertyTag.SUBJECT: "s", PropertyTag.RTF: compress(rtf)[:-9]}).defects


def test_an_embedded_mail_comes_out_as_a_mail_file():
    embedded = {PropertyTag.DISPLAY_NAME: "Result", PropertyTag.DATA: msg_storage(MAIL, [INVOICE], header=24)}
    (file,) = opened({PropertyTag.SUBJECT: "FW"}, [embedded]).files
    inner = open_mail(file.data, Format.EML)
    assert (file.filename, file.declared_type) == ("Result.eml", "message/rfc822")
    assert (inner.sender, inner.subject, inner.text) == ("mei@mill.example", "Größe", "Ready.")
    assert files_of(inner) == [("März.pdf", PDF * 100)]


def test_a_document_pasted_into_rich_text_is_a_file():
    assert files_of(opened(MAIL, [{PropertyTag.DISPLAY_NAME: "Scan", PropertyTag.DATA: {"CONTENTS": PDF}}])) == [
        ("Scan", PDF)
    ]


def test_a_link_to_a_file_is_listed_though_it_has_no_content():
    message = opened(MAIL, [{PropertyTag.FILENAME: "shared.pdf"}])
    assert files_of(message) == [("shared.pdf", b"")]
    assert "attachment_without_content" in message.defects


@pytest.mark.parametrize("media_type", ["multipart/signed", "application/pkcs7-mime"])
def test_a_signed_mail_is_unwrapped(media_type):
    content = multipart(text("Signed."), attachment())
    data = multipart(content, subtype="signed") if media_type == "multipart/signed" else opaque_signed(content)
    message = opened(
        {PropertyTag.SUBJECT: "s"},
        [{PropertyTag.MIME_TYPE: media_type, PropertyTag.FILENAME: "smime.p7m", PropertyTag.DATA: data}],
    )
    assert (message.text, files_of(message)) == ("Signed.", [("invoice.pdf", PDF)])


def test_outlooks_own_report_is_a_bounce():
    message = opened({PropertyTag.MESSAGE_CLASS: "REPORT.IPM.Note.NDR", PropertyTag.ORIGINAL_MESSAGE_ID: "<ours@b>"})
    assert (message.automatic, message.bounced_message_id) == (Automatic.BOUNCE, "ours@b")


@pytest.mark.parametrize(
    "raw", [b"junk", msg(MAIL)[:600], compound_file({"WordDocument": b"x"})], ids=lambda value: str(len(value))
)
def test_what_is_no_outlook_mail_fails_for_good(raw):
    with pytest.raises(Permanent, match="Outlook"):
        open_mail(raw, Format.MSG)
