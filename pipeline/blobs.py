"""Keeps raw mail and files, by the SHA-256 of their bytes."""

import hashlib
import os
import tempfile
from pathlib import Path
from typing import Protocol

from pipeline.errors import Retryable


class BlobStore(Protocol):
    def put(self, data: bytes) -> str:
        """Returns the digest, and only once the bytes would outlive a power cut."""

    def get(self, digest: str) -> bytes: ...


class FolderStore:
    def __init__(self, root: Path) -> None:
        self._root = root

    def put(self, data: bytes) -> str:
        digest = hashlib.sha256(data).hexdigest()
        path = self._path(digest)
        try:
            if not self._holds(path, data):
                _make_folder(path.parent)
                _write(path, data)
            # Also when the file was there: whoever wrote it may have died before this step.
            _flush_folder(path.parent)
        except OSError as error:
            raise Retryable("storage_unavailable", f"cannot write to {self._root}: {error.strerror}") from None
        return digest

    def get(self, digest: str) -> bytes:
        try:
            data = self._path(digest).read_bytes()
        except OSError as error:
            raise Retryable("storage_unavailable", f"cannot read {self._path(digest)}: {error.strerror}") from None
        if hashlib.sha256(data).hexdigest() != digest:
            raise Retryable("storage_damaged", f"{self._path(digest)} is not as it was stored. Ingest the mail again")
        return data

    def _path(self, digest: str) -> Path:
        return self._root / digest[:2] / digest

    @staticmethod
    def _holds(path: Path, data: bytes) -> bool:
        try:
            return path.read_bytes() == data
        except FileNotFoundError:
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
        _flush_folder(folder.parent)


def _flush_folder(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
