"""Checks the way to each subscriber, and what waits for it."""

import difflib
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import partial

from ops.doctor.diagnosis import Diagnosis, Level, attempt
from pipeline.admin.deliveries import backlogs
from workers.runtime import Runtime


def connections(runtime: Runtime) -> Iterator[Diagnosis]:
    if not runtime.subscribers:
        detail = "there is none, so events wait to be read from the API. To have them sent, add [subscribers.NAME]"
        yield Diagnosis("subscribers", Level.WARN, detail)
    for name in runtime.subscribers:
        yield from attempt(f"subscriber {name}", partial(_connection, name), runtime)
    for name, subscription in runtime.subscribers.items():
        for pattern in subscription.actions:
            if not any(fnmatchcase(action, pattern) for action in runtime.actions):
                likely = difflib.get_close_matches(pattern.lower(), runtime.actions, n=1)
                advice = f"Did you mean {likely[0]}?" if likely else "Check its spelling"
                yield Diagnosis(f"actions of {name}", Level.FAIL, f"no action fits {pattern}. {advice}")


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
