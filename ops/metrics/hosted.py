"""The metrics of hosted models."""

from collections.abc import Iterator

from sqlalchemy import Connection, func, select

from models.calls import model_calls as calls
from models.calls import model_gates as gates
from models.calls import model_spending as spending
from ops.metrics.catalogue import Metric, Sample
from ops.metrics.ledger import RECENTLY
from pipeline.meaning.router.spending import spent_today
from pipeline.meaning.router.waits import IS_DOWN


def cost(connection: Connection) -> Iterator[Sample]:
    yield Metric.MODEL_COST_DOLLARS_TOTAL.of(connection.scalar(select(func.sum(spending.c.cost))) or 0)
    yield Metric.MODEL_SPENT_TODAY_DOLLARS.of(float(spent_today(connection)))


def recent_calls(connection: Connection) -> Iterator[Sample]:
    for metric, value, groups in (
        (Metric.RECENT_MODEL_CALLS, func.count(), calls.c["model", "step", "outcome"]),
        (Metric.RECENT_MODEL_COST_DOLLARS, func.sum(calls.c.cost), calls.c["model", "step"]),
    ):
        for row in connection.execute(select(value, *groups).where(calls.c.called_at > RECENTLY).group_by(*groups)):
            yield metric.of(*row)


def outages(connection: Connection) -> Iterator[Sample]:
    now = func.extract("epoch", func.now())
    for row in connection.execute(select(now - gates.c.failing_since, gates.c.model).where(IS_DOWN)):
        yield Metric.MODEL_OUTAGE_SECONDS.of(*row)
