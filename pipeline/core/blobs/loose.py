"""The writers' side of removing blobs.

A blob is stored before the row that names it commits, so the collector may find no reference to bytes that somebody
is about to rely on. Hence each writer asks, as it inserts that row, whether the blob is loose. If it is, the writer
locks it against the collector and looks whether it is still there.
"""

from collections.abc import Collection, Iterable
from typing import Any

from sqlalchemy import Boolean, Column, ColumnElement, Connection, literal_column, select
from sqlalchemy.dialects.postgresql import insert

from models.care import loose_blobs
from pipeline.core.blobs import BlobStore
from pipeline.core.database import among
from pipeline.core.errors import Retryable

_LOOSEN = insert(loose_blobs).on_conflict_do_update(index_elements=["digest"], set_={"removed_at": None})


def is_loose(column: Column[Any]) -> ColumnElement[bool]:
    """For the RETURNING of an insert, where it costs no round trip."""
    return literal_column(f"EXISTS (SELECT FROM loose_blobs WHERE digest = {column.table.name}.{column.name})", Boolean)


def secure(connection: Connection, blobs: BlobStore, digests: Collection[str]) -> None:
    """Once it returns, the blobs are there, and stay if this transaction commits a reference to them."""
    if not digests:
        return
    loose = select(loose_blobs.c.digest).where(among(loose_blobs.c.digest, digests)).order_by(loose_blobs.c.digest)
    if not all(map(blobs.has, connection.scalars(loose.with_for_update(read=True)).all())):
        raise Retryable("storage_contended", "a file was purged while the same bytes were being stored. Try again")


def loosen(connection: Connection, digests: Iterable[str]) -> None:
    """Hands blobs to the collector, which removes those that nothing else refers to."""
    if rows := [{"digest": digest} for digest in sorted(set(digests) - {""})]:
        connection.execute(_LOOSEN, rows)
