"""Tells a logo from a picture of a document, without decoding either."""

import re
import struct

from pipeline.mail.body.html import Picture
from pipeline.mail.letter import Attachment
from pipeline.mail.vocabulary.boilerplate import DECORATION, GENERATED_NAME

# Areas in pixels. Below SMALL no document is legible, and from LARGE up only its name or its use can make it a logo.
_ICON = 130 * 130
_SMALL = 300 * 200
_LARGE = 700 * 500
_PAGE = 1200 * 900
_MAX_SEGMENTS = 200


def is_logo(file: Attachment, shown: Picture | None, *, beside_documents: bool) -> bool:
    name = file.filename or ""
    in_body = bool(file.inline or shown or GENERATED_NAME.fullmatch(name))
    size = picture_size(file.data)
    if size is None:
        return in_body and (file.declared_type or "").startswith("image/") and len(file.data) < 4096
    width, height = size
    area, is_strip = width * height, width >= 2.5 * height
    if area <= _ICON or (
        DECORATION.search(name) and (area < _LARGE or is_strip or (in_body and "logo" in name.lower()))
    ):
        return True
    if not in_body or area >= _PAGE:
        return False
    if area < _SMALL or (shown and shown.width and shown.width <= 250):
        return True
    if shown and shown.linked:
        return area < _LARGE or is_strip
    # A page stands upright and a screenshot is larger. A strip may be a pasted table, if it is all that the mail has.
    is_aside = beside_documents or bool(shown and shown.in_signature)
    return is_aside and area < _LARGE and (is_strip or (area <= 2 * _SMALL and width >= height))


def picture_size(data: bytes) -> tuple[int, int] | None:
    try:
        if data.startswith(b"\x89PNG"):
            width, height = struct.unpack_from(">II", data, 16)
        elif data.startswith(b"GIF8"):
            width, height = struct.unpack_from("<HH", data, 6)
        elif re.match(rb"BM....\0\0\0\0", data, re.DOTALL):
            width, height = struct.unpack_from("<ii", data, 18)
        elif data.startswith(b"\xff\xd8"):
            return _jpeg_size(data)
        elif data[8:16] == b"WEBPVP8 ":
            width, height = (side & 0x3FFF for side in struct.unpack_from("<HH", data, 26))
        elif data[8:16] == b"WEBPVP8L":
            (bits,) = struct.unpack_from("<I", data, 21)
            width, height = (bits & 0x3FFF) + 1, (bits >> 14 & 0x3FFF) + 1
        elif data[8:16] == b"WEBPVP8X":
            width, height = (int.from_bytes(data[at : at + 3], "little") + 1 for at in (24, 27))
        else:
            return None
    except struct.error:
        return None
    return abs(width), abs(height)


def _jpeg_size(data: bytes) -> tuple[int, int] | None:
    position = 2
    for _ in range(_MAX_SEGMENTS):
        mark, kind, length = struct.unpack_from(">BBH", data, position)
        if mark != 0xFF:
            break
        if 0xC0 <= kind <= 0xCF and kind not in (0xC4, 0xC8, 0xCC):
            height, width = struct.unpack_from(">HH", data, position + 5)
            return width, height
        position += 1 if kind == 0xFF else 2 + length
    return None
