"""The commands for the systems that get events."""

import json
from dataclasses import asdict
from datetime import datetime

import click

from ops.cli.options import moment
from ops.words import count, plain


@click.group()
def subscribers() -> None:
    """The systems that get events. To retry one's failures: postroom replay --subscriber NAME."""


@subscribers.command("list")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")
def list_subscribers(as_json: bool) -> None:
    """Show what each subscriber wants, and how many of its events wait or have failed."""
    from ops.session import configure, connect
    from pipeline.admin.deliveries import Backlog, backlogs

    with connect(configure("subscribers")) as session, session.runtime.reading() as connection:
        wanted, found = session.runtime.subscribers, backlogs(connection)
    for name in dict.fromkeys([*wanted, *found]):
        backlog, own = found.get(name, Backlog()), wanted.get(name)
        if as_json:
            line = {"name": name, "kind": own and own.kind, "actions": own.actions if own else [], **asdict(backlog)}
            click.echo(json.dumps(line))
        else:
            what = f"{own.kind}\t{' '.join(own.actions)}" if own else "not in the settings\t"
            numbers = f"{backlog.waiting} waiting\t{backlog.failed} failed"
            click.echo(f"{name}\t{what}\t{numbers}\t{plain(backlog.trouble)}".rstrip())


@subscribers.command()
@click.argument("name")
@click.option("--all", "everything", is_flag=True, help="From the first event on.")
@click.option("--after", type=click.IntRange(0, 2**53), metavar="SEQUENCE", help="Only events after this one.")
@click.option("--since", type=moment, metavar="WHEN", help="Only events since then: 30d, or a time in UTC.")
@click.option("--until", type=moment, metavar="WHEN", help="Only events before then.")
@click.option("--again", is_flag=True, help="Also those that it has had, or that failed or were dropped.")
@click.option("--dry-run", is_flag=True, help="Count the events, and send nothing.")
def send(
    name: str,
    everything: bool,
    after: int | None,
    since: datetime | None,
    until: datetime | None,
    again: bool,
    dry_run: bool,
) -> None:
    """Send a subscriber the past events that it wants and has not had."""
    if not (everything or since or until or after is not None):
        raise click.UsageError("Say which events: --all, --since, --until or --after.")
    from ops.session import configure, connect
    from pipeline.admin.deliveries import Past, count_past, send_past
    from pipeline.core.audit import COMMAND_LINE

    past = Past(after or 0, since, until, again)
    with connect(configure("subscribers")) as session:
        engine, wanted = session.runtime.engine, session.runtime.subscribers
        if dry_run:
            click.echo(f"Would send {count(count_past(engine, wanted, name, past), 'event')} to {name}.")
        else:
            click.echo(f"Queued {count(send_past(engine, wanted, name, past, by=COMMAND_LINE), 'event')} for {name}.")


@subscribers.command()
@click.argument("name")
def drop(name: str) -> None:
    """Give up on a subscriber's waiting and failed deliveries. The events stay stored."""
    from ops.session import configure, connect
    from pipeline.admin import deliveries
    from pipeline.core.audit import COMMAND_LINE

    with connect(configure("subscribers")) as session:
        dropped = deliveries.drop(session.runtime.engine, name, by=COMMAND_LINE)
    click.echo(f"Dropped {count(dropped, 'event')} for {name}.")


@subscribers.command()
@click.argument("name")
def test(name: str) -> None:
    """Send a trial message to a subscriber of the kind apprise."""
    from ops.session import configure, connect
    from pipeline.review.telling.notifier import Notifier
    from pipeline.review.telling.wording import Text

    with connect(configure("subscribers")) as session:
        sender = session.runtime.senders.to(name) if name in session.runtime.subscribers else None
        if not isinstance(sender, Notifier):
            raise click.UsageError(
                f"No subscriber of the kind apprise is named {name}. `postroom doctor` tries others."
            )
        sender.say(Text("postroom: a trial", f"Notices arrive here.\n{session.runtime.settings.console_address()}/"))
    click.echo(f"Sent a trial message to {name}.")


@subscribers.command()
def schema() -> None:
    """Print the JSON Schema of an event."""
    from pipeline.decisions.delivery.events import json_schema

    click.echo(json.dumps(json_schema(), indent=2))


COMMANDS = [subscribers]
