"""The `delivery` queue: sends one event to one subscriber."""

from sqlalchemy import bindparam, select

from models.decisions import events
from pipeline.delivery.events import Event
from pipeline.ledger.job import Job
from pipeline.ledger.transaction import Result
from pipeline.runtime import Runtime

_EVENT = select(events).where(events.c.id == bindparam("event"))


def run(job: Job, runtime: Runtime) -> Result:
    event_id, _, name = job.unit.partition("/")
    sender = runtime.senders.to(name)
    with runtime.reading() as connection:
        event = Event.of(connection.execute(_EVENT, {"event": event_id}).one())
    sender.send(event)
    return Result(lambda _transaction: None)
