"""What the corpus commands print. Results go to standard output, and problems to standard error."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict

import click

from ops.printing import json_lines
from ops.words import count, plain
from pipeline.corpus.api import Action, Entry, Item, Listing, Outcome
from pipeline.corpus.errors import FileProblem
from pipeline.corpus.filing.purging import SetAside
from pipeline.corpus.proposing.stamping import Stamped
from pipeline.corpus.watching import Round
from pipeline.review.triage.tasks import Group

_COLOURS = {Group.FLAG: "magenta", Group.AUTO_ROUTABLE: "green", Group.SUGGESTED: "yellow", Group.DISCARD: "red"}


def warn(text: str) -> None:
    click.echo("\n".join(map(plain, text.split("\n"))), err=True)


def problems(found: Iterable[FileProblem]) -> None:
    for problem in found:
        warn(plain(f"Left alone: {problem.path}: {problem.cause}"))


def proposed(result: Stamped) -> None:
    problems(result.problems)
    withdrawn = f", withdrew {len(result.withdrawn)}" if result.withdrawn else ""
    weaker = f", and logged {count(len(result.weaker), 'weaker one')}" if result.weaker else ""
    click.echo(f"Stamped {count(len(result.stamped), 'suggestion')}{withdrawn}{weaker}.")


def tally(found: Listing) -> None:
    parts = [f"{len(items)} {group.label.lower()}" for group, items in found.groups.items() if items]
    click.echo(f"Waiting: {', '.join(parts)}." if parts else "Nothing waits.")


def listing(found: Listing, *, as_json: bool) -> None:
    problems(found.problems)
    if as_json:
        json_lines(asdict(item) for items in found.groups.values() for item in items)
        return
    for group, items in found.groups.items():
        _group(group, items)
    tally(found)
    if found.notice:
        click.echo(found.notice)


def auto_routable(found: Listing) -> None:
    _group(Group.AUTO_ROUTABLE, found.groups[Group.AUTO_ROUTABLE])
    click.echo(f"{count(len(found.groups[Group.AUTO_ROUTABLE]), 'capture')} would be filed.")


def _group(group: Group, items: Sequence[Item]) -> None:
    if not items:
        return
    click.secho(f"{group.label} ({len(items)})", fg=_COLOURS.get(group, "cyan"), bold=True)
    for item in items:
        suggestion = item.suggestion
        targets = f"  -> {' or '.join(suggestion.targets)}" if suggestion and suggestion.targets else ""
        confidence = f"{item.confidence:.2f}" if suggestion else ""
        click.echo(plain(f"  {confidence:4}  {item.title}{targets}"))
        until = item.flagged_until and f"Flagged until {item.flagged_until:%Y-%m-%d}"
        for line in filter(None, (item.path, suggestion and suggestion.rationale, item.held, until)):
            click.secho(plain(f"        {line}"), dim=True)
    click.echo()


def set_aside(found: Sequence[SetAside], *, as_json: bool) -> None:
    if as_json:
        json_lines(map(asdict, found))
        return
    for each in found:
        fate = f"until {each.purged_at:%Y-%m-%d}" if each.purged_at else "kept"
        click.echo(plain(f"{each.path}  {each.title}  ({fate})"))
    click.echo(f"{count(len(found), 'capture')} can be restored.")


def outcome(done: Outcome, *, otherwise: str | None = None) -> None:
    problems(done.problems)
    for entry in done.entries:
        click.echo(_line(entry))
    if done.entries and done.entries[0].action not in (Action.UNDO, Action.PURGE):
        click.echo(
            f"{count(len(done.entries), 'capture')} in batch {done.batch}. `postroom corpus undo CORPUS` takes it back."
        )
    elif otherwise and not done.entries:
        click.echo(otherwise)
    if done.notice:
        click.echo(done.notice)


def audit(entries: Sequence[Entry], *, as_json: bool) -> None:
    if as_json:
        json_lines(map(asdict, entries))
        return
    for entry in entries:
        who = ":".join(filter(None, (entry.provenance, entry.by)))
        click.echo(
            plain(f"{entry.batch}  {who}  {_line(entry)}{'  (override)' * entry.override}  {entry.note}").rstrip()
        )


def _line(entry: Entry) -> str:
    moved = f" -> {', '.join(entry.now_at)}" if entry.now_at not in ((), (entry.path,)) else ""
    return plain(f"{entry.action.replace('_', ' ')}: {entry.path}{moved}")


class News:
    """Tells what a watch does, and each problem once."""

    def __init__(self) -> None:
        self._told: set[FileProblem] = set()

    def tell(self, done: Round | None) -> None:
        if done is None:
            return
        found = dict.fromkeys([*done.proposed.problems, *done.applied.problems, *done.purged.problems])
        problems(problem for problem in found if problem not in self._told)
        self._told = set(found)
        for path in done.proposed.stamped:
            click.echo(plain(f"propose: {path}"))
        for each in (done.applied, done.purged):
            outcome(Outcome(each.entries))
