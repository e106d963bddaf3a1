"""Gives an item back to the pipeline, which left it alone while a person's verdict stood."""

from sqlalchemy import exists, func, select

from models.base import AnyRow
from models.decisions import unmatched_keys
from models.records import imports
from models.review import verdicts
from pipeline.ledger.transaction import Transaction
from pipeline.records.anchoring import rematch
from pipeline.review.states import SETTLED


def release(transaction: Transaction, verdict: AnyRow) -> None:
    """For a verdict that no longer stands. The item catches up on records that arrived while it was held."""
    connection, item_id = transaction.connection, verdict.item_id
    if connection.scalar(select(exists().where(verdicts.c.item_id == item_id, SETTLED))):
        return
    latest = connection.scalar(select(func.max(imports.c.imported_at)))
    if latest and latest > verdict.decided_at:
        keys = connection.scalars(select(unmatched_keys.c.key).filter_by(item_id=item_id)).all()
        rematch.reopen(transaction, keys, only_item=item_id)
