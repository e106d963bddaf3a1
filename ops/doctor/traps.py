"""Finds set-ups in which every connection works, and the fleet still does not do what its owner expects."""

import difflib
import stat
from collections.abc import Iterator

from sqlalchemy import exists, select, text

from models.records import records
from ops.doctor.diagnosis import Diagnosis, Level
from ops.processes import lacks_clerk
from pipeline.core.settings.load import FILE_NAME, VARIABLES, unknown_variables
from pipeline.core.settings.sources import is_loopback
from pipeline.ledger.queues import read_orders
from pipeline.review.accounts.users import all_users
from workers.heartbeat import listeners
from workers.runtime import Runtime

_OTHER_CLIENTS = text("""
    SELECT DISTINCT host(client_addr) FROM pg_stat_activity
    WHERE application_name = 'postroom' AND datname = current_database()
      AND client_addr IS DISTINCT FROM inet_client_addr() AND NOT (client_addr << '127.0.0.0/8' OR client_addr = '::1')
""")


def settings(runtime: Runtime) -> Iterator[Diagnosis]:
    file = runtime.settings.home / FILE_NAME
    if not file.exists():
        yield Diagnosis("settings", Level.OK, f"there is no {file}, so defaults apply. To write one: postroom init")
    else:
        yield Diagnosis("settings", Level.OK, f"{file} is sound")
        if file.stat().st_mode & stat.S_IWOTH:
            yield Diagnosis("settings file", Level.WARN, f"any user can change where mail goes. Run: chmod o-w {file}")
    for variable in unknown_variables():
        likely = difflib.get_close_matches(variable, VARIABLES, n=1, cutoff=0.8)
        advice = f". Did you mean {likely[0]}?" if likely else ""
        yield Diagnosis(variable, Level.WARN, f"it is not a setting, and is ignored{advice}")
    if runtime.settings.deciding.shadow:
        yield Diagnosis("shadow mode", Level.WARN, "nothing is published without a person. See deciding.shadow")


def listening(runtime: Runtime) -> Iterator[Diagnosis]:
    for name in ("web", "flower"):
        if not is_loopback(host := getattr(runtime.settings, name).host):
            detail = (
                f"it listens on {host} without TLS, which exposes passwords and tokens. Put an HTTPS proxy before it"
            )
            yield Diagnosis(name, Level.WARN, detail)


def clerk(runtime: Runtime, redis_url: str) -> Iterator[Diagnosis]:
    if lacks_clerk({each.name for each in listeners(redis_url)}, runtime.settings):
        detail = "none is running, so the inbox is not sorted, search lags and no notice goes. Run: postroom clerk"
        yield Diagnosis("clerk", Level.WARN, detail)


def hosts(runtime: Runtime) -> Iterator[Diagnosis]:
    """What is made in the home serves one host only."""
    given = runtime.settings
    if not (others := _other_hosts(runtime)):
        return
    shared = f"this fleet also runs on {', '.join(sorted(others))}"
    if not given.storage.bucket:
        detail = (
            f"{shared}, and mail is kept in {runtime.blobs.place}. Mount it on every host, or set storage.url to S3"
        )
        yield Diagnosis("shared storage", Level.WARN, detail)
    if not given.redis_url:
        yield Diagnosis(
            "shared redis", Level.WARN, f"{shared}, but Redis is this home's own. Set REDIS_URL on every host"
        )
    if not given.review.secret_key:
        detail = f"{shared}, which could not read a file's password. Set one POSTROOM_SECRET_KEY on every host"
        yield Diagnosis("shared key", Level.WARN, detail)


def _other_hosts(runtime: Runtime) -> set[str]:
    if redis_url := runtime.settings.redis_url:
        heard = {each.host for each in listeners(redis_url.get_secret_value()) if not each.is_local}
        if heard:
            return heard
    with runtime.reading() as connection:
        return set(connection.scalars(_OTHER_CLIENTS))


def kinds(runtime: Runtime) -> Iterator[Diagnosis]:
    bindings = runtime.settings.bindings()
    if bound := {
        name: table.kinds for name, table in {**bindings.sources, **bindings.mailboxes}.items() if table.kinds
    }:
        with runtime.reading() as connection:
            known = {kind.lower() for kind in connection.scalars(select(records.c.kind).distinct())}
        known |= {spec.opens.kind.lower() for spec in runtime.actions.values() if spec.opens}
        for name, listed in bound.items():
            if unknown := [kind for kind in listed if kind not in known]:
                yield Diagnosis(
                    "kinds", Level.WARN, f"{name}: no record is of the kind {unknown[0]}. Check its spelling"
                )


def work(runtime: Runtime) -> Iterator[Diagnosis]:
    with runtime.reading() as connection:
        has_records, has_users = connection.scalar(select(exists().select_from(records))), bool(all_users(connection))
        paused = [stage for stage, order in read_orders(connection).items() if order.paused]
    if not has_records:
        yield Diagnosis("records", Level.WARN, "there is none, so no mail can anchor. Run: postroom records import CSV")
    if not has_users:
        yield Diagnosis("users", Level.WARN, "nobody can log in to review. Run: postroom users add NAME --role admin")
    if paused:
        yield Diagnosis("queues", Level.WARN, f"paused: {', '.join(paused)}. Run: postroom resume")
