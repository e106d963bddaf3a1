"""`postroom run`: sees some items through the fleet while the caller waits."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import timedelta

from sqlalchemy.exc import DBAPIError

from models.states import Stage
from ops import processes
from ops.fleet import tend_services
from ops.pid_file import PidFile
from ops.session import Session
from ops.supervisor import Supervisor, load_shared
from pipeline.core.errors import SetupError
from pipeline.ledger import outages
from pipeline.ledger.depths import count_busy, count_live
from pipeline.stages import load_stage
from workers.heartbeat import listeners

#: `run` waits for a retry that is due within this time, and reports any later one.
PATIENCE = timedelta(seconds=20)
FALSE_STARTS = 3


def load_workers() -> None:
    """The pools are forks of this process, so they start sooner for what it has loaded."""
    load_shared()
    for stage in Stage:
        load_stage(stage)


def work_through(session: Session, item_ids: Sequence[str], report: Callable[[int], None]) -> None:
    """Returns once the items have settled. Meanwhile it runs each process type that nobody else does."""
    logs = session.runtime.settings.logs
    quiet = {} if "level" in logs.model_fields_set else {"POSTROOM_LOG_LEVEL": "warning"}
    to_try = set(map(str, Stage))
    with Supervisor(quiet) as supervisor:
        while True:
            asked = time.monotonic()
            with suppress(DBAPIError), session.runtime.reading() as connection:
                # An outage on record may be long over. And each delivery is to be tried once, outage or not.
                outages.forget(connection, to_try, due_within=PATIENCE)
                to_try = {Stage.DELIVERY.value}
                busy = count_busy(connection, item_ids, PATIENCE)
                report(busy)
                if not busy:
                    supervisor.is_idle = not count_live(connection)
                    return
            # The longer the question takes, the less often it is asked.
            pause = 0.15 + min(20 * (time.monotonic() - asked), 1)
            tend_services(session)
            _start_what_is_missing(session, supervisor)
            time.sleep(pause)


def _start_what_is_missing(session: Session, supervisor: Supervisor) -> None:
    if len(supervisor.children) < len(processes.CORE) and PidFile(session.runtime.settings.home).read() is None:
        running = {each.name for each in listeners(session.redis_url)}
        for name in processes.CORE.keys() - running:
            supervisor.keep(name, processes.CORE[name])
    supervisor.tend()
    for child in supervisor.children.values():
        if child.false_starts >= FALSE_STARTS:
            raise SetupError(f"the {child.name} process cannot start, for the reason above. The mail is stored")
