"""The `delivery` queue: sends one event to one subscriber."""

from collections.abc import Sequence

from sqlalchemy import Connection, select

from models.base import AnyRow
from models.decisions import events
from pipeline.core.database import any_of
from pipeline.decisions.delivery.events import Event
from pipeline.ledger.job import Job
from pipeline.ledger.result import Result, read_together
from pipeline.runtime import Runtime

_EVENTS = select(events).where(any_of(events.c.id))


def run(job: Job, runtime: Runtime) -> Result[None]:
    event_id, _, name = job.unit.partition("/")
    sender = runtime.senders.to(name)
    sender.send(Event.of(read_together(job, runtime, _read)[event_id]))
    return Result(None)


def _read(connection: Connection, jobs: Sequence[Job]) -> dict[str, AnyRow]:
    return {row.id: row for row in connection.execute(_EVENTS, {"ids": [job.unit.partition("/")[0] for job in jobs]})}
