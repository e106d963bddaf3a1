"""The mark by which the pipeline knows to leave an item to the person who decided it."""

from sqlalchemy import Connection, delete, exists, func, select
from sqlalchemy.dialects.postgresql import insert

from models.base import AnyRow
from models.decisions import decisions, unmatched_keys
from models.records import imports
from models.review import verdicts
from models.states import Band, DecisionState
from pipeline.ledger.transaction import Transaction
from pipeline.records.anchoring import rematch
from pipeline.review.states import SETTLED

#: The topic of the mark. It is a closed decision, since an item that waits may have no other to carry `decided_by`.
MARK = "review"
#: The columns of an item that a verdict changes.
CONCLUSION = ("needs_person", "disposition", "reason", "category")


def mark(connection: Connection, item_id: str, by: str) -> None:
    row = {"item_id": item_id, "topic": MARK, "name": "reviewed", "state": DecisionState.CLOSED.value, "payload": {}}
    rest = {"confidence": 1, "band": Band.HIGH.value, "evidence": "", "version": "person", "decided_by": by}
    connection.execute(insert(decisions).on_conflict_do_nothing(), {**row, **rest})


def unmark(transaction: Transaction, verdict: AnyRow) -> None:
    """For a verdict that no longer stands. The item catches up on records that arrived while it was held."""
    connection, item_id = transaction.connection, verdict.item_id
    if connection.scalar(select(exists().where(verdicts.c.item_id == item_id, SETTLED))):
        return
    connection.execute(delete(decisions).filter_by(item_id=item_id, topic=MARK))
    latest = connection.scalar(select(func.max(imports.c.imported_at)))
    if latest and latest > verdict.decided_at:
        keys = connection.scalars(select(unmatched_keys.c.key).filter_by(item_id=item_id)).all()
        rematch.reopen(transaction, keys, only_item=item_id)
