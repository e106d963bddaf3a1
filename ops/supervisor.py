"""Keeps processes running, and stops them all at the end."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import Self

import structlog

from ops.forking import Fork, kill_all

log = structlog.get_logger()

#: How long running jobs may take to finish at a stop. What is cut off then is taken over at the next start.
GRACE_SECONDS = 20
#: A process that ends by itself within this time is taken to be failing at its start.
SHORT_LIFE_SECONDS = 30
LONGEST_PAUSE_SECONDS = 10
_SHARED = (
    "celery.app.control",
    "celery.apps.worker",
    "celery.concurrency.prefork",
    "celery.worker.consumer",
    # Each of a pool's children would load this C parser, for billiard's one call of prctl.
    "cffi.cparser",
    "kombu.transport.redis",
    "workers.pool",
)


def load_shared() -> None:
    """Loads once what most processes import."""
    for module in _SHARED:
        import_module(module)


@dataclass
class Child:
    name: str
    arguments: Sequence[str]
    process: Fork | None = None
    started: float = 0
    due: float = 0
    false_starts: int = 0


class Supervisor:
    def __init__(self, environment: Mapping[str, str] | None = None) -> None:
        self.children: dict[str, Child] = {}
        #: No job is open, so the seconds of an orderly stop can be spared.
        self.is_idle = False
        self._environment = environment or {}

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
            if not self.is_idle:
                for process in running:
                    process.terminate()
                while any(process.poll() is None for process in running) and time.monotonic() < deadline:
                    time.sleep(0.02)
        finally:
            kill_all(running)

    def _start(self, child: Child) -> None:
        load_shared()
        child.started = time.monotonic()
        child.process = Fork(child.arguments, self._environment)

    @staticmethod
    def _bury(child: Child, process: Fork) -> None:
        process.kill()
        failed_early = (process.returncode or 0) > 0 and time.monotonic() - child.started < SHORT_LIFE_SECONDS
        child.false_starts = child.false_starts + 1 if failed_early else 0
        child.process, child.due = None, time.monotonic() + min(child.false_starts, LONGEST_PAUSE_SECONDS)
        log.warning("a process ended, and is started again", name=child.name, code=process.returncode)
