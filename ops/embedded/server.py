"""What the two embedded servers share: each lives in its own folder of the home, and listens on a socket there."""

import fcntl
import os
import re
import signal
import subprocess
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar

import psutil

from pipeline.core.errors import SetupError

START_SECONDS = 300
STOP_SECONDS = 30
# A socket's path may have 107 bytes, and the server adds the socket's name.
_PLAIN_PATH = re.compile(r"[\w./-]{1,88}", re.ASCII)


class Server(ABC):
    name: ClassVar[str]
    pid_file: ClassVar[str]
    stop_signal: ClassVar[signal.Signals]

    def __init__(self, home: Path) -> None:
        self.folder = home / self.name
        self._log = home / "run" / f"{self.name}.log"
        # The server and all its children inherit this lock, so it is free only when none of them is left.
        self._alive = home / "run" / f"{self.name}.lock"
        self._child: subprocess.Popen[bytes] | None = None

    @abstractmethod
    def url(self) -> str: ...

    @abstractmethod
    def _launch(self) -> None: ...

    @abstractmethod
    def _is_ready(self) -> bool: ...

    def pid(self) -> int | None:
        if self._child and self._child.poll() is not None:
            self._child = None
        try:
            process = psutil.Process(int((self.folder / self.pid_file).read_text().partition("\n")[0]))
            return process.pid if process.status() != psutil.STATUS_ZOMBIE and not self._is_gone() else None
        except (OSError, ValueError, psutil.Error):
            return None

    def answers(self) -> bool:
        return self.pid() is not None and self._is_ready()

    def ensure(self) -> None:
        """Returns once the server answers. The caller holds the home's turn."""
        if not _soon(lambda: self.pid() or self._is_gone(), STOP_SECONDS):
            raise SetupError(f"processes of an earlier {self.name} still use {self.folder}. End them first")
        if self.pid() is None:
            (self.folder / self.pid_file).unlink(missing_ok=True)
            self._launch()
        _soon(lambda: self._is_gone() or self._is_ready(), START_SECONDS)
        if self._is_gone() or not self._is_ready():
            lines = self._log.read_text(errors="replace").strip().splitlines() or ["it gave no reason"]
            cause = next((line for line in reversed(lines[-5:]) if re.search("FATAL|PANIC", line)), lines[-1])
            raise SetupError(f"the embedded {self.name} did not start: {cause}. Its log is {self._log}")

    def stop(self) -> None:
        for number in (self.stop_signal, signal.SIGKILL):
            if pid := self.pid():
                with suppress(ProcessLookupError):
                    os.kill(pid, number)
                _soon(self._is_gone, STOP_SECONDS)
        if self._child:
            with suppress(subprocess.TimeoutExpired):
                self._child.wait(1)

    @cached_property
    def _socket_folder(self) -> str:
        """The folder, by a name that is short and plain enough for a socket and a URL."""
        if _PLAIN_PATH.fullmatch(str(self.folder)):
            return str(self.folder)
        return f"/proc/self/fd/{os.open(self.folder, os.O_PATH)}"

    def _spawn(self, command: Sequence[str | Path], **identity: Any) -> None:
        with self._alive.open("ab") as alive, self._log.open("wb") as log:
            fcntl.flock(alive, fcntl.LOCK_EX)
            self._child = subprocess.Popen(
                command,
                cwd=self.folder,
                env={"LC_ALL": "C", "TZ": "UTC"},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                pass_fds=[alive.fileno()],
                start_new_session=True,
                **identity,
            )

    def _is_gone(self) -> bool:
        try:
            with self._alive.open("rb") as alive:
                fcntl.flock(alive, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        except FileNotFoundError:
            pass
        return True


def _soon(condition: Callable[[], object], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.02)
    return True
