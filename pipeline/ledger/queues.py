"""An operator's orders for a queue. They are kept in Postgres, so they hold on every host and across restarts."""

from dataclasses import dataclass

from sqlalchemy import Connection, select
from sqlalchemy.dialects.postgresql import insert

from models.controls import queues
from models.states import Stage
from pipeline.core import audit
from pipeline.core.errors import SetupError

LARGEST_POOL = 256


@dataclass(frozen=True)
class Orders:
    paused: bool = False
    concurrency: int | None = None


_ORDERS = select(queues)


def read_orders(connection: Connection) -> dict[Stage, Orders]:
    given = {row.stage: Orders(row.paused, row.concurrency) for row in connection.execute(_ORDERS)}
    return {stage: given.get(stage, Orders()) for stage in Stage}


def set_paused(connection: Connection, stage: Stage, paused: bool, *, by: str = audit.COMMAND_LINE) -> None:
    if read_orders(connection)[stage].paused != paused:
        audit.record(connection, by, "queue.paused" if paused else "queue.resumed", queue=stage.value)
    _order(connection, stage, {"paused": paused})


def set_concurrency(connection: Connection, stage: Stage, size: int | None, *, by: str = audit.COMMAND_LINE) -> None:
    """None goes back to the setting."""
    audit.record(connection, by, "queue.scaled", queue=stage.value, size=size or "default")
    _order(connection, stage, {"concurrency": size})


def read_size(stage: Stage, typed: str) -> int | None:
    """A pool's size as a person types it. None stands for `default`."""
    if typed == "default":
        return None
    if not (typed.isdecimal() and len(typed) < 9 and 1 <= int(typed) <= LARGEST_POOL):
        raise SetupError(f"Give {stage} a size from 1 to {LARGEST_POOL}, or default. To stop it, use pause.")
    return int(typed)


def _order(connection: Connection, stage: Stage, values: dict[str, object]) -> None:
    order = insert(queues).values(stage=stage.value, **values)
    connection.execute(order.on_conflict_do_update(index_elements=["stage"], set_=values))
