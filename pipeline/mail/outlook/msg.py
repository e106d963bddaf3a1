"""Reads a `.msg` file, as MS-OXMSG lays it out in a compound file. python-oxmsg cannot give an embedded mail."""

import io
import re
import struct
from collections.abc import Callable
from typing import Any

from pipeline.core.errors import Permanent
from pipeline.mail.outlook.mapi import UNICODE, MapiMail, Properties, PropertyTag

#: How deep embedded mail is read for an item's key, which must not change with the settings.
_KEYED_DEPTH = 10

_STREAM = re.compile(r"__substg1\.0_([0-9a-f]{4})([0-9a-f]{4})")
_FIXED_TYPES = (0x0002, 0x0003, 0x000B, 0x0040)
_WANTED = frozenset(PropertyTag)
# The length of the header before the table of fixed-size properties.
_TOP, _EMBEDDED, _ROW = 32, 24, 8


def read_msg(raw: bytes, pack: Callable[[MapiMail], bytes], max_depth: int = _KEYED_DEPTH) -> MapiMail:
    """`pack` gives the bytes that stand for an embedded mail."""
    import olefile

    try:
        with olefile.OleFileIO(io.BytesIO(raw)) as ole:
            mail = _Reader(ole, len(raw), pack, max_depth).mail(ole.root, (), _TOP)
    except Exception as error:
        # On a damaged file olefile lets out nearly every built-in error.
        raise Permanent("corrupt_mail", "The Outlook file is damaged and cannot be opened") from error
    if not mail.properties.values and not mail.attachments:
        raise Permanent("corrupt_mail", "The file holds no Outlook message")
    return mail


class _Reader:
    def __init__(self, ole: Any, size: int, pack: Callable[[MapiMail], bytes], max_depth: int) -> None:
        self.ole, self.pack, self.max_depth = ole, pack, max_depth
        # Streams may be made to share their sectors, so that a small file reads as a huge one.
        self.bytes_left = 2 * size

    def mail(self, storage: Any, path: tuple[str, ...], header: int) -> MapiMail:
        mail = MapiMail(self._properties(storage, path, header))
        for child in sorted(storage.kids, key=lambda entry: entry.name):
            place = (*path, child.name)
            if child.name.lower().startswith("__recip_version1.0_"):
                mail.recipients.append(self._properties(child, place, _ROW))
            elif child.name.lower().startswith("__attach_version1.0_"):
                mail.attachments.append(self._attachment(child, place, mail))
        return mail

    def _attachment(self, storage: Any, path: tuple[str, ...], parent: MapiMail) -> Properties:
        properties = self._properties(storage, path, _ROW)
        inner = storage.kids_dict.get("__substg1.0_3701000d")
        if inner is None:
            return properties
        # Each level adds two storages to the path: the attachment, and the mail in it.
        if len(path) > 2 * self.max_depth:
            parent.defects.append("embedded_too_deeply")
            return properties
        place = (*path, inner.name)
        if "__properties_version1.0" in inner.kids_dict:
            name = properties.text(PropertyTag.DISPLAY_NAME, parent.charset) or "message"
            embedded = self.mail(inner, place, _EMBEDDED)
            properties.values[PropertyTag.DATA] = (0, self.pack(embedded))
            # Its packed bytes no longer show what was lost.
            parent.defects += embedded.defects
            properties.values[PropertyTag.MIME_TYPE] = (0, b"message/rfc822")
            properties.values[PropertyTag.FILENAME] = (UNICODE, f"{name}.eml".encode("utf-16-le"))
        elif content := inner.kids_dict.get("contents") or inner.kids_dict.get("package"):
            # A document or picture that was pasted into a rich-text body.
            properties.values[PropertyTag.DATA] = (0, self._read(content, place))
        return properties

    def _properties(self, storage: Any, path: tuple[str, ...], header: int) -> Properties:
        properties = Properties()
        for child in storage.kids:
            name = child.name.lower()
            if name == "__properties_version1.0":
                table = self._read(child, path)[header:]
                for kind, tag, value in struct.iter_unpack("<HH4x8s", table[: len(table) // 16 * 16]):
                    if kind in _FIXED_TYPES and tag in _WANTED:
                        properties.values[tag] = (kind, value)
            elif (found := _STREAM.fullmatch(name)) and int(found[1], 16) in _WANTED and found[2] != "000d":
                properties.values[int(found[1], 16)] = (int(found[2], 16), self._read(child, path))
        return properties

    def _read(self, stream: Any, path: tuple[str, ...]) -> bytes:
        self.bytes_left -= stream.size
        if self.bytes_left < 0:
            raise ValueError("the streams are larger than the file")
        return bytes(self.ole.openstream([*path, stream.name]).getvalue())
