"""What has become of a person's latest decisions: those that can still be undone, and those that came back."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import Connection, exists, func, select

from models.base import AnyRow
from models.items import items
from models.review import verdicts
from pipeline.review.states import WAITS, VerdictState, stands

#: How many batches are shown, and how many mails of each.
_FEW = 3
_RETURN_LASTS = timedelta(days=3)

_MAILS = select(*verdicts.c["id", "item_id", "kind", "final", "remark"], *items.c["subject", "filename"]).join(items)
_LATER = verdicts.alias()


@dataclass(frozen=True)
class Undoable:
    batch: str
    size: int
    seconds: float
    #: The first few.
    mails: Sequence[AnyRow]


@dataclass(frozen=True)
class Aftermath:
    #: Newest first.
    undoable: Sequence[Undoable] = ()
    #: The seconds until the next is carried out. None if all have been.
    next_due: float | None = None
    #: The newest few of those that came back and still wait, and how many there are.
    returned: Sequence[AnyRow] = ()
    returned_count: int = 0


def aftermath_of(connection: Connection, user: str) -> Aftermath:
    own = verdicts.c.decided_by == user
    left = func.extract("epoch", func.min(verdicts.c.due_at) - func.clock_timestamp())
    pending = select(verdicts.c.batch, func.count(), left).where(own, stands(VerdictState.PENDING))
    batches = connection.execute(pending.group_by(verdicts.c.batch).order_by(func.max(verdicts.c.id).desc())).all()
    undoable = [
        Undoable(batch, size, float(seconds), mails)
        for batch, size, seconds in batches[:_FEW]
        if seconds > 0 and (mails := _first_of(connection, batch))
    ]
    is_last = ~exists().where(_LATER.c.item_id == verdicts.c.item_id, _LATER.c.id > verdicts.c.id)
    is_recent = verdicts.c.decided_at > func.now() - _RETURN_LASTS
    back = _MAILS.add_columns(func.count().over().label("size")).where(own, stands(VerdictState.RETURNED), is_recent)
    returned = connection.execute(back.where(WAITS, is_last).order_by(verdicts.c.id.desc()).limit(_FEW)).all()
    next_due = min((float(seconds) for *_, seconds in batches), default=None)
    return Aftermath(undoable, next_due, returned, returned[0].size if returned else 0)


def _first_of(connection: Connection, batch: str) -> Sequence[AnyRow]:
    pending = _MAILS.where(verdicts.c.batch == batch, stands(VerdictState.PENDING))
    return connection.execute(pending.order_by(verdicts.c.id).limit(_FEW)).all()
