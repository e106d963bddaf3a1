"""Decides again on the mail that waited for a record's lines, such as an invoice whose goods have now come."""

from collections.abc import Collection

from sqlalchemy import BigInteger, ColumnElement, Connection, Select, cast, exists, func, or_, select, union, update
from sqlalchemy.dialects.postgresql import JSONB, JSONPATH

from models.decisions import classifications, decisions
from models.items import items
from models.jobs import jobs
from models.records import records
from models.states import DecisionState, ItemState, JobState, Stage
from pipeline.core.database import among
from pipeline.item.decision import Cause
from pipeline.ledger import progress
from pipeline.ledger.job import is_in
from pipeline.ledger.people import IS_DECIDED
from pipeline.ledger.transaction import Transaction, Work


def kin_of(connection: Connection, record_ids: Collection[int]) -> list[int]:
    """The records, and those above and below them. A supplier's other orders are none of these."""
    if not record_ids:
        return []
    start = select(records.c.id, records.c.parent_id).where(among(records.c.id, record_ids))
    up, down = start.cte("up", recursive=True), start.cte("down", recursive=True)
    up = up.union(select(records.c.id, records.c.parent_id).join(up, up.c.parent_id == records.c.id))
    down = down.union(select(records.c.id, records.c.parent_id).join(down, down.c.id == records.c.parent_id))
    return list(connection.scalars(union(select(up.c.id), select(down.c.id))))


def waiting_for(connection: Connection, changed: Collection[int], first_lined: Collection[int]) -> set[str]:
    # In one statement, so that an item which is being settled shows either its job or its decision.
    found = union(
        _held(changed, Cause.ORDER_TOTAL, Cause.GOODS),
        _held(first_lined, Cause.DOUBT),
        select(jobs.c.item_id)
        .join(classifications, classifications.c.item_id == jobs.c.item_id)
        .where(jobs.c.stage == Stage.EXTRACTION.value, is_in(JobState.QUEUED) | is_in(JobState.RUNNING))
        .where(_names_one_of(changed)),
    )
    return set(connection.scalars(found))


def reopen(transaction: Transaction, changed: Collection[int], first_lined: Collection[int]) -> int:
    """Returns how many items are extracted again. `first_lined` are those of `changed` that had no lines before.

    The caller holds the records' lock until it commits, so no classification starts an extraction meanwhile. One that
    is under way may have read the old lines. Opening its job again fences it off, and no worker can claim that job
    before the new lines are there to read.
    """
    if not changed:
        return 0
    connection = transaction.connection
    named = among(items.c.id, waiting_for(connection, changed, first_lined))
    progress.lock_items(connection, named)
    # Only a statement that starts after the lock is sure to see a verdict that was being stored.
    undecided = select(items.c.id).where(named, items.c.state != ItemState.DONE.value, ~IS_DECIDED)
    if waiting := connection.scalars(undecided.order_by(items.c.sent_at, items.c.id)).all():
        transaction.enqueue(Stage.EXTRACTION, [Work(item_id) for item_id in waiting])
        connection.execute(update(items).where(among(items.c.id, waiting)).values(state=ItemState.PENDING.value))
    return len(waiting)


def _held(record_ids: Collection[int], *causes: Cause) -> Select[tuple[str]]:
    holds = cast(decisions.c.holds, JSONB)
    return (
        select(items.c.id)
        .join(decisions, decisions.c.item_id == items.c.id)
        .join(classifications, classifications.c.item_id == items.c.id)
        .where(
            among(items.c.state, [ItemState.REVIEW.value, ItemState.PENDING.value, ItemState.FAILED.value]),
            among(decisions.c.state, [DecisionState.PROPOSED.value, DecisionState.ISOLATED.value]),
            or_(*(holds.contains([{"cause": cause.value}]) for cause in causes)),
            among(decisions.c.record_id, record_ids) | _names_one_of(record_ids),
        )
    )


def _names_one_of(record_ids: Collection[int]) -> ColumnElement[bool]:
    """Whether any of an item's anchors, its documents' too, is on one of these records."""
    path = cast("strict $.** ? (exists (@.record_id)).record_id", JSONPATH)
    anchored = func.jsonb_path_query(classifications.c.anchoring, path).column_valued("anchored")
    return exists().where(among(cast(anchored, BigInteger), record_ids)).correlate(classifications)
