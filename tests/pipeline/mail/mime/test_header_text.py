import base64

import pytest

from pipeline.core.charsets import decode_text
from tests.support.mails import PDF, attachment, files_of, opened, part


@pytest.mark.parametrize(
    ("header", "subject"),
    [
        ("=?utf-8?q?Gr=C3=B6=C3=9Fe_M?=", "Größe M"),
        ("=?utf-8?q?Gr=C3?=\r\n =?UTF-8?b?tsOfZQ==?=", "Größe"),
        ("=?utf-8?b?R3LDtsOfZQ?=", "Größe"),
        ("=?iso-8859-1?q?=A3 5 each?=", "£ 5 each"),
        ("=?utf-8?q?Ready?_Say_so?=", "Ready? Say so"),
        ("=?utf-8?q?Ready??= =?utf-8?q?=C3=A9?=", "Ready?é"),
        ("Re:=?utf-8?q?caf=C3=A9?=!", "Re:café!"),
        ("=?iso-8859-1?q?caf=E9?= =?koi8-r?b?3sHK?= and more", "caféчай and more"),
        ("=?utf-8*de?q?Gr=C3=BC=C3=9Fe?=", "Grüße"),
        ("=?no-such-charset?q?caf=C3=A9?=", "café"),
        ("=??q?caf=E9?=", "café"),
        ("=?utf-8?q?cut_short", "cut short"),
        ("=?utf-8?q?two=0D=0ABcc:_lines=00?=", "two Bcc: lines"),
        ("=?iso-2022-jp?b?GyRCQEE1YRsoQg==?= =?iso-2022-jp?b?GyRCPXEbKEI=?=", "請求書"),
        ("Größe".encode(), "Größe"),
        ("Größe für März".encode("cp1252"), "Größe für März"),
        ("Счёт на оплату за март".encode("cp1251"), "Счёт на оплату за март"),
        ("关于三月份订单的发票和装箱单".encode("gbk"), "关于三月份订单的发票和装箱单"),
        ("one\r\n\ttwo", "one two"),
        ("2 =? 3", "2 =? 3"),
    ],
)
def test_a_subject_is_read_however_it_was_encoded(header, subject):
    assert opened(Subject=header).subject == subject


def test_an_unencoded_header_is_read_in_the_charset_of_the_body():
    message = opened(part("", Content_Type="text/plain; charset=iso-8859-2"), Subject="Łódź".encode("iso-8859-2"))
    assert message.subject == "Łódź"


def test_a_body_in_utf16_leaves_the_headers_alone():
    message = opened(attachment("Ready é".encode("utf-16"), None, "text/plain; charset=utf-16"))
    assert (message.subject, message.text) == ("Lot 7", "Ready é")


@pytest.mark.parametrize(
    ("label", "codec", "words"),
    [
        ("windows-874", "cp874", "ใบแจ้งหนี้"),
        ("ks_c_5601-1987", "cp949", "송장 똠"),
        ("gb2312", "gbk", "朱镕基的发票"),
        ("x-gbk", "gbk", "发票"),
        ("Shift_JIS", "cp932", "㈱請求書①"),
        ("windows-31j", "cp932", "請求書"),
        ("iso-8859-8-i", "iso-8859-8", "חשבונית"),
        ("iso-8859-1", "cp1252", "€5 “each”"),
        ("iso-8859-9", "cp1254", "€5 “satış”"),
        ("tis-620", "cp874", "€5 – ใบ"),
        ("iso-8859-2", "cp1250", "Množství 5 €"),
        ("iso-8859-2", "iso-8859-2", "Množství"),
        ("big5", "big5hkscs", "香港嘅發票"),
        ("iso-8859-1", "utf-8", "Größe"),
        ("us-ascii", "utf-8", "Größe"),
        ("utf-8", "cp1252", "Größe für März"),
        ("utf-16", "utf-8", "Größe"),
        ("utf-16", "utf-16-be", "Größe"),
        ("unicode-1-1-utf-7", "utf-7", "Größe"),
        ("cp-850", "cp850", "Größe"),
        ('3D"utf-8"', "utf-8", "Größe"),
        ("ansi_x3.4-1968", "cp1252", "café"),
        ("base64", "cp1252", "café"),
        ("unicode_escape", "cp1252", "é \\ud800"),
        (None, "gbk", "装箱单 PO-1.pdf"),
        (None, "cp932", "見積書の送付"),
        (None, "cp1250", "Zamówienie Łódź część"),
        (None, "cp1252", "£5 each"),
        (None, "iso-2022-jp", "請求書"),
    ],
)
def test_text_is_read_under_a_label_that_is_odd_or_wrong(label, codec, words):
    assert decode_text(words.encode(codec), label) == words


