"""The commands that print what is stored."""

import sys
from datetime import datetime
from pathlib import Path

import click

from ops.words import count, plain


@click.command()
@click.option("--format", "form", type=click.Choice(["jsonl", "csv", "xlsx"]), default="jsonl", show_default=True)
def export(form: str) -> None:
    """Print a result for every stored item."""
    if form == "xlsx" and sys.stdout.isatty():
        raise click.UsageError("A workbook cannot be shown in a terminal. Send it to a file: > results.xlsx")
    from ops import printing, spreadsheets
    from ops.session import configure, connect
    from pipeline.admin.item_results import all_results

    with connect(configure("export")) as session, session.runtime.engine.connect() as connection:
        results = all_results(connection.execution_options(isolation_level="REPEATABLE READ"))
        if form == "jsonl":
            printing.json_lines(results)
        else:
            (spreadsheets.write_csv if form == "csv" else spreadsheets.write_xlsx)(results, sys.stdout.buffer)


@click.command()
@click.option("--after", type=click.IntRange(0, 2**63 - 1), default=0, metavar="SEQUENCE", help="Only later events.")
@click.option("--action", "actions", multiple=True, metavar="PATTERN", help="Only these. Notices need 'postroom.*'.")
def events(after: int, actions: tuple[str, ...]) -> None:
    """Print every action's event, delivered or not, as a JSON line."""
    from ops import printing
    from ops.session import configure, connect
    from pipeline.admin.feed import read_all

    with connect(configure("events")) as session, session.runtime.engine.connect() as connection:
        found = read_all(connection, after=after, actions=actions)
        printing.json_lines(event.model_dump(mode="json") for event in found)


@click.command()
@click.option("--on", type=click.DateTime(["%Y-%m-%d"]), metavar="DATE", help="As of this day, such as 2026-03-14.")
@click.option("--json", "as_json", is_flag=True, help="Print a JSON line for each point.")
def attention(on: datetime | None, as_json: bool) -> None:
    """List what is unanswered, late, due or missing, today or as of another day."""
    from ops import printing
    from ops.session import configure, connect
    from pipeline.review.book.attention import Wanted, faults, open_points

    with connect(configure("attention")) as session:
        session.runtime.keeper.catch_up()
        day = on.date() if on else session.runtime.settings.attention.today()
        with session.runtime.reading() as connection:
            points, failures = open_points(connection, Wanted(day)), faults(connection)
    if as_json:
        printing.json_lines(point.told() for point in points)
    else:
        printing.points([point.told() for point in points], day)
    for fault, records in failures.items():
        click.echo(plain(f"{fault} on {count(records, 'record')}, whose points may be incomplete."), err=True)


@click.command()
@click.argument("item", metavar="ID")
@click.option("--json", "as_json", is_flag=True, help="Print it as JSON.")
def show(item: str, as_json: bool) -> None:
    """Tell one mail's story, stage by stage. The start of its id is enough."""
    from ops import printing, story_text
    from ops.session import configure, connect
    from pipeline.admin.item_results import find_item
    from pipeline.admin.item_story import story_of

    with connect(configure("show")) as session, session.runtime.reading() as connection:
        story = story_of(connection, find_item(connection, item))
    if as_json:
        printing.json_lines([story])
    else:
        click.echo("\n".join(story_text.tell(story)))


@click.command()
@click.argument("reference")
@click.argument("file", required=False, type=click.Path(path_type=Path, dir_okay=False))
@click.option("--masked", is_flag=True, help="As a viewer gets it: the index alone, with long numbers masked.")
def bundle(reference: str, file: Path | None, masked: bool) -> None:
    """Write a ZIP for an auditor: the mail, events and decisions of a record and those under it.

    FILE must be new. Left out, it is named after the record and the day.
    """
    from ops.bundle import SUMS, Bundle
    from ops.session import configure, connect
    from pipeline.admin.evidence import scope_of
    from pipeline.core.audit import COMMAND_LINE
    from pipeline.review.accounts import Role, User

    with connect(configure("bundle")) as session:
        with session.runtime.reading() as connection:
            scope = scope_of(connection, reference)
        made = Bundle(session.runtime, scope, User(COMMAND_LINE, Role.VIEWER if masked else Role.ADMIN))
        file = file or Path(made.name)
        with file.open("xb") as target:
            try:
                target.writelines(made)
                target.flush()
            except BaseException:
                file.unlink()
                raise
    contents = f"{count(len(scope.members), 'record')}, {count(len(scope.item_ids), 'mail')}"
    click.echo(plain(f"Wrote {file}: {contents} and {count(made.included, 'file')}."))
    click.echo(f"The SHA-256 of its {SUMS} is {made.seal}.")
    if made.withheld and not masked:
        lost = f", of which the store has lost or damaged {made.lost}" if made.lost else ""
        click.echo(f"Left out {count(made.withheld, 'file')}{lost}. The index says which, and why.", err=True)
    if made.lost:
        sys.exit(1)


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print a JSON line for each handler.")
def handlers(as_json: bool) -> None:
    """List the handlers, with their packs, their actions and the templates that they claim."""
    from ops import printing
    from ops.session import configure
    from pipeline.meaning.registry import packs_for

    found = [
        {
            "pack": pack,
            "category": handler.category,
            "description": handler.description,
            "templates": list(handler.templates),
            "actions": [
                {"name": action.name, "fields": list(action.fields), "roles": list(action.roles)}
                for action in handler.actions
            ],
        }
        for pack, loaded in packs_for(configure("handlers")).items()
        for handler in loaded
    ]
    (printing.json_lines if as_json else printing.handlers)(found)


COMMANDS = [export, events, attention, show, bundle, handlers]
