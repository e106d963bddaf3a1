"""Checks Postgres and Redis."""

import time
from collections.abc import Iterator

from sqlalchemy import Connection, text
from sqlalchemy.exc import DBAPIError

from models import schema
from ops.doctor.diagnosis import Diagnosis, Level
from ops.embedded import Services
from ops.session import redis_url_of
from pipeline.core import database
from pipeline.core.errors import SetupError
from pipeline.ledger.sweep import GRACE_SECONDS
from workers import broker
from workers.runtime import Runtime

_FACTS = text("""
    SELECT current_setting('server_version') AS version,
           current_setting('server_encoding') AS encoding,
           current_setting('transaction_read_only') = 'on' AS is_read_only,
           current_setting('fsync') = 'on' AND current_setting('synchronous_commit') <> 'off' AS is_durable,
           coalesce(has_schema_privilege(current_schema(), 'CREATE'), false) AS may_create,
           CAST(extract(epoch FROM clock_timestamp()) AS float) AS clock
""")


def postgres(runtime: Runtime, services: Services) -> Iterator[Diagnosis]:
    """A server that is not ours is only looked at: other hosts may be running an older version against it."""
    where = "the embedded one"
    if runtime.settings.database_url:
        where = runtime.engine.url.set(drivername="postgresql", query={}).render_as_string(hide_password=True)
    else:
        services.use(services.postgres)
        database.prepare(runtime.engine)
    try:
        with runtime.reading() as connection:
            yield from _look(connection, where)
    except DBAPIError as error:
        advice = "Check DATABASE_URL, and that Postgres is up and admits this host"
        raise SetupError(f"cannot use {where}: {database.cause_of(error)}. {advice}") from None


def _look(connection: Connection, where: str) -> Iterator[Diagnosis]:
    revision, known = schema.current_revision(connection), schema.revisions()
    before = time.time()
    facts = connection.execute(_FACTS).one()
    skew = max(before - facts.clock, facts.clock - time.time())
    if facts.encoding != "UTF8":
        raise SetupError("mail needs the encoding UTF8. Make a database with: createdb -E UTF8 -T template0 NAME")
    if facts.is_read_only:
        raise SetupError(f"{where} is read-only. Point DATABASE_URL at the primary")
    if revision not in (None, *known):
        raise SetupError(f"it has schema {revision}, from a newer postroom. Upgrade this one")
    if revision != known[-1] and not facts.may_create:
        raise SetupError("its user may not make tables. Run: GRANT CREATE ON SCHEMA public TO that user")
    pending = "" if revision == known[-1] else ". The next command that uses it brings its tables up to date"
    yield Diagnosis("database", Level.OK, f"Postgres {facts.version}, {where}{pending}")
    if not facts.is_durable:
        detail = "a power cut can lose mail that was acknowledged. Turn on fsync and synchronous_commit in Postgres"
        yield Diagnosis("durability", Level.WARN, detail)
    if skew > GRACE_SECONDS:
        detail = f"this host and Postgres are {skew:.0f} s apart, so work is sent twice or late. Run NTP on both"
        yield Diagnosis("clock", Level.WARN, detail)


def has_tables(runtime: Runtime) -> bool:
    try:
        with runtime.reading() as connection:
            return schema.current_revision(connection) == schema.revisions()[-1]
    except DBAPIError:
        return False


def redis(runtime: Runtime, services: Services) -> Iterator[Diagnosis]:
    settings = runtime.settings
    if not settings.redis_url:
        services.use(services.redis)
    try:
        broker.check(redis_url_of(settings, services))
    except SetupError as error:
        raise SetupError(f"{str(error).rstrip('.')}. Check REDIS_URL, and that Redis is up") from None
    yield Diagnosis("redis", Level.OK, "it answers" if settings.redis_url else "the embedded one answers")
    if settings.redis_url and not settings.database_url:
        detail = "Redis is shared, but the database is this home's own. Set DATABASE_URL too, or share with nobody"
        yield Diagnosis("shared redis", Level.WARN, detail)
