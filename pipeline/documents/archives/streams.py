"""Unpacks tar, and gzip, bzip2 and xz. A compressed tar counts as one archive."""

import bz2
import gzip
import io
import lzma
import tarfile
import zlib
from collections.abc import Callable
from typing import IO, Any

from pipeline.core.settings.validation import MEGABYTE
from pipeline.documents.archives.collector import Collector
from pipeline.documents.archives.members import decode_names
from pipeline.documents.identify import kinds
from pipeline.documents.identify.kinds import FileKind
from pipeline.documents.identify.sniffing import extension, sniff
from pipeline.documents.request import Readout, Request
from pipeline.item.controls import Control, corrupt
from pipeline.item.message import File

_OPENERS: dict[FileKind, Callable[[IO[bytes]], Any]] = {
    kinds.TAR: lambda stream: stream,
    kinds.GZIP: gzip.open,
    kinds.BZIP2: bz2.open,
    kinds.XZ: lzma.open,
}
_DAMAGE = (tarfile.TarError, zlib.error, lzma.LZMAError, EOFError, OSError)
_GZIP_NAME_ONLY = 0x08


def unpack(request: Request) -> Readout:
    file, collector = request.file, Collector(request)
    kind = sniff(file)
    try:
        stream = _OPENERS[kind](io.BytesIO(file.data))
        is_tar = sniff(File("", None, stream.read(tarfile.BLOCKSIZE))) is kinds.TAR
        stream.seek(0)
        if not is_tar:
            collector.add(1, _inner_name(file, kind), collector.drain(stream))
            return collector.reading()
    except _DAMAGE:
        raise corrupt(f"It is {kind.name} that is cut short or damaged.") from None
    return _untar(stream, collector)


def _untar(stream: IO[bytes], collector: Collector) -> Readout:
    members: list[tuple[int, bytes, bytes]] = []
    size, is_whole = 0, False
    try:
        with tarfile.open(fileobj=stream, mode="r:", encoding="utf-8", errors="surrogateescape") as archive:
            for place, entry in enumerate(archive, 1):
                size += entry.size
                # Folders and links give no file, but millions of them would take minutes.
                collector.expect(max(len(members) + entry.isfile(), place // 10), size)
                if entry.isfile() and (member := archive.extractfile(entry)):
                    members.append((place, entry.name.encode("utf-8", "surrogateescape"), member.read()))
            is_whole = _ends_well(stream, archive.offset, collector)
    except _DAMAGE:
        pass
    for (place, _, data), name in zip(members, decode_names([name for _, name, _ in members]), strict=True):
        collector.add(place, name, data)
    if is_whole:
        return collector.reading()
    return collector.reading(Control.STRUCTURE.stopped("The tar archive is cut short or damaged."))


def _ends_well(stream: IO[bytes], offset: int, collector: Collector) -> bool:
    """`tarfile` takes a cut or damaged header for the end, and stops short of the compressor's checksum."""
    stream.seek(offset)
    if stream.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):
        return False
    padding = 0
    while chunk := stream.read(MEGABYTE):
        padding += len(chunk)
        collector.expect(0, max(padding - MEGABYTE, 0))
    return True


def _inner_name(file: File, kind: FileKind) -> str:
    if extension(file) in kind.extensions:
        return (file.filename or "").rpartition(".")[0]
    if kind is kinds.GZIP and file.data[3] == _GZIP_NAME_ONLY:
        return decode_names([file.data[10:1034].partition(b"\0")[0]])[0]
    return file.filename or ""
