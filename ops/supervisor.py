"""Keeps processes running, and stops them all at the end."""

import ctypes
import os
import signal
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Self

import structlog

log = structlog.get_logger()

#: How long running jobs may take to finish at a stop. What is cut off then is taken over at the next start.
GRACE_SECONDS = 20
#: A process that ends by itself within this time is taken to be failing at its start.
SHORT_LIFE_SECONDS = 30
LONGEST_PAUSE_SECONDS = 10
_PR_SET_PDEATHSIG = 1


@dataclass
class Child:
    name: str
    arguments: Sequence[str]
    process: subprocess.Popen[bytes] | None = None
    started: float = 0
    due: float = 0
    false_starts: int = 0


class Supervisor:
    def __init__(self, environment: Mapping[str, str] | None = None) -> None:
        self.children: dict[str, Child] = {}
        self._environment = {**os.environ, **(environment or {})}

    def __enter__(self) -> Self:
        return self

    def keep(self, name: str, arguments: Sequence[str]) -> None:
        self.children.setdefault(name, Child(name, arguments))

    def tend(self) -> None:
        for child in self.children.values():
            if child.process and child.process.poll() is not None:
                self._bury(child, child.process)
            if child.process is None and time.monotonic() >= child.due:
                self._start(child)

    def pids(self) -> dict[str, int | None]:
        return {name: child.process.pid if child.process else None for name, child in self.children.items()}

    def __exit__(self, *_error: object) -> None:
        running = [child.process for child in self.children.values() if child.process]
        deadline = time.monotonic() + GRACE_SECONDS
        try:
            for process in running:
                process.terminate()
            for process in running:
                with suppress(subprocess.TimeoutExpired):
                    process.wait(max(0, deadline - time.monotonic()))
        finally:
            for process in running:
                _kill_group(process)
                process.wait()

    def _start(self, child: Child) -> None:
        # -P keeps the working directory, and any `models/` in it, off the import path.
        command = [sys.executable, "-P", "-m", "ops.cli", "--supervisor", str(os.getpid()), *child.arguments]
        child.started = time.monotonic()
        child.process = subprocess.Popen(
            command, env=self._environment, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, start_new_session=True
        )

    @staticmethod
    def _bury(child: Child, process: subprocess.Popen[bytes]) -> None:
        _kill_group(process)
        failed_early = process.returncode > 0 and time.monotonic() - child.started < SHORT_LIFE_SECONDS
        child.false_starts = child.false_starts + 1 if failed_early else 0
        child.process, child.due = None, time.monotonic() + min(child.false_starts, LONGEST_PAUSE_SECONDS)
        log.warning("a process ended, and is started again", name=child.name, code=process.returncode)


def end_with(supervisor_pid: int) -> None:
    """Has the kernel stop this process if its supervisor is killed."""
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGTERM)
    if os.getppid() != supervisor_pid:
        sys.exit(1)


def _kill_group(process: subprocess.Popen[bytes]) -> None:
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
