"""The commands that import what the business knows."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click


@click.group()
def records() -> None:
    """The orders, lots, shipments and other records that mail is about."""


@click.group()
def lines() -> None:
    """What each order is for, and how much of it has come."""


@click.group()
def sent() -> None:
    """The mail that we sent, by which replies find their record."""


def _table(command: Callable[..., None]) -> Callable[..., None]:
    options = [
        click.argument("path", metavar="FILE", type=click.Path(path_type=Path)),
        click.option("--accept", is_flag=True, help="Accept the proposed columns, and save them for next time."),
        click.option("--column", multiple=True, metavar="TITLE=USE", help="Say what a column holds."),
        click.option("--sheet", metavar="NAME", help="The sheet to read, where a workbook has several tables."),
        click.option("--decimal", type=click.Choice(["point", "comma"]), help="The decimal mark, if nothing shows it."),
        click.option("--dates", type=click.Choice(["dmy", "mdy"]), help="The order of dates, if nothing shows it."),
    ]
    for option in reversed(options):
        command = option(command)
    return command


@records.command("import")
@_table
@click.option("--kind", help="The kind of the new records, where no column gives it.")
def import_records(**given: Any) -> None:
    """Add or update records, from a CSV file or a workbook.

    The columns are kind, reference, parent, aliases and parties. For other titles, a use is proposed.
    """
    _import("records", **given)


@lines.command("import")
@_table
@click.option("--replace", is_flag=True, help="Remove the other lines of each record that the file names.")
def import_lines(**given: Any) -> None:
    """Add or update lines and receipts, from a CSV file or a workbook.

    The columns are reference, line, code, description, quantity, unit, unit_price, due_date and received. For other
    titles, a use is proposed.
    """
    _import("lines", **given)


@sent.command("import")
@_table
def import_sent(path: Path, **given: Any) -> None:
    """Add or update sent mail, from a table or from the mail itself.

    FILE is a table of message_id, template, reference, to and sent_at, or else an .eml, .msg or mbox file, or a folder.
    """
    from ops.importing import import_mail
    from ops.session import Broker, configure, connect
    from pipeline.records.sent import saved_mail

    if (files := saved_mail(path)) is None:
        _import("sent", path, **given)
        return
    with connect(configure("import"), Broker.OPTIONAL) as session:
        click.echo("\n".join(import_mail(session.runtime, files)))


def _import(
    what: str, path: Path, accept: bool, column: tuple[str, ...], sheet: str | None, replace: bool = False, **said: Any
) -> None:
    from ops.importing import import_tables
    from ops.session import Broker, configure, connect
    from pipeline.records.columns import Choices, amended
    from pipeline.records.uploads import Upload

    settings, upload, given = (
        configure("import"),
        Upload.open(what, path, sheet=sheet),
        amended(Choices(**said), column),
    )
    with connect(settings, Broker.OPTIONAL) as session:
        click.echo(import_tables(session.runtime, [upload], given, accept=accept, replacing=replace)[0])


COMMANDS = [records, lines, sent]
