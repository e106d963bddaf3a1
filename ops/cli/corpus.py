"""The commands for Markdown inboxes. They work on the files, and need no server."""

import math
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from pipeline.core.errors import SetupError

Command = Callable[..., None]


@click.group()
def corpus() -> None:
    """Triage a folder of Markdown captures. CORPUS is its folder, or its name in postroom.toml."""


def _command(name: str) -> Callable[[Command], click.Command]:
    def declare(function: Command) -> click.Command:
        roster = click.option("--roster", type=click.Path(path_type=Path), help="The funders. Remembered by propose.")
        return corpus.command(name)(click.argument("where", metavar="CORPUS")(roster(function)))

    return declare


_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")
_note = click.option("--note", default="", help="Why, for the record.")


@_command("propose")
def propose(where: str, roster: Path | None) -> None:
    """Stamp a suggestion into each capture in the inbox."""
    from ops.corpora import opening, printing

    opened = opening.open_corpus(where, roster)
    printing.proposed(opened.propose())
    printing.tally(opened.listing())


@_command("list")
@_json
@click.option("--set-aside", is_flag=True, help="List what was discarded or merged, and can be restored.")
def list_(where: str, roster: Path | None, as_json: bool, set_aside: bool) -> None:
    """Show what waits, grouped by task."""
    from ops.corpora import opening, printing

    opened = opening.open_corpus(where, roster)
    if set_aside:
        printing.set_aside(opened.set_aside(), as_json=as_json)
    else:
        printing.listing(opened.listing(), as_json=as_json)


@_command("apply")
@click.argument("capture", required=False)
@click.option("--to", "targets", multiple=True, help="File it under this slug or _domain/TOPIC. Twice copies it.")
@click.option("--dry-run", is_flag=True, help="Show what is auto-routable, and change nothing.")
@_note
def apply(
    where: str, roster: Path | None, capture: str | None, targets: tuple[str, ...], dry_run: bool, note: str
) -> None:
    """Apply every auto-routable suggestion, or that of one CAPTURE."""
    from ops.corpora import opening, printing

    if capture and dry_run:
        raise click.UsageError("--dry-run takes no CAPTURE")
    if capture:
        _decide(where, roster, capture, None, targets=targets, note=note)
        return
    if targets or note:
        raise click.UsageError("--to and --note need a CAPTURE")
    opened = opening.open_corpus(where, roster)
    if dry_run:
        printing.auto_routable(opened.listing())
        return
    printing.outcome(opened.apply_all(by=opening.user()), otherwise="Nothing was filed.")
    printing.outcome(opened.purge())


@_command("merge")
@click.argument("capture")
@click.option("--into", help="The original's path in the corpus, if not the suggested one.")
@_note
def merge(where: str, roster: Path | None, capture: str, into: str | None, note: str) -> None:
    """Note a duplicate in its original, and move it to _merged/."""
    _decide(where, roster, capture, "merge", targets=(into,) if into else (), note=note)


def _decide(where: str, roster: Path | None, capture: str, action: str | None, **more: Any) -> None:
    from ops.corpora import opening, printing
    from pipeline.corpus.api import Action, Decision

    opened = opening.open_corpus(where, roster)
    path = opening.path_in(opened, capture, set_aside=action == Action.RESTORE)
    printing.outcome(opened.decide(Decision(path, Action(action) if action else None, **more), by=opening.user()))


def _declare(action: str, summary: str) -> None:
    def command(where: str, roster: Path | None, capture: str, note: str) -> None:
        _decide(where, roster, capture, action, note=note)

    command.__doc__ = summary
    _command(action.replace("_", "-"))(click.argument("capture")(_note(command)))


_declare("keep_separate", "Say that a capture is no duplicate, and propose again.")
_declare("discard", "Move a capture to _discarded/, for 30 days.")
_declare("keep", "Say that a capture is not noise, and propose again.")
_declare("restore", "Bring a discarded or merged capture back to the inbox.")
_declare("flag", "Pin a capture for 14 days, or renew its flag.")
_declare("unflag", "Take a flag off.")


@_command("extract")
@click.argument("captures", nargs=-1)
@click.option("--ask-password", is_flag=True, help="Ask for the password of locked PDFs.")
def extract(where: str, roster: Path | None, captures: tuple[str, ...], ask_password: bool) -> None:
    """Fill empty bodies with their PDFs' text, and propose again."""
    from ops.corpora import opening, printing

    opened = opening.open_corpus(where, roster)
    paths = [opening.path_in(opened, each) for each in captures] or None
    password = click.prompt("Password", hide_input=True, err=True) if ask_password else None
    done = opened.extract(paths, by=opening.user(), password=password)
    printing.outcome(done, otherwise="Nothing was extracted.")
    sys.exit(bool(paths and done.problems))


@_command("add")
@click.argument("files", nargs=-1, required=True)
@click.option("--title", help="For one file: its title.")
@click.option("--url", help="For one file: where it came from. It is recorded, not fetched.")
def add(where: str, roster: Path | None, files: tuple[str, ...], title: str | None, url: str | None) -> None:
    """Copy local files into the inbox as captures, and propose."""
    from ops.corpora import opening, printing

    opened, paths = opening.open_corpus(where, roster), [opening.local_file(each) for each in files]
    if len(paths) > 1 and (title or url):
        raise click.UsageError("--title and --url describe one file")
    done = opened.add(paths, by=opening.user(), title=title, url=url)
    printing.outcome(done)
    sys.exit(bool(done.problems))


@_command("undo")
@click.argument("batch", required=False)
def undo(where: str, roster: Path | None, batch: str | None) -> None:
    """Take back a BATCH, or the last one."""
    from ops.corpora import opening, printing

    done = opening.open_corpus(where, roster).undo(batch, by=opening.user())
    printing.outcome(done)
    sys.exit(bool(done.problems))


@_command("log")
@_json
def log(where: str, roster: Path | None, as_json: bool) -> None:
    """Print the audit log."""
    from ops.corpora import opening, printing

    printing.audit(opening.open_corpus(where, roster).audit(), as_json=as_json)


@_command("purge")
def purge(where: str, roster: Path | None) -> None:
    """Delete what was discarded over 30 days ago. apply and watch do this too."""
    from ops.corpora import opening, printing

    printing.outcome(opening.open_corpus(where, roster).purge(), otherwise="Nothing is due.")


@_command("rules")
def rules(where: str, roster: Path | None) -> None:
    """Check the corpus's discard rules, or write the standard ones there to be edited."""
    from ops.corpora import opening

    click.echo(f"The rules are sound. Edit them in {opening.open_corpus(where, roster).editable_rules()}")


@_command("watch")
@click.option("--apply", "applies", is_flag=True, help="Apply what is auto-routable too.")
@click.option("--interval", type=click.FloatRange(0.05, 3600), default=1.0, show_default=True, help="Seconds.")
def watch(where: str, roster: Path | None, applies: bool, interval: float) -> None:
    """Propose for new captures, and for all when the roster changes, until stopped."""
    from ops.corpora import opening, printing
    from pipeline.corpus.watching import Watcher

    if math.isnan(interval):
        raise click.UsageError("--interval must be a number")
    opened = opening.open_corpus(where, roster)
    opened.roster()
    watcher, news = Watcher(opened, apply=applies), printing.News()
    printing.warn(f"Watching {opened.folder.root}. Ctrl-C stops.")
    try:
        while True:
            try:
                news.tell(watcher.look())
            except (SetupError, OSError) as error:
                printing.warn(str(error))
            time.sleep(interval)
    except KeyboardInterrupt:
        return


COMMANDS = [corpus]
