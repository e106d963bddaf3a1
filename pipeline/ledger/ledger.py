"""A process's hold on the ledger: where it is, how its workers are woken, and its settings."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from sqlalchemy import Engine

from pipeline.core.settings.fleet import LaneCaps, LedgerSettings
from pipeline.ledger.job import Due, Waker, batches
from pipeline.ledger.transaction import Transaction


@dataclass
class Ledger:
    engine: Engine
    settings: LedgerSettings
    lanes: LaneCaps
    #: How long a mail waits for earlier mail on its record.
    order_wait_seconds: float
    #: With none, the sweeper sends the messages.
    waker: Waker | None = None

    @contextmanager
    def transaction(self) -> Iterator[Transaction]:
        with self.engine.begin() as connection:
            transaction = Transaction(connection, waking=self.waker is not None)
            yield transaction
        self.wake(transaction.due)

    def wake(self, due: Iterable[Due]) -> None:
        for stage, job_ids in batches(due, self.settings.batch_size):
            if self.waker is None or not self.waker.wake(stage, job_ids):
                return
