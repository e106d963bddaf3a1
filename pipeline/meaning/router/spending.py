"""The record of calls, and the daily budget."""

import random
from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal

from pydantic import BaseModel
from sqlalchemy import Connection, Date, bindparam, cast, func, select
from sqlalchemy.dialects.postgresql import insert

from models.calls import model_calls as calls
from models.calls import model_spending as spent
from models.items import items
from pipeline.core.errors import Postpone
from pipeline.core.settings.models import ModelSettings
from pipeline.core.settings.prices import Used, cost_of
from pipeline.meaning.router.reply import Ending
from pipeline.meaning.router.routes import Model

#: A waiting job looks again after about this long, and not at midnight, since the budget may be raised meanwhile.
BUDGET_WAIT_SECONDS = 600

_TODAY = cast(func.timezone("UTC", func.now()), Date)
_SPENT = select(spent.c.cost).where(spent.c.day == _TODAY)
_FIRST = insert(spent).values(day=_TODAY)
_SPEND = _FIRST.on_conflict_do_update(index_elements=["day"], set_={"cost": spent.c.cost + _FIRST.excluded.cost})
_RECORD = insert(calls).values(item_id=select(items.c.id).where(items.c.id == bindparam("item")).scalar_subquery())


@dataclass(frozen=True)
class Call:
    item_id: str
    step: str
    model: Model
    prompt_version: str
    #: An `Ending`, or the kind of its error.
    outcome: str = ""
    used: Used = field(default_factory=Used)
    seconds: float = 0


class Usage(BaseModel):
    """What one model did for one step."""

    step: str
    model: str
    #: The requests that were sent, and those of them that brought no answer.
    calls: int
    unanswered: int
    cached: int
    input_tokens: int
    output_tokens: int
    cost: Decimal
    seconds: float


def record(connection: Connection, call: Call, settings: ModelSettings) -> None:
    cost = cost_of(str(call.model), call.used, settings.prices)
    values = {**vars(call), "model": str(call.model), "outcome": str(call.outcome), "cost": cost}
    values["item"] = values.pop("item_id")
    values |= {f"{name}_tokens": count for name, count in values.pop("used")._asdict().items()}
    connection.execute(_RECORD, values)
    if cost:
        connection.execute(_SPEND, {"cost": cost})


def spent_today(connection: Connection) -> Decimal:
    return connection.scalar(_SPENT) or Decimal(0)


def check_budget(connection: Connection, model: Model, settings: ModelSettings) -> None:
    if not settings.is_free(str(model)) and spent_today(connection) >= settings.daily_budget:
        reason = f"waits for tomorrow's model budget: models.daily_budget is ${settings.daily_budget:f}"
        raise Postpone(reason, seconds=BUDGET_WAIT_SECONDS * random.uniform(0.5, 1))


def usage(connection: Connection, since: datetime | None = None) -> list[Usage]:
    groups = calls.c["step", "model"]
    totals = select(
        *groups,
        func.count().filter(calls.c.outcome != Ending.CACHED.value).label("calls"),
        func.count().filter(calls.c.outcome.not_in([Ending.CACHED.value, Ending.ANSWERED.value])).label("unanswered"),
        func.count().filter(calls.c.outcome == Ending.CACHED.value).label("cached"),
        *(func.sum(calls.c[name]).label(name) for name in ("input_tokens", "output_tokens", "cost", "seconds")),
    )
    if since:
        totals = totals.where(calls.c.called_at >= since)
    return [Usage(**row._asdict()) for row in connection.execute(totals.group_by(*groups).order_by(*groups))]
