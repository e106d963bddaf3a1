"""A Celery worker pool for one queue."""

import gc
import os
import socket
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from importlib import import_module
from typing import Any

from celery import bootsteps, signals
from sqlalchemy.exc import DBAPIError

from models.states import Stage
from pipeline.ledger.queues import read_orders
from pipeline.stages import load_stage
from workers import broker, heartbeat, tasks
from workers.resizing import resize
from workers.runtime import Runtime


def serve(runtime: Runtime, redis_url: str, stage: Stage, usual_size: int | None = None) -> int:
    """Runs until SIGTERM, which lets the running jobs finish. Returns the exit code."""
    size = partial(_size, runtime, stage, usual_size or _configured_size(runtime, stage))
    concurrency = size()
    app = broker.create_app(redis_url)
    app.set_current()
    app.set_default()
    runtime.ledger.waker = broker.CeleryWaker(redis_url, app)
    _load_before_forking(runtime, stage)
    tasks.register(app, runtime, stage)
    app.steps["consumer"].add(_listening(heartbeat.Heartbeat(redis_url, stage), size))
    # With a receiver for this signal, Celery leaves the logging alone.
    signals.setup_logging.connect(lambda **_details: None, weak=False)
    worker = app.Worker(
        hostname=heartbeat.Listener(stage, socket.gethostname(), os.getpid()).node,
        queues=[stage.value],
        concurrency=concurrency,
        pool_cls="prefork",
        without_gossip=True,
        without_mingle=True,
        heartbeat_interval=10,
        quiet=True,
    )
    worker.start()
    return int(worker.exitcode or 0)


def _configured_size(runtime: Runtime, stage: Stage) -> int:
    settings = runtime.settings
    size: int = getattr(settings.concurrency, stage)
    if stage is Stage.DELIVERY and stage not in settings.concurrency.model_fields_set:
        # Enough for each subscriber's lane, so that several that hang hold up no other.
        return max(size, settings.lanes.subscriber * len(runtime.subscribers))
    return size


def _size(runtime: Runtime, stage: Stage, usual: int) -> int:
    with runtime.reading() as connection:
        return read_orders(connection)[stage].concurrency or usual


def _load_before_forking(runtime: Runtime, stage: Stage) -> None:
    """A faulty handler then stops the pool at its start, and the children share these pages."""
    # Celery puts the working directory on the import path, where a user's own `models/` would shadow ours.
    for package in ("handlers", "models", "pipeline", "workers"):
        import_module(package)
    load_stage(stage)
    if stage in (Stage.CLASSIFICATION, Stage.EXTRACTION):
        _ = runtime.reader
        import_module("pipeline.meaning.router.providers").preload(runtime.models.routes.providers())
    if stage is Stage.VALIDATION:
        _ = runtime.document_types
    if stage is Stage.DELIVERY:
        _ = runtime.senders
    runtime.engine.dispose()
    os.register_at_fork(after_in_child=lambda: runtime.engine.dispose(close=False))
    gc.freeze()


def _listening(pulse: heartbeat.Heartbeat, size: Callable[[], int]) -> type:
    class Listening(bootsteps.StartStopStep):  # type: ignore[misc]
        """It beats from the consumer's own loop, so it falls silent when the pool takes no messages."""

        requires = ("celery.worker.consumer.tasks:Tasks",)
        timer: Any = None

        def start(self, consumer: Any) -> None:
            pulse.beat()
            self.timer = consumer.timer.call_repeatedly(heartbeat.EVERY_SECONDS, self.beat, (consumer,))

        def beat(self, consumer: Any) -> None:
            pulse.beat()
            with suppress(DBAPIError):
                resize(consumer, size())

        def stop(self, consumer: Any) -> None:
            if self.timer:
                self.timer.cancel()
            pulse.stop()

        shutdown = stop

    return Listening
