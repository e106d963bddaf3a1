"""How an attempt ends: behind the fence, under its item's row lock, and with a line in the history."""

from collections.abc import Mapping
from datetime import timedelta

from sqlalchemy import Boolean, Connection, Integer, Interval, Text, bindparam, case, func, insert, select, update

from models.base import Json
from models.items import items
from models.jobs import attempts, jobs
from models.states import JobState, Outcome, Stage
from pipeline import progress
from pipeline.ledger.job import Job
from pipeline.ledger.retry import Setback
from pipeline.ledger.transaction import Transaction
from pipeline.version import VERSION

_NEXT_STATE = {
    Outcome.DONE: JobState.DONE,
    Outcome.RETRY: JobState.QUEUED,
    Outcome.FAILED: JobState.FAILED,
    Outcome.REVIEW: JobState.REVIEW,
}

# Whoever changes an item's jobs locks the item first. With one order of locks, no two of them can deadlock.
_LOCKED_ITEM = select(items.c.id).where(items.c.id == bindparam("item")).with_for_update(key_share=True)
_CRASHED = bindparam("crashed", type_=Integer)
_ENDED = (
    update(jobs)
    .where(
        jobs.c.id == bindparam("job"),
        jobs.c.item_id == _LOCKED_ITEM.scalar_subquery(),
        jobs.c.attempt == bindparam("fence"),
        jobs.c.state == JobState.RUNNING.value,
    )
    .values(
        state=bindparam("next_state"),
        solo=jobs.c.solo | bindparam("troubled", type_=Boolean),
        crashes=jobs.c.crashes + _CRASHED,
        excused=jobs.c.excused + _CRASHED,
        due_at=case(
            (bindparam("troubled", type_=Boolean), func.now() + bindparam("delay", type_=Interval)), else_=jobs.c.due_at
        ),
        published_at=None,
        error_type=bindparam("kind", type_=Text),
        summary=bindparam("safe_summary", type_=Text),
    )
    .returning(*jobs.c["id", "attempt", "stage", "error_type", "summary", "item_id", "started_at"])
    .cte("ended")
)
_END = (
    insert(attempts)
    .from_select(
        [
            "job_id",
            "attempt",
            "stage",
            "error_type",
            "summary",
            "correlation_id",
            "started_at",
            "outcome",
            "versions",
            "ended_at",
        ],
        select(*_ENDED.c, bindparam("ending", type_=Text), bindparam("used", type_=Json), func.clock_timestamp()),
    )
    .returning(attempts.c.job_id)
)


def finish(connection: Connection, job: Job, versions: Mapping[str, str]) -> bool:
    """Marks a job done. False means that it was taken over meanwhile, and its result must be dropped."""
    return _end(connection, job, None, versions=versions, crashed=False)


def set_back(transaction: Transaction, job: Job, setback: Setback, *, crashed: bool = False) -> bool:
    if not _end(transaction.connection, job, setback, versions={}, crashed=crashed):
        return False
    if setback.outcome is not Outcome.RETRY and job.stage is not Stage.DELIVERY:
        progress.give_up(transaction, job, setback.error_type)
    return True


def _end(
    connection: Connection, job: Job, setback: Setback | None, *, versions: Mapping[str, str], crashed: bool
) -> bool:
    outcome = setback.outcome if setback else Outcome.DONE
    values = {
        "job": job.id,
        "item": job.item_id,
        "fence": job.attempt,
        "next_state": _NEXT_STATE[outcome].value,
        "ending": outcome.value,
        "troubled": setback is not None,
        "crashed": int(crashed),
        "delay": timedelta(seconds=setback.delay if setback else 0),
        "kind": setback and setback.error_type,
        "safe_summary": setback and setback.summary,
        "used": {"code": VERSION, **{name: version for name, version in versions.items() if version}},
    }
    return connection.execute(_END, values).first() is not None
