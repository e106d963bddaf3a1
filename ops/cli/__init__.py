"""The `postroom` command. Each command imports what it needs when it runs, so that `--help` is quick."""

import gc
import os
import signal
import sys

import click

from ops.cli import (
    care,
    corpus,
    deploy,
    evaluate,
    fleet,
    mail,
    reports,
    review,
    setup,
    sources,
    steering,
    subscribers,
    tables,
    tokens,
    users,
)
from pipeline.core.errors import SetupError, StageError
from pipeline.core.version import VERSION

SECTIONS = {
    "Set up": [*setup.COMMANDS, *tables.COMMANDS],
    "Read mail": [*mail.COMMANDS, *reports.COMMANDS],
    "Connect": [*sources.COMMANDS, *subscribers.COMMANDS, *tokens.COMMANDS],
    "Review and measure": [*users.COMMANDS, *review.COMMANDS, *corpus.COMMANDS, *evaluate.COMMANDS],
    "Run the fleet": [*fleet.COMMANDS, *deploy.COMMANDS],
    "Steer it": steering.COMMANDS,
    "Look after its data": care.COMMANDS,
}


class SectionedGroup(click.Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """Each with the whole of its first sentence, which click would cut short."""
        width = max(map(len, self.commands))
        for title, commands in SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl([(f"{each.name:{width}}", each.get_short_help_str(200)) for each in commands])


@click.group(
    cls=SectionedGroup,
    commands=[command for commands in SECTIONS.values() for command in commands],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
@click.version_option(VERSION, prog_name="postroom")
def postroom() -> None:
    """Reads a business's inbound mail, and publishes actions for the systems that own them."""


def main() -> None:
    # Imports and batches make many small values, and the collector would go through them again and again.
    gc.set_threshold(20_000)
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    # As Ctrl-C does, this lets a command stop what it started.
    signal.signal(signal.SIGTERM, lambda number, _frame: sys.exit(128 + number))
    try:
        postroom(prog_name="postroom")
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except Exception as error:
        if (cause := _cause_of(error)) is None:
            raise
        click.echo(f"postroom: {cause}", err=True)
        sys.exit(2)


def _cause_of(error: Exception) -> str | None:
    """What to tell the operator, unless the error is a fault of ours."""
    if isinstance(error, SetupError | StageError):
        return str(error)
    if isinstance(error, OSError):
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    from sqlalchemy.exc import DBAPIError

    from pipeline.core.database import cause_of

    return f"the database failed: {cause_of(error)}" if isinstance(error, DBAPIError) else None
