"""Tells of a download: with a bar where a person is watching, and otherwise in the log."""

import mmap
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import structlog

log = structlog.get_logger()

#: Takes the bytes so far, and all of them if that is known.
Report = Callable[[int, int | None], None]

#: Shared with the workers that are forked from this process, since they write to the same screen.
_state = mmap.mmap(-1, 1)
_UNWATCHED, _WATCHED, _DRAWING = range(3)


def show_bars() -> None:
    _state[0] = _state[0] or _WATCHED


def is_drawing() -> bool:
    return _state[0] == _DRAWING


@contextmanager
def downloading(what: str) -> Iterator[Report]:
    label = f"Fetching {what}, once"
    if _state[0] == _WATCHED and sys.stderr.isatty():
        with _bar(label) as report:
            yield report
        return
    if _state[0] == _UNWATCHED:
        log.info("fetching, once", what=what)
    else:
        sys.stderr.write(f"{label}.\n")
    yield lambda _done, _total: None


@contextmanager
def _bar(label: str) -> Iterator[Report]:
    from rich.console import Console
    from rich.progress import BarColumn, DownloadColumn, Progress, TimeElapsedColumn

    columns = (label, BarColumn(24), DownloadColumn(), TimeElapsedColumn())
    _state[0] = _DRAWING
    try:
        # It takes the line of any other bar, which goes on below it afterwards.
        sys.stderr.write("\r")
        with Progress(*columns, console=Console(stderr=True), redirect_stdout=False, redirect_stderr=False) as bar:
            task = bar.add_task("", total=None)
            yield lambda done, total: bar.update(task, completed=done, total=total)
    finally:
        _state[0] = _WATCHED
