"""The commands that an image's build, a release and an orchestrator's probes run."""

from time import monotonic, sleep

import click

from ops.cli.options import QUEUE
from ops.cli.sources import KIND
from pipeline.core.errors import SetupError

PROCESS = click.Choice([*QUEUE.choices, "sweeper", "web", "clerk", "flower", *KIND.choices])


@click.command()
@click.option("--check", is_flag=True, help="Change nothing, and exit 1 unless the schema is this version's.")
@click.option(
    "--wait", type=click.IntRange(min=0), default=0, metavar="SECONDS", help="How long to wait for Postgres to answer."
)
def migrate(check: bool, wait: int) -> None:
    """Bring the database to this version's schema. Any number of these may run at once."""
    from sqlalchemy.exc import OperationalError

    from models import schema
    from ops.embedded import Services
    from ops.session import configure, database_url_of, make_home
    from pipeline.core import database

    settings, deadline = configure("migrate"), monotonic() + wait
    make_home(settings)
    with Services(settings.home) as services:
        engine = database.create(database_url_of(settings, services))
        while True:
            try:
                with engine.connect() as connection:
                    found = schema.current_revision(connection)
                break
            except OperationalError:
                if monotonic() >= deadline:
                    raise
                sleep(1)
        if not check:
            database.prepare(engine)
        engine.dispose()
    latest = schema.revisions()[-1]
    if found == latest:
        click.echo(f"The schema is up to date, at {latest}.")
    elif check:
        standing = f"The schema is at {found}" if found else "The database has no schema yet"
        click.echo(f"{standing}, and this version needs {latest}.")
        raise SystemExit(1)
    else:
        click.echo(f"The schema went from {found} to {latest}." if found else f"The schema was made, at {latest}.")


@click.command()
@click.argument("process", type=PROCESS, metavar="PROCESS")
@click.option("--live", is_flag=True, help="Pass while Redis is out of reach too, which no restart would mend.")
def health(process: str, live: bool) -> None:
    """Exit 1 unless PROCESS, a name in the Procfile, is listening on this host."""
    from ops.health import Liveness, health_of

    found = health_of(process)
    click.echo(f"{process} {found.value}")
    raise SystemExit(1 if found is Liveness.SILENT or (found is Liveness.UNKNOWN and not live) else 0)


@click.command()
def prefetch() -> None:
    """Fetch the local models, and Tesseract if the system has none, so that no worker has to."""
    from ops.session import configure
    from pipeline.documents.scans.locating import locate_tesseract
    from pipeline.meaning.local import fetching
    from pipeline.meaning.local.advisor import provide_models
    from pipeline.meaning.registry import by_category, packs_for

    settings = configure("prefetch")
    handlers = by_category(packs_for(settings)).values()
    try:
        for folder in provide_models(handlers, settings.understanding.model_folder):
            click.echo(f"local model: {folder}")
    except fetching.Unavailable as error:
        raise SetupError(f"cannot fetch the local model: {error}") from None
    click.echo(f"tesseract: {locate_tesseract(settings.validation.ocr_languages)}")


COMMANDS = [migrate, health, prefetch]
