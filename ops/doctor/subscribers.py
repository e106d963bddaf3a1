"""Checks the way to each subscriber, and what waits for it."""

import difflib
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import partial

from ops.doctor.diagnosis import Diagnosis, Level, attempt
from pipeline.admin.deliveries import backlogs
from pipeline.core.settings.subscribers import ATTENTION, DIGEST, FRAUD, NOTICES, WAITING
from pipeline.review.book.attention import KINDS
from pipeline.review.chasing.posting import connected
from workers.runtime import Runtime

_NOTICES = (WAITING, FRAUD, DIGEST, *(ATTENTION + kind for kind in KINDS))


def connections(runtime: Runtime) -> Iterator[Diagnosis]:
    if not runtime.subscribers:
        detail = "there is none, so events wait to be read from the API. To have them sent, add [subscribers.NAME]"
        yield Diagnosis("subscribers", Level.WARN, detail)
    for name in runtime.subscribers:
        yield from attempt(f"subscriber {name}", partial(_connection, name), runtime)
    for name, subscription in runtime.subscribers.items():
        for pattern in subscription.actions:
            names = _NOTICES if pattern.startswith(NOTICES) else runtime.actions
            if not any(fnmatchcase(action, pattern) for action in names):
                likely = difflib.get_close_matches(pattern.lower(), [*runtime.actions, *_NOTICES], n=1)
                advice = f"Did you mean {likely[0]}?" if likely else "Check its spelling"
                yield Diagnosis(f"actions of {name}", Level.FAIL, f"no action fits {pattern}. {advice}")
    if any(each.kind == "apprise" for each in runtime.subscribers.values()) and not runtime.settings.review.console_url:
        detail = "links in notices work only on this machine. Set review.console_url to where people reach the console"
        yield Diagnosis("notices", Level.WARN, detail)


def mail_server(runtime: Runtime) -> Iterator[Diagnosis]:
    smtp = runtime.settings.smtp
    if smtp.host:
        with connected(smtp, runtime.settings.home):
            yield Diagnosis("smtp", Level.OK, f"{smtp.host} answers{', and takes the login' if smtp.user else ''}")


def _connection(name: str, runtime: Runtime) -> Iterator[Diagnosis]:
    yield Diagnosis(f"subscriber {name}", Level.OK, runtime.senders.to(name).check())


def deliveries(runtime: Runtime) -> Iterator[Diagnosis]:
    with runtime.reading() as connection:
        found = backlogs(connection)
    for name, backlog in found.items():
        if name not in runtime.subscribers:
            detail = (
                f"{backlog.waiting + backlog.failed} are open, and this host's settings do not name that subscriber."
                f" Give every host the same subscribers, or run: postroom subscribers drop {name}"
            )
        elif backlog.failed:
            detail = f"{backlog.failed} failed ({backlog.trouble}). Once mended: postroom replay --subscriber {name}"
        elif backlog.trouble:
            detail = f"{backlog.waiting} wait to be tried again ({backlog.trouble})"
        else:
            continue
        yield Diagnosis(f"deliveries to {name}", Level.WARN, detail)
