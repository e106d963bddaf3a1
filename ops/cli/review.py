"""The commands on people's decisions."""

from pathlib import Path

import click


@click.group()
def review() -> None:
    """What people have decided in the console."""


@review.command()
@click.argument("folder", type=click.Path(path_type=Path))
def export(folder: Path) -> None:
    """Write the decided mail and its labels to a new FOLDER, as a set for `postroom eval`."""
    from ops.session import configure, connect
    from ops.words import count
    from pipeline.admin.evaluation import exporting

    with connect(configure("review")) as session:
        written = exporting.export(session.runtime.engine, session.runtime.blobs, session.runtime.policy, folder)
    click.echo(f"Wrote {count(written, 'labelled mail')} to {folder}.")


@review.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--examples", type=click.IntRange(0), metavar="N", help="Start from each action's first N examples.")
@click.option("--json", "as_json", is_flag=True, help="Print a JSON object for each point.")
def curve(folder: Path, examples: int | None, as_json: bool) -> None:
    """Show how much better a labelled FOLDER is read as its labels are given as decisions.

    Like `postroom eval`, it runs in a throw-away home. No mail is scored by a reader that has learnt from it.
    """
    from dataclasses import asdict

    from ops import printing
    from ops.evaluation import running, showing
    from ops.session import configure
    from pipeline.admin.evaluation.labels import read_labels
    from pipeline.meaning.registry import packs_for

    settings = configure("review")
    packs_for(settings)
    points = running.learning_curve(
        folder, read_labels(folder), settings, examples=examples, patience=0, shown=not as_json
    )
    if as_json:
        printing.json_lines(map(asdict, points))
    else:
        showing.show_curve(points)


COMMANDS = [review]
