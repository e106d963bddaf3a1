"""`postroom up`: the whole fleet under one supervisor."""

import threading

import structlog

from ops import processes
from ops.pid_file import PidFile
from ops.session import Broker, Session, connect, make_home
from ops.supervisor import Supervisor
from pipeline.core.errors import SetupError
from pipeline.core.settings.load import Settings

log = structlog.get_logger()

TICK_SECONDS = 1


def up(settings: Settings, stopping: threading.Event) -> None:
    make_home(settings)
    pid_file = PidFile(settings.home)
    with pid_file.held(), connect(settings, Broker.REQUIRED) as session, Supervisor() as supervisor:
        _ = session.runtime.reader
        session.runtime.engine.dispose()
        for name, arguments in processes.wanted(settings).items():
            supervisor.keep(name, arguments)
        log.info("the fleet is starting", home=str(settings.home))
        while not stopping.is_set():
            tend_services(session)
            try:
                supervisor.tend()
                pid_file.write({**{server.name: server.pid() for server in session.services.used}, **supervisor.pids()})
            except OSError as error:
                log.warning("cannot tend the fleet", cause=error.strerror)
            stopping.wait(TICK_SECONDS)
        log.info("the fleet is stopping")


def tend_services(session: Session) -> None:
    try:
        for name in session.services.tend():
            log.warning("a server ended, and was started again", name=name)
    except (SetupError, OSError) as error:
        log.error("cannot start a server again", cause=str(error))
