"""Finds the verdicts whose undo window has ended. It is light, since the sweeper asks every second."""

import time

from sqlalchemy import func, select

from models.review import verdicts
from pipeline.review.states import VerdictState, stands
from pipeline.runtime import Runtime

_DUE = (
    select(verdicts.c.id, verdicts.c.item_id)
    .where(stands(VerdictState.PENDING), verdicts.c.due_at <= func.now())
    .order_by(verdicts.c.id)
    .limit(500)
)


def apply_due(runtime: Runtime, seconds: float = float("inf")) -> None:
    """It stops after `seconds`, so that a large batch keeps no other chore waiting."""
    with runtime.reading() as connection:
        due = connection.execute(_DUE).all()
    deadline = time.monotonic() + seconds
    for verdict_id, item_id in due:
        from pipeline.review.deciding.applying import apply

        apply(runtime, verdict_id, item_id)
        if time.monotonic() > deadline:
            return
