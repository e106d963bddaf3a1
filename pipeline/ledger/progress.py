"""Moves an item along. Every function here expects the item's row lock to be held."""

from collections.abc import Sequence

from sqlalchemy import ColumnElement, Connection, case, exists, or_, select, update

from models.items import documents, items
from models.jobs import jobs
from models.states import DocumentState, ItemState, JobState, Stage
from pipeline.core.database import any_of
from pipeline.ledger.job import Job
from pipeline.ledger.transaction import Transaction, Work


def has_job(*states: JobState) -> ColumnElement[bool]:
    """Deliveries are left out: they have their own state."""
    names = [jobs.c.state == state.value for state in states]
    return exists().where(jobs.c.item_id == items.c.id, jobs.c.stage != Stage.DELIVERY.value, or_(*names))


LIVE = has_job(JobState.QUEUED, JobState.RUNNING)


def state_given(needs_person: ColumnElement[bool]) -> ColumnElement[str]:
    return case(
        (LIVE, ItemState.PENDING.value),
        (has_job(JobState.FAILED), ItemState.FAILED.value),
        (needs_person | has_job(JobState.REVIEW), ItemState.REVIEW.value),
        else_=ItemState.DONE.value,
    )


_NAMED = any_of(items.c.id)
_REFRESH = update(items).where(_NAMED).values(state=state_given(items.c.needs_person))
# Whoever changes an item's jobs locks the item first. With one order of locks, no two of them can deadlock.
_LOCK = select(items.c.id).where(_NAMED).order_by(items.c.id).with_for_update(key_share=True)
_UNSETTLED = select(documents.c.item_id).where(
    any_of(documents.c.item_id), documents.c.state == DocumentState.PENDING.value
)


def lock_by_id(connection: Connection, item_ids: Sequence[str]) -> None:
    connection.execute(_LOCK, {"ids": list(item_ids)})


def lock_items(connection: Connection, *conditions: ColumnElement[bool]) -> list[str]:
    """Takes the row locks of the items that meet the conditions, in one order, and returns their ids."""
    return list(
        connection.scalars(select(items.c.id).where(*conditions).order_by(items.c.id).with_for_update(key_share=True))
    )


def refresh(connection: Connection, item_ids: Sequence[str]) -> None:
    """Derives the items' states from their jobs."""
    connection.execute(_REFRESH, {"ids": list(item_ids)})


def classify_when_settled(transaction: Transaction, *item_ids: str) -> None:
    unsettled = set(transaction.connection.scalars(_UNSETTLED, {"ids": list(item_ids)})) if item_ids else set()
    transaction.enqueue(Stage.CLASSIFICATION, [Work(each) for each in dict.fromkeys(item_ids) if each not in unsettled])


def validate_unsettled(transaction: Transaction, item_id: str) -> None:
    unsettled = select(documents.c.id).filter_by(item_id=item_id, state=DocumentState.PENDING.value)
    transaction.enqueue(Stage.VALIDATION, [Work(item_id, key) for key in transaction.connection.scalars(unsettled)])
    classify_when_settled(transaction, item_id)


def give_up(transaction: Transaction, job: Job, error_type: str) -> None:
    """A document whose job gave up has settled, so that it holds up none of its neighbours."""
    if job.stage is Stage.VALIDATION:
        failed = update(documents).where(documents.c.id == job.unit)
        transaction.connection.execute(failed.values(state=DocumentState.FAILED.value, reason=error_type))
        classify_when_settled(transaction, job.item_id)
    refresh(transaction.connection, [job.item_id])
