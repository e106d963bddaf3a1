"""When job after job fails, what they depend on is down. It is then probed with one job at a time.

The rest wait, which spends none of their attempts.
"""

from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, Connection, case, delete, exists, func, select, update
from sqlalchemy.dialects.postgresql import insert

from models.controls import outages, queues
from models.jobs import jobs
from models.states import JobState, Stage
from pipeline.core.errors import Retryable
from pipeline.core.settings.fleet import LedgerSettings
from pipeline.ledger.job import Job, is_in, unlocked
from pipeline.ledger.retry import LONGEST_RETRY_AFTER

#: So many jobs must fail in a row. One job that fails again and again says nothing of the others.
FAILURES = 8
# Here every job of a lane depends on the same things. The model router looks after its own providers.
_WATCHED = (Stage.INGESTION, Stage.VALIDATION, Stage.DELIVERY)

_OWN_OUTAGE = (outages.c.stage == jobs.c.stage) & (outages.c.lane == func.coalesce(jobs.c.lane, ""))
IS_DOWN = outages.c.failures >= FAILURES
#: Conditions on a job.
PAUSED = exists().where(queues.c.stage == jobs.c.stage, queues.c.paused)
SUSPECTED = exists().where(_OWN_OUTAGE)
HELD_UP = PAUSED | exists().where(_OWN_OUTAGE, IS_DOWN)


@dataclass(frozen=True)
class Outage:
    stage: str
    #: Empty for the jobs that have no lane.
    lane: str
    error_type: str
    summary: str
    since: datetime


def current_outages(connection: Connection) -> list[Outage]:
    down = select(*outages.c["stage", "lane", "error_type", "summary", "since"]).where(IS_DOWN)
    return [Outage(*row) for row in connection.execute(down)]


def _of(stage: str, lane: str | None) -> ColumnElement[bool]:
    return (outages.c.stage == stage) & (outages.c.lane == (lane or ""))


def note_failure(connection: Connection, job: Job, error: Retryable, settings: LedgerSettings) -> None:
    if job.stage not in _WATCHED:
        return
    rest = timedelta(seconds=max(settings.retry_base_seconds, min(error.retry_after or 0, LONGEST_RETRY_AFTER)))
    latest = {"last_job_id": job.id, "error_type": error.kind, "summary": error.summary, "probe_at": func.now() + rest}
    counted = outages.c.failures + case((outages.c.last_job_id != job.id, 1), else_=0)
    first = insert(outages).values(stage=job.stage.value, lane=job.lane or "", failures=1, **latest)
    connection.execute(
        first.on_conflict_do_update(constraint=outages.primary_key, set_={**latest, "failures": counted})
    )


def note_success(connection: Connection, job: Job) -> None:
    """After a real outage, the jobs that it set back need not sit out their backoff."""
    ended = connection.execute(delete(outages).where(_of(job.stage.value, job.lane)).returning(outages)).first()
    if ended and ended.failures >= FAILURES:
        waiting = select(jobs.c.id).where(is_in(JobState.QUEUED), jobs.c.due_at > func.now())
        waiting = waiting.filter_by(stage=job.stage.value, lane=job.lane, error_type=ended.error_type)
        connection.execute(update(jobs).where(unlocked(waiting)).values(due_at=func.now()))


def probe_is_due(stage: str, lane: str | None) -> ColumnElement[bool]:
    """A condition on an outage. It takes one probe at a time, so that a server that hangs ties up one worker."""
    under_way = exists().where(is_in(JobState.RUNNING), jobs.c.stage == stage, jobs.c.lane.is_not_distinct_from(lane))
    paused = exists().where(queues.c.stage == stage, queues.c.paused)
    return _of(stage, lane) & (outages.c.probe_at <= func.now()) & ~under_way & ~paused


def take_probe(connection: Connection, stage: Stage, lane: str | None, settings: LedgerSettings) -> bool:
    later = func.now() + timedelta(seconds=settings.retry_base_seconds)
    return bool(
        connection.execute(update(outages).where(probe_is_due(stage.value, lane)).values(probe_at=later)).rowcount
    )


def forget(
    connection: Connection, stages: set[str], lane: str | None = None, *, due_within: timedelta | None = None
) -> None:
    """For an operator who has mended the cause, or wants to see whether it is mended."""
    chosen = [outages.c.lane == lane] if lane else []
    chosen += [outages.c.probe_at <= func.now() + due_within] if due_within else []
    connection.execute(delete(outages).where(outages.c.stage.in_(stages), *chosen))
