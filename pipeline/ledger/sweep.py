"""Finds work that no worker will otherwise hear of: due, lost, past its lease, or with no job at all."""

import time
from datetime import UTC, datetime, timedelta

import structlog
from sqlalchemy import ColumnElement, Text, bindparam, exists, func, select, update

from models.items import items, messages
from models.jobs import jobs
from models.states import ItemState, JobState, Stage
from pipeline.core.database import autocommit
from pipeline.ledger import endings, outages, progress
from pipeline.ledger.claims import room_in
from pipeline.ledger.job import DUE_COLUMNS, JOB_COLUMNS, Due, Job, is_in, unlocked
from pipeline.ledger.ledger import Ledger
from pipeline.ledger.retry import judge_crash
from pipeline.ledger.transaction import Work

log = structlog.get_logger()

#: The most jobs that one statement takes.
PAGE = 2000
#: The longest that a message may take from its job's commit to the queue.
GRACE_SECONDS = 3

_UNPUBLISHED = (is_in(JobState.QUEUED), jobs.c.published_at.is_(None), jobs.c.due_at <= func.now())
_LANES_WITH_WORK = select(jobs.c.stage, jobs.c.lane, outages.HELD_UP).where(*_UNPUBLISHED).distinct()
_IN_LANE = (jobs.c.stage == bindparam("queue"), jobs.c.lane.is_not_distinct_from(bindparam("in_lane", type_=Text)))
_ON_THE_WAY = exists().where(is_in(JobState.QUEUED), *_IN_LANE, jobs.c.published_at.is_not(None))
_LANE_WAITS = select(exists().where(*_UNPUBLISHED, *_IN_LANE, ~outages.HELD_UP) & ~_ON_THE_WAY)
_NEXT = select(jobs.c.id).where(*_UNPUBLISHED, *_IN_LANE).order_by(jobs.c.due_at, jobs.c.id).limit(bindparam("most"))
_PUBLISH = update(jobs).where(unlocked(_NEXT)).values(published_at=func.now()).returning(*DUE_COLUMNS)
_OLDEST_PUBLISHED = (
    select(jobs.c.stage, func.min(jobs.c.published_at))
    .where(is_in(JobState.QUEUED), jobs.c.published_at.is_not(None))
    .group_by(jobs.c.stage)
)


def publish_due(ledger: Ledger) -> None:
    """Sends messages for retries whose time has come, and for jobs that were parked or opened with no broker."""
    with autocommit(ledger.engine) as connection:
        lanes = connection.execute(_LANES_WITH_WORK).all()
    for stage, lane, held_up in lanes:
        if held_up:
            _publish_probe(ledger, stage, lane)
        elif lane:
            publish_lane(ledger, stage, lane)
        else:
            _publish(ledger, stage, lane, PAGE)


def publish_lane(ledger: Ledger, stage: str, lane: str) -> None:
    """Sends a lane's next parked jobs, if it has room and no message of its own is on the way."""
    with autocommit(ledger.engine) as connection:
        waits = connection.scalar(_LANE_WAITS, {"queue": str(stage), "in_lane": lane})
        room = room_in(connection, lane, ledger) if waits else 0
    if room:
        _publish(ledger, stage, lane, room * ledger.settings.batch_size)


def _publish_probe(ledger: Ledger, stage: str, lane: str | None) -> None:
    wanted = select(exists().where(outages.probe_is_due(stage, lane)) & ~_ON_THE_WAY)
    with autocommit(ledger.engine) as connection:
        is_due = connection.scalar(wanted, {"queue": stage, "in_lane": lane})
    if is_due:
        _publish(ledger, stage, lane, 1)


def _publish(ledger: Ledger, stage: str, lane: str | None, most: int) -> None:
    with ledger.transaction() as transaction:
        rows = transaction.connection.execute(_PUBLISH, {"queue": str(stage), "in_lane": lane, "most": most})
        transaction.due += sorted(Due(*row) for row in rows)


def find_lost(ledger: Ledger, horizons: dict[str, datetime]) -> int:
    """Marks for sending again the jobs whose messages are gone.

    A queue is first in, first out. So a job that was sent before the queue's oldest message is no longer in it, and
    any other may well be: a healthy backlog is left alone, however old. A message that has just been taken is not
    claimed yet, so each look goes by the `horizons` of the one before, and updates them.
    """
    if ledger.waker is None:
        return 0
    grace = timedelta(seconds=min(GRACE_SECONDS, max(1, ledger.settings.lease_seconds)))
    with autocommit(ledger.engine) as connection:
        waiting = connection.execute(_OLDEST_PUBLISHED).all()
    lost = 0
    for stage, published_at in waiting:
        now, horizon = time.time(), horizons.get(stage)
        horizons[stage] = datetime.fromtimestamp(ledger.waker.oldest_message_time(Stage(stage)) or now, UTC) - grace
        if horizon and published_at < horizon:
            gone = select(jobs.c.id).where(is_in(JobState.QUEUED), jobs.c.stage == stage, jobs.c.published_at < horizon)
            with ledger.engine.begin() as connection:
                lost += connection.execute(update(jobs).where(unlocked(gone)).values(published_at=None)).rowcount
    if lost:
        log.warning("messages were lost, and are sent again", jobs=lost)
    return lost


def take_over_expired(ledger: Ledger) -> None:
    _take_over(ledger, jobs.c.lease_until < func.now())


def take_over_claim(ledger: Ledger, token: str) -> None:
    """For a worker that is known to be dead, so that its jobs need not wait out their lease."""
    _take_over(ledger, jobs.c.claim == token)


def _take_over(ledger: Ledger, which: ColumnElement[bool]) -> None:
    with autocommit(ledger.engine) as connection:
        rows = connection.execute(select(*JOB_COLUMNS).where(is_in(JobState.RUNNING), which).limit(PAGE)).all()
    for job in map(Job.of, rows):
        setback = judge_crash(job.crashes + 1, ledger.settings)
        # A worker that froze in the middle of a commit holds this lock, and must not stop the sweep.
        free = select(items.c.id).where(items.c.id == job.item_id).with_for_update(skip_locked=True, key_share=True)
        with ledger.transaction() as transaction:
            if transaction.connection.scalar(free) and endings.set_back(transaction, job, setback, crashed=True):
                log.warning(
                    "job taken over", correlation_id=job.item_id, stage=job.stage, job=job.id, outcome=setback.outcome
                )


def repair_stranded(ledger: Ledger) -> int:
    """Opens the next job of each pending item that has no live one."""
    stranded = (items.c.state == ItemState.PENDING.value, ~progress.LIVE)
    with ledger.transaction() as transaction:
        connection = transaction.connection
        locked = progress.lock_items(connection, *stranded)
        # Asked again, because a job may have been committed while we waited for a lock.
        found = connection.scalars(select(items.c.id).where(items.c.id.in_(locked[:PAGE]), *stranded)).all()
        for item_id in found:
            log.warning("item had no live job, and is given one", correlation_id=item_id)
            if not connection.scalar(select(exists().where(messages.c.item_id == item_id))):
                transaction.enqueue(Stage.INGESTION, [Work(item_id)])
            else:
                progress.validate_unsettled(transaction, item_id)
    return len(found)
