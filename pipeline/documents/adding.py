"""Adds the files of an item as documents, each under its processing key."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, select
from sqlalchemy.dialects.postgresql import insert

from models.items import documents
from models.states import Stage
from pipeline.core.blobs import BlobStore, loose
from pipeline.core.database import any_of
from pipeline.core.text import storable
from pipeline.item.message import File
from pipeline.ledger.transaction import Transaction, Work

_MAIL = "message/rfc822"
_MAILS = select(*documents.c["id", "item_id", "path"]).filter_by(declared_type=_MAIL).where(any_of(documents.c.item_id))
_IS_LOOSE = loose.is_loose(documents.c.sha256).label("is_loose")
_ADD = insert(documents).on_conflict_do_nothing().returning(*documents.c["id", "item_id", "sha256"], _IS_LOOSE)


@dataclass(frozen=True)
class Container:
    """The item itself, or a document in it that holds other files."""

    item_id: str
    item_key: str
    id: str | None = None
    path: str = ""
    position: Sequence[int] = ()


def processing_key(item_key: str, path: str, sha256: str) -> str:
    """Version 1. It is stored and published, so a change to it needs a new version and a migration."""
    return hashlib.sha256(f"v1\n{item_key}\n{path}\n{sha256}".encode()).hexdigest()


def keep_files(blobs: BlobStore, container: Container, files: Sequence[File]) -> list[dict[str, Any]]:
    """Stores the files' bytes, and returns the rows for `add`."""
    rows: list[dict[str, Any]] = []
    paths = set()
    for place, file in enumerate(files, 1):
        path = f"{container.path}/{storable(file.path)}".lstrip("/")
        # Two members of one archive may have the same name and the same bytes.
        path = f"{path}#{place}" if path in paths else path
        paths.add(path)
        sha256 = blobs.put(file.data)
        rows.append(
            {
                "id": processing_key(container.item_key, path, sha256),
                "item_id": container.item_id,
                "parent_id": container.id,
                "path": path,
                "position": [*container.position, place],
                "filename": file.filename and storable(file.filename),
                "sha256": sha256,
                "size": len(file.data),
                "declared_type": file.declared_type and storable(file.declared_type),
                "ignored": file.ignored,
            }
        )
    return rows


def add(transaction: Transaction, blobs: BlobStore, rows: Sequence[dict[str, Any]]) -> set[str]:
    """Opens a validation job for each document that is new, and returns their keys."""
    rows = _without_rewritten(transaction.connection, rows)
    new = transaction.connection.execute(_ADD, rows).all() if rows else []
    loose.secure(transaction.connection, blobs, [row.sha256 for row in new if row.is_loose])
    transaction.enqueue(Stage.VALIDATION, [Work(row.item_id, row.id) for row in new])
    return {row.id for row in new}


def _without_rewritten(connection: Connection, rows: Sequence[dict[str, Any]]) -> Sequence[dict[str, Any]]:
    """A mail that Outlook embedded has no bytes of its own, and a replay may write others. The stored ones stay."""
    owners = {row["item_id"] for row in rows if row["declared_type"] == _MAIL}
    stored = connection.execute(_MAILS, {"ids": list(owners)}).all() if owners else []
    keys = {(row.item_id, row.path): row.id for row in stored}
    rewritten = {row["id"] for row in rows if keys.get((row["item_id"], row["path"]), row["id"]) != row["id"]}
    loose.loosen(connection, (row["sha256"] for row in rows if row["id"] in rewritten))
    return [row for row in rows if row["id"] not in rewritten]
