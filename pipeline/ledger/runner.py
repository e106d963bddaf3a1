"""Runs the jobs that a message names. It owns their transactions, their leases and their log context."""

import math
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import structlog
from sqlalchemy.exc import DBAPIError

from models.states import Stage
from pipeline.ledger import claims, sweep
from pipeline.ledger.committing import Committer
from pipeline.ledger.job import Job
from pipeline.ledger.ledger import Ledger
from pipeline.ledger.result import Result, Worked

log = structlog.get_logger()

Entry = TypeVar("Entry")
Step = Callable[[Job], Result[Any]]

#: A batch is slow if one job takes `batch_seconds`, or all together take this many times as long.
SLOW_BATCH = 10


def run_jobs(ledger: Ledger, stage: Stage, job_ids: Sequence[int], token: str, step: Step) -> list[str]:
    """`token` names this claim. Returns a safe line for each job that failed for good.

    If the database is out of reach, the jobs are left for the sweeper to send again.
    """
    try:
        claim = _claim(ledger, stage, job_ids, token)
        if not claim.jobs:
            return []
        failures = _BatchRunner(ledger, claim, token, step).run()
        if lane := claim.jobs[0].lane:
            sweep.publish_lane(ledger, stage, lane)
    except DBAPIError as error:
        log.warning("cannot reach the ledger", stage=stage, exc_info=error)
        return []
    return failures


def _claim(ledger: Ledger, stage: Stage, job_ids: Sequence[int], token: str, *, again: bool = True) -> claims.Claim:
    try:
        with ledger.engine.begin() as connection:
            return claims.claim(connection, stage, job_ids, token, ledger)
    except DBAPIError as error:
        # A connection that lay idle through a restart of Postgres fails once.
        if again and error.connection_invalidated:
            return _claim(ledger, stage, job_ids, token, again=False)
        raise


class _BatchRunner:
    """One thread works through the jobs, and another keeps their lease."""

    def __init__(self, ledger: Ledger, claim: claims.Claim, token: str, step: Step) -> None:
        self._ledger = ledger
        self._jobs = claim.jobs
        self._token = token
        self._step = step
        self._committer = Committer(ledger, suspected=claim.suspected)
        # Both threads take from these. A deque hands each entry to exactly one of them.
        self._unstarted = deque(claim.jobs)
        self._worked: deque[Worked] = deque()
        self._began = self._job_began = time.monotonic()
        self._over = threading.Event()

    def run(self) -> list[str]:
        keeper = threading.Thread(target=self._keep_lease, name="lease", daemon=True)
        keeper.start()
        try:
            while job := _take(self._unstarted):
                self._attempt(job)
            self._committer.commit(_drain(self._worked))
        finally:
            self._over.set()
            keeper.join()
            # The jobs and their batch refer to each other, and would keep what was read until the next collection.
            self._jobs[0].batch.read.clear()
        return list(self._committer.failures)

    def _attempt(self, job: Job) -> None:
        self._job_began = began = time.monotonic()
        try:
            with structlog.contextvars.bound_contextvars(**job.context):
                result = self._step(job)
        except Exception as error:  # noqa: BLE001 - whatever a stage raises must end as a line in the ledger
            self._committer.stop(job, error)
        else:
            self._worked.append(Worked(job, result, time.monotonic() - began))

    def _keep_lease(self) -> None:
        renewal, renewed = self._ledger.settings.lease_seconds / 3, time.monotonic()
        while not self._over.wait(min(renewal / 2, self._seconds_to_next_look())):
            now = time.monotonic()
            try:
                if now - renewed >= renewal:
                    with self._ledger.engine.begin() as connection:
                        claims.renew(connection, self._jobs, self._token, self._ledger)
                    renewed = now
                if now >= self._slow_at():
                    self._break_up()
            except DBAPIError as error:
                log.warning("cannot renew a lease", exc_info=error)

    def _slow_at(self) -> float:
        seconds = self._ledger.settings.batch_seconds
        return min(self._job_began + seconds, self._began + SLOW_BATCH * seconds)

    def _seconds_to_next_look(self) -> float:
        """It looks just as the job in hand would turn slow, so that no slow job passes between two looks."""
        if not (self._unstarted or self._worked):
            return math.inf
        left = self._slow_at() - time.monotonic()
        return left if left > 0 else self._ledger.settings.batch_seconds / 2

    def _break_up(self) -> None:
        """Nothing waits for slow work: what is not begun goes to other workers, and what is done goes on."""
        if unstarted := _drain(self._unstarted):
            try:
                with self._ledger.transaction() as transaction:
                    transaction.due += claims.hand_back(transaction.connection, unstarted, self._token)
            except DBAPIError:
                self._unstarted.extend(unstarted)
                raise
        self._committer.commit(_drain(self._worked))


def _take(entries: deque[Entry]) -> Entry | None:
    try:
        return entries.popleft()
    except IndexError:
        return None


def _drain(entries: deque[Entry]) -> list[Entry]:
    taken = []
    while (entry := _take(entries)) is not None:
        taken.append(entry)
    return taken
