"""Builds mail byte by byte, so that a test can make it as wrong as real mail is."""

import base64
import struct
import zlib

from models.states import Format
from pipeline.mail.opening import open_mail

PDF = b"%PDF-1.4\n%\xe2\xe3\xcf\xd3\r\n1 0 obj\r<<>>\nendobj\n\x00\xff trailer\n%%EOF\n"
HEADERS = {
    "From": "Mei Lin <mei@mill.example>",
    "To": "orders@buyer.example",
    "Subject": "Lot 7",
    "Date": "Wed, 04 Mar 2026 09:30:00 +0800",
    "Message-ID": "<1@mill.example>",
}


def as_bytes(value):
    return value if isinstance(value, bytes) else value.encode()


def part(body="", **headers):
    """`Content_Type="x"` is the header `Content-Type: x`. None leaves a header out, and a list repeats it."""
    lines = [
        name.replace("_", "-").encode() + b": " + as_bytes(each) + b"\r\n"
        for name, value in headers.items()
        if value is not None
        for each in (value if isinstance(value, list) else [value])
    ]
    return b"".join(lines) + b"\r\n" + as_bytes(body)


def text(body, subtype="plain"):
    return part(body, Content_Type=f"text/{subtype}; charset=utf-8")


def attachment(data=PDF, name="invoice.pdf", media_type="application/pdf", **headers):
    usual = {"Content_Type": media_type, "Content_Disposition": name and f'attachment; filename="{name}"'}
    return part(base64.encodebytes(data), Content_Transfer_Encoding="base64", **usual | headers)


def multipart(*parts, subtype="mixed", boundary=None):
    boundary = boundary or f"=_{zlib.crc32(b''.join(parts)):08x}"
    body = b"".join(f"--{boundary}\r\n".encode() + each + b"\r\n" for each in parts) + f"--{boundary}--\r\n".encode()
    return part(body, Content_Type=f'multipart/{subtype}; boundary="{boundary}"')


def mail(content="The goods are ready.", **headers):
    """`content` is a plain text, or the bytes of a part."""
    fields = {name.replace("-", "_"): value for name, value in HEADERS.items()} | headers
    return part(**fields)[:-2] + (content if isinstance(content, bytes) else text(content))


def opened(content="The goods are ready.", **headers):
    return open_mail(mail(content, **headers), Format.EML)


def files_of(message):
    return [(file.filename, file.data) for file in message.files]


def png(width, height):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    rows = zlib.compress(bytes(1 + (width + 7) // 8) * height)
    head = struct.pack(">IIBBBBB", width, height, 1, 0, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", head) + chunk(b"IDAT", rows) + chunk(b"IEND", b"")


def opaque_signed(content):
    from asn1crypto import cms

    inner = {"content_type": "data", "content": content}
    signed = {"version": "v1", "digest_algorithms": [], "encap_content_info": inner, "signer_infos": []}
    return cms.ContentInfo({"content_type": "signed_data", "content": signed}).dump()
