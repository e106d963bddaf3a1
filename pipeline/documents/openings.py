"""Stores an opened item: its message, and its files as documents."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import bindparam, update
from sqlalchemy.dialects.postgresql import insert

from models.items import items, messages
from pipeline.core.blobs import BlobStore
from pipeline.documents import adding
from pipeline.ledger import progress
from pipeline.ledger.transaction import Transaction

_INSERT = insert(messages)
_STORE = _INSERT.on_conflict_do_update(
    index_elements=["item_id"], set_={column.name: column for column in _INSERT.excluded if column.name != "item_id"}
)
_LABEL = update(items).where(items.c.id == bindparam("item"))


@dataclass(frozen=True)
class Opened:
    item_id: str
    message: dict[str, Any]
    files: list[dict[str, Any]]
    #: Intake took these from a glance at the headers. They are set only where it was wrong.
    labels: dict[str, Any] | None


def store(transaction: Transaction, opened: Sequence[Opened], *, blobs: BlobStore) -> None:
    transaction.connection.execute(_STORE, [each.message for each in opened])
    if labels := [{"item": each.item_id, **each.labels} for each in opened if each.labels]:
        transaction.connection.execute(_LABEL, labels)
    new = adding.add(transaction, blobs, [row for each in opened for row in each.files])
    progress.classify_when_settled(transaction, *(each.item_id for each in opened if not each.files))
    for each in opened:
        # Only a mail that is opened a second time has documents already.
        if any(row["id"] not in new for row in each.files):
            progress.validate_unsettled(transaction, each.item_id)
