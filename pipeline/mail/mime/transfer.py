"""Undoes transfer encodings, also when they are damaged, misnamed or not declared.

The `email` package and mail-parser both cut a file short, silently, at the first padded chunk.
"""

import binascii
import re

from mailparser.utils import decode_base64_payload

_SPACE = b" \t\r\n"
_ALPHABET = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/="
_NOT_BASE64 = bytes(set(range(256)) - set(_ALPHABET))
_URL_SAFE = bytes.maketrans(b"-_", b"+/")
# What a mailing list or a gateway writes under the last line of an encoded body.
_FOOTER = re.compile(rb"\n(?:--|__|\r?\n[^\n]{0,80}[^\s] [^\s])")
# How PDF, zip, PNG, JPEG and old Office files begin once they are in base64.
_UNDECLARED = re.compile(rb"\s{0,8}(?:JVBERi0|UEsDB|iVBORw0KGgo|/9j/4|0M8R4KGx)[A-Za-z0-9+/]{20}")
# More than a large mail has lines. Each piece of a substitution costs far more memory than its bytes.
_MAX_PIECES = 1_000_000
_UU_BEGIN = re.compile(rb"^begin [0-7]{3,4} [^\n]*\n", re.MULTILINE)


def decode_transfer(body: bytes, encoding: str, defects: list[str]) -> bytes:
    name = re.sub(r"[^a-z0-9]", "", encoding.lower())
    if "base64" in name:
        return decode_base64(body, defects)
    if name.startswith("quoted") or name == "qp":
        return binascii.a2b_qp(re.sub(rb"=[ \t]{1,80}(?=\r?\n)", b"=", body, count=_MAX_PIECES))
    if name.removeprefix("x").startswith("uue"):
        begin = _UU_BEGIN.search(body)
        return decode_uu(body[begin.end() :] if begin else body)
    if name in ("7bit", "8bit", "binary"):
        return body
    if name:
        defects.append("unknown_transfer_encoding")
    if _UNDECLARED.match(body) and not body.translate(None, _ALPHABET + _SPACE):
        defects.append("undeclared_base64")
        return decode_base64(body, defects)
    return body


def decode_base64(body: bytes, defects: list[str]) -> bytes:
    try:
        return binascii.a2b_base64(body.translate(None, _SPACE), strict_mode=True)
    except binascii.Error:
        defects.append("broken_base64")
    body = body.lstrip()
    encoded = body[: footer.start()] if (footer := _FOOTER.search(body)) else body
    sample = encoded[:2000].strip()
    if len(sample.translate(None, _ALPHABET + b"-_\r\n")) * 10 > len(sample) or sample.startswith(b"%PDF"):
        # A gateway decoded it and left the header as it was.
        return body
    if b"+" not in encoded and b"/" not in encoded:
        encoded = encoded.translate(_URL_SAFE)
    # Some programs encode a file in chunks, and pad each one.
    pieces = re.split(rb"=+", encoded.translate(None, _NOT_BASE64), maxsplit=_MAX_PIECES)
    return b"".join(decode_base64_payload(piece.decode()) for piece in pieces)


def decode_uu(lines: bytes) -> bytes:
    decoded = bytearray()
    for found in re.finditer(rb"[^\r\n]+", lines):
        line = found[0]
        if line.rstrip() == b"end":
            break
        try:
            # Some encoders put a check character after the length that the line declares.
            decoded += binascii.a2b_uu(line[: (((line[0] - 32) & 63) * 4 + 5) // 3])
        except binascii.Error:
            break
    return bytes(decoded)
