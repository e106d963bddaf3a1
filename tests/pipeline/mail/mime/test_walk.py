import base64
import binascii

import pytest
from asn1crypto import cms

from models.states import Format
from pipeline.core.errors import Permanent
from pipeline.core.settings.ingestion import IngestionSettings
from pipeline.mail.opening import open_mail
from tests.support.mails import PDF, attachment, files_of, mail, multipart, opaque_signed, opened, part, text

INVOICE = [("invoice.pdf", PDF)]
B64 = base64.b64encode(PDF)
UU = b"begin 644 invoice.pdf\r\n" + binascii.b2a_uu(PDF[:45]) + binascii.b2a_uu(PDF[45:]) + b"`\r\nend\r\n"
WHOLE = mail(multipart(text("See attached."), attachment(), boundary="B"))


@pytest.mark.parametrize(
    ("encoding", "body"),
    [
        ("BASE64 ", B64),
        ('"base-64";', B64),
        ("base64", B64.rstrip(b"=")),
        ("base64", B64 + b"==="),
        ("base64", base64.encodebytes(PDF[:10]) + base64.encodebytes(PDF[10:])),
        ("base64", B64[:20] + b"!\r\n " + B64[20:]),
        ("base64", B64 + b"\r\n\r\nScanned by our gateway today"),
        ("base64", base64.urlsafe_b64encode(PDF)),
        ("base64", PDF),
        (None, B64),
        ("quoted-printable", binascii.b2a_qp(PDF, istext=False)),
        ("Quoted Printable", binascii.b2a_qp(PDF, istext=False).replace(b"obj", b"o= \r\nbj")),
        ("x-uuencode", UU),
        ("binary", PDF),
        ("8-bit", PDF),
        ("utf-8", PDF),
    ],
)
def test_a_file_keeps_its_bytes_in_any_transfer_encoding(encoding, body):
    file = part(body, Content_Type="application/pdf; name=invoice.pdf", Content_Transfer_Encoding=encoding)
    assert files_of(opened(multipart(text("See attached."), file))) == INVOICE


@pytest.mark.parametrize(
    "raw",
    [
        WHOLE.replace(b"\r\n", b"\n"),
        WHOLE.replace(b"\r\n", b"\r"),
        WHOLE.replace(b"\r\n", b"\r\r\n"),
        WHOLE.decode().encode("utf-16"),
        b"\xef\xbb\xbf" + WHOLE,
        b"\r\n\r\n" + WHOLE,
        b"From mei@mill.example Wed Mar  4 09:30:00 2026\r\n" + WHOLE,
        WHOLE.replace(b"--B--\r\n", b""),
        WHOLE.replace(b'; boundary="B"', b""),
        WHOLE.replace(b'Content-Type: multipart/mixed; boundary="B"\r\n', b""),
        WHOLE.replace(b"Content-Type: multipart", b"\r\nMIME-Version: 1.0\r\nContent-Type: multipart"),
        WHOLE.replace(b'boundary="B"', b'boundary="other"'),
        WHOLE.replace(b'; boundary="B"', b';\r\nboundary="B"'),
        WHOLE.replace(b'"B"\r\n\r\n', b'"B"\r\n'),
        WHOLE.replace(b"--B\r\n", b"--B \t\r\n"),
        WHOLE.replace(b"attached.\r\n--B", b"attached.--B"),
        WHOLE.replace(b"utf-8\r\n\r\n", b"utf-8\r\n"),
        WHOLE.replace(b"Date: ", b"X-Note: one\r\na line that is no header\r\nDate: "),
        b"X-\xc4: 1\r\n" + WHOLE,
        WHOLE.replace(b"Subject:", b"Subject :"),
        mail(multipart(text("See attached."), attachment(), boundary="-")),
        mail(multipart(text("See attached."), attachment(), boundary="<<(a+b)?>>")),
        mail(multipart(multipart(text("See attached."), boundary="B-1"), attachment(), boundary="B")),
        mail(multipart(multipart(text("See attached."), boundary="B"), attachment(), boundary="B")),
        mail(attachment(WHOLE[WHOLE.index(b"--B") :], None, "multipart/mixed; boundary=B")),
        mail(multipart(text("See attached."), attachment(), subtype="alternative")),
        mail(multipart(attachment(), text("See attached."), subtype="related")),
    ],
    ids=lambda raw: "",
)
def test_text_and_file_survive_a_broken_structure(raw):
    message = open_mail(raw, Format.EML)
    assert (message.sender, message.subject) == ("mei@mill.example", "Lot 7")
    assert (message.text, files_of(message)) == ("See attached.", INVOICE)


def test_what_was_malformed_is_named():
    assert opened().defects == ()
    assert open_mail(WHOLE.replace(b"--B--\r\n", b""), Format.EML).defects == ("no_closing_boundary",)


def test_a_multipart_with_no_parts_is_read_as_text():
    message = opened(part("Only words.", Content_Type="multipart/mixed; boundary=B"))
    assert (message.text, message.defects) == ("Only words.", ("multipart_without_parts",))


def test_text_on_both_sides_of_an_inline_file_is_kept():
    branch = multipart(text("<p>Before.</p>", "html"), attachment(Content_Disposition="inline"), text("After.", "html"))
    message = opened(multipart(text(""), branch, subtype="alternative"))
    assert message.text == "Before.\n\nAfter."
    assert [(file.path, file.filename, file.data) for file in message.files] == [("2/2", None, PDF)]


