"""Unpacks zip archives."""

import io
import lzma
import stat
import struct
import zipfile
import zlib

from pipeline.documents.archives.collector import Collector
from pipeline.documents.archives.members import Losses, decode_names
from pipeline.documents.request import Readout, Request
from pipeline.item.controls import corrupt

ENCRYPTED_FLAG = 0x1
UTF8_FLAG = 0x800
UNICODE_PATH_FIELD = 0x7075

_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, ValueError)


def open_zip(data: bytes) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(io.BytesIO(data))
    except zipfile.BadZipFile:
        raise corrupt("It is a zip archive or an Office file that is cut short or damaged.") from None


def unpack(request: Request) -> Readout:
    collector, losses = Collector(request), Losses()
    with open_zip(request.file.data) as archive:
        entries = archive.infolist()
        members = [
            (place, entry, name)
            for place, (entry, name) in enumerate(zip(entries, _names(entries), strict=True), 1)
            if not name.endswith(("/", "\\")) and not stat.S_ISLNK(entry.external_attr >> 16)
        ]
        collector.expect(len(members), sum(entry.file_size for _, entry, _ in members))
        unlocker = _Unlocker(request, collector)
        for place, entry, name in members:
            try:
                if not entry.flag_bits & ENCRYPTED_FLAG:
                    with archive.open(entry) as stream:
                        collector.add(place, name, collector.drain(stream))
                elif (data := unlocker.read(place)) is not None:
                    collector.add(place, name, data)
                else:
                    losses.locked += 1
            except NotImplementedError:
                losses.unsupported += 1
            except _DAMAGE:
                losses.damaged += 1
    return collector.reading(*losses.findings(request.password))


class _Unlocker:
    """Opens members under a password. `zipfile` lacks AES, which 7-Zip and WinZip use."""

    def __init__(self, request: Request, collector: Collector) -> None:
        self._collector = collector
        self._archive = None
        if request.password:
            import pyzipper

            self._archive = pyzipper.AESZipFile(io.BytesIO(request.file.data))
            self._archive.setpassword(request.password.encode())
            self._refusals = (RuntimeError, pyzipper.BadZipFile, *_DAMAGE)

    def read(self, place: int) -> bytes | None:
        if self._archive is None:
            return None
        try:
            with self._archive.open(self._archive.infolist()[place - 1]) as stream:
                return self._collector.drain(stream)
        except self._refusals:
            # A wrong password often passes the quick check, and then looks like damage.
            return None


def _names(entries: list[zipfile.ZipInfo]) -> list[str]:
    stated = [entry.orig_filename if entry.flag_bits & UTF8_FLAG else _unicode_path(entry) for entry in entries]
    # `zipfile` has read the others as code page 437, which gives their bytes back unchanged.
    raw = [entry.orig_filename.encode("cp437") for entry, name in zip(entries, stated, strict=True) if name is None]
    guessed = iter(decode_names(raw))
    return [next(guessed) if name is None else name for name in stated]


def _unicode_path(entry: zipfile.ZipInfo) -> str | None:
    """The name that WinRAR and Info-ZIP keep in an extra field, unless the entry was renamed since."""
    extra = entry.extra
    while len(extra) >= 4:
        field, size = struct.unpack_from("<HH", extra)
        value, extra = extra[4 : 4 + size], extra[4 + size :]
        current = struct.pack("<BL", 1, zlib.crc32(entry.orig_filename.encode("cp437")))
        if field == UNICODE_PATH_FIELD and value.startswith(current):
            return value[len(current) :].decode("utf-8", "replace") or None
    return None
