import hashlib

import pytest

from models.states import Format
from pipeline.mail.identity import identify
from pipeline.mail.outlook.mapi import PropertyTag
from tests.support.mails import PDF, attachment, mail, multipart, text
from tests.support.outlook import msg, msg_storage

BODY = "Ready.\r\nFrom Monday on.\r\n"
MAIL = mail(BODY)


def key(raw, format=Format.EML):
    return identify(raw, format).key


def test_a_mail_is_described_without_being_opened():
    identity = identify(mail(Subject="=?utf-8?q?caf=C3=A9=00?="), Format.EML)
    assert (identity.message_id, identity.subject, identity.sender) == ("1@mill.example", "café", "mei@mill.example")


def test_keys_stay_the_same_from_release_to_release():
    assert key(MAIL) == "19f21a086b9c3c17c336150dd4b623662bcb3a8c27016e4b0bd527a7bd435852"
    assert key(PDF, Format.FILE) == "6c0d941ef8f8da51d307979e0e157f75691b0221fb34275b263fc1465c169e9c"
    assert (
        key(msg({PropertyTag.SUBJECT: "s"}), Format.MSG)
        == "1f4586a32b0e18755696b90b24e5a94433b8c914a375ab36913f4e3badc201be"
    )


@pytest.mark.parametrize(
    "again",
    [
        b"Received: by other.example\r\nX-Spam: no\r\n" + MAIL,
        b"From mei@mill.example Wed Mar  4 09:30:00 2026\n" + MAIL.replace(b"\nFrom Monday", b"\n>From Monday"),
        b"\xef\xbb\xbf" + MAIL,
        MAIL.replace(b"\r\n", b"\n"),
        MAIL + b"\r\n\r\n",
        MAIL.replace(b"Subject: Lot 7", b"SUBJECT:  Lot\r\n\t7"),
        mail(BODY, To="other@buyer.example"),
    ],
    ids=lambda raw: str(len(raw)),
)
def test_a_redelivered_mail_has_the_same_key(again):
    assert key(again) == key(MAIL)


@pytest.mark.parametrize("message_id", ["<1@mill.example>", None])
def test_different_content_is_a_different_item_whatever_its_id(message_id):
    changes = [{}, {"From": "b@mill.example"}, {"Date": "5 Mar 2026"}, {"Subject": "Lot 8"}, {"In_Reply_To": "<a@b>"}]
    mails = [mail(BODY, Message_ID=message_id, **change) for change in changes]
    mails += [
        mail(multipart(text(BODY), attachment(data), boundary="B"), Message_ID=message_id) for data in (b"1", b"2")
    ]
    assert len(set(map(key, mails))) == len(mails)


def test_an_outlook_mail_saved_twice_has_the_same_key():
    def saved(data, read):
        embedded = {
            PropertyTag.DATA: msg_storage({PropertyTag.SUBJECT: "Inner"}, [{PropertyTag.DATA: data}], header=24)
        }
        return key(msg({PropertyTag.SUBJECT: "Lot 7", 0x0E07: read}, [embedded]), Format.MSG)

    assert saved(PDF, read=0) == saved(PDF, read=1) != saved(b"other", read=0)


@pytest.mark.parametrize("format", list(Format))
def test_what_cannot_be_read_is_known_by_its_bytes(format):
    keys = {key(raw, format) for raw in (b"", b"\0\1", PDF, b"X-One: 1\n\n", b"X-One: 2\n\n")}
    assert [len(bytes.fromhex(each)) for each in keys] == [hashlib.sha256().digest_size] * 5
