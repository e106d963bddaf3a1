"""Which of an item's files may leave postroom, and under what name."""

import re
from dataclasses import dataclass

from sqlalchemy import Connection, select

from models.items import documents
from models.states import DocumentState

#: In bytes. It leaves room for a number before it in any file system.
LONGEST_NAME = 200
_READ = (DocumentState.DONE, DocumentState.REVIEW)
_UNSAFE = (DocumentState.PENDING, DocumentState.QUARANTINED)
_COLUMNS = documents.c["id", "position", "filename", "sha256", "media_type", "state"]


@dataclass(frozen=True)
class StoredFile:
    sha256: str
    filename: str | None
    media_type: str | None
    #: The state that keeps it in: its own, or that of a file inside it.
    withheld: DocumentState | None


def files_of(connection: Connection, item_id: str) -> dict[str, StoredFile]:
    """By processing key. Only a file that passed its controls is handed out, and no archive with a stopped file."""
    rows = connection.execute(select(*_COLUMNS).where(documents.c.item_id == item_id)).all()
    holding = {
        tuple(row.position[:depth]): row.state
        for row in rows
        if row.state in _UNSAFE
        for depth in range(1, len(row.position))
    }
    files = {}
    for row in rows:
        state = holding.get(tuple(row.position)) if row.state in _READ else row.state
        files[row.id] = StoredFile(row.sha256, row.filename, row.media_type, DocumentState(state) if state else None)
    return files


def safe_name(filename: str | None, longest: int = LONGEST_NAME) -> str:
    """A sender's name for a file, as one harmless part of a path on any system."""
    name = re.sub(r"[^\w.-]+", "_", filename or "").strip("._-") or "file"
    stem, dot, suffix = name.rpartition(".")
    ending = dot + suffix if stem and len(suffix.encode()) <= 16 else ""
    return name.removesuffix(ending).encode()[: longest - len(ending.encode())].decode(errors="ignore") + ending
