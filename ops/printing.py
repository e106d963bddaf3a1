"""What the commands print. Results go to standard output, and progress to standard error."""

import json
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import date, timedelta
from pathlib import PurePath
from typing import Any

from rich import box
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn
from rich.table import Column, Table
from rich.text import Text

from ops.words import count, pairs, plain
from pipeline.core import downloads
from pipeline.ledger.depths import Trouble

Json = Mapping[str, Any]

_COLOURS = {"done": "green", "review": "yellow", "failed": "red", "pending": "blue"}
#: The width of a table that goes to a file or a pipe.
WIDTH = 150


def json_lines(values: Iterable[Json]) -> None:
    for value in values:
        # ASCII, so that no reader splits a line at a Unicode line separator in a subject.
        sys.stdout.write(json.dumps(value, default=str) + "\n")
    sys.stdout.flush()


@contextmanager
def progress(total: int, *, shown: bool) -> Iterator[Callable[[int], None]]:
    """Yields a function that takes the number of items still at work."""
    columns = ("Reading", BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    # No thread and no redirection, since workers are forked while it shows.
    still: dict[str, Any] = {"auto_refresh": False, "redirect_stdout": False, "redirect_stderr": False}
    with Progress(*columns, console=Console(stderr=True), disable=not shown, **still) as bar:
        task = bar.add_task("", total=total)
        yield lambda busy: bar.update(task, completed=total - busy, refresh=not downloads.is_drawing())


def points(found: Sequence[Json], day: date) -> None:
    table = _table(Column("Kind", no_wrap=True), Column("Date", no_wrap=True), "Record", "Party", "What")
    for point in sorted(found, key=lambda each: each["kind"]):
        summary = point["summary"] + (f". Mail {point['waiting'][:8]} waits for review" if point["waiting"] else "")
        cells = (point["reference"], point["party"], summary)
        table.add_row(point["kind"], str(point["date"]), *map(_text, cells))
    kinds = ", ".join(f"{number} {kind}" for kind, number in sorted(Counter(each["kind"] for each in found).items()))
    _print(*([table] if found else []), f"On {day}: {kinds or 'nothing is open'}.")


def results(found: Iterable[Json]) -> None:
    table = _table(Column("Id", no_wrap=True), "Mail", "About", Column("State", no_wrap=True), "Outcome")
    states: Counter[str] = Counter()
    for result in found:
        states[result["state"]] += 1
        anchors = [each["anchor"] for each in (result, *result["actions"], *result["proposed"]) if each["anchor"]]
        mail = Text(plain(PurePath(result["source"]).name), "dim")
        table.add_row(
            result["id"][:8],
            Text.assemble(plain(result["subject"]), "\n", mail) if result["subject"] else mail,
            _text(*dict.fromkeys(anchor["reference"] for anchor in anchors)),
            Text(result["state"], _COLOURS[result["state"]]),
            _text(*_outcome(result)),
        )
    tally = ", ".join(f"{states[state]} {state}" for state in _COLOURS if states[state])
    ending = f"{count(states.total(), 'item')}: {tally}. `postroom show ID` tells the story of one."
    _print(*([table, ending] if states else ["There was nothing to read."]))


def _outcome(result: Json) -> Iterator[str]:
    if result["duplicate"]:
        yield "(stored before)"
    for action in result["actions"]:
        yield f"{action['name']}  {pairs(action['payload'])}"
    for action in result["proposed"]:
        yield f"proposed: {action['name']}  {pairs(action['payload'])}"
    if result["reason"]:
        yield result["reason"]
    for document in result["documents"]:
        name = document["filename"] or "A document"
        if document["state"] in ("review", "quarantined", "failed") and not (result["reason"] or "").startswith(name):
            yield f"{name}: {document['state']} ({document['reason']})"


def troubles(found: Iterable[Trouble]) -> None:
    for each in found:
        standing = "failed" if each.failed else "still retrying"
        sys.stderr.write(f"{count(each.jobs, f'{each.stage} job')} {standing}: {each.summary or 'not yet tried'}\n")


def status(found: Json) -> None:
    queues = _table("Queue", *(Column(name, justify="right") for name in ("Depth", "Oldest", "Failed", "Pools")))
    for name, queue in found["queues"].items():
        figures = (queue["depth"], f"{queue['oldest_seconds']} s", queue["failed"], found["listening"][name])
        queues.add_row(name, *map(str, figures))
    lines = [f"{name}: {url}" for name, url in found["urls"].items()]
    lines += [f"{name} is paused." for name in found["paused"]]
    lines += [f"{name} is scaled to {size}." for name, size in found["scaled"].items()]
    lines += [f"Outage in {each['lane'] or each['stage']}: {each['summary']}" for each in found["outages"]]
    lines += [f"Models: {each['summary']}." for each in (*found["model_waits"], *found["model_standings"])]
    lines += map(_source, found["sources"])
    lines += [
        f"Notices to {name}: {each['waiting']} waiting, {each['failed']} failed. {each['trouble']}."
        for name, each in found["notices"].items()
        if each["trouble"]
    ]
    if found["processes"]:
        lines.append("Processes: " + pairs({each["name"]: each["pid"] for each in found["processes"]}))
    lines.append(f"Not up: {', '.join(found['missing'])}." if found["missing"] else "Every process is up.")
    _print(queues, *lines)


def _source(state: Json) -> str:
    seconds = state["fetched_seconds_ago"]
    fetched = "no good fetch yet" if seconds is None else f"last good fetch {timedelta(seconds=seconds)} ago"
    failing = f" Failing: {state['error']}." if state["failing_since"] else ""
    return plain(f"Source {state['name']}: {fetched}.{failing}")


def handlers(found: Sequence[Json]) -> None:
    table = _table(Column("Pack", no_wrap=True), Column("Category", no_wrap=True), "Actions", "Templates")
    for handler in found:
        actions = (f"{each['name']} ({', '.join(each['fields'])})".removesuffix(" ()") for each in handler["actions"])
        table.add_row(_text(handler["pack"]), _text(handler["category"]), _text(*actions), _text(*handler["templates"]))
    _print(table)


def _table(*columns: Column | str) -> Table:
    folding = (Column(column, overflow="fold") if isinstance(column, str) else column for column in columns)
    return Table(*folding, box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)


def _text(*lines: object) -> Text:
    return Text("\n".join(map(plain, lines)))


def _print(*parts: Table | str) -> None:
    console = Console(width=None if sys.stdout.isatty() else WIDTH, markup=False, emoji=False, highlight=False)
    for part in parts:
        console.print(part, *([""] if isinstance(part, Table) and len(parts) > 1 else []))
