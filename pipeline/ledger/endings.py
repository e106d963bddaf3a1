"""How an attempt ends: behind the fence, under its item's row lock, and with a line in the history."""

from collections.abc import Mapping, Sequence
from datetime import timedelta

from sqlalchemy import (
    ARRAY,
    BigInteger,
    Connection,
    Integer,
    Interval,
    Text,
    bindparam,
    cast,
    column,
    func,
    insert,
    literal,
    select,
    update,
)

from models.base import Json
from models.jobs import attempts, jobs
from models.states import JobState, Outcome, Stage
from pipeline.core.text import storable, storable_json
from pipeline.core.version import VERSION
from pipeline.ledger import progress
from pipeline.ledger.job import Job
from pipeline.ledger.result import Worked
from pipeline.ledger.retry import Setback
from pipeline.ledger.transaction import Transaction

_NEXT_STATE = {Outcome.RETRY: JobState.QUEUED, Outcome.FAILED: JobState.FAILED, Outcome.REVIEW: JobState.REVIEW}
_RUNNING = jobs.c.state == JobState.RUNNING.value
_HISTORY = ["job_id", "attempt", "stage", "correlation_id", "error_type", "summary"]
_ENDED = jobs.c["id", "attempt", "stage", "item_id", "error_type", "summary"]

_WORKED = (
    func.unnest(
        bindparam("ids", type_=ARRAY(BigInteger)),
        bindparam("fences", type_=ARRAY(Integer)),
        bindparam("used", type_=ARRAY(Text)),
        bindparam("took", type_=ARRAY(Interval)),
    )
    .table_valued(column("job"), column("fence"), column("used"), column("took", Interval))
    .render_derived()
)
_DONE = (
    update(jobs)
    .where(jobs.c.id == _WORKED.c.job, jobs.c.attempt == _WORKED.c.fence, _RUNNING)
    .values(state=JobState.DONE.value, published_at=None, error_type=None, summary=None)
    .returning(*_ENDED, _WORKED.c.used, _WORKED.c.took)
    .cte("done")
)
_FINISH = (
    insert(attempts)
    .from_select(
        [*_HISTORY, "versions", "started_at", "outcome"],
        select(*_DONE.c[:6], cast(_DONE.c.used, Json), func.now() - _DONE.c.took, literal(Outcome.DONE.value)),
    )
    .returning(attempts.c.job_id)
)

_CRASHED = bindparam("crashed", type_=Integer)
_STOPPED = (
    update(jobs)
    .where(jobs.c.id == bindparam("job"), jobs.c.attempt == bindparam("fence"), _RUNNING)
    .values(
        state=bindparam("next_state"),
        solo=True,
        crashes=jobs.c.crashes + _CRASHED,
        excused=jobs.c.excused + _CRASHED,
        due_at=func.now() + bindparam("delay", type_=Interval),
        published_at=None,
        error_type=bindparam("kind", type_=Text),
        summary=bindparam("safe_summary", type_=Text),
    )
    .returning(*_ENDED, jobs.c.started_at)
    .cte("stopped")
)
_SET_BACK = (
    insert(attempts)
    .from_select(
        [*_HISTORY, "started_at", "outcome", "versions"],
        select(*_STOPPED.c, bindparam("ending", type_=Text), literal({"code": VERSION}, Json)),
    )
    .returning(attempts.c.job_id)
)


def finish(connection: Connection, worked: Sequence[Worked]) -> set[int]:
    """Marks jobs done, each with its versions and its seconds of work, and returns their ids.

    A job that is left out was taken over meanwhile, and its result must be dropped.
    """
    progress.lock_by_id(connection, [each.job.item_id for each in worked])
    values = {
        "ids": [each.job.id for each in worked],
        "fences": [each.job.attempt for each in worked],
        "used": [_versions_as_json(each.result.versions) for each in worked],
        "took": [timedelta(seconds=each.seconds) for each in worked],
    }
    return set(connection.scalars(_FINISH, values))


def _versions_as_json(versions: Mapping[str, str]) -> str:
    return storable_json({"code": VERSION, **{name: version for name, version in versions.items() if version}})


def set_back(transaction: Transaction, job: Job, setback: Setback, *, crashed: bool = False) -> bool:
    values = {
        "job": job.id,
        "fence": job.attempt,
        "next_state": _NEXT_STATE[setback.outcome].value,
        "ending": setback.outcome.value,
        "crashed": int(crashed),
        "delay": timedelta(seconds=setback.delay),
        "kind": setback.error_type,
        "safe_summary": storable(setback.summary),
    }
    progress.lock_by_id(transaction.connection, [job.item_id])
    if transaction.connection.execute(_SET_BACK, values).first() is None:
        return False
    if setback.outcome is not Outcome.RETRY and job.stage is not Stage.DELIVERY:
        progress.give_up(transaction, job, setback.error_type)
    return True
