"""Outlook's model of a mail, a bag of numbered properties, which both its formats hold."""

import re
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from enum import IntEnum
from itertools import islice

from pipeline.core.charsets import decode_text
from pipeline.core.rtf import TOKEN, rtf_text
from pipeline.core.settings.ingestion import IngestionSettings
from pipeline.mail.letter import Attachment, Letter, Passage
from pipeline.mail.mime.headers import MAX_VALUE, Headers, read_head
from pipeline.mail.mime.parameters import read_parameters
from pipeline.mail.mime.walk import read_letter

UNICODE = 0x001F
_SHOWN_IN_BODY = 4
# Outlook stores text in the Windows code page of the script in which the mail travelled.
_STORED_AS = {20866: 1251, 21866: 1251, 28595: 1251, 28592: 1250, 50220: 932, 50221: 932, 50222: 932, 51932: 932}
#: The code pages that have no name of the form `cp1252`.
_CODE_PAGES = {1200: "utf-16-le", 10000: "mac-roman", 20866: "koi8-r", 21866: "koi8-u", 51932: "euc-jp"}
_CODE_PAGES |= {51949: "euc-kr", 54936: "gb18030", **{28590 + number: f"iso-8859-{number}" for number in range(1, 16)}}


class PropertyTag(IntEnum):
    """The properties that are read, numbered as in MS-OXPROPS."""

    MESSAGE_CLASS = 0x001A
    SUBJECT = 0x0037
    SUBMIT_TIME = 0x0039
    AUTHOR_NAME = 0x0042
    AUTHOR_ADDRESS = 0x0065
    TRANSPORT_HEADERS = 0x007D
    RECIPIENT_TYPE = 0x0C15
    SENDER_NAME = 0x0C1A
    SENDER_ADDRESS = 0x0C1F
    DELIVERY_TIME = 0x0E06
    BODY = 0x1000
    RTF = 0x1009
    HTML = 0x1013
    MESSAGE_ID = 0x1035
    REFERENCES = 0x1039
    IN_REPLY_TO = 0x1042
    ORIGINAL_MESSAGE_ID = 0x1046
    DISPLAY_NAME = 0x3001
    ADDRESS = 0x3003
    DATA = 0x3701
    SHORT_FILENAME = 0x3704
    FILENAME = 0x3707
    MIME_TYPE = 0x370E
    CONTENT_ID = 0x3712
    FLAGS = 0x3714
    SMTP_ADDRESS = 0x39FE
    INTERNET_CODE_PAGE = 0x3FDE
    CODE_PAGE = 0x3FFD
    SENDER_SMTP_ADDRESS = 0x5D01
    AUTHOR_SMTP_ADDRESS = 0x5D02
    HIDDEN = 0x7FFE


