"""The `delivery` queue: sends one event to one subscriber."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import Connection, Engine, select

from models.base import AnyRow
from models.decisions import events
from pipeline.core.database import any_of
from pipeline.decisions.delivery.events import Event
from pipeline.decisions.delivery.subscribers import Senders
from pipeline.ledger.job import Job
from pipeline.ledger.result import Result, read_together

_EVENTS = select(events).where(any_of(events.c.id))


@dataclass(frozen=True)
class Delivery:
    engine: Engine
    senders: Senders

    def run(self, job: Job) -> Result[None]:
        event_id, _, name = job.unit.partition("/")
        sender = self.senders.to(name)
        sender.send(Event.of(read_together(job, self.engine, _read)[event_id]))
        return Result(None)


def _read(connection: Connection, jobs: Sequence[Job]) -> dict[str, AnyRow]:
    return {row.id: row for row in connection.execute(_EVENTS, {"ids": [job.unit.partition("/")[0] for job in jobs]})}
