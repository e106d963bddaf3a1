"""Gives a command its settings, its servers and its runtime."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import Enum, auto

import structlog

from ops.embedded import Services
from pipeline.core import database, downloads, logs
from pipeline.core.errors import SetupError
from pipeline.core.settings.load import Settings, load_settings, unknown_variables
from workers.runtime import Runtime

log = structlog.get_logger()

#: The commands that a person waits for, wherever their output goes.
_WATCHED = ("run", "prefetch", "doctor", "eval")


class Broker(Enum):
    #: The command opens no job.
    UNUSED = auto()
    #: It wakes workers if Redis is there. If not, the sweeper will.
    OPTIONAL = auto()
    REQUIRED = auto()


@dataclass(frozen=True)
class Session:
    runtime: Runtime
    services: Services
    redis_url: str


def configure(process: str) -> Settings:
    settings = load_settings()
    logs.configure(level=settings.logs.level, form=settings.logs.format, process=process)
    if process in _WATCHED or (sys.stderr.isatty() and settings.logs.format != "json"):
        downloads.show_bars()
    if unknown := unknown_variables():
        log.warning("these variables are not settings, and are ignored", variables=unknown)
    return settings


def make_home(settings: Settings) -> None:
    os.umask(0o077)
    try:
        (settings.home / "run").mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise SetupError(f"cannot use {settings.home} as POSTROOM_HOME: {error.strerror}") from None


def redis_url_of(settings: Settings, services: Services) -> str:
    return settings.redis_url.get_secret_value() if settings.redis_url else services.redis.url()


def database_url_of(settings: Settings, services: Services) -> str:
    """Starts the embedded Postgres, unless the settings name another."""
    if settings.database_url:
        return settings.database_url.get_secret_value()
    services.use(services.postgres)
    return services.postgres.url()


@contextmanager
def connect(
    settings: Settings,
    broker: Broker = Broker.UNUSED,
    *,
    worker: bool = False,
    meanwhile: Callable[[], None] | None = None,
) -> Iterator[Session]:
    """`meanwhile` uses the wait for a new home's Postgres, and is not called if there is none."""
    make_home(settings)
    with Services(settings.home) as services:
        if meanwhile and not settings.database_url and not services.postgres.exists():
            services.create_postgres(meanwhile)
        idle_seconds = max(settings.ledger.lease_seconds, 10) if worker else None
        engine = database.create(database_url_of(settings, services), idle_seconds=idle_seconds)
        try:
            database.prepare(engine)
            session = Session(Runtime(settings, engine), services, redis_url_of(settings, services))
            _add_waker(session, broker)
            yield session
        finally:
            engine.dispose()


def _add_waker(session: Session, broker: Broker) -> None:
    is_embedded = not session.runtime.settings.redis_url
    if broker is Broker.UNUSED or (broker is Broker.OPTIONAL and is_embedded and not session.services.redis.pid()):
        return
    from workers.broker import CeleryWaker, check

    if broker is Broker.REQUIRED:
        if is_embedded:
            session.services.use(session.services.redis)
        check(session.redis_url)
    session.runtime.ledger.waker = CeleryWaker(session.redis_url)