@dataclass
class Properties:
    #: Each property's type and bytes.
    values: dict[int, tuple[int, bytes]] = field(default_factory=dict)

    def data(self, tag: PropertyTag) -> bytes:
        return self.values.get(tag, (0, b""))[1]

    def number(self, tag: PropertyTag) -> int:
        return int.from_bytes(self.data(tag)[:4], "little")

    def text(self, tag: PropertyTag, charset: str | None) -> str:
        kind, data = self.values.get(tag, (0, b""))
        return decode_text(data, "utf-16-le" if kind == UNICODE else charset)

    def time(self, tag: PropertyTag) -> datetime | None:
        ticks = int.from_bytes(self.data(tag)[:8], "little")
        return datetime(1601, 1, 1, tzinfo=UTC) + timedelta(seconds=ticks // 10**7) if 0 < ticks < 2**61 else None


@dataclass
class MapiMail:
    properties: Properties = field(default_factory=Properties)
    recipients: list[Properties] = field(default_factory=list)
    attachments: list[Properties] = field(default_factory=list)
    defects: list[str] = field(default_factory=list)

    @property
    def charset(self) -> str | None:
        number = self.properties.number(PropertyTag.CODE_PAGE) or self.properties.number(PropertyTag.INTERNET_CODE_PAGE)
        # Properties that are not marked as Unicode never are, whatever the code page says.
        return _code_page(_STORED_AS.get(number, number)) if number not in (0, 1200) else None


def to_letter(mail: MapiMail, limits: IngestionSettings) -> Letter:
    """What is found wrong on the way is added to the mail's defects, which the letter shares."""
    letter = Letter(to_headers(mail), [_body(mail, limits)], defects=mail.defects)
    for number, properties in enumerate(mail.attachments, 1):
        file = _attachment(properties, str(number), mail.charset)
        if PropertyTag.DATA not in properties.values:
            letter.defects.append("attachment_without_content")
        if len(mail.attachments) == 1 and (signed := _signed_mail(file, limits)):
            letter.passages = signed.passages or letter.passages
            letter.attachments += signed.attachments
            letter.defects += signed.defects
        else:
            letter.attachments.append(file)
    return letter


def to_headers(mail: MapiMail) -> Headers:
    """The headers that the mail arrived with, and Outlook's own properties for those that it lacks."""

    def text(*tags: PropertyTag, of: Properties = mail.properties) -> list[str]:
        return [value for tag in tags if (value := of.text(tag, mail.charset).strip())]

    def address(*tags: PropertyTag, of: Properties = mail.properties) -> str:
        # Inside Exchange an address is an X.500 name, which is of no use here.
        return next((value for value in text(*tags, of=of) if "@" in value and not value.startswith("/")), "")

    transport = "".join(text(PropertyTag.TRANSPORT_HEADERS))
    arrived = Headers.of(read_head(re.sub(r"^Microsoft Mail Internet Headers.*\n", "", transport).encode()))
    name = re.sub(r'["\\]', "", next(iter(text(PropertyTag.AUTHOR_NAME, PropertyTag.SENDER_NAME)), ""))
    sender = address(
        PropertyTag.AUTHOR_SMTP_ADDRESS,
        PropertyTag.AUTHOR_ADDRESS,
        PropertyTag.SENDER_SMTP_ADDRESS,
        PropertyTag.SENDER_ADDRESS,
    )
    visible = [each for each in mail.recipients if each.number(PropertyTag.RECIPIENT_TYPE) != 3]
    sent = mail.properties.time(PropertyTag.SUBMIT_TIME) or mail.properties.time(PropertyTag.DELIVERY_TIME)
    own = {
        "from": f'"{name}" <{sender}>' if sender else name.replace("@", " "),
        "to": ", ".join(
            filter(None, (address(PropertyTag.SMTP_ADDRESS, PropertyTag.ADDRESS, of=each) for each in visible))
        ),
        "subject": "".join(text(PropertyTag.SUBJECT)),
        "date": format_datetime(sent) if sent else "",
        "message-id": "".join(text(PropertyTag.MESSAGE_ID)),
        "in-reply-to": "".join(text(PropertyTag.IN_REPLY_TO, PropertyTag.ORIGINAL_MESSAGE_ID)[:1]),
        "references": "".join(text(PropertyTag.REFERENCES)),
        "x-message-class": "".join(text(PropertyTag.MESSAGE_CLASS)),
    }
    # Outlook shows its own subject, which a user or a rule may have changed.
    fields = [(key, value) for key, value in arrived.fields if value and not (key == "subject" and own["subject"])]
    known = {key for key, _ in fields}
    return Headers(fields + [(key, value[:MAX_VALUE]) for key, value in own.items() if value and key not in known])


def _body(mail: MapiMail, limits: IngestionSettings) -> Passage:
    properties = mail.properties
    plain = properties.text(PropertyTag.BODY, mail.charset)
    html = properties.text(PropertyTag.HTML, _code_page(properties.number(PropertyTag.INTERNET_CODE_PAGE)))
    if not plain.strip() and not html.strip() and (rtf := properties.data(PropertyTag.RTF)):
        plain = _rtf_body(rtf, limits, mail.defects)
    return Passage(plain.replace("\r\n", "\n").replace("\r", "\n"), html)


def _rtf_body(data: bytes, limits: IngestionSettings, defects: list[str]) -> str:
    from compressed_rtf import decompress

    if len(data) > limits.max_rtf_bytes:
        defects.append("too_many_rtf_bytes")
        return ""
    try:
        rtf = decompress(data)
        if beyond := next(islice(TOKEN.finditer(rtf), limits.max_rtf_tokens, None), None):
            defects.append("too_many_rtf_tokens")
        return rtf_text(rtf[: beyond.start()] if beyond else rtf)
    except Exception:  # noqa: BLE001 - the library raises nothing more specific
        defects.append("unreadable_body")
        return ""


def _code_page(number: int) -> str:
    return _CODE_PAGES.get(number, f"cp{number}")


def _attachment(properties: Properties, path: str, charset: str | None) -> Attachment:
    names = (
        properties.text(tag, charset)
        for tag in (PropertyTag.FILENAME, PropertyTag.SHORT_FILENAME, PropertyTag.DISPLAY_NAME)
    )
    return Attachment(
        path,
        next(filter(None, names), None),
        properties.data(PropertyTag.DATA),
        read_parameters(properties.text(PropertyTag.MIME_TYPE, charset)[:300])[0] or None,
        properties.text(PropertyTag.CONTENT_ID, charset).strip("<> ") or None,
        inline=bool(properties.number(PropertyTag.HIDDEN) & 1 or properties.number(PropertyTag.FLAGS) & _SHOWN_IN_BODY),
    )


def _signed_mail(file: Attachment, limits: IngestionSettings) -> Letter | None:
    """Outlook keeps an S/MIME mail whole, as its only attachment."""
    if file.declared_type == "multipart/signed":
        return read_letter(file.data, limits)
    if (file.declared_type or "").endswith("pkcs7-mime") or (file.filename or "").lower() == "smime.p7m":
        return read_letter(b"Content-Type: application/pkcs7-mime; name=smime.p7m\r\n\r\n" + file.data, limits)
    return None
