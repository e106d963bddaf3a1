"""How the fleet stands."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from sqlalchemy.exc import DBAPIError

from models.states import Stage
from ops import processes
from ops.embedded import Services
from ops.pid_file import PidFile
from ops.session import connect, make_home, redis_url_of
from pipeline.admin.deliveries import Backlog, notice_backlogs
from pipeline.core.addresses import url_of
from pipeline.core.errors import SetupError
from pipeline.core.settings.load import Settings
from pipeline.ledger.depths import Depth, depths
from pipeline.ledger.outages import Outage, current_outages
from pipeline.ledger.queues import read_orders
from pipeline.mail.sources.health import SourceState, read_sources
from pipeline.meaning.hosted.tally import ModelStanding, standings
from pipeline.meaning.router.waits import ModelWait, model_waits
from workers.heartbeat import Listener, listeners

_SERVED_BY = {"console": "web", "flower": "flower", "metrics": "sweeper"}


@dataclass
class Status:
    queues: dict[str, Depth] = field(default_factory=lambda: {stage.value: Depth() for stage in Stage})
    #: What `up` started.
    processes: list[dict[str, Any]] = field(default_factory=list)
    #: How many processes of each type are listening, on any host.
    listening: dict[str, int] = field(default_factory=dict)
    #: What ought to be up and is not.
    missing: list[str] = field(default_factory=list)
    paused: list[str] = field(default_factory=list)
    #: The sizes that `postroom scale` has set.
    scaled: dict[str, int] = field(default_factory=dict)
    outages: list[Outage] = field(default_factory=list)
    model_waits: list[ModelWait] = field(default_factory=list)
    model_standings: list[ModelStanding] = field(default_factory=list)
    sources: list[SourceState] = field(default_factory=list)
    #: By subscriber, the notices that have not been delivered.
    notices: dict[str, Backlog] = field(default_factory=dict)
    #: Why the queues could not be read.
    problem: str | None = None
    urls: dict[str, str] = field(default_factory=dict)

    def as_json(self) -> dict[str, Any]:
        return asdict(self)


def read_status(settings: Settings) -> Status:
    make_home(settings)
    services, status = Services(settings.home), Status()
    started = PidFile(settings.home).read()
    heard = listeners(redis_url_of(settings, services))
    status.listening = {name: sum(each.name == name for each in heard) for name in processes.wanted(settings)}
    if started:
        status.processes = [{"name": name, "pid": pid} for name, pid in started.items() if pid]
        status.missing = not_ready(started, heard, services)
    else:
        # Under another process manager, the console and the rest are the operator's choice.
        needed = (*processes.CORE, *processes.sources(settings))
        status.missing = [name for name in needed if not status.listening[name] or started is not None]
        if processes.lacks_clerk({each.name for each in heard}, settings):
            status.missing.append("clerk")
    local = {each.name for each in heard if each.is_local}
    status.urls = {name: url for name, by in _SERVED_BY.items() if by in local and (url := url_of(settings.home, name))}
    # While `up` is making or restarting the database, there is nothing to ask, and no reason to wait.
    if settings.database_url or services.postgres.answers() or (started is None and services.postgres.exists()):
        _add_ledger(status, settings)
    return status


def not_ready(started: Mapping[str, int | None], heard: Sequence[Listener], services: Services) -> list[str]:
    """Those of the processes of `up` that are not listening yet."""
    ready = {(each.name, each.pid) for each in heard}
    ready |= {(server.name, server.pid() or 0) for server in (services.postgres, services.redis)}
    return [name for name, pid in started.items() if (name, pid) not in ready]


def _add_ledger(status: Status, settings: Settings) -> None:
    try:
        with connect(settings) as session, session.runtime.reading() as connection:
            status.queues = depths(connection)
            orders = read_orders(connection)
            status.paused = [stage for stage, order in orders.items() if order.paused]
            status.scaled = {stage: order.concurrency for stage, order in orders.items() if order.concurrency}
            status.outages = current_outages(connection)
            status.model_waits = model_waits(connection, settings.models)
            status.model_standings = standings(connection, settings.models)
            status.sources = read_sources(connection)
            status.notices = notice_backlogs(connection)
    except (DBAPIError, SetupError) as error:
        status.problem = str(error) if isinstance(error, SetupError) else "the database failed"
        status.missing.append("postgres")
