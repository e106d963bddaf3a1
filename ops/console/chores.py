"""What the console does between requests. Any number of consoles may do it at once."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import structlog

from ops.console.visit import Console
from pipeline.core.settings.load import Settings
from pipeline.review.reports.health import count_inbox
from workers import schedule
from workers.schedule import Chore

log = structlog.get_logger()


@contextmanager
def doing_chores(console: Console) -> Iterator[None]:
    def count() -> None:
        with console.runtime.engine.begin() as connection:
            count_inbox(connection)

    chores = [
        Chore("look at every item", 86400, lambda: console.clerk.start_over()),
        Chore("index and sort", 3, lambda: console.clerk.follow(seconds=20)),
        Chore("renew the index", 1, lambda: console.clerk.renew_index(seconds=2)),
        Chore("reconsider", 20, lambda: console.clerk.reconsider()),
        Chore("count the inbox", 300, count),
    ]
    stopping = threading.Event()
    threading.Thread(target=schedule.run_chores, args=(chores, stopping), name="clerk", daemon=True).start()
    # Each in a thread of its own, since proposing for a large inbox would hold up the mail.
    for name in console.runtime.settings.corpora:
        tending = _corpus_chores(console.runtime.settings, name)
        threading.Thread(target=schedule.run_chores, args=(tending, stopping), name=name, daemon=True).start()
    try:
        yield
    finally:
        stopping.set()


def _corpus_chores(settings: Settings, name: str) -> list[Chore]:
    from ops.corpora.opening import configured
    from pipeline.corpus.watching import Watcher

    @cache
    def watcher() -> Watcher:
        # Not eager, or each decision would change the captures that people have on their screens.
        return Watcher(configured(settings, name), eager=False)

    def purge() -> None:
        if problems := configured(settings, name).purge().problems:
            log.warning("some of a corpus's discards could not be purged", corpus=name, files=len(problems))

    return [Chore(f"purge corpus {name}", 86400, purge), Chore(f"watch corpus {name}", 2, lambda: watcher().look())]
