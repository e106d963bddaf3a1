"""Keeps raw mail and files, by the SHA-256 of their bytes."""

from pathlib import Path

from pipeline.core.blobs.folder import FolderStore
from pipeline.core.blobs.store import Blob, BlobStore
from pipeline.core.settings.storage import StorageSettings

__all__ = ["Blob", "BlobStore", "FolderStore", "open_store"]


def open_store(settings: StorageSettings, home: Path) -> BlobStore:
    """Touches nothing: a store that is out of order says so when it is used."""
    if not settings.bucket:
        return FolderStore(settings.folder(home))
    from pipeline.core.blobs.s3 import S3Store

    return S3Store(settings, home)
