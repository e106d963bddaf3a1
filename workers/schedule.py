"""Runs chores, each at its own pace, until the process is told to stop."""

import signal
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import structlog

log = structlog.get_logger()


@dataclass
class Chore:
    name: str
    every_seconds: float
    run: Callable[[], object]
    due: float = 0
    failing: bool = False


def stop_signal() -> threading.Event:
    """Set by SIGTERM, Ctrl-C or the loss of the terminal."""
    stopping = threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:
            # From a thread, since the handler may interrupt a `wait` that holds the event's lock.
            signal.signal(number, lambda *_: threading.Thread(target=stopping.set).start())
    return stopping


def run_chores(chores: Sequence[Chore], stopping: threading.Event) -> None:
    while not stopping.wait(max(0, min(chore.due for chore in chores) - time.monotonic())):
        for chore in chores:
            if chore.due <= time.monotonic():
                _attempt(chore)
                chore.due = time.monotonic() + chore.every_seconds


def _attempt(chore: Chore) -> None:
    try:
        chore.run()
    except Exception as error:
        if not chore.failing:
            log.warning("a chore failed, and is tried again until it works", chore=chore.name, exc_info=error)
        chore.failing = True
    else:
        if chore.failing:
            log.info("a chore works again", chore=chore.name)
        chore.failing = False
