"""Ends the attempts of a batch. Results share one transaction, because a commit costs more than most jobs."""

import time
from collections import deque
from collections.abc import Callable, Sequence
from functools import partial

import structlog
from sqlalchemy.exc import DBAPIError

from models.states import Outcome
from pipeline.core.errors import Postpone, Retryable, StageError
from pipeline.ledger import claims, endings, outages
from pipeline.ledger.job import Job
from pipeline.ledger.ledger import Ledger
from pipeline.ledger.result import Worked
from pipeline.ledger.retry import is_database_outage, judge
from pipeline.ledger.transaction import Transaction

log = structlog.get_logger()


class Committer:
    def __init__(self, ledger: Ledger, *, suspected: bool) -> None:
        self._ledger = ledger
        self._suspected = suspected
        #: A safe line for each job that failed for good.
        self.failures: deque[str] = deque()

    def commit(self, worked: Sequence[Worked]) -> None:
        """If the shared transaction fails, each result is tried in its own, so that one fault sets back one job."""
        try:
            if worked:
                self._commit(worked)
        except Exception as error:  # noqa: BLE001 - whatever a stage raises must end as a line in the ledger
            if len(worked) == 1:
                self.stop(worked[0].job, error)
            else:
                for each in worked:
                    self.commit([each])

    def stop(self, job: Job, error: Exception) -> None:
        if isinstance(error, Postpone):
            log.debug("job postponed", reason=error.reason, **job.context)
            self._record(partial(claims.postpone, job=job, wait=error))
            return
        settings = self._ledger.settings
        setback = judge(error, job.tries, settings)
        told = {"outcome": setback.outcome, "error_type": setback.error_type, "summary": setback.summary}
        log.warning("job did not succeed", exc_info=not isinstance(error, StageError) and error, **told, **job.context)

        def write(transaction: Transaction) -> None:
            if endings.set_back(transaction, job, setback) and isinstance(error, Retryable):
                outages.note_failure(transaction.connection, job, error, settings)
                self._suspected = True

        self._record(write)
        if setback.outcome is Outcome.FAILED:
            self.failures.append(f"job {job.id} failed with {setback.error_type}: {setback.summary}")

    def _commit(self, worked: Sequence[Worked]) -> None:
        first = worked[0]
        with self._ledger.engine.begin() as connection:
            transaction = Transaction(connection)
            if first.result.guard:
                first.result.guard(connection, [each.result.value for each in worked])
            ours = endings.finish(connection, worked)
            if values := [each.result.value for each in worked if each.job.id in ours]:
                if self._suspected:
                    outages.note_success(connection, first.job)
                first.result.store(transaction, values)
        self._suspected = self._suspected and not ours
        self._ledger.wake(transaction.due)
        for job, _, seconds in worked:
            if job.id in ours:
                log.info("job done", seconds=round(seconds, 3), **job.context)
            else:
                log.warning("job was taken over, so its result is dropped", **job.context)

    def _record(self, write: Callable[[Transaction], object]) -> None:
        """Waits out a restart of Postgres for as long as the lease, so that the job is not taken for a crash."""
        deadline = time.monotonic() + self._ledger.settings.lease_seconds
        while True:
            try:
                with self._ledger.transaction() as transaction:
                    write(transaction)
            except DBAPIError as error:
                if not is_database_outage(error) or time.monotonic() > deadline:
                    raise
                time.sleep(0.2)
            else:
                return
