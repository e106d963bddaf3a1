"""Drives mail sources, in the test's own thread or in another."""

import threading
from contextlib import contextmanager

from sqlalchemy import func, insert, select, text

from models.items import items, receipts
from models.states import Format
from pipeline.mail.identity import identify
from pipeline.mail.sources.health import read_sources
from pipeline.stages.intake import ID_LENGTH
from tests.support import post
from tests.support.home import Home, eventually
from workers.sources.serving import sources_of


def notes(count, start=0):
    return [post.mail(f"Note {number:03}") for number in range(start, start + count)]


def fetch(source):
    return source.fetch(threading.Event())


def fetch_once(office, kind):
    """As a process does that has just started. Returns what each source had to leave behind."""
    problems = []
    for source in sources_of(office.runtime, kind):
        try:
            problems.append(fetch(source))
        finally:
            source.close()
    return problems


@contextmanager
def running(*sources):
    stopping = threading.Event()
    threads = [threading.Thread(target=source.run, args=[stopping]) for source in sources]
    for source, thread in zip(sources, threads, strict=True):
        source.open()
        thread.start()
    try:
        yield
    finally:
        stopping.set()
        for thread in threads:
            thread.join()


def home_of(office):
    """It has no Redis and no worker."""
    return Home(office.home, **office.environment)


def subjects(office):
    return sorted(row.subject for row in office.query(select(items.c.subject)))


def receipts_of(office):
    return office.query(select(receipts).order_by(receipts.c.id))


def states(office):
    with office.engine.connect() as connection:
        return {state.name: state for state in read_sources(connection)}


def id_of(mail):
    return identify(mail, Format.EML).key[:ID_LENGTH]


@contextmanager
def barred(office, statement):
    """Holds the statement's locks. Yields a function that returns once another process is stuck behind them."""
    with office.engine.connect() as connection:
        connection.execute(statement)
        ours = connection.scalar(select(func.pg_backend_pid()))
        stuck = text("SELECT pid FROM pg_stat_activity WHERE :ours = ANY(pg_blocking_pids(pid))").bindparams(ours=ours)
        yield lambda: eventually(lambda: office.query(stuck))


def commit_barred(office, mail):
    """Stops a source at the point where it has the mail's bytes, and has not committed it."""
    return barred(office, insert(items).values(id=id_of(mail), key="", format="eml", blob=""))
