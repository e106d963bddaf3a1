"""The private Postgres and Redis of a home. The first command that needs one starts it, and the last one stops it."""

import fcntl
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import BinaryIO, Self

from ops.embedded.postgres import Postgres
from ops.embedded.redis import Redis
from ops.embedded.server import Server


class Services:
    def __init__(self, home: Path) -> None:
        self._run = home / "run"
        self.postgres = Postgres(home)
        self.redis = Redis(home)
        self.used: list[Server] = []

    def __enter__(self) -> Self:
        return self

    def use(self, server: Server) -> None:
        self.used.append(server)
        with self._turn():
            fcntl.flock(self._users, fcntl.LOCK_SH)
            server.ensure()

    def create_postgres(self, meanwhile: Callable[[], None]) -> None:
        with self._turn():
            if not self.postgres.exists():
                self.postgres.create(meanwhile)

    def tend(self) -> list[str]:
        """Starts again those that have died, and names them."""
        dead = [server for server in self.used if server.pid() is None]
        for server in dead:
            with self._turn():
                server.ensure()
        return [server.name for server in dead]

    def __exit__(self, *_error: object) -> None:
        if not self.used:
            return
        with self._turn(), self._users:
            fcntl.flock(self._users, fcntl.LOCK_UN)
            try:
                fcntl.flock(self._users, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                return
            self.redis.stop()
            self.postgres.stop()

    @cached_property
    def _users(self) -> BinaryIO:
        return (self._run / "users.lock").open("ab")

    @contextmanager
    def _turn(self) -> Iterator[None]:
        self._run.mkdir(mode=0o700, exist_ok=True)
        with (self._run / "turn.lock").open("ab") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            yield
