"""Blobs in a folder."""

import hashlib
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

from pipeline.core.blobs.store import Blob, digest_in, name_of, verified
from pipeline.core.errors import Retryable

_DRAFT = ".draft-"


class FolderStore:
    def __init__(self, root: Path) -> None:
        self._root = root
        self.place = str(root)

    def put(self, data: bytes) -> str:
        digest = hashlib.sha256(data).hexdigest()
        path = self._root / name_of(digest)
        with _trying("write to", self._root):
            _make_folder(path.parent)
            if not _renew(path, data):
                _write(path, data)
            # Also when the file was there: whoever wrote it may have died before this step.
            flush_folder(path.parent)
        return digest

    def get(self, digest: str) -> bytes:
        path = self._root / name_of(digest)
        with _trying("read", path):
            return verified(path.read_bytes(), digest, self.place)

    def has(self, digest: str) -> bool:
        with _trying("read", self._root):
            return (self._root / name_of(digest)).is_file()

    def delete(self, digest: str) -> None:
        path = self._root / name_of(digest)
        with _trying("delete", path), suppress(FileNotFoundError):
            path.unlink()
            flush_folder(path.parent)

    def delete_drafts(self, before: datetime) -> None:
        with _trying("delete from", self._root):
            for path in self._files():
                with suppress(FileNotFoundError):
                    if path.name.startswith(_DRAFT) and _modified(path) < before:
                        path.unlink()

    def listing(self) -> Iterator[Blob]:
        with _trying("list", self._root):
            for path in self._files():
                if digest := digest_in(f"{path.parent.name}/{path.name}"):
                    with suppress(FileNotFoundError):
                        yield Blob(digest, _modified(path))

    def _files(self) -> Iterator[Path]:
        for folder in _children(self._root):
            if len(folder.name) == 2 and folder.is_dir():
                yield from _children(folder)


def flush_folder(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


@contextmanager
def _trying(act: str, path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Retryable("storage_unavailable", f"cannot {act} {path}: {error.strerror}") from None


def _children(folder: Path) -> list[Path]:
    try:
        return sorted(folder.iterdir())
    except FileNotFoundError:
        return []


def _modified(path: Path) -> datetime:
    return datetime.fromtimestamp(path.stat().st_mtime, UTC)


def _renew(path: Path, data: bytes) -> bool:
    """Says whether a sound copy is there. It is made young again, so that it is not taken for an orphan."""
    with suppress(FileNotFoundError, PermissionError):
        if path.read_bytes() == data:
            os.utime(path)
            return True
    return False


def _write(path: Path, data: bytes) -> None:
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=_DRAFT)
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
