"""The commands that print what is stored."""

import sys

import click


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
def events(after: int) -> None:
    """Print every event, delivered or not, as a JSON line."""
    from ops import printing
    from ops.session import configure, connect
    from pipeline.decisions.delivery.events import read_events

    with connect(configure("events")) as session, session.runtime.engine.connect() as connection:
        printing.json_lines(event.model_dump(mode="json") for event in read_events(connection, after=after))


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


COMMANDS = [export, events, show, handlers]
