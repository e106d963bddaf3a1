"""Tries what the settings name, and says how to mend what fails. It takes no mail and sends no event."""

from collections.abc import Iterator
from functools import partial

from ops.doctor import reading, servers, storage, subscribers, traps
from ops.doctor.diagnosis import Diagnosis, Level, attempt
from ops.embedded import Services
from ops.session import make_home, redis_url_of
from pipeline.core import database
from pipeline.core.settings.load import Settings
from workers.runtime import Runtime
from workers.sources.checks import check_sources


def examine(settings: Settings) -> Iterator[Diagnosis]:
    """One failure hides no other: only what needs the database's tables is left out without them."""
    make_home(settings)
    with Services(settings.home) as services:
        url = settings.database_url.get_secret_value() if settings.database_url else services.postgres.url()
        runtime = Runtime(settings, database.create(url))
        try:
            yield from _examine(runtime, services)
        finally:
            runtime.engine.dispose()


def _examine(runtime: Runtime, services: Services) -> Iterator[Diagnosis]:
    yield from attempt("settings", traps.settings, runtime)
    yield from attempt("database", partial(servers.postgres, services=services), runtime)
    yield from attempt("redis", partial(servers.redis, services=services), runtime)
    for name, check in {
        "storage": storage.round_trip,
        "malware": reading.scanner,
        "ocr": reading.ocr,
        "handlers": reading.handlers,
        "local model": reading.local_model,
        "models": reading.hosted_models,
        "sources": _sources,
        "subscribers": subscribers.connections,
        "smtp": subscribers.mail_server,
        "listening": traps.listening,
    }.items():
        yield from attempt(name, check, runtime)
    yield from attempt("clerk", partial(traps.clerk, redis_url=redis_url_of(runtime.settings, services)), runtime)
    if servers.has_tables(runtime):
        yield from attempt("stored mail", storage.holds_the_mail, runtime)
        yield from attempt("hosts", traps.hosts, runtime)
        yield from attempt("deliveries", subscribers.deliveries, runtime)
        yield from attempt("model budget", reading.budget, runtime)
        yield from attempt("standing", reading.standing, runtime)
        yield from attempt("kinds", traps.kinds, runtime)
        yield from attempt("work", traps.work, runtime)


def _sources(runtime: Runtime) -> Iterator[Diagnosis]:
    for check in check_sources(runtime):
        yield Diagnosis(check.name, Level.OK if check.ok else Level.FAIL, check.detail)
