"""Tells other commands whether `postroom up` is running in a home, and which processes it keeps."""

import fcntl
import json
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from pipeline.core.errors import SetupError


class PidFile:
    """The file counts only while `up` holds its lock."""

    def __init__(self, home: Path) -> None:
        self._lock = home / "run" / "up.lock"
        self._file = home / "run" / "processes.json"
        self._written: Mapping[str, int | None] | None = None

    @contextmanager
    def held(self) -> Iterator[None]:
        with self._lock.open("ab") as file:
            # A reader holds the lock for an instant, to see whether it is free.
            for _ in range(20):
                try:
                    fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    break
                except BlockingIOError:
                    time.sleep(0.05)
            else:
                raise SetupError(f"postroom up is already running in {self._lock.parent.parent}")
            self.write({})
            yield

    def write(self, pids: Mapping[str, int | None]) -> None:
        if pids != self._written:
            draft = self._file.with_suffix(".new")
            draft.write_text(json.dumps(pids))
            draft.replace(self._file)
            self._written = pids

    def read(self) -> dict[str, int | None] | None:
        """None if `up` is not running."""
        try:
            with self._lock.open("rb") as file:
                fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            return dict(json.loads(self._file.read_text())) if self._file.exists() else {}
        except FileNotFoundError:
            pass
        return None
