"""The process that indexes, sorts the inbox, keeps the order book, sends notices and tends the corpora.

Nothing that publishes waits for it. Any number of them may run, and one may be killed at any instant.
"""

import threading
import time
from functools import cache

import structlog

from pipeline.review.reports.health import count_inbox
from workers import schedule, telling
from workers.heartbeat import beating
from workers.runtime import Runtime
from workers.schedule import Chore

log = structlog.get_logger()


def serve(runtime: Runtime, redis_url: str, stopping: threading.Event) -> None:
    # Each in a thread of its own, since proposing for a large corpus would hold up the mail.
    tended = {f"corpus {name}": _corpus_chores(runtime, name) for name in runtime.settings.corpora}
    for name, chores in {"mail": _mail_chores(runtime), **telling.lookout_chores(runtime), **tended}.items():
        threading.Thread(target=schedule.run_chores, args=(chores, stopping), name=name, daemon=True).start()
    couriers = telling.start_couriers(runtime, stopping)
    with beating(redis_url, "clerk"):
        stopping.wait()
    for courier in couriers:
        courier.join(telling.PARTING_SECONDS / len(couriers))


def _mail_chores(runtime: Runtime) -> list[Chore]:
    clerk = runtime.make_clerk()

    def count() -> None:
        with runtime.engine.begin() as connection:
            count_inbox(connection)

    # Its readers catch up by themselves, so a fleet that runs for a moment need not load the handlers here.
    later = time.monotonic() + 30
    return [
        Chore("look at every item", 86400, clerk.start_over),
        Chore("index and sort", 3, lambda: clerk.follow(seconds=20)),
        Chore("renew the index", 1, lambda: clerk.renew_index(seconds=2)),
        Chore("keep the order book", 10, lambda: clerk.is_fleet_busy() or runtime.keeper.catch_up(seconds=10), later),
        Chore("reconsider", 20, clerk.reconsider),
        Chore("count the inbox", 300, count),
    ]


def _corpus_chores(runtime: Runtime, name: str) -> list[Chore]:
    from pipeline.corpus.watching import Watcher

    @cache
    def watcher() -> Watcher:
        # Not eager, or each decision would change the captures that people have on their screens.
        return Watcher(runtime.corpus(name), eager=False)

    def purge() -> None:
        if problems := runtime.corpus(name).purge().problems:
            log.warning("some of a corpus's discards could not be purged", corpus=name, files=len(problems))

    return [Chore(f"purge corpus {name}", 86400, purge), Chore(f"watch corpus {name}", 2, lambda: watcher().look())]
