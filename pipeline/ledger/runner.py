"""Runs the jobs that a message names. It owns their transactions, their leases and their log context."""

import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from functools import partial
from importlib import import_module
from typing import TypeVar

import structlog
from sqlalchemy.exc import DBAPIError

from models.states import Outcome, Stage
from pipeline.errors import Postpone, Retryable, StageError
from pipeline.ledger import claims, endings, outages, sweep
from pipeline.ledger.job import Due, Job
from pipeline.ledger.retry import is_database_outage, judge
from pipeline.ledger.transaction import Result, Transaction
from pipeline.runtime import Runtime

log = structlog.get_logger()

Entry = TypeVar("Entry")
Step = Callable[[Job, Runtime], Result]


def step_of(stage: Stage) -> Step:
    """Imported on demand, so that a pool loads only its own stage's libraries."""
    step: Step = import_module(f"pipeline.{stage}.stage").run
    return step


def run_jobs(runtime: Runtime, stage: Stage, job_ids: Sequence[int], token: str, step: Step | None = None) -> list[str]:
    """`token` names this claim. Returns a safe line for each job that failed for good.

    If the database is out of reach, the jobs are left for the sweeper to send again.
    """
    try:
        claim = _claim(runtime, stage, job_ids, token)
        if not claim.jobs:
            return []
        failures = _Batch(runtime, claim, token, step or step_of(stage)).run()
        if lane := claim.jobs[0].lane:
            sweep.publish_lane(runtime, stage, lane)
    except DBAPIError as error:
        log.warning("cannot reach the ledger", stage=stage, exc_info=error)
        return []
    return failures


def _claim(runtime: Runtime, stage: Stage, job_ids: Sequence[int], token: str, *, again: bool = True) -> claims.Claim:
    try:
        with runtime.engine.begin() as connection:
            return claims.claim(connection, stage, job_ids, token, runtime.settings)
    except DBAPIError as error:
        # A connection that lay idle through a restart of Postgres fails once.
        if again and error.connection_invalidated:
            return _claim(runtime, stage, job_ids, token, again=False)
        raise


class _Batch:
    def __init__(self, runtime: Runtime, claim: claims.Claim, token: str, step: Step) -> None:
        self._runtime = runtime
        self._jobs, self._suspected = claim
        self._failures: list[str] = []
        self._token = token
        self._step = step
        # Both threads take from these. A deque hands each entry to exactly one of them.
        self._unstarted = deque(claim.jobs)
        self._due: deque[Due] = deque()
        self._over = threading.Event()

    def run(self) -> list[str]:
        keeper = threading.Thread(target=self._keep, name="lease", daemon=True)
        keeper.start()
        try:
            while job := _take(self._unstarted):
                context = {"correlation_id": job.item_id, "stage": job.stage, "job": job.id, "attempt": job.attempt}
                with structlog.contextvars.bound_contextvars(**context):
                    self._attempt(job)
        finally:
            self._over.set()
            keeper.join()
            self._wake()
        return self._failures

    def _attempt(self, job: Job) -> None:
        started = time.monotonic()
        try:
            result = self._step(job, self._runtime)
            with self._runtime.engine.begin() as connection:
                if not endings.finish(connection, job, result.versions):
                    log.warning("job was taken over, so its result is dropped")
                    return
                if self._suspected:
                    outages.note_success(connection, job)
                    self._suspected = False
                transaction = Transaction(connection)
                result.commit(transaction)
        except Postpone as wait:
            log.debug("job postponed", reason=wait.reason)
            self._record(partial(claims.postpone, job=job, wait=wait))
        except Exception as error:  # noqa: BLE001 - whatever a stage raises must end as a line in the ledger
            self._set_back(job, error)
        else:
            self._due.extend(transaction.due)
            log.info("job done", seconds=round(time.monotonic() - started, 3))

    def _set_back(self, job: Job, error: Exception) -> None:
        setback = judge(error, job.tries, self._runtime.settings.ledger)
        log.warning(
            "job did not succeed",
            outcome=setback.outcome,
            error_type=setback.error_type,
            summary=setback.summary,
            exc_info=None if isinstance(error, StageError) else error,
        )

        def write(transaction: Transaction) -> None:
            if endings.set_back(transaction, job, setback) and isinstance(error, Retryable):
                outages.note_failure(transaction.connection, job, error, self._runtime.settings.ledger)
                self._suspected = True

        self._record(write)
        if setback.outcome is Outcome.FAILED:
            self._failures.append(f"job {job.id} failed with {setback.error_type}: {setback.summary}")

    def _record(self, write: Callable[[Transaction], object]) -> None:
        """Waits out a restart of Postgres for as long as the lease, so that the job is not taken for a crash."""
        deadline = time.monotonic() + self._runtime.settings.ledger.lease_seconds
        while True:
            try:
                with self._runtime.transaction() as transaction:
                    write(transaction)
            except DBAPIError as error:
                if not is_database_outage(error) or time.monotonic() > deadline:
                    raise
                time.sleep(0.2)
            else:
                return

    def _keep(self) -> None:
        """Renews the lease. Once the batch proves slow, it passes on what is done and hands back what is not begun."""
        settings = self._runtime.settings
        renewal = settings.ledger.lease_seconds / 3
        pause = min(settings.ledger.batch_seconds, renewal)
        while not self._over.wait(pause):
            pause = renewal
            unstarted = _drain(self._unstarted)
            try:
                with self._runtime.engine.begin() as connection:
                    freed = claims.hand_back(connection, unstarted, self._token) if unstarted else []
                    claims.renew(connection, self._jobs, self._token, settings)
                self._due.extend(freed)
            except DBAPIError as error:
                log.warning("cannot renew a lease", exc_info=error)
                self._unstarted.extend(unstarted)
            self._wake()

    def _wake(self) -> None:
        self._runtime.wake(_drain(self._due))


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
