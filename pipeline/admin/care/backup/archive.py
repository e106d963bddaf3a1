"""The backup's format: a ZIP file with a manifest. Later versions must go on reading it."""

import hashlib
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path, PurePosixPath

from pydantic import BaseModel, ValidationError

from pipeline.core.errors import SetupError

FORMAT = 1
MANIFEST, SEAL = "manifest.json", "manifest.sha256"
TABLES, BLOBS, HOME = "tables/", "blobs/", "home/"
_CHUNK = 1 << 20


class Versioned(BaseModel):
    format: int


class TableCopy(BaseModel):
    """Its member is in the text format of Postgres's COPY, which every version of the server reads."""

    name: str
    columns: list[str]
    rows: int
    #: The last value that each identity column gave out.
    sequences: dict[str, int]


class Manifest(Versioned):
    version: str
    revision: str
    taken_at: datetime
    #: Each comes after those that it refers to.
    tables: list[TableCopy]
    #: The SHA-256 of every other member.
    checksums: dict[str, str]
    #: Blobs that the store had lost, or held damaged.
    missing: list[str]

    def names(self, folder: str) -> list[str]:
        return [name.removeprefix(folder) for name in self.checksums if name.startswith(folder)]

    def rows(self, table: str) -> int:
        return sum(each.rows for each in self.tables if each.name == table)


class BackupWriter:
    def __init__(self, file: zipfile.ZipFile) -> None:
        self._file = file
        self.checksums: dict[str, str] = {}

    def add(self, name: str, chunks: Iterable[bytes]) -> None:
        digest = hashlib.sha256()
        with self._file.open(name, "w", force_zip64=True) as member:
            for chunk in chunks:
                digest.update(chunk)
                member.write(chunk)
        self.checksums[name] = digest.hexdigest()

    def seal(self, manifest: Manifest) -> None:
        self.add(MANIFEST, [manifest.model_dump_json(indent=1).encode()])
        self.add(SEAL, [self.checksums[MANIFEST].encode()])


class BackupReader:
    def __init__(self, file: zipfile.ZipFile, path: Path) -> None:
        self._file, self._path = file, path
        if MANIFEST not in file.namelist():
            raise SetupError(f"{path} is not a postroom backup: it has no {MANIFEST}")
        written = b"".join(self._checked(MANIFEST, b"".join(self._read(SEAL)).decode(errors="replace")))
        try:
            if Versioned.model_validate_json(written).format > FORMAT:
                raise SetupError(f"{path} was made by a newer postroom. Upgrade this one")
            self.manifest = Manifest.model_validate_json(written)
        except ValidationError:
            raise self._damaged(MANIFEST) from None
        for name in self.manifest.names(HOME):
            if PurePosixPath(name).is_absolute() or ".." in PurePosixPath(name).parts:
                raise SetupError(f"{path} names a file outside the home, which no backup by postroom does")

    def chunks(self, name: str) -> Iterator[bytes]:
        """The checksum is compared at the end."""
        return self._checked(name, self.manifest.checksums.get(name))

    def verify(self) -> None:
        for name in self.manifest.checksums:
            for _ in self.chunks(name):
                pass

    def _checked(self, name: str, checksum: str | None) -> Iterator[bytes]:
        digest = hashlib.sha256()
        for chunk in self._read(name):
            digest.update(chunk)
            yield chunk
        if digest.hexdigest() != checksum:
            raise self._damaged(name)

    def _read(self, name: str) -> Iterator[bytes]:
        try:
            with self._file.open(name) as member:
                while chunk := member.read(_CHUNK):
                    yield chunk
        except (KeyError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error):
            raise self._damaged(name) from None

    def _damaged(self, name: str) -> SetupError:
        return SetupError(f"{self._path} is damaged: {name} is missing, or not as it was written")


@contextmanager
def reading(path: Path) -> Iterator[BackupReader]:
    try:
        file = zipfile.ZipFile(path)
    except (zipfile.BadZipFile, NotImplementedError, UnicodeError):
        raise SetupError(f"{path} is not a postroom backup, or was cut short") from None
    with file:
        yield BackupReader(file, path)
