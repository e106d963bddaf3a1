"""What mail that needs a model is waiting for, as an operator is told it."""

from dataclasses import dataclass

from sqlalchemy import Connection, func, select

from models.calls import model_gates as gates
from pipeline.core.settings.models import ModelSettings
from pipeline.meaning.router import billing
from pipeline.meaning.router.pacing import FAILURES, OUT_OF_ORDER
from pipeline.meaning.router.spending import spent_today

#: Only a success opens a gate, so that of a model which is no longer asked would look down for ever.
_ABANDONED_SECONDS = 3600
IS_DOWN = (gates.c.failures >= FAILURES) & (
    gates.c.closed_until > func.extract("epoch", func.now()) - _ABANDONED_SECONDS
)


@dataclass(frozen=True)
class ModelWait:
    #: None where it holds for every paid model.
    model: str | None
    cause: str
    summary: str


def model_waits(connection: Connection, settings: ModelSettings) -> list[ModelWait]:
    down = connection.execute(select(*gates.c["model", "unpaid"]).where(IS_DOWN).order_by(gates.c.model))
    waits = [
        ModelWait(model, unpaid or "model_unavailable", f"{model} {billing.STATES.get(unpaid, OUT_OF_ORDER)}")
        for model, unpaid in down
    ]
    if (spent := spent_today(connection)) and spent >= settings.daily_budget:
        summary = f"models.daily_budget of ${settings.daily_budget:f} is spent. Raise it, or wait for midnight UTC"
        waits.append(ModelWait(None, "daily_budget", summary))
    return waits
