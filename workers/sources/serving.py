"""The process of one kind of source. Each source has a thread, so that one which is broken stops no other."""

import threading
import time
from importlib import import_module

import structlog

from pipeline.core.errors import SetupError
from workers import heartbeat
from workers.runtime import Runtime
from workers.sources.source import Source

log = structlog.get_logger()

#: How long a stop waits for a download. One that is cut off is made again at the next start.
GRACE_SECONDS = 5


def sources_of(runtime: Runtime, kind: str) -> list[Source]:
    return list(import_module(f"workers.sources.{kind}").configured(runtime))


def serve(runtime: Runtime, redis_url: str, kind: str, stopping: threading.Event) -> None:
    sources = sources_of(runtime, kind)
    for source in sources:
        source.open()
    threads = [threading.Thread(target=each.run, args=[stopping], name=each.name, daemon=True) for each in sources]
    for thread in threads:
        thread.start()
    log.info("listening for mail", sources=[source.name for source in sources])
    with heartbeat.beating(redis_url, kind):
        while not stopping.wait(heartbeat.EVERY_SECONDS):
            if ended := [thread.name for thread in threads if not thread.is_alive() and not stopping.is_set()]:
                raise SetupError(f"{ended[0]} has stopped. Start this process again")
    deadline = time.monotonic() + GRACE_SECONDS
    for thread in threads:
        thread.join(max(0, deadline - time.monotonic()))
