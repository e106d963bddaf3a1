"""Blobs in a folder."""

import fcntl
import hashlib
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

from pipeline.blobs.store import Blob, digest_in, name_of, verified
from pipeline.errors import Retryable


class FolderStore:
    def __init__(self, root: Path) -> None:
        self._root = root
        self.place = str(root)

    def put(self, data: bytes) -> str:
        digest = hashlib.sha256(data).hexdigest()
        path = self._root / name_of(digest)
        with _trying("write to", self._root):
            _make_folder(path.parent)
            with _opened(path.parent) as folder:
                # A deletion must not come between finding the file and making it young again.
                fcntl.flock(folder, fcntl.LOCK_SH)
                if not _renew(path, data):
                    _write(path, data)
                # Also when the file was there: whoever wrote it may have died before this step.
                os.fsync(folder)
        return digest

    def get(self, digest: str) -> bytes:
        path = self._root / name_of(digest)
        with _trying("read", path):
            return verified(path.read_bytes(), digest, self.place)

    def has(self, digest: str) -> bool:
        with _trying("read", self._root):
            return (self._root / name_of(digest)).is_file()

    def delete(self, digest: str, *, stored_before: datetime | None = None) -> bool:
        path = self._root / name_of(digest)
        with _trying("delete", path), suppress(FileNotFoundError), _opened(path.parent) as folder:
            fcntl.flock(folder, fcntl.LOCK_EX)
            if stored_before is None or _described(path).stored_at < stored_before:
                path.unlink()
                os.fsync(folder)
                return True
        return False

    def listing(self) -> Iterator[Blob]:
        with _trying("list", self._root):
            for folder in _children(self._root):
                for path in _children(folder) if len(folder.name) == 2 and folder.is_dir() else ():
                    if digest_in(f"{folder.name}/{path.name}"):
                        with suppress(FileNotFoundError):
                            yield _described(path)


def flush_folder(folder: Path) -> None:
    with _opened(folder) as descriptor:
        os.fsync(descriptor)


@contextmanager
def _trying(act: str, path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Retryable("storage_unavailable", f"cannot {act} {path}: {error.strerror}") from None


@contextmanager
def _opened(folder: Path) -> Iterator[int]:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        yield descriptor
    finally:
        os.close(descriptor)


def _children(folder: Path) -> list[Path]:
    try:
        return sorted(folder.iterdir())
    except FileNotFoundError:
        return []


def _described(path: Path) -> Blob:
    status = path.stat()
    return Blob(path.name, status.st_size, datetime.fromtimestamp(status.st_mtime, UTC))


def _renew(path: Path, data: bytes) -> bool:
    with suppress(FileNotFoundError, PermissionError):
        if path.read_bytes() == data:
            os.utime(path)
            return True
    return False


def _write(path: Path, data: bytes) -> None:
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=".draft-")
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(descriptor)
        Path(draft).replace(path)
    except OSError:
        Path(draft).unlink(missing_ok=True)
        raise


def _make_folder(folder: Path) -> None:
    if not folder.is_dir():
        _make_folder(folder.parent)
        folder.mkdir(mode=0o700, exist_ok=True)
        flush_folder(folder.parent)
