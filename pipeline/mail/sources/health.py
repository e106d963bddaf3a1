"""Each source's last good fetch and last error."""

import time
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import structlog
from sqlalchemy import Connection, Engine, delete, func, select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.exc import SQLAlchemyError

from models.sources import sources
from pipeline.core.text import storable

log = structlog.get_logger()

#: The same news is written no more often than this, so `fetched_at` may be as much behind.
REPEAT_SECONDS = 10


@dataclass(frozen=True)
class SourceState:
    name: str
    kind: str
    fetched_at: datetime | None
    #: How long ago that was, by the database's clock.
    fetched_seconds_ago: int | None
    #: The last error, which is over unless `failing_since` is set.
    error: str | None
    failed_at: datetime | None
    failing_since: datetime | None


def read_sources(connection: Connection) -> list[SourceState]:
    """Every source that has run on any host, by name."""
    age = (func.now() - sources.c.fetched_at).label("age")
    columns = sources.c["name", "fetched_at", "error", "failed_at", "failing_since"]
    return [
        SourceState(
            name=row.name,
            kind=row.name.partition(":")[0],
            fetched_at=row.fetched_at,
            fetched_seconds_ago=None if row.age is None else int(row.age.total_seconds()),
            error=row.error,
            failed_at=row.failed_at,
            failing_since=row.failing_since,
        )
        for row in connection.execute(select(*columns, age).order_by(sources.c.name))
    ]


def forget_source(connection: Connection, name: str) -> bool:
    """Drops its state and its cursor. Says whether there was such a source."""
    return connection.execute(delete(sources).where(sources.c.name == name)).rowcount > 0


class Health:
    """One source's reports. They never raise: a source must be able to fail while the database is down."""

    def __init__(self, engine: Engine, name: str) -> None:
        self._engine, self._name = engine, name
        self._error: str | None = None
        self._quiet_until = 0.0

    def started(self, *, working: bool = False) -> None:
        """Only a listener knows that it is `working` before it has fetched anything."""
        self._write({"failing_since": None} if working else {})

    def fetched(self, problem: str | None = None) -> None:
        """`problem` is what it had to leave behind, though it took the rest.

        It is not logged: it may name a file, and a mail program names a saved mail after its subject.
        """
        self._report(problem, {"fetched_at": func.now()}, logged="something was left behind. See postroom status")

    def failed(self, error: str) -> None:
        self._report(error, {}, logged=error)

    def _report(self, error: str | None, values: dict[str, Any], *, logged: str) -> None:
        if error != self._error:
            if error:
                log.warning("a source is failing, and is tried again", source=self._name, cause=logged)
            else:
                log.info("a source works again", source=self._name)
            self._error, self._quiet_until = error, 0
        if time.monotonic() >= self._quiet_until:
            fault = {"error": storable(error), "failed_at": func.now(), "failing_since": func.now()} if error else {}
            if self._write({"failing_since": None, **values, **fault}):
                self._quiet_until = time.monotonic() + REPEAT_SECONDS

    def _write(self, values: dict[str, Any]) -> bool:
        changes = {"name": self._name, **values}
        statement = insert(sources).values(changes)
        if "error" in values:
            changes["failing_since"] = func.coalesce(sources.c.failing_since, func.now())
        with suppress(SQLAlchemyError):
            with self._engine.begin() as connection:
                connection.execute(statement.on_conflict_do_update(index_elements=["name"], set_=changes))
            return True
        return False
