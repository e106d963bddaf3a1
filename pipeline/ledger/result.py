"""What passes between the ledger and a stage."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple, TypeVar

from sqlalchemy import Connection, Engine

from pipeline.core.database import autocommit
from pipeline.ledger.job import Job
from pipeline.ledger.transaction import Transaction

Value = TypeVar("Value")


def _store_nothing(transaction: Transaction, values: Sequence[Any]) -> None:
    """For a job whose work is all outside the database."""


@dataclass(frozen=True)
class Result(Generic[Value]):
    """What a stage worked out for one job."""

    value: Value
    #: Stores the values of several jobs, under their items' row locks and behind the fence.
    store: Callable[[Transaction, Sequence[Value]], None] = _store_nothing
    versions: Mapping[str, str] = field(default_factory=dict)
    #: Takes the locks that must come before the items' own.
    guard: Callable[[Connection, Sequence[Value]], None] | None = None


class Worked(NamedTuple):
    """A job whose result is yet to be committed."""

    job: Job
    result: Result[Any]
    seconds: float


def read_together(job: Job, engine: Engine, read: Callable[[Connection, Sequence[Job]], Value]) -> Value:
    """Reads once for all the jobs of a batch. A job that is opened again meanwhile is fenced off."""
    if read not in job.batch.read:
        with autocommit(engine) as connection:
            job.batch.read[read] = read(connection, job.batch.jobs or [job])
    value: Value = job.batch.read[read]
    return value
