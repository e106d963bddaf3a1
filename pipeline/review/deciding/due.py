"""Finds the verdicts whose undo window has ended. It is light, since the sweeper asks every second."""

import time
from collections.abc import Callable
from typing import TYPE_CHECKING

from sqlalchemy import Engine, func, select

from models.review import verdicts
from pipeline.core.database import autocommit
from pipeline.review.states import VerdictState, stands

if TYPE_CHECKING:
    from pipeline.review.deciding.applying import Applier

_DUE = (
    select(verdicts.c.id, verdicts.c.item_id)
    .where(stands(VerdictState.PENDING), verdicts.c.due_at <= func.now())
    .order_by(verdicts.c.id)
    .limit(500)
)


def apply_due(engine: Engine, applier: Callable[[], "Applier"], seconds: float = float("inf")) -> None:
    """It stops after `seconds`, so that a large batch keeps no other chore waiting. The applier is dear to make."""
    with autocommit(engine) as connection:
        due = connection.execute(_DUE).all()
    deadline = time.monotonic() + seconds
    for verdict_id, item_id in due:
        from pipeline.review.deciding.applying import apply

        apply(applier(), verdict_id, item_id)
        if time.monotonic() > deadline:
            return
