"""The metrics of jobs. Each query reads only the unfinished jobs, or the last minutes of the history."""

from collections import Counter
from collections.abc import Iterator
from datetime import timedelta
from typing import Any

from sqlalchemy import ARRAY, ColumnElement, Connection, Double, cast, func, literal, select

from models.controls import outages
from models.jobs import attempts, jobs
from models.states import JobState, Outcome, Stage
from ops.metrics.catalogue import Metric, Sample
from pipeline.ledger.depths import depths
from pipeline.ledger.job import is_in
from pipeline.ledger.outages import HELD_UP, IS_DOWN
from pipeline.ledger.queues import read_orders

RECENTLY = func.now() - timedelta(minutes=5)
PERCENTILES = (50, 95, 99)


def seconds_since(moment: ColumnElement[Any]) -> ColumnElement[float]:
    """By the database's clock. Nought where there is no such moment."""
    return func.greatest(cast(func.extract("epoch", func.now() - moment), Double), 0)


def queues(connection: Connection) -> Iterator[Sample]:
    is_ready = is_in(JobState.QUEUED) & (jobs.c.due_at <= func.now()) & ~HELD_UP
    due = select(jobs.c.stage, func.count(), seconds_since(func.min(jobs.c.due_at))).where(is_ready)
    ready = {stage: (count, wait) for stage, count, wait in connection.execute(due.group_by(jobs.c.stage))}
    claimed = select(jobs.c.stage, func.count()).where(is_in(JobState.RUNNING)).group_by(jobs.c.stage)
    running = {row[0]: row[1] for row in connection.execute(claimed)}
    orders = read_orders(connection)
    for queue, found in depths(connection).items():
        count, wait = ready.get(queue, (0, 0))
        yield Metric.QUEUE_DEPTH.of(found.depth, queue)
        yield Metric.QUEUE_RUNNING.of(running.get(queue, 0), queue)
        yield Metric.QUEUE_READY.of(count, queue)
        yield Metric.QUEUE_OLDEST_SECONDS.of(found.oldest_seconds, queue)
        yield Metric.QUEUE_WAIT_SECONDS.of(wait, queue)
        yield Metric.QUEUE_FAILED.of(found.failed, queue)
        yield Metric.QUEUE_PAUSED.of(orders[Stage(queue)].paused, queue)


def troubles(connection: Connection) -> Iterator[Sample]:
    cause = jobs.c["stage", "error_type"]
    failed = select(func.count(), *cause).where(is_in(JobState.FAILED)).group_by(*cause)
    for count, queue, error_type in connection.execute(failed):
        yield Metric.FAILED_JOBS.of(count, queue, error_type or "")
    down = select(seconds_since(outages.c.since), *outages.c["stage", "lane", "error_type"]).where(IS_DOWN)
    for row in connection.execute(down):
        yield Metric.OUTAGE_SECONDS.of(*row)


def recent_attempts(connection: Connection) -> Iterator[Sample]:
    took = cast(func.extract("epoch", attempts.c.ended_at - attempts.c.started_at), Double)
    shares = literal([each / 100 for each in PERCENTILES], ARRAY(Double))
    groups = (attempts.c.stage, attempts.c.outcome, attempts.c.error_type)
    ended = select(*groups, func.count(), func.percentile_cont(shares).within_group(took))
    outcomes = Counter({(stage.value, outcome.value): 0 for stage in Stage for outcome in Outcome})
    errors: Counter[tuple[str, str]] = Counter()
    rows = connection.execute(ended.where(attempts.c.ended_at > RECENTLY).group_by(*groups))
    for queue, outcome, error_type, count, times in rows:
        outcomes[queue, outcome] += count
        if error_type:
            errors[queue, error_type] += count
        elif outcome == Outcome.DONE and times:
            for percentile, seconds in zip(PERCENTILES, times, strict=True):
                yield Metric.RECENT_STAGE_SECONDS.of(seconds, queue, str(percentile))
    yield from (Metric.RECENT_ATTEMPTS.of(count, *labels) for labels, count in outcomes.items())
    yield from (Metric.RECENT_ERRORS.of(count, *labels) for labels, count in errors.items())
