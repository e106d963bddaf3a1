"""The commands that steer a running fleet: replay, skip, scale, pause and resume."""

import getpass
import os
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import click

from models.states import Stage
from ops.cli.options import QUEUE, moment
from ops.words import count

if TYPE_CHECKING:
    from pipeline.ledger.replay import Replayed, Selection
    from workers.runtime import Runtime


def choosing_failures(command: Callable[..., None]) -> Callable[..., None]:
    options = [
        click.argument("ids", metavar="[ID]...", nargs=-1),
        click.option("--failed", is_flag=True, help="Every failed job."),
        click.option("--stage", type=QUEUE, help="Only jobs of this stage."),
        click.option("--error", "error_type", metavar="TYPE", help="Only jobs that failed with this error type."),
        click.option("--subscriber", metavar="NAME", help="Only deliveries to this subscriber."),
        click.option("--since", type=moment, metavar="WHEN", help="Only failures since then: 2h, or a time in UTC."),
        click.option("--until", type=moment, metavar="WHEN", help="Only failures before then."),
        click.option("--dry-run", is_flag=True, help="List the jobs, and change nothing."),
        click.option("--by", metavar="NAME", help="Who asks, for the record. By default, the system's user."),
    ]
    for option in reversed(options):
        command = option(command)
    return command


@click.command()
@choosing_failures
@click.option("--from", "start", type=click.Choice(QUEUE.choices[:-1]), help="Repeat the stages from this one on.")
@click.option("--note", help="Why, for the record.")
def replay(dry_run: bool, by: str | None, start: str | None, note: str | None, **choice: Any) -> None:
    """Open failed jobs again, from the stage that failed.

    With --from, items that were done run again too. No action is published twice, and a changed decision goes to
    review.
    """
    _require_a_choice(choice)
    from ops.session import Broker, configure, connect
    from pipeline.ledger import replay as ledger

    with connect(configure("replay"), Broker.OPTIONAL) as session:
        selection, found = _select(session.runtime, **choice)
        if start:
            item_ids = list(selection.item_ids or dict.fromkeys(each.item_id for each in found))
            found = [ledger.Replayed(item_id, Stage(start)) for item_id in item_ids]
        if start and not dry_run:
            found = ledger.repeat(session.runtime.ledger, item_ids, Stage(start), by=by or _user(), note=note)
            for item_id in set(item_ids) - {each.item_id for each in found}:
                click.echo(f"{item_id} is still at work or has been purged, and was left alone.", err=True)
        elif not dry_run:
            found = ledger.replay(session.runtime.ledger, selection, by=by or _user(), note=note)
            if not any(value for name, value in choice.items() if name not in ("failed", "subscriber")):
                _retry_notices(session.runtime, choice["subscriber"], by or _user())
    _tell("Would replay" if dry_run else "Replaying", found)


@click.command()
@choosing_failures
@click.option("--note", required=True, help="Why, for the record.")
def skip(dry_run: bool, by: str | None, note: str, **choice: Any) -> None:
    """Give up on failed jobs. Their mail stays stored, and can still be replayed by its id."""
    _require_a_choice(choice)
    from ops.session import configure, connect
    from pipeline.ledger import replay as ledger

    with connect(configure("skip")) as session:
        selection, found = _select(session.runtime, **choice)
        if not dry_run:
            found = ledger.skip(session.runtime.ledger, selection, by=by or _user(), note=note)
    _tell("Would skip" if dry_run else "Skipped", found)


@click.command()
@click.argument("sizes", metavar="QUEUE=N...", nargs=-1, required=True)
def scale(sizes: tuple[str, ...]) -> None:
    """Resize each pool of a queue, at once and on every host.

    The size holds across restarts. QUEUE=default goes back to the setting.
    """
    wanted = dict(map(_size, sizes))
    from ops.session import configure, connect
    from pipeline.ledger.queues import set_concurrency

    with connect(configure("scale")) as session, session.runtime.engine.begin() as connection:
        for stage, size in wanted.items():
            set_concurrency(connection, stage, size)
    for stage, size in wanted.items():
        click.echo(f"{stage}: {f'{size} at once in each pool' if size else 'as settings say'}")


@click.command()
@click.argument("names", metavar="QUEUE...", type=QUEUE, nargs=-1, required=True)
def pause(names: tuple[str, ...]) -> None:
    """Stop a queue from starting jobs. Mail is still accepted, and waits."""
    _set_paused(names, paused=True)


@click.command()
@click.argument("names", metavar="[QUEUE]...", type=QUEUE, nargs=-1)
def resume(names: tuple[str, ...]) -> None:
    """Let paused queues go on: those named, or all."""
    _set_paused(names or list(Stage), paused=False)


def _set_paused(names: Sequence[str], *, paused: bool) -> None:
    from ops.session import configure, connect
    from pipeline.ledger.queues import set_paused

    with connect(configure("pause")) as session, session.runtime.engine.begin() as connection:
        for name in names:
            set_paused(connection, Stage(name), paused)
    click.echo(f"{'Paused' if paused else 'Running'}: {', '.join(names)}")


def _size(text: str) -> tuple[Stage, int | None]:
    from pipeline.ledger.queues import read_size

    name, _, size = text.partition("=")
    if name not in QUEUE.choices:
        raise click.UsageError(f"There is no queue named {name!r}. The queues are {', '.join(Stage)}.")
    return Stage(name), read_size(Stage(name), size)


def _require_a_choice(choice: dict[str, Any]) -> None:
    if not any(choice.values()):
        raise click.UsageError("Give the ids of items, --failed, or a filter such as --stage.")


def _select(
    runtime: "Runtime", *, ids: Sequence[str], failed: bool, stage: str | None, **filters: Any
) -> tuple["Selection", list["Replayed"]]:
    from pipeline.admin.item_results import find_item
    from pipeline.ledger.replay import Selection, find

    with runtime.reading() as connection:
        item_ids = [find_item(connection, prefix) for prefix in ids]
        selection = Selection(item_ids or None, stage=Stage(stage) if stage else None, **filters)
        return selection, find(connection, selection)


def _retry_notices(runtime: "Runtime", subscriber: str | None, by: str) -> None:
    from pipeline.admin.deliveries import retry_notices

    if retried := retry_notices(runtime.engine, subscriber, by=by):
        click.echo(f"Sending {count(retried, 'notice')} again.", err=True)


def _tell(verb: str, found: Sequence["Replayed"]) -> None:
    for each in found:
        click.echo(f"{each.item_id}  {each.stage}  {each.error_type or ''}".rstrip())
    click.echo(f"{verb} {count(len(found), 'job')}.", err=True)


def _user() -> str:
    try:
        return os.environ.get("SUDO_USER") or getpass.getuser()
    except (KeyError, OSError):
        return f"user {os.getuid()}"


COMMANDS = [replay, skip, scale, pause, resume]
