"""One thin task for each queue. Its only argument is a list of job ids."""

from collections.abc import Sequence
from typing import Any

import structlog
from celery import Celery, Task, signals
from sqlalchemy.exc import DBAPIError

from models.states import Stage
from pipeline.ledger import runner, sweep
from workers.broker import task_name
from workers.runtime import Runtime

log = structlog.get_logger()


class JobsFailed(Exception):
    """The ledger has already recorded them. This makes Flower show the task as failed."""


def register(app: Celery, runtime: Runtime, stage: Stage) -> None:
    def run(task: Task, job_ids: Sequence[int]) -> None:
        if failures := runner.run_jobs(runtime.ledger, stage, job_ids, task.request.id, runtime.step):
            raise JobsFailed("; ".join(failures))

    def take_over(task_id: str, **_details: Any) -> None:
        """The pool's parent hears at once of a child that died, and spares its jobs the wait for their lease."""
        try:
            sweep.take_over_claim(runtime.ledger, task_id)
        except DBAPIError as error:
            log.warning("cannot reach the ledger", exc_info=error)

    app.task(
        run,
        name=task_name(stage),
        bind=True,
        time_limit=runtime.settings.ledger.job_timeout_seconds,
        throws=(JobsFailed,),
        lazy=False,
    )
    signals.task_failure.connect(take_over, weak=False)
