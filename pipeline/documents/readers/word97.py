"""Reads the text of a Word 97 document, from the piece table that [MS-DOC] describes."""

import io
import re
import struct
from collections.abc import Iterator

import olefile

from pipeline.core.text import storable
from pipeline.documents.request import Readout, Request
from pipeline.item.content import Content
from pipeline.item.controls import Control, Stop, corrupt

WORD_97 = 0xC0
SECOND_TABLE_FLAG = 0x200
PIECE_TABLE_POINTER = 0x1A2
ONE_BYTE_FLAG = 1 << 30

#: A field is its code, then what it shows.
_FIELD = re.compile("\x13[^\x13\x14\x15]*(?:\x14([^\x13\x14\x15]*))?\x15")
_MARKS = dict.fromkeys(range(32)) | str.maketrans("\r\x0b\x0c\x07\t\x1e", "\n\n\n\t\t-")


def read(request: Request) -> Readout:
    with olefile.OleFileIO(io.BytesIO(request.file.data)) as storage:
        document = storage.openstream("WordDocument").read()
        version, flags = struct.unpack_from("<2xH6xH", document)
        if version < WORD_97:
            raise Stop(Control.TYPE.stopped("It is from Word 95 or earlier, which cannot be read."))
        table = storage.openstream("1Table" if flags & SECOND_TABLE_FLAG else "0Table").read()
    start, size = struct.unpack_from("<LL", document, PIECE_TABLE_POINTER)
    text, fields = "".join(_pieces(document, table[start : start + size])), 1
    while fields:
        text, fields = _FIELD.subn(r"\1", text)
    # A row ends with the same mark as its last cell.
    return Readout(Content(storable(text.replace("\x07\x07", "\r").translate(_MARKS)).strip()))


def _pieces(document: bytes, table: bytes) -> Iterator[str]:
    start = 0
    while table[start] == 1:
        start += 3 + struct.unpack_from("<H", table, start + 1)[0]
    count = (struct.unpack_from("<L", table, start + 1)[0] - 4) // 12
    bounds = struct.unpack_from(f"<{count + 1}L", table, start + 5)
    for piece in range(count):
        (offset,) = struct.unpack_from("<2xL", table, start + 5 + 4 * len(bounds) + 8 * piece)
        length, encoding = bounds[piece + 1] - bounds[piece], "cp1252"
        if offset & ONE_BYTE_FLAG:
            offset = (offset ^ ONE_BYTE_FLAG) // 2
        else:
            length, encoding = 2 * length, "utf-16-le"
        if offset + length > len(document):
            raise corrupt("The Word document is cut short.")
        yield document[offset : offset + length].decode(encoding, "replace")
