"""The commands that run the mail sources, and that show how they stand."""

import click

# As in the settings, whose import is too dear for `--help`.
KIND = click.Choice(["imap", "graph", "lmtp", "folder"])


@click.command()
@click.argument("kind", type=KIND)
def listen(kind: str) -> None:
    """Take mail from the sources of one kind. With none configured, it idles."""
    import structlog

    from ops.session import configure, connect
    from workers.schedule import stop_signal

    settings, stopping = configure(kind), stop_signal()
    if not getattr(settings, kind):
        # Some process managers stop the whole fleet when one process ends.
        structlog.get_logger().info("no source of this kind is configured, so this process idles")
        stopping.wait()
        return

    from workers.broker import CeleryWaker
    from workers.sources.serving import serve

    with connect(settings, worker=True) as session:
        # Redis need not be there, now or later: the sweeper sends what could not be sent.
        session.runtime.ledger.waker = CeleryWaker(session.redis_url)
        serve(session.runtime, session.redis_url, kind, stopping)


@click.group()
def sources() -> None:
    """Check and steer the mail sources. `postroom status` shows how they stand."""


@sources.command()
def check() -> None:
    """Try each source's connection, and take no mail. Exit 1 if one fails."""
    from ops.session import configure, connect
    from ops.words import plain
    from workers.sources.checks import check_sources

    with connect(configure("sources")) as session:
        checks = list(check_sources(session.runtime))
    for each in checks:
        click.echo(plain(f"{'ok' if each.ok else 'FAILED':6} {each.name}: {each.detail}"))
    if not checks:
        click.echo("No source is configured.")
    raise SystemExit(0 if all(each.ok for each in checks) else 1)


@sources.command()
@click.argument("name")
def forget(name: str) -> None:
    """Drop a source's cursor and state. If it is still configured, it reads its mail again, and doubles none."""
    from ops.session import configure, connect
    from pipeline.core.errors import SetupError
    from pipeline.mail.sources.health import forget_source, read_sources

    with connect(configure("sources")) as session, session.runtime.engine.begin() as connection:
        if not forget_source(connection, name):
            known = ", ".join(source.name for source in read_sources(connection)) or "none"
            raise SetupError(f"no source is named {name}. Those that have run: {known}")
    click.echo(f"Forgot {name}. If its process is running, restart it.")


@sources.command()
def waiting() -> None:
    """Print the sent mail that names no one record yet, and why, one JSON object a line."""
    from ops import printing
    from ops.session import configure, connect
    from pipeline.records.waiting import list_waiting

    with connect(configure("sources")) as session, session.runtime.reading() as connection:
        printing.json_lines(row._asdict() for row in list_waiting(connection))


COMMANDS = [listen, sources]
