"""An operator's orders for a queue. They are kept in Postgres, so they hold on every host and across restarts."""

from dataclasses import dataclass

from sqlalchemy import Connection, select
from sqlalchemy.dialects.postgresql import insert

from models.controls import queues
from models.states import Stage


@dataclass(frozen=True)
class Orders:
    paused: bool = False
    concurrency: int | None = None


_ORDERS = select(queues)


def read_orders(connection: Connection) -> dict[Stage, Orders]:
    given = {row.stage: Orders(row.paused, row.concurrency) for row in connection.execute(_ORDERS)}
    return {stage: given.get(stage, Orders()) for stage in Stage}


def set_paused(connection: Connection, stage: Stage, paused: bool) -> None:
    _order(connection, stage, {"paused": paused})


def set_concurrency(connection: Connection, stage: Stage, concurrency: int | None) -> None:
    _order(connection, stage, {"concurrency": concurrency})


def _order(connection: Connection, stage: Stage, values: dict[str, object]) -> None:
    order = insert(queues).values(stage=stage.value, **values)
    connection.execute(order.on_conflict_do_update(index_elements=["stage"], set_=values))
