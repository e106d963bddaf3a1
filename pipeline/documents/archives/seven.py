"""Unpacks 7z archives, in memory."""

import io
import lzma

import py7zr
from py7zr.io import Py7zIO, WriterFactory

from pipeline.documents.archives.collector import Collector
from pipeline.documents.request import Readout, Request
from pipeline.item.controls import Control, corrupt, locked

_DAMAGE = (py7zr.exceptions.ArchiveError, lzma.LZMAError, EOFError, OSError, TypeError, ValueError)


def unpack(request: Request) -> Readout:
    collector = Collector(request)
    outputs = _Outputs(collector)
    is_locked = bool(request.password)
    try:
        with py7zr.SevenZipFile(io.BytesIO(request.file.data), password=request.password) as archive:
            is_locked = archive.needs_password()
            entries = [entry for entry in archive.list() if not entry.is_directory]
            collector.expect(len(entries), sum(entry.uncompressed or 0 for entry in entries))
            links = {entry.filename for entry in entries if entry.is_symlink}
            archive.extractall(factory=outputs)
    except py7zr.exceptions.PasswordRequired:
        raise locked(None) from None
    except py7zr.exceptions.UnsupportedCompressionMethodError:
        raise corrupt("The 7z archive is compressed in an unsupported way.") from None
    except _DAMAGE:
        # The format has no check of the password: a wrong one decrypts to noise.
        raise locked(request.password) if is_locked else corrupt("The 7z archive is cut short or damaged.") from None
    for place, output in enumerate(outputs.made, 1):
        if output.name not in links:
            collector.add(place, output.name, output.data.getvalue())
    return collector.reading(Control.ENCRYPTION.passed())


class _Outputs(WriterFactory):
    def __init__(self, collector: Collector) -> None:
        self._collector = collector
        self._size = 0
        self.made: list[_Output] = []

    def create(self, filename: str) -> Py7zIO:
        self.made.append(_Output(filename, self))
        return self.made[-1]

    def count(self, size: int) -> None:
        self._size += size
        self._collector.expect(len(self.made), self._size)


class _Output(Py7zIO):
    def __init__(self, name: str, outputs: _Outputs) -> None:
        self.name = name
        self.data = io.BytesIO()
        self._outputs = outputs

    def write(self, s: bytes | bytearray) -> int:
        self._outputs.count(len(s))
        return self.data.write(s)

    def read(self, size: int | None = None) -> bytes:
        return self.data.read(size)

    def seek(self, offset: int, whence: int = 0) -> int:
        return self.data.seek(offset, whence)

    def flush(self) -> None:
        self.data.flush()

    def size(self) -> int:
        return self.data.getbuffer().nbytes
