"""The loop of a source that goes and gets its mail."""

import random
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from sqlalchemy.exc import OperationalError

from pipeline.core.errors import Retryable
from pipeline.mail.sources.cursors import Bookmark, Cursor
from pipeline.mail.sources.health import Health
from pipeline.stages.intake import Arrival, store
from workers.runtime import Runtime
from workers.sources.source import explain

LONGEST_PAUSE_SECONDS = 60


class Fetcher(ABC):
    def __init__(self, runtime: Runtime, name: str, poll_seconds: float) -> None:
        self.runtime, self.name, self.poll_seconds = runtime, name, poll_seconds
        self.bookmark = Bookmark(runtime.engine, name)
        self.health = Health(runtime.engine, name)
        self._owed_due = 0.0

    @abstractmethod
    def check(self) -> str: ...

    @abstractmethod
    def fetch(self, stopping: threading.Event) -> str | None:
        """Takes all that is new. Returns what it had to leave behind, if anything, and why."""

    def wait(self, stopping: threading.Event) -> None:
        """Until there may be more."""
        stopping.wait(self.poll_seconds)

    def close(self) -> None:  # noqa: B027 - not every source holds something
        """Lets go of its connection. The next fetch makes another."""

    def open(self) -> None:
        self.health.started()

    def run(self, stopping: threading.Event) -> None:
        failures = 0
        while not stopping.is_set():
            try:
                self.health.fetched(self.fetch(stopping))
                self.wait(stopping)
                failures = 0
            except Exception as error:  # noqa: BLE001 - whatever went wrong, the mail is still where it was
                self.health.failed(explain(error))
                self.close()
                failures += 1
                stopping.wait(pause_after(error, failures, self.poll_seconds))
        self.close()

    @contextmanager
    def owing_on_failure(self, cursor: Cursor, key: str) -> Iterator[None]:
        """Some servers hang up on a mail that they cannot read, and the next try must get past it."""
        try:
            yield
        except (Retryable, OperationalError):
            # Throttling and our own storage are no fault of this mail.
            raise
        except Exception:
            self.bookmark.save(cursor.owing(key))
            raise

    def owed_are_due(self, cursor: Cursor) -> bool:
        return bool(cursor.owed) and time.monotonic() >= self._owed_due

    @contextmanager
    def retrying_owed(self) -> Iterator[None]:
        """However it ends, new mail has the source to itself for a while."""
        try:
            with self.bookmark.turn():
                yield
        finally:
            self._owed_due = time.monotonic() + self.poll_seconds

    def keep(self, arrival: Arrival, *, sent: bool = False) -> None:
        """Returns once it cannot be lost."""
        if sent:
            from pipeline.records.sent import record_sent

            record_sent(self.runtime.sent_book, arrival.data, arrival.thread_id)
        else:
            list(store(self.runtime.ledger, self.runtime.blobs, [self.bound(arrival)]))

    def bound(self, arrival: Arrival) -> Arrival:
        table = self.name.partition("/")[0].replace(":", ".")
        return replace(arrival, binding=self.runtime.settings.bindings().of(table, arrival.mailbox))


def pause_after(error: Exception, failures: int, poll_seconds: float) -> float:
    backoff = min(min(poll_seconds, 1) * 2.0 ** min(failures - 1, 20), LONGEST_PAUSE_SECONDS) * random.uniform(0.8, 1)
    return max(backoff, error.retry_after or 0) if isinstance(error, Retryable) else backoff
