"""Names an item by what it says, so that the same mail is one item however often and by whatever road it comes."""

import hashlib
import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from models.states import Format
from pipeline.core.errors import Permanent
from pipeline.mail import fields
from pipeline.mail.mime.headers import Headers, as_sent, likely_charset, read_head
from pipeline.mail.outlook.mapi import MapiMail, PropertyTag, to_headers
from pipeline.mail.outlook.msg import read_msg

#: Keys outlive releases. Whatever changes a key must raise this, and stored mail is then new again when it is resent.
VERSION = 1

_HEADERS = ("message-id", "from", "date", "subject", "in-reply-to")
_PROPERTIES = (
    *(
        PropertyTag.MESSAGE_ID,
        PropertyTag.SENDER_ADDRESS,
        PropertyTag.AUTHOR_ADDRESS,
        PropertyTag.SUBMIT_TIME,
        PropertyTag.SUBJECT,
        PropertyTag.IN_REPLY_TO,
    ),
    *(PropertyTag.BODY, PropertyTag.HTML, PropertyTag.RTF),
)
_MAX_ESCAPES = 100_000
_MBOX_ESCAPE = re.compile(rb"\n>+From ")


@dataclass(frozen=True)
class Identity:
    #: 64 hexadecimal digits.
    key: str
    message_id: str | None = None
    subject: str = ""
    sender: str | None = None
    sent_at: datetime | None = None


def identify(raw: bytes, format: Format) -> Identity:
    """Never fails: what cannot be read as mail is known by its bytes."""
    if format is Format.EML:
        return _of_internet_mail(as_sent(raw))
    if format is Format.MSG:
        try:
            return _of_outlook_mail(raw)
        except Permanent:
            pass
    return Identity(_key(format, [raw]))


def _of_internet_mail(raw: bytes) -> Identity:
    head = read_head(raw)
    first = dict(reversed(head.fields))
    # Servers fold headers anew and change line ends, and an mbox file escapes lines that start with `From`.
    values = [b"".join(first.get(name, b"").split()) for name in _HEADERS]
    body = _MBOX_ESCAPE.sub(b"\nFrom ", b"\n" + raw[head.body_start :].replace(b"\r", b""), _MAX_ESCAPES).rstrip()
    if not any(values):
        values = [name.encode() + b":" + value for name, value in head.fields]
    return _described(_key(Format.EML, [*values, body]), Headers.of(head, likely_charset(raw)))


def _of_outlook_mail(raw: bytes) -> Identity:
    """Outlook writes other bytes each time that it saves the same mail."""
    mail = read_msg(raw, pack=lambda embedded: _outlook_key(embedded).encode())
    return _described(_outlook_key(mail), to_headers(mail))


def _outlook_key(mail: MapiMail) -> str:
    values = [mail.properties.data(tag) for tag in _PROPERTIES] + [
        each.data(PropertyTag.DATA) for each in mail.attachments
    ]
    return _key(Format.MSG, values)


def _described(key: str, headers: Headers) -> Identity:
    message_id, sent_at = fields.read_id(headers.raw("message-id")), fields.read_date(headers.raw("date"))
    return Identity(key, message_id, fields.read_subject(headers), fields.read_sender(headers).address, sent_at)


def _key(format: Format, values: Iterable[bytes]) -> str:
    digest = hashlib.sha256(f"postroom item {VERSION} {format.value}".encode())
    for value in values:
        digest.update(len(value).to_bytes(8, "big"))
        digest.update(value)
    return digest.hexdigest()
