"""The commands that take mail in, and wait for it."""

import math
import time
from pathlib import Path

import click

from ops.words import count, plain

CSV = click.Path(path_type=Path)
AS_SOURCE = click.option(
    "--as", "source", metavar="SOURCE", help="Use the packs and kinds of record of this source, such as imap.buying."
)


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@click.option("--records", type=CSV, metavar="CSV", help="Import these records first.")
@click.option("--lines", type=CSV, metavar="CSV", help="Import these lines of records first.")
@click.option("--sent", type=CSV, metavar="CSV", help="Import this sent mail first.")
@AS_SOURCE
@click.option("--json", "as_json", is_flag=True, help="Print a JSON line for each mail or file.")
def run(
    paths: tuple[str, ...],
    records: Path | None,
    lines: Path | None,
    sent: Path | None,
    source: str | None,
    as_json: bool,
) -> None:
    """Send mail through the fleet, and print the results.

    It starts what is not running, and stops what it started. A PATH is a file or a folder.
    """
    from ops import foreground, importing, printing
    from ops.session import Broker, configure, connect
    from pipeline.admin.item_results import results_of
    from pipeline.ledger.depths import troubles
    from pipeline.mail.paths import find_files
    from pipeline.meaning.registry import packs_for
    from pipeline.records.columns import Choices
    from pipeline.records.sent import saved_mail
    from pipeline.stages.intake import store_files
    from workers.telling import tell_once

    settings = configure("run")
    packs_for(settings)
    files, binding = find_files(paths), None if source is None else settings.bindings().named(source)
    sent_mail = saved_mail(sent) if sent else None
    tables = importing.opened(records=records, lines=lines, sent=None if sent_mail else sent)
    with connect(settings, Broker.REQUIRED, meanwhile=foreground.load_workers) as session:
        if tables:
            importing.import_tables(session.runtime, tables, Choices())
        if sent_mail:
            click.echo("\n".join(importing.import_mail(session.runtime, sent_mail)), err=True)
        stored = list(store_files(session.runtime.ledger, session.runtime.blobs, files, binding))
        item_ids = [each.item_id for each in stored]
        with printing.progress(len(set(item_ids)), shown=not as_json) as report:
            foreground.work_through(session, item_ids, report)
        with session.runtime.reading() as connection:
            results = (
                {**result, "source": each.source, "duplicate": each.duplicate}
                for each, result in zip(stored, results_of(connection, item_ids), strict=True)
            )
            (printing.json_lines if as_json else printing.results)(results)
            printing.troubles(troubles(connection, item_ids))
        tell_once(session.runtime)


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@AS_SOURCE
def ingest(paths: tuple[str, ...], source: str | None) -> None:
    """Store mail durably, queue it, and return.

    Exit 0 means that it cannot be lost. It prints each item's id and source.
    """
    from ops.session import Broker, configure, connect
    from pipeline.mail.paths import find_files
    from pipeline.stages.intake import store_files

    settings = configure("ingest")
    files, binding = find_files(paths), None if source is None else settings.bindings().named(source)
    new = known = 0
    with connect(settings, Broker.OPTIONAL) as session:
        for each in store_files(session.runtime.ledger, session.runtime.blobs, files, binding):
            click.echo(f"{each.item_id}  {plain(each.source)}" + ("  (duplicate)" if each.duplicate else ""))
            new, known = new + (not each.duplicate), known + each.duplicate
    click.echo(f"Stored {count(new, 'new item')} and {count(known, 'duplicate')}.", err=True)


@click.command()
@click.option("--timeout", type=click.FloatRange(min=0), metavar="SECONDS", help="Exit 1 after this long.")
def wait(timeout: float | None) -> None:
    """Wait until no job is queued, running or waiting to retry.

    It starts no worker.
    """
    from sqlalchemy.exc import DBAPIError

    from ops.fleet import tend_services
    from ops.session import configure, connect
    from pipeline.ledger.depths import count_live

    deadline = time.monotonic() + (math.inf if timeout is None else timeout)
    with connect(configure("wait")) as session:
        while True:
            try:
                with session.runtime.reading() as connection:
                    if not (live := count_live(connection)):
                        return
                standing = f"{count(live, 'job')} to go"
            except DBAPIError:
                standing = "the database out of reach"
                tend_services(session)
            if time.monotonic() >= deadline:
                click.echo(f"postroom: timed out with {standing}", err=True)
                raise SystemExit(1)
            time.sleep(0.25)


COMMANDS = [run, ingest, wait]
