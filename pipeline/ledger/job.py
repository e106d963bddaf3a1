"""A job, as a worker holds it and as a message names it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple, Protocol

from sqlalchemy import ColumnElement, Select, func, literal_column, select

from models.base import AnyRow
from models.items import items
from models.jobs import jobs
from models.states import JobState, Stage


def is_in(state: JobState) -> ColumnElement[bool]:
    """The state is written into the statement, or Postgres could not use the partial indexes in a prepared plan."""
    return jobs.c.state == literal_column(f"'{state}'")


IS_LIVE = is_in(JobState.QUEUED) | is_in(JobState.RUNNING)


def unlocked(chosen: Select[Any]) -> ColumnElement[bool]:
    """Those of the chosen jobs that nobody else is changing, so that an update never waits."""
    return jobs.c.id.in_(chosen.with_for_update(skip_locked=True, key_share=True))


def subscriber_lane(name: str) -> str:
    return f"subscriber:{name}"


@dataclass
class Batch:
    """The jobs that were claimed together, and what has been read for them all."""

    jobs: list["Job"] = field(default_factory=list)
    read: dict[object, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Job:
    id: int
    item_id: str
    stage: Stage
    unit: str
    lane: str | None
    attempt: int
    excused: int
    crashes: int
    opened_at: datetime
    started_at: datetime
    #: Its mail's own date or, if it has none, its time of arrival.
    dated: datetime
    batch: Batch = field(default_factory=Batch, compare=False, repr=False)

    @classmethod
    def of(cls, row: AnyRow, batch: Batch | None = None) -> "Job":
        return cls(**{**row._asdict(), "stage": Stage(row.stage)}, batch=batch or Batch())

    @property
    def tries(self) -> int:
        """The attempts that count against the limit, this one included."""
        return self.attempt - self.excused

    @property
    def context(self) -> dict[str, Any]:
        """For each line that is logged about it."""
        return {"correlation_id": self.item_id, "stage": self.stage, "job": self.id, "attempt": self.attempt}


_DATED = select(func.coalesce(items.c.sent_at, items.c.received_at)).where(items.c.id == jobs.c.item_id).correlate(jobs)
JOB_COLUMNS = [*(jobs.c[name] for name in Job.__dataclass_fields__ if name in jobs.c), _DATED.label("dated")]


class Due(NamedTuple):
    """A job that a worker should be woken for."""

    id: int
    stage: str
    lane: str | None
    solo: bool


DUE_COLUMNS = [jobs.c[name] for name in Due._fields]


class Waker(Protocol):
    def wake(self, stage: Stage, job_ids: Sequence[int]) -> bool:
        """Sends one message, and says whether it could. A lost message is no error: the sweeper sends another."""

    def oldest_message_time(self, stage: Stage) -> float | None:
        """When the message at the head of a queue was sent, or None if there is none. May raise ConnectionError."""


def batches(due: Iterable[Due], size: int) -> Iterator[tuple[Stage, list[int]]]:
    """The messages for some jobs. Only jobs that are due together share one, so a lone job never waits."""
    groups: dict[tuple[str, str | None], list[int]] = defaultdict(list)
    for job in due:
        if job.solo:
            yield Stage(job.stage), [job.id]
        else:
            groups[job.stage, job.lane].append(job.id)
    for (stage, _), ids in groups.items():
        for start in range(0, len(ids), size):
            yield Stage(stage), ids[start : start + size]
