"""The commands that import what the business knows."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from ops.words import count

if TYPE_CHECKING:
    from pipeline.records.importing import Imported


@click.group()
def records() -> None:
    """The orders, lots, shipments and other records that mail is about."""


@click.group()
def lines() -> None:
    """What each order is for, and how much of it has come."""


@click.group()
def sent() -> None:
    """The mail that we sent, by which replies find their record."""


@records.command("import")
@click.argument("csv", type=click.Path(path_type=Path))
def import_records(csv: Path) -> None:
    """Add or update records. The columns are kind, reference, parent, aliases and parties."""
    from ops.session import Broker, configure, connect
    from pipeline.records import importing, rows

    settings, sheet = configure("import"), rows.read_records(csv)
    with connect(settings, Broker.OPTIONAL) as session, session.runtime.transaction() as transaction:
        imported = importing.import_records(transaction, sheet)
    _tell("Records", imported)


@lines.command("import")
@click.argument("csv", type=click.Path(path_type=Path))
@click.option("--replace", is_flag=True, help="Remove the other lines of each record that the file names.")
def import_lines(csv: Path, replace: bool) -> None:
    """Add or update lines and receipts."""
    from ops.session import Broker, configure, connect
    from pipeline.records import importing, rows

    settings, sheet = configure("import"), rows.read_lines(csv)
    with connect(settings, Broker.OPTIONAL) as session, session.runtime.transaction() as transaction:
        imported = importing.import_lines(transaction, sheet, replace=replace)
    _tell("Lines", imported)


@sent.command("import")
@click.argument("csv", type=click.Path(path_type=Path))
def import_sent(csv: Path) -> None:
    """Add or update sent mail. The columns are message_id, template, reference and to."""
    from ops.session import Broker, configure, connect
    from pipeline.records import importing, rows

    settings, sheet = configure("import"), rows.read_sent(csv)
    with connect(settings, Broker.OPTIONAL) as session, session.runtime.transaction() as transaction:
        imported = importing.import_sent(transaction, sheet)
    _tell("Sent mail", imported)


def _tell(what: str, imported: "Imported") -> None:
    again = f" Matching {count(imported.rematched, 'waiting item')} again." if imported.rematched else ""
    click.echo(f"{what}: {imported.added} added, {imported.updated} updated, {imported.unchanged} unchanged.{again}")


COMMANDS = [records, lines, sent]
