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


COMMANDS = [review]
