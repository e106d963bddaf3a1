"""`postroom up`: the whole fleet under one supervisor, and the roll that tells other commands of it."""

import fcntl
import json
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import structlog

from ops import processes
from ops.session import Broker, Session, connect, make_home
from ops.supervisor import Supervisor
from pipeline.errors import SetupError
from pipeline.settings.load import Settings

log = structlog.get_logger()

TICK_SECONDS = 1


class Roll:
    """The processes that `up` keeps, in a file that counts only while `up` holds its lock."""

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


def up(settings: Settings, stopping: threading.Event) -> None:
    make_home(settings)
    roll = Roll(settings.home)
    with roll.held(), connect(settings, Broker.REQUIRED) as session, Supervisor() as supervisor:
        _ = session.runtime.reader
        session.runtime.engine.dispose()
        for name, arguments in processes.wanted(settings).items():
            supervisor.keep(name, arguments)
        log.info("the fleet is starting", home=str(settings.home))
        while not stopping.is_set():
            tend_services(session)
            try:
                supervisor.tend()
                roll.write({**{server.name: server.pid() for server in session.services.used}, **supervisor.pids()})
            except OSError as error:
                log.warning("cannot tend the fleet", cause=error.strerror)
            stopping.wait(TICK_SECONDS)
        log.info("the fleet is stopping")


def tend_services(session: Session) -> None:
    try:
        for name in session.services.tend():
            log.warning("a server ended, and was started again", name=name)
    except (SetupError, OSError) as error:
        log.error("cannot start a server again", cause=str(error))
