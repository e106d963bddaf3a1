"""The commands that set a home up, and check it."""

import json
from collections import Counter
from dataclasses import asdict

import click

from ops.words import count, plain

_COLOURS = {"ok": "green", "warn": "yellow", "fail": "red"}


@click.command()
@click.option("--print", "only_print", is_flag=True, help="Print it, and write nothing.")
def init(only_print: bool) -> None:
    """Write a commented postroom.toml into the home. One that is there is never overwritten."""
    from ops import starter
    from pipeline.core.settings.load import find_home

    if only_print:
        click.echo(starter.text(), nl=False)
    else:
        click.echo(f"Wrote {starter.write(find_home())}. Edit it, then run: postroom doctor")


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")
def doctor(as_json: bool) -> None:
    """Try every connection that the settings name, and say how to mend what fails.

    It takes no mail and sends no event. It exits 1 if anything fails.
    """
    from ops.doctor import examine
    from ops.session import configure

    levels: Counter[str] = Counter()
    for finding in examine(configure("doctor")):
        levels[finding.level] += 1
        mark = click.style(f"{finding.level:4}", fg=_COLOURS[finding.level])
        click.echo(json.dumps(asdict(finding)) if as_json else f"{mark}  {finding.name}: {plain(finding.detail)}")
    click.echo(f"{count(levels['fail'], 'failure')}, {count(levels['warn'], 'warning')}.", err=True)
    raise SystemExit(1 if levels["fail"] else 0)


COMMANDS = [init, doctor]
