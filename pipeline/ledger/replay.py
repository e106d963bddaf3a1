"""Opens failed jobs again. Stages that were completed are not repeated."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import select, update

from models.items import documents, items
from models.jobs import jobs
from models.states import DocumentState, JobState, Stage
from pipeline import progress
from pipeline.database import among
from pipeline.ledger.claims import is_in
from pipeline.ledger.job import Due
from pipeline.ledger.transaction import AFRESH
from pipeline.runtime import Runtime


@dataclass(frozen=True)
class Replayed:
    item_id: str
    stage: Stage


def replay(runtime: Runtime, item_ids: Sequence[str] | None = None) -> list[Replayed]:
    """Replays every failed job; or those of the items named, with any of theirs that waits for a person."""
    stopped = is_in(JobState.FAILED)
    if item_ids is not None:
        stopped = (stopped | is_in(JobState.REVIEW)) & among(jobs.c.item_id, item_ids)
    with runtime.transaction() as transaction:
        connection = transaction.connection
        locked = progress.lock_items(connection, items.c.id.in_(select(jobs.c.item_id).where(stopped)))
        reopen = update(jobs).where(stopped, among(jobs.c.item_id, locked)).values(AFRESH)
        rows = connection.execute(reopen.returning(jobs), {"waking": transaction.waking}).all()
        unread = [row.unit for row in rows if row.stage == Stage.VALIDATION]
        unsettle = update(documents).where(among(documents.c.id, unread))
        connection.execute(unsettle.values(state=DocumentState.PENDING.value, reason=None))
        progress.refresh(connection, locked)
        transaction.due += (Due(row.id, row.stage, row.lane, row.solo) for row in rows)
    return [Replayed(row.item_id, Stage(row.stage)) for row in rows]
