"""The commands that run the fleet, or one process of it."""

import click

from models.states import Stage
from ops.cli.options import QUEUE


@click.command()
def up() -> None:
    """Run the whole fleet until SIGTERM or Ctrl-C, restarting whatever dies."""
    from ops import fleet
    from ops.session import configure
    from workers.schedule import stop_signal

    fleet.up(configure("up"), stop_signal())


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print it as JSON.")
def status(as_json: bool) -> None:
    """Show the queues and the processes. Exit 1 unless all are up and listening."""
    from ops import printing
    from ops.session import configure
    from ops.status import read_status

    found = read_status(configure("status")).as_json()
    if as_json:
        printing.json_lines([found])
    else:
        printing.status(found)
    if found["problem"]:
        click.echo(f"postroom: {found['problem']}", err=True)
    raise SystemExit(1 if found["missing"] else 0)


@click.command()
@click.argument("queue", type=QUEUE)
@click.option("--concurrency", type=click.IntRange(min=1), help="How many jobs at once, in place of the setting.")
def worker(queue: str, concurrency: int | None) -> None:
    """Run the Celery pool of one queue."""
    from ops.session import Broker, configure, connect
    from workers import pool

    settings = configure(queue)
    with connect(settings, Broker.REQUIRED, worker=True) as session:
        raise SystemExit(pool.serve(session.runtime, session.redis_url, Stage(queue), concurrency))


@click.command()
def sweeper() -> None:
    """Run the sweeper, which sends again what is due, lost or past its lease. It also serves the metrics."""
    from ops.metrics.scraping import Scraper
    from ops.metrics.serving import serving
    from ops.session import Broker, configure, connect
    from workers.sweeper import serve

    settings = configure("sweeper")
    with (
        connect(settings, Broker.REQUIRED, worker=True) as session,
        serving(settings, Scraper(session.runtime, session.redis_url).scrape),
    ):
        serve(session.runtime, session.redis_url)


@click.command()
def web() -> None:
    """Run the review console and the API."""
    from ops.session import Broker, configure, connect
    from ops.web import serve

    with connect(configure("web"), Broker.REQUIRED, worker=True) as session:
        serve(session.runtime, session.redis_url)


@click.command()
def clerk() -> None:
    """Run the clerk, which indexes mail for search, sorts the inbox, sends notices and proposes for corpora."""
    from ops.session import Broker, configure, connect
    from workers.clerk import serve
    from workers.schedule import stop_signal

    with connect(configure("clerk"), Broker.REQUIRED, worker=True) as session:
        serve(session.runtime, session.redis_url, stop_signal())


@click.command()
def flower() -> None:
    """Run Flower, with replay and a page of failures."""
    from ops.flower import serve
    from ops.session import Broker, configure, connect

    with connect(configure("flower"), Broker.REQUIRED, worker=True) as session:
        serve(session.runtime, session.redis_url)


COMMANDS = [up, status, worker, sweeper, flower, web, clerk]