@pytest.mark.parametrize("media_type", ["application/pdf", "text/plain", "pdf", None])
def test_a_nameless_document_is_a_file_whatever_its_declared_type(media_type):
    message = opened(attachment(name=None, media_type=media_type))
    assert (message.text, files_of(message)) == ("", [(None, PDF)])


def test_an_attached_text_is_a_file_and_not_the_body():
    message = opened(multipart(text("Body."), attachment(b"caf\xe9\r\n", "a.txt", "text/plain")))
    assert (message.text, files_of(message)) == ("Body.", [("a.txt", b"caf\xe9\r\n")])


def test_a_body_that_was_given_a_name_is_still_read():
    assert opened(part("<p>Ready.</p>", Content_Type="text/html; name=body.html")).text == "Ready."


def test_an_attached_mail_keeps_its_bytes_and_its_own_text():
    inner = mail(multipart(text("Inner."), attachment()), From="Other\r\n   <other@lab.example>")
    message = opened(multipart(text("Outer."), part(inner, Content_Type="message/rfc822")))
    assert (message.text, files_of(message)) == ("Outer.", [(None, inner)])


def test_the_parts_of_a_digest_are_mails():
    (file,) = opened(multipart(part(mail()), subtype="digest")).files
    assert (file.declared_type, file.data) == ("message/rfc822", mail())


def test_a_uuencoded_file_is_taken_out_of_the_text():
    message = opened(part(b"See attached.\r\n\r\n" + UU))
    assert (message.text, files_of(message)) == ("See attached.", INVOICE)


def test_an_opaque_signature_is_unwrapped():
    signed = opaque_signed(multipart(text("See attached."), attachment()))
    message = opened(attachment(signed, "smime.p7m", "application/x-pkcs7-mime; smime-type=signed-data"))
    assert (message.text, files_of(message)) == ("See attached.", INVOICE)


def test_a_signed_file_comes_out_under_its_own_name():
    assert files_of(opened(attachment(opaque_signed(PDF), "invoice.pdf.p7m", "application/octet-stream"))) == INVOICE


def test_a_detached_signature_is_ignored():
    signature = attachment(b"0\x80", "smime.p7s", "application/x-pkcs7-signature")
    message = opened(multipart(multipart(text("Hello."), attachment()), signature, subtype="signed"))
    assert [(file.filename, file.ignored) for file in message.files] == [
        ("invoice.pdf", None),
        ("smime.p7s", "signature"),
    ]


ARMOUR = "-----BEGIN PGP MESSAGE-----\n\nhQEMA\n=abcd\n-----END PGP MESSAGE-----\n"
SEALED = {"content_type": "data", "content_encryption_algorithm": {"algorithm": "aes128_cbc", "parameters": bytes(16)}}
ENVELOPED = {"version": "v0", "recipient_infos": [], "encrypted_content_info": SEALED}
ENCRYPTED = cms.ContentInfo({"content_type": "enveloped_data", "content": ENVELOPED}).dump()
PGP_VERSION = part("Version: 1", Content_Type="application/pgp-encrypted")


@pytest.mark.parametrize(
    ("content", "declared"),
    [
        (attachment(ENCRYPTED, "smime.p7m", "application/x-pkcs7-mime"), "application/pkcs7-mime"),
        (attachment(b"damaged", "smime.p7m", "application/octet-stream"), "application/pkcs7-mime"),
        (multipart(PGP_VERSION, part(ARMOUR), subtype="encrypted"), "application/pgp-encrypted"),
        (text(ARMOUR), "application/pgp-encrypted"),
    ],
    ids=["smime", "damaged smime", "pgp", "inline pgp"],
)
def test_encrypted_content_is_a_file_declared_as_such(content, declared):
    message = opened(content)
    assert (message.text, [(file.declared_type, file.ignored) for file in message.files]) == ("", [(declared, None)])


def test_a_clear_signed_text_loses_its_armour():
    signed = "-----BEGIN PGP SIGNED MESSAGE-----\nHash: SHA256\n\nReady.\n- - 5 crates\n"
    assert opened(signed + ARMOUR.replace("MESSAGE", "SIGNATURE")).text == "Ready.\n- 5 crates"


def test_parts_beyond_the_limit_are_kept_as_one_file():
    message = open_mail(mail(multipart(*[attachment()] * 25)), Format.EML, IngestionSettings(max_parts=20))
    assert (len(message.files), message.defects) == (21, ("too_many_parts",))
    assert message.files[-1].data.count(b"invoice.pdf") == 5


def test_parts_nested_too_deeply_are_kept_as_one_file():
    content = attachment()
    for _ in range(1100):
        content = multipart(content)
    message = open_mail(mail(content), Format.EML, IngestionSettings(max_depth=150))
    assert message.defects == ("nested_too_deeply",)
    assert b"invoice.pdf" in message.files[0].data


def test_what_has_no_headers_is_still_read():
    assert open_mail(b"Note: goods are ready\nthanks again", Format.EML).text == "Note: goods are ready\nthanks again"
    assert files_of(open_mail(PDF, Format.EML)) == [(None, PDF)]


@pytest.mark.parametrize("raw", [b"", b" \r\n", b"\0\0\0"])
def test_only_a_mail_with_nothing_in_it_fails(raw):
    with pytest.raises(Permanent, match="The mail"):
        open_mail(raw, Format.EML)
