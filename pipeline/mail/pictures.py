"""Tells a logo from a picture of a document, without decoding either."""

import io
import re

import imagesize

from pipeline.mail.body.html import Picture
from pipeline.mail.letter import Attachment
from pipeline.mail.vocabulary.boilerplate import DECORATION, GENERATED_NAME

# Areas in pixels. Below SMALL no document is legible, and from LARGE up only its name or its use can make it a logo.
_ICON = 130 * 130
_SMALL = 300 * 200
_LARGE = 700 * 500
_PAGE = 1200 * 900
#: What a body can show. A TIFF or a HEIC is a scan or a photo, whatever its size.
_SHOWN = re.compile(rb"\x89PNG|GIF8|BM....\0\0\0\0|\xff\xd8|RIFF....WEBP", re.DOTALL)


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
    width, height = imagesize.get(io.BytesIO(data), exif_rotation=False) if _SHOWN.match(data) else (-1, -1)
    return None if width < 0 else (width, abs(height))
