"""Keeps each model's gate in Postgres, so that the whole fleet has one rate limit and one view of an outage."""

import random
import time
from dataclasses import fields

from sqlalchemy import Connection, Double, bindparam, cast, func, update
from sqlalchemy.dialects.postgresql import insert

from models.calls import model_gates as gates
from pipeline.core.errors import Postpone, Retryable
from pipeline.ledger.retry import LONGEST_RETRY_AFTER
from pipeline.meaning.router import Models
from pipeline.meaning.router.billing import Unpaid
from pipeline.meaning.router.pacing import Gate, Limits, after_outage, take_turn
from pipeline.meaning.router.routes import Model

_NOW = cast(func.extract("epoch", func.clock_timestamp()), Double)
_LOCK = (
    insert(gates)
    .values(model=bindparam("name"))
    .on_conflict_do_update(index_elements=["model"], set_={"failures": gates.c.failures})
    .returning(_NOW, *(gates.c[field.name] for field in fields(Gate)))
)
_STORE = update(gates).where(gates.c.model == bindparam("name"))
# A pause that the provider asked for stays: this reply may be to a request that was sent before it.
_RECOVER = _STORE.where(gates.c.failures > 0).values(failures=0, probe_until=0, unpaid="")


def pass_through(models: Models, model: Model) -> None:
    """Returns when a call may go, or postpones the job."""
    with models.engine.begin() as connection:
        now, gate = _lock(connection, model)
        turn = take_turn(gate, now, _limits(model, models), random.random())
        _store(connection, model, turn.gate)
    if turn.refusal:
        raise waiting(model, turn.refusal, turn.wait)
    time.sleep(turn.wait)


def waiting(model: Model, state: str, seconds: float) -> Postpone:
    return Postpone(f"waits for {model}, which {state}", seconds=seconds)


def note_outage(connection: Connection, model: Model, error: Retryable, models: Models) -> None:
    now, gate = _lock(connection, model)
    unpaid = error.kind if isinstance(error, Unpaid) else ""
    asked = error.retry_after and min(error.retry_after, LONGEST_RETRY_AFTER)
    _store(connection, model, after_outage(gate, now, asked, _limits(model, models), unpaid))


def note_reply(connection: Connection, model: Model) -> None:
    connection.execute(_RECOVER, {"name": str(model)})


def _lock(connection: Connection, model: Model) -> tuple[float, Gate]:
    now, *state = connection.execute(_LOCK, {"name": str(model)}).one()
    return now, Gate(*state)


def _store(connection: Connection, model: Model, gate: Gate) -> None:
    connection.execute(_STORE, {"name": str(model), **vars(gate)})


def _limits(model: Model, models: Models) -> Limits:
    interval = 60 / models.settings.provider(model.provider).requests_per_minute
    return Limits(interval, models.retry_base_seconds, models.settings.timeout_seconds)
