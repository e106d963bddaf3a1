"""What the console does between requests. Any number of consoles may do it at once."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

import structlog

from ops.console.visit import Console
from pipeline.review.reports.health import count_inbox
from pipeline.settings.load import Settings
from workers import schedule
from workers.schedule import Chore

log = structlog.get_logger()


@contextmanager
def doing_chores(console: Console) -> Iterator[None]:
    def count() -> None:
        with console.runtime.engine.begin() as connection:
            count_inbox(connection)

    settings = console.runtime.settings
    chores = [
        Chore("look at every item", 86400, lambda: console.clerk.start_over()),
        Chore("index and sort", 3, lambda: console.clerk.follow(seconds=20)),
        Chore("reconsider", 20, lambda: console.clerk.reconsider()),
        Chore("count the inbox", 300, count),
        *(Chore(f"purge corpus {name}", 86400, partial(_purge, settings, name)) for name in settings.corpora),
    ]
    stopping = threading.Event()
    threading.Thread(target=schedule.run_chores, args=(chores, stopping), name="clerk", daemon=True).start()
    try:
        yield
    finally:
        stopping.set()


def _purge(settings: Settings, name: str) -> None:
    from ops.corpora.opening import configured

    if problems := configured(settings, name).purge().problems:
        log.warning("some of a corpus's discards could not be purged", corpus=name, files=len(problems))
