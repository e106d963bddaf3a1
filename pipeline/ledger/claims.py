"""Taking jobs under a lease, keeping the lease, and giving them back."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any, NamedTuple

from sqlalchemy import (
    Boolean,
    Connection,
    Interval,
    Text,
    bindparam,
    func,
    select,
    update,
)

from models.base import AnyRow
from models.jobs import jobs
from models.states import JobState, Stage
from pipeline.core.database import Lock, any_of, lock
from pipeline.core.errors import Postpone
from pipeline.ledger import outages
from pipeline.ledger.job import DUE_COLUMNS, JOB_COLUMNS, Batch, Due, Job, is_in, unlocked
from pipeline.ledger.ledger import Ledger
from pipeline.ledger.transaction import Transaction

#: A job that has waited so long is part of a backlog.
BACKLOG = timedelta(seconds=1)

_NAMED = any_of(jobs.c.id)
_LEASE = func.clock_timestamp() + bindparam("lease", type_=Interval)
_READY = (
    _NAMED,
    jobs.c.state == JobState.QUEUED.value,
    jobs.c.stage == bindparam("queue"),
    jobs.c.due_at <= func.now(),
)
_HELD = (_NAMED, jobs.c.state == JobState.RUNNING.value, jobs.c.claim == bindparam("token"))

_CLAIMABLE = select(jobs.c.id).where(
    *_READY,
    jobs.c.lane.is_not_distinct_from(bindparam("in_lane", type_=Text)),
    ~jobs.c.solo | bindparam("alone", type_=Boolean),
    bindparam("checked", type_=Boolean) | ~(outages.PAUSED | outages.SUSPECTED),
)
_CLAIM = (
    update(jobs)
    .where(unlocked(_CLAIMABLE))
    .values(
        state=JobState.RUNNING.value,
        attempt=jobs.c.attempt + 1,
        claim=bindparam("token"),
        started_at=func.now(),
        lease_until=_LEASE,
    )
    .returning(*JOB_COLUMNS)
)
_FIRST_READY = (
    select(jobs.c.id, jobs.c.lane, outages.HELD_UP.label("held_up"), outages.SUSPECTED.label("suspected"))
    .where(*_READY)
    .limit(1)
)
_WAITING = (
    select(jobs.c.id)
    .where(is_in(JobState.QUEUED), jobs.c.stage == bindparam("queue"), jobs.c.published_at < func.now() - BACKLOG)
    .where(jobs.c.attempt == 0, jobs.c.lane.is_(None))
    .order_by(jobs.c.published_at)
    .limit(bindparam("most"))
)
_PARK = update(jobs).where(unlocked(select(jobs.c.id).where(*_READY))).values(published_at=None)
_IN_FLIGHT = select(func.count(jobs.c.claim.distinct())).where(
    is_in(JobState.RUNNING), jobs.c.lane == bindparam("lane")
)
# A row that is locked is being committed, and needs no more lease.
_RENEW = update(jobs).where(unlocked(select(jobs.c.id).where(*_HELD))).values(lease_until=_LEASE)
_RELEASE = update(jobs).values(state=JobState.QUEUED.value, excused=jobs.c.excused + 1).returning(*DUE_COLUMNS)


class Claim(NamedTuple):
    jobs: list[Job]
    #: The last job of this stage and lane failed, so a success is news.
    suspected: bool = False


def claim(connection: Connection, stage: Stage, ids: Sequence[int], token: str, ledger: Ledger) -> Claim:
    """Those of the jobs that are due and free, all of one lane. Any that must wait are parked for the sweeper."""
    wanted = {"ids": list(ids), "queue": stage.value}
    terms: dict[str, Any] = {**wanted, "token": token, "alone": len(ids) == 1, "lease": _lease(ledger)}
    # The usual case takes one statement: no lane, no pause and no recent failure.
    terms |= {"in_lane": None, "checked": False}
    if rows := connection.execute(_CLAIM, terms).all():
        return Claim(_jobs([*rows, *_more_of_a_backlog(connection, rows, terms, ledger.settings.batch_size)]))
    first = connection.execute(_FIRST_READY, wanted).first()
    if first is None:
        return Claim([])
    terms |= {"in_lane": first.lane, "checked": True}
    if first.lane:
        lock(connection, Lock.LANE, [first.lane])
    if first.held_up:
        if outages.take_probe(connection, stage, first.lane, ledger.settings):
            rows = connection.execute(_CLAIM, {**terms, "ids": [first.id], "alone": True}).all()
    elif not first.lane or room_in(connection, first.lane, ledger):
        rows = connection.execute(_CLAIM, terms).all()
    if len(rows) < len(ids):
        connection.execute(_PARK, wanted)
    return Claim(_jobs(rows), first.suspected)


def _jobs(rows: Sequence[AnyRow]) -> list[Job]:
    batch = Batch()
    batch.jobs += sorted((Job.of(row, batch) for row in rows), key=lambda job: (job.dated, job.id))
    return batch.jobs


def _more_of_a_backlog(
    connection: Connection, rows: Sequence[AnyRow], terms: dict[str, Any], size: int
) -> Sequence[AnyRow]:
    """Mail that arrives singly has a message each. Once it queues up, it is taken in batches all the same."""
    first = rows[0]
    if len(rows) * 2 > size or first.attempt > 1 or first.started_at - first.opened_at < BACKLOG:
        return []
    ids = connection.scalars(_WAITING, {"queue": terms["queue"], "most": size - len(rows)}).all()
    return connection.execute(_CLAIM, {**terms, "ids": ids, "alone": False}).all() if ids else []


def room_in(connection: Connection, lane: str, ledger: Ledger) -> int:
    """A worker runs its batch one job at a time, so each claim is one job in flight."""
    return max(0, ledger.lanes.of(lane) - (connection.scalar(_IN_FLIGHT, {"lane": lane}) or 0))


def renew(connection: Connection, held: Sequence[Job], token: str, ledger: Ledger) -> None:
    connection.execute(_RENEW, {"ids": [job.id for job in held], "token": token, "lease": _lease(ledger)})


def hand_back(connection: Connection, unstarted: Sequence[Job], token: str) -> list[Due]:
    """Frees jobs that were claimed and not begun. Those of a lane are parked; the rest go to other workers singly."""
    parked = unstarted[0].lane is not None
    statement = _RELEASE.where(*_HELD).values(published_at=None if parked else func.now())
    rows = connection.execute(statement, {"ids": [job.id for job in unstarted], "token": token})
    return [] if parked else [Due(*row)._replace(solo=True) for row in rows]


def postpone(transaction: Transaction, job: Job, wait: Postpone) -> None:
    statement = _RELEASE.where(jobs.c.id == job.id, jobs.c.attempt == job.attempt, is_in(JobState.RUNNING)).values(
        lane=wait.lane or job.lane,
        due_at=func.now() + timedelta(seconds=wait.seconds),
        published_at=None if wait.seconds else func.now(),
        error_type=None,
        summary=wait.reason,
    )
    rows = transaction.connection.execute(statement)
    if not wait.seconds:
        transaction.due += (Due(*row) for row in rows)


def _lease(ledger: Ledger) -> timedelta:
    return timedelta(seconds=ledger.settings.lease_seconds)
