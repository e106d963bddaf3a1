"""Takes decisions back: any in its undo window, and later those that sent no event."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import Connection, select, update
from sqlalchemy.dialects.postgresql import insert

from models.base import AnyRow
from models.decisions import decisions
from models.items import items
from models.jobs import jobs
from models.review import verdicts
from models.states import DecisionState, JobState
from pipeline.core import audit
from pipeline.decisions import marks
from pipeline.ledger import progress
from pipeline.ledger.ledger import Ledger
from pipeline.review.deciding import releasing
from pipeline.review.learning import editions
from pipeline.review.states import SETTLED, Refused, VerdictKind, VerdictState, stands

_WAITED = (DecisionState.PROPOSED, DecisionState.ISOLATED)


@dataclass(frozen=True)
class Undone:
    item_ids: Sequence[str]
    #: How many had been published, or decided again since.
    too_late: int
    #: The items that came back after their undo window.
    restored: Sequence[str]


def undo(ledger: Ledger, by: str, batch: str, item_id: str | None = None) -> Undone:
    """With `item_id`, only that one of the batch."""
    named = [verdicts.c.batch == batch, *([verdicts.c.item_id == item_id] if item_id else [])]
    live = stands(VerdictState.PENDING) | SETTLED
    with ledger.transaction() as transaction:
        connection = transaction.connection
        progress.lock_items(connection, items.c.id.in_(select(verdicts.c.item_id).where(*named)))
        rows = connection.execute(select(verdicts).where(*named, live)).all()
        free = [row for row in rows if row.state == VerdictState.PENDING or _can_be_restored(connection, row)]
        if not free:
            raise Refused(
                "It is too late: that has been published. Correct it instead." if rows else "There is nothing to undo."
            )
        for row in free:
            connection.execute(update(verdicts).filter_by(id=row.id).values(state=VerdictState.UNDONE.value))
            if row.state == VerdictState.APPLIED:
                _restore(connection, row)
            releasing.release(transaction, row)
            audit.record(connection, by, "decision.undone", row.item_id, batch=batch)
        if any(row.state == VerdictState.APPLIED for row in free):
            editions.advance(connection, forgetting=True)
    restored = [row.item_id for row in free if row.state == VerdictState.APPLIED]
    return Undone([row.item_id for row in free], len(rows) - len(free), restored)


def _can_be_restored(connection: Connection, row: AnyRow) -> bool:
    later = select(verdicts.c.id).where(
        verdicts.c.item_id == row.item_id, verdicts.c.id > row.id, stands(VerdictState.PENDING) | SETTLED
    )
    return row.kind != VerdictKind.APPROVE and not connection.scalar(later.limit(1))


def _restore(connection: Connection, row: AnyRow) -> None:
    for offer in row.original["offers"]:
        if offer["state"] in _WAITED:
            columns = {name: value for name, value in offer.items() if name not in ("id", "reference")}
            connection.execute(insert(decisions).on_conflict_do_nothing(), {**columns, "item_id": row.item_id})
    if row.kind == VerdictKind.HANDLED:
        marks.lift(connection, row.item_id)
    for job_id, state in row.original["jobs"]:
        connection.execute(update(jobs).filter_by(id=job_id, state=JobState.SKIPPED.value).values(state=state))
    connection.execute(update(items).filter_by(id=row.item_id).values(row.original["item"]))
    progress.refresh(connection, [row.item_id])
