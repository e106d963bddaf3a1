import base64
import struct

import pytest

from pipeline.mail.pictures import picture_size
from tests.support.mails import PDF, attachment, multipart, opened, png, text

IMAGE = '<img src="cid:p@mill">'


def verdict(size, markup=IMAGE, name="image001.png", beside=()):
    picture = attachment(png(*size), name, "image/png", Content_ID="<p@mill>")
    return opened(multipart(multipart(text(markup, "html"), picture, subtype="related"), *beside)).files[0].ignored


@pytest.mark.parametrize(
    ("size", "options"),
    [
        ((1, 1), {}),
        ((240, 80), {}),
        ((600, 150), {"beside": [attachment()]}),
        ((600, 150), {"markup": f"<p>Ready.</p><p>Kind regards,</p>{IMAGE}"}),
        ((600, 300), {"markup": f'<a href="https://mill.example">{IMAGE}</a>'}),
        ((900, 600), {"markup": '<img width="120" src="cid:p@mill">'}),
        ((2000, 1500), {"name": "mill-logo.png"}),
    ],
)
def test_a_logo_is_ignored(size, options):
    assert verdict(size, **options) == "logo"


@pytest.mark.parametrize(
    ("size", "options"),
    [
        ((1240, 1754), {}),
        ((1240, 1754), {"markup": '<img width="200" src="cid:p@mill">'}),
        ((1240, 1754), {"name": "signature page.png"}),
        ((900, 180), {}),
        ((800, 500), {"beside": [attachment()]}),
        ((420, 595), {"markup": f"<p>Below.</p><p>Kind regards,</p>{IMAGE}"}),
    ],
)
def test_a_pasted_picture_of_a_document_is_a_document(size, options):
    assert verdict(size, **options) is None


def test_a_small_picture_that_was_attached_on_purpose_is_a_document():
    assert opened(attachment(png(280, 200), "label.png", "image/png", Content_ID="<f_1>")).files[0].ignored is None


def test_a_picture_inside_the_markup_is_a_file():
    page = png(900, 1200)
    (file,) = opened(text(f'<img src="data:image/png;base64,{base64.b64encode(page).decode()}">', "html")).files
    assert (file.data, file.declared_type, file.ignored) == (page, "image/png", None)


@pytest.mark.parametrize(
    ("data", "name", "media_type", "reason"),
    [
        (b"BEGIN:VCARD", "mei.vcf", "text/x-vcard", "contact_card"),
        (b"-----BEGIN", "signature.asc", "application/octet-stream", "signature"),
        (b"\0\5\x16\7", "invoice.pdf", "application/applefile", "resource_fork"),
        (b"<html><body> </body></html>", "ATT00001.htm", "text/html", "filler"),
        (b"<html><body>Ready</body></html>", "ATT00001.htm", "text/html", None),
        (PDF, "smime.p7s", "application/pkcs7-signature", None),
    ],
)
def test_litter_is_ignored_unless_it_holds_something(data, name, media_type, reason):
    assert opened(attachment(data, name, media_type)).files[0].ignored == reason


@pytest.mark.parametrize(
    "start",
    [
        b"GIF89a" + struct.pack("<HH", 300, 200),
        b"BM" + bytes(16) + struct.pack("<ii", 300, -200),
        b"\xff\xd8\xff\xe0\0\4ab\xff\xc2\0\x11\x08" + struct.pack(">HH", 200, 300) + bytes(10),
        b"RIFF\0\0\0\0WEBPVP8 " + bytes(10) + struct.pack("<HH", 300, 200),
        b"RIFF\0\0\0\0WEBPVP8L" + bytes(5) + struct.pack("<I", 299 | 199 << 14),
        b"RIFF\0\0\0\0WEBPVP8X" + bytes(8) + (299).to_bytes(3, "little") + (199).to_bytes(3, "little"),
    ],
)
def test_a_pictures_size_is_read_from_its_first_bytes(start):
    assert picture_size(start) == (300, 200)
    assert picture_size(start[:9]) is None
