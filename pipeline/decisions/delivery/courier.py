"""Takes one subscriber its notices: at least once, under a lease, with the ledger's backoff."""

import time
from collections.abc import Callable, Sequence
from datetime import timedelta
from typing import Protocol, runtime_checkable

import structlog
from sqlalchemy import ColumnElement, Connection, Engine, exists, func, literal_column, select, tuple_, update

from models.base import AnyRow
from models.controls import queues
from models.states import JobState, Outcome, Stage
from models.telling import notice_deliveries as deliveries
from models.telling import notices
from pipeline.core.database import among, autocommit
from pipeline.core.settings.fleet import LedgerSettings
from pipeline.core.settings.subscribers import FRAUD
from pipeline.decisions.delivery.notices import Notice
from pipeline.decisions.delivery.subscribers import Senders
from pipeline.ledger.retry import judge

log = structlog.get_logger()

#: The most notices that share one message to people.
TOGETHER = 200
#: Longer than a sender takes to give up, since nothing renews it.
LEASE = timedelta(minutes=3)
_PAUSED = exists().where(queues.c.stage == Stage.DELIVERY.value, queues.c.paused)


def is_in(state: JobState) -> ColumnElement[bool]:
    """Written into the statement, so that a prepared plan can use the partial index."""
    return deliveries.c.state == literal_column(f"'{state}'")


@runtime_checkable
class Announcer(Protocol):
    """A sender to people, for whom a burst of notices is one message."""

    def announce(self, batch: Sequence[Notice]) -> None:
        """They all have one name."""


class Courier:
    def __init__(self, engine: Engine, senders: Senders, name: str, settings: LedgerSettings) -> None:
        self._engine, self._senders, self._name, self._settings = engine, senders, name, settings
        self._own = deliveries.c.subscriber == name
        self._due = (self._own, is_in(JobState.QUEUED), deliveries.c.due_at <= func.now(), ~_PAUSED)
        self._rests_until = 0.0

    def go_round(self, is_stopping: Callable[[], bool] = lambda: False) -> None:
        """Sends what is due. After a failure it rests, so that a subscriber that is down is only probed."""
        while time.monotonic() >= self._rests_until and not is_stopping():
            with autocommit(self._engine) as connection:
                rows = self._claim(connection)
            if not rows:
                return
            ending = self._send(rows)
            held = tuple_(deliveries.c.notice_id, deliveries.c.tries).in_([(row.id, row.tries) for row in rows])
            with autocommit(self._engine) as connection:
                connection.execute(update(deliveries).where(self._own, held).values(ending))

    def _claim(self, connection: Connection) -> Sequence[AnyRow]:
        waiting = select(notices.c.id, notices.c.name).join(deliveries).where(*self._due)
        first = connection.execute(waiting.order_by(notices.c.name != FRAUD, notices.c.sequence).limit(1)).first()
        if first is None:
            return []
        size = TOGETHER if isinstance(self._senders.to(self._name), Announcer) else 1
        alike = waiting.where(notices.c.name == first.name).order_by(notices.c.sequence).limit(size)
        # An update checks its conditions again once it has a row, so of two couriers only one gets it.
        claim = (
            update(deliveries)
            .where(*self._due, among(deliveries.c.notice_id, connection.scalars(alike)))
            .where(notices.c.id == deliveries.c.notice_id)
            .values(tries=deliveries.c.tries + 1, due_at=func.now() + LEASE)
        )
        return sorted(connection.execute(claim.returning(notices, deliveries.c.tries)), key=lambda row: row.sequence)

    def _send(self, rows: Sequence[AnyRow]) -> dict[str, object]:
        """What is to be stored of how it went."""
        sender, batch = self._senders.to(self._name), [Notice.of(row) for row in rows]
        try:
            if isinstance(sender, Announcer):
                sender.announce(batch)
            else:
                sender.send(batch[0])
        except Exception as error:  # noqa: BLE001 - whatever a sender raises must be stored, and shown
            setback = judge(error, min(row.tries for row in rows), self._settings)
            log.warning("a notice was not delivered", subscriber=self._name, summary=setback.summary)
            self._rests_until = time.monotonic() + self._settings.retry_base_seconds
            state = JobState.QUEUED if setback.outcome is Outcome.RETRY else JobState.FAILED
            due_at = func.now() + timedelta(seconds=setback.delay)
            return {"state": state.value, "due_at": due_at, "summary": setback.summary}
        return {"state": JobState.DONE.value, "summary": None}
