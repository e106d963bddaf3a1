"""The command that measures postroom on labelled mail."""

from pathlib import Path

import click

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command("eval")
@click.argument("folder", type=click.Path(exists=True, path_type=Path))
@click.option("--settings", type=FILE, metavar="TOML", help="Use this file in place of postroom.toml.")
@click.option("--against", type=FILE, help="Compare with a saved report, or with a run on another .toml file.")
@click.option("--save", type=click.Path(dir_okay=False, writable=True, path_type=Path), help="Save the report there.")
@click.option("--json", "as_json", is_flag=True, help="Print it as JSON.")
@click.option("--misses", is_flag=True, help="List every miss, and not only the errors.")
@click.option("--strict", is_flag=True, help="Exit 1 if any wrong_ figure is above 0.")
@click.option(
    "--patience",
    type=click.FloatRange(0, 86400),
    default=120,
    show_default=True,
    metavar="SECONDS",
    help="How long a provider's pause to sit out.",
)
def evaluate(
    folder: Path,
    settings: Path | None,
    against: Path | None,
    save: Path | None,
    as_json: bool,
    misses: bool,
    strict: bool,
    patience: float,
) -> None:
    """Score labelled mail: automation, errors, calibration and cost.

    It runs in a throw-away home with your settings, rules and handlers, and reaches neither your database nor your
    subscribers. FOLDER holds expected.jsonl. A saved report may stand in its place.
    """
    from ops import printing
    from ops.evaluation import showing
    from ops.evaluation.sides import plan
    from ops.session import configure
    from pipeline.admin.evaluation.comparing import compare

    if save and not save.parent.is_dir():
        raise click.BadParameter(f"the folder {save.parent} does not exist", param_hint="--save")
    configure("eval")
    run, baseline = plan(folder, settings, against, patience=patience, shown=not as_json)
    report = run()
    if save:
        save.write_text(report.model_dump_json(indent=1) + "\n", "utf-8")
    comparison = compare(baseline(), report) if baseline else None
    if as_json:
        printing.json_lines([(comparison or report).model_dump(mode="json")])
    elif comparison:
        showing.show_comparison(comparison)
    else:
        showing.show_report(report, misses=misses)
    raise SystemExit(int(strict and report.has_errors))


COMMANDS = [evaluate]
