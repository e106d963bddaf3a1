"""What every blob store offers. Whatever goes wrong in one is raised as `Retryable`."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Protocol

from pipeline.core.errors import Retryable

_NAME = re.compile(r"([0-9a-f]{2})/(\1[0-9a-f]{62})")


@dataclass(frozen=True)
class Blob:
    digest: str
    #: When it was last put. A blob is put before the row that names it commits, so a young one may have no row yet.
    stored_at: datetime


class BlobStore(Protocol):
    #: Where it is, in words that hold no secret.
    place: str

    def put(self, data: bytes) -> str:
        """Returns the digest, and only once the bytes would outlive a power cut."""

    def get(self, digest: str) -> bytes: ...

    def has(self, digest: str) -> bool: ...

    def delete(self, digest: str) -> None:
        """It is no error if the blob is not there."""

    def delete_drafts(self, before: datetime) -> None:
        """Removes what was left of blobs whose writers were killed before that time."""

    def listing(self) -> Iterator[Blob]:
        """In order of digest. Other things that lie in the same place are left out."""


def name_of(digest: str) -> str:
    """The same in a folder and in a bucket, so that a plain copy moves a store from one to the other."""
    name = f"{digest[:2]}/{digest}"
    if not _NAME.fullmatch(name):
        raise ValueError("a blob is named by its SHA-256, in lower-case hexadecimal")
    return name


def digest_in(name: str) -> str | None:
    found = _NAME.fullmatch(name)
    return found[2] if found else None


def verified(data: bytes, digest: str, place: str) -> bytes:
    if hashlib.sha256(data).hexdigest() != digest:
        raise Retryable("storage_damaged", f"{place}/{name_of(digest)} is not as it was stored. Ingest the mail again")
    return data
