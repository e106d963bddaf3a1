"""How much work there is, and what it waits for."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import Connection, case, exists, func, select

from models.controls import outages
from models.jobs import attempts, jobs
from models.review import verdicts
from models.states import JobState, Stage
from pipeline.core.database import among
from pipeline.ledger.job import IS_LIVE, is_in
from pipeline.ledger.outages import HELD_UP, PAUSED
from pipeline.ledger.turns import ASLEEP

# With the order, Postgres uses the index of open jobs even when its statistics date from a backlog.
_ANY_LIVE = select(jobs.c.id).where(IS_LIVE).order_by(jobs.c.state).limit(1)


@dataclass(frozen=True)
class Depth:
    #: The jobs that are queued, running or waiting to retry.
    depth: int = 0
    oldest_seconds: int = 0
    failed: int = 0


@dataclass(frozen=True)
class Trouble:
    """Jobs of one stage that wait, or have failed, for one reason."""

    stage: str
    failed: bool
    summary: str | None
    jobs: int


def depths(connection: Connection) -> dict[str, Depth]:
    age = func.extract("epoch", func.now() - func.min(jobs.c.opened_at).filter(IS_LIVE))
    failed = is_in(JobState.FAILED)
    counts = select(jobs.c.stage, func.count().filter(IS_LIVE), func.coalesce(age, 0), func.count().filter(failed))
    rows = connection.execute(counts.where(IS_LIVE | failed).group_by(jobs.c.stage))
    found = {stage: Depth(live, max(0, int(seconds)), failures) for stage, live, seconds, failures in rows}
    return {stage.value: found.get(stage, Depth()) for stage in Stage}


def has_live(connection: Connection) -> bool:
    return bool(connection.scalar(_ANY_LIVE))


def count_live(connection: Connection) -> int:
    """With people's decisions in their undo window. One statement, since each of those turns into jobs."""
    deciding = select(func.count()).where(verdicts.c.state == "pending").scalar_subquery()
    return connection.scalar(select(select(func.count()).where(IS_LIVE).scalar_subquery() + deciding)) or 0


def count_busy(connection: Connection, item_ids: Sequence[str], patience: timedelta) -> int:
    """How many of the items have work worth waiting for: a delivery until its first try, else any job soon due."""
    tried = (jobs.c.stage == Stage.DELIVERY.value) & exists().where(
        attempts.c.job_id == jobs.c.id, attempts.c.error_type != "worker_lost"
    )
    resting = exists().where(outages.c.lane == jobs.c.lane, outages.c.probe_at > func.now() + patience)
    is_owed_a_try = (jobs.c.stage == Stage.DELIVERY.value) & ~PAUSED & ~resting
    busy = select(func.count(jobs.c.item_id.distinct())).where(IS_LIVE, among(jobs.c.item_id, item_ids), ~tried)
    is_soon = (jobs.c.due_at < func.now() + patience) | ASLEEP
    return connection.scalar(busy.where(is_soon, ~HELD_UP | is_owed_a_try)) or 0


def troubles(connection: Connection, item_ids: Sequence[str]) -> list[Trouble]:
    held_up = case((PAUSED, "its queue is paused"), (HELD_UP, "it waits for an outage to end"))
    groups = (jobs.c.stage, is_in(JobState.FAILED), func.coalesce(jobs.c.summary, held_up).label("why"))
    rows = (
        select(*groups, func.count())
        .where(IS_LIVE | is_in(JobState.FAILED), among(jobs.c.item_id, item_ids))
        .group_by(*groups)
    )
    return [Trouble(*row) for row in connection.execute(rows.order_by(*groups))]
