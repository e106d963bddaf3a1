"""Writes a letter as Internet mail, for a mail that Outlook embedded in another and that has no bytes of its own."""

import base64
import hashlib
from urllib.parse import quote

from pipeline.mail.letter import Attachment, Letter, Passage
from pipeline.mail.mime.headers import one_line


def write_letter(letter: Letter) -> bytes:
    """The same letter always gives the same bytes, since their hash is part of a processing key."""
    fields = [(name, value) for name, value in letter.headers.fields if not name.startswith(("content-", "mime-"))]
    head = "".join(f"{name.title()}: {one_line(value)}\r\n" for name, value in fields) + "MIME-Version: 1.0\r\n"
    body = [_passage(passage) for passage in letter.passages if passage.plain or passage.html]
    return head.encode() + _multipart("mixed", body + [_attachment(each) for each in letter.attachments])


def _passage(passage: Passage) -> bytes:
    forms = [
        _leaf(f"Content-Type: text/{subtype}; charset=utf-8\r\n", text.encode())
        for subtype, text in (("plain", passage.plain), ("html", passage.html))
        if text
    ]
    return _multipart("alternative", forms)


def _attachment(file: Attachment) -> bytes:
    head = f"Content-Type: {one_line(file.declared_type or 'application/octet-stream')}\r\n"
    head += f"Content-Disposition: {'inline' if file.inline else 'attachment'}"
    head += f"; filename*=utf-8''{quote(file.filename, safe='')}\r\n" if file.filename else "\r\n"
    head += f"Content-ID: <{one_line(file.content_id)}>\r\n" if file.content_id else ""
    if file.declared_type == "message/rfc822":
        return f"{head}\r\n".encode() + file.data
    return _leaf(head, file.data)


def _leaf(head: str, data: bytes) -> bytes:
    encoded = base64.encodebytes(data).replace(b"\n", b"\r\n")
    return f"{head}Content-Transfer-Encoding: base64\r\n\r\n".encode() + encoded


def _multipart(subtype: str, parts: list[bytes]) -> bytes:
    boundary = hashlib.sha256(b"".join(parts)).hexdigest()[:32]
    body = b"".join(f"--{boundary}\r\n".encode() + part + b"\r\n" for part in parts or [b"\r\n"])
    head = f'Content-Type: multipart/{subtype}; boundary="{boundary}"\r\n\r\n'
    return head.encode() + body + f"--{boundary}--\r\n".encode()
