"""A transaction that may open jobs. Their messages are sent only after it commits."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from sqlalchemy import ARRAY, Boolean, Connection, Text, bindparam, case, column, func, literal, select
from sqlalchemy.dialects.postgresql import insert

from models.jobs import jobs
from models.states import JobState, Stage
from pipeline.ledger.job import DUE_COLUMNS, Due

#: Null when nobody is there to send a message, so that the sweeper sends one at once.
PUBLISHED_AT = case((bindparam("waking", type_=Boolean), func.clock_timestamp()))

#: What opening a job again sets. The attempt rises, which fences off a worker that is still at the old one.
AFRESH: Mapping[str, Any] = {
    "state": JobState.QUEUED.value,
    "attempt": jobs.c.attempt + case((jobs.c.state == JobState.RUNNING.value, 1), else_=0),
    "excused": jobs.c.attempt + case((jobs.c.state == JobState.RUNNING.value, 1), else_=0),
    "crashes": literal(0),
    "opened_at": func.now(),
    "due_at": func.now(),
    "published_at": PUBLISHED_AT,
    "error_type": None,
    "summary": None,
}

_WANTED = (
    func.unnest(*(bindparam(name, type_=ARRAY(Text)) for name in ("item_ids", "units", "lanes")))
    .table_valued(column("item_id"), column("unit"), column("lane"))
    .render_derived()
)
_OPEN = (
    insert(jobs)
    .from_select(
        ["item_id", "unit", "lane", "stage", "published_at"],
        select(*_WANTED.c, bindparam("queue", type_=Text), PUBLISHED_AT),
    )
    .on_conflict_do_update(index_elements=["item_id", "stage", "unit"], set_=dict(AFRESH))
    .returning(*DUE_COLUMNS)
)


class Work(NamedTuple):
    item_id: str
    unit: str = ""
    lane: str | None = None


@dataclass
class Transaction:
    connection: Connection
    #: Whether its owner will send the messages.
    waking: bool = True
    due: list[Due] = field(default_factory=list)

    def enqueue(self, stage: Stage, work: Sequence[Work]) -> None:
        """Opens a job for each piece of work, or opens again the one that it has."""
        if work:
            item_ids, units, lanes = (list(values) for values in zip(*work, strict=True))
            values = {"item_ids": item_ids, "units": units, "lanes": lanes, "queue": stage.value, "waking": self.waking}
            self.due += (Due(*row) for row in self.connection.execute(_OPEN, values))