def test_signs_that_windows_adds_to_japanese_are_read():
    assert decode_text(b"\x1b$B-!@A\x1b(B", "iso-2022-jp") == "①請"


def test_one_bad_byte_does_not_spoil_a_text_in_utf8():
    assert decode_text("Größe für März".encode() + b"\xff", "utf-8") == "Größe für März\ufffd"


@pytest.mark.parametrize(
    ("header", "name"),
    [
        ("attachment; filename*=utf-8''M%C3%A4rz.pdf", "März.pdf"),
        ("attachment; filename*=\"iso-8859-1'de'M%E4rz.pdf\"", "März.pdf"),
        ("attachment; filename*1*=%A4rz; filename*0*=utf-8''M%C3; filename*2=\" 5%25.pdf\"", "März 5%25.pdf"),
        ("attachment; filename*0*=utf-8''M%C3%A4; filename*1*=utf-8''rz.pdf", "März.pdf"),
        ('attachment; filename*0="=?utf-8?q?M=C3=A"; filename*1="4rz.pdf?="', "März.pdf"),
        ("attachment; filename=Marz.pdf; filename*=utf-8''M%C3%A4rz.pdf", "März.pdf"),
        ("attachment; filename==?utf-8?b?TcOkcnoucGRm?=", "März.pdf"),
        ("=?utf-8?q?attachment=3B_filename=3D=22M=C3=A4rz.pdf=22?=", "März.pdf"),
        ("attachment; filename*=utf-8''Ma%CC%88rz.pdf", "März.pdf"),
        ('attachment; filename="März.pdf"'.encode("cp1252"), "März.pdf"),
        ("attachment; filename=our invoice (2).pdf; size=4", "our invoice (2).pdf"),
        ('attachment filename="a;b.pdf" size=4', "a;b.pdf"),
        ('attachment; filename="12" pipe.pdf"', '12" pipe.pdf'),
        ('attachment; filename="12\\" pipe.pdf"', '12" pipe.pdf'),
        ('attachment; filename="a.pdf" (scanned)', "a.pdf"),
        ('attachment; filename="open.pdf', "open.pdf"),
        ("attachment; filename='a.pdf'", "a.pdf"),
        ('FILENAME = "a.pdf"; filename="b.pdf"', "a.pdf"),
        ('attachment;\r\nfilename="a.pdf"', "a.pdf"),
        ('attachment; creation-date=Thu, 29 Jan 2026 14 20 56 GMT;; filename="a.pdf"', "a.pdf"),
        ('attachment; filename="C:\\scans\\new\\a.pdf"', "a.pdf"),
        ('attachment; filename="../../etc/a.pdf"', "a.pdf"),
        ('attachment; filename="INV/2026/0042.pdf"', "INV/2026/0042.pdf"),
        ("attachment; filename*=utf-8''a%00%0A%E2%80%AEfdp.exe", "afdp.exe"),
        ('attachment; filename=".."', None),
        ('attachment; filename=""', None),
    ],
)
def test_a_file_name_is_read_however_it_was_written(header, name):
    assert files_of(opened(attachment(Content_Disposition=header))) == [(name, PDF)]


def test_a_name_in_the_content_type_serves_when_the_disposition_has_none():
    word = base64.b64encode("发票.pdf".encode("gb18030")).decode()
    message = opened(attachment(name=None, media_type=f'application/pdf; name="=?gb18030?B?{word}?="'))
    assert files_of(message) == [("发票.pdf", PDF)]


def test_a_file_survives_a_name_of_which_only_some_pieces_are_numbered():
    (file,) = opened(attachment(Content_Disposition="attachment; filename*=a; filename*1=.pdf")).files
    assert file.data == PDF


def test_an_overlong_name_keeps_its_extension():
    (file,) = opened(attachment(name="x" * 900 + ".pdf")).files
    assert (len(file.filename), file.filename[-4:]) == (255, ".pdf")
