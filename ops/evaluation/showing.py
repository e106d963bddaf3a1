"""Reports and comparisons, as text."""

import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from ops.printing import WIDTH
from ops.words import count, plain
from pipeline.admin.evaluation.comparing import Comparison
from pipeline.admin.evaluation.curve import Point
from pipeline.admin.evaluation.marks import Measure
from pipeline.admin.evaluation.report import Report
from pipeline.admin.evaluation.tallies import Tally

Part = Table | str

_TALLY_COLUMNS = ("Due", "Automated", "Proposed", "Missed", "Wrong actions", "Wrong proposals")


def show_report(report: Report, *, misses: bool) -> None:
    figures = _table(("Figure", "Value"), ((name, _figure(name, value)) for name, value in report.figures.items()))
    parts: list[Part] = [_title(report), figures, _tallies("Action", report.actions)]
    if misses:
        parts.append(_tallies("Tag", report.tags))
    _print(*parts, _calibration(report), _usage(report), _cost(report), *_faults(report, misses), *_notes(report))


def show_curve(points: Sequence[Point]) -> None:
    def share(value: float | None) -> str:
        return "" if value is None else f"{value:.3f}"

    rows = (
        (f"{one.decisions:,}", share(one.automated), share(one.automated_or_proposed), f"{one.wrong_actions:,}")
        for one in points
    )
    _print(_table(("Decisions", "Automated", "Automated or proposed", "Wrong actions"), rows))


def show_comparison(comparison: Comparison) -> None:
    before, after = comparison.before, comparison.after
    rows = [
        (name.value, _figure(name, old), _figure(name, new), _figure(name, new - old, "+") if new != old else "")
        for name in Measure
        if (old := before.figures.get(name)) is not None and (new := after.figures.get(name)) is not None
    ]
    rows.append(("cost", _dollars(before.cost), _dollars(after.cost), ""))
    actions = (
        (name, *map(_step, _counts(before.actions.get(name)), _counts(after.actions.get(name))))
        for name in sorted(before.actions.keys() | after.actions.keys())
        if before.actions.get(name) != after.actions.get(name)
    )
    verdicts = [change.verdict for change in comparison.changes]
    _print(
        f"Before: {_title(before)}\nAfter:  {_title(after)}",
        _table(("Figure", "Before", "After", "Change"), rows),
        _table(("Action", *_TALLY_COLUMNS), actions),
        f"{count(verdicts.count('worse'), 'mail')} came out worse, and {verdicts.count('better'):,} better.",
        *(
            _entry(f"{each.verdict}: {each.file}", due=each.expected, before=each.before, after=each.after)
            + "".join(f"\n  {'mended' if each.verdict == 'better' else 'fault':8}{plain(one)}" for one in each.faults)
            for each in comparison.changes
        ),
        *_notes(before, "Before"),
        *_notes(after, "After"),
    )


def _title(report: Report) -> str:
    return plain(f"{count(len(report.mails), 'mail')} in {report.folder}, with {report.settings}")


def _tallies(heading: str, tallies: Mapping[str, Tally]) -> Table:
    return _table((heading, *_TALLY_COLUMNS), ((name, *_counts(tally)) for name, tally in tallies.items()))


def _calibration(report: Report) -> Table:
    rows = (
        (
            f"{each.low:.2f} to {each.high:.2f}",
            each.decisions,
            each.right,
            *(f"{share:.3f}" for share in (each.mean_confidence, each.precision, each.at_least)),
        )
        for each in report.calibration
    )
    return _table(("Confidence", "Decisions", "Right", "Mean confidence", "Precision", "At least"), rows)


def _usage(report: Report) -> Table:
    rows = (
        (
            f"{each.step}  {each.model}",
            *(f"{n:,}" for n in (each.calls, each.unanswered, each.cached, each.input_tokens, each.output_tokens)),
            _dollars(each.cost),
        )
        for each in report.usage
    )
    return _table(("Step and model", "Calls", "Unanswered", "Cached", "Tokens in", "Tokens out", "Cost"), rows)


def _cost(report: Report) -> str:
    if not report.usage:
        return "No hosted model was called."
    return f"Models cost {_dollars(report.cost)}, or ${report.cost * 1000 / len(report.mails):,.2f} for 1,000 mails."


def _faults(report: Report, misses: bool) -> Iterator[str]:
    for mail in sorted(report.mails, key=lambda mail: not mail.errors):
        if marks := mail.faults if misses else mail.errors:
            lines = (f"\n  {mark.figure}: {plain(mark.fault)}" for mark in marks)
            yield _entry(mail.file, due=mail.expected, got=mail.got) + "".join(lines)


def _notes(report: Report, heading: str = "Note") -> list[str]:
    return [f"{heading}: {plain(note)}" for note in report.notes]


def _entry(heading: str, **lines: str) -> str:
    return plain(heading) + "".join(f"\n  {name:8}{plain(line)}" for name, line in lines.items())


def _counts(tally: Tally | None) -> list[int]:
    return list(tally.model_dump().values()) if tally else [0] * len(_TALLY_COLUMNS)


def _step(old: int, new: int) -> str:
    return str(new) if old == new else f"{old} → {new}"


def _figure(name: str, value: float, sign: str = "") -> str:
    return f"{value:{sign}.{0 if Measure(name).counts_errors else 3}f}"


def _dollars(amount: Decimal) -> str:
    return f"${amount:,.4f}"


def _table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> Table:
    columns = (
        Column(name, justify="right" if place else "left", overflow="fold") for place, name in enumerate(headings)
    )
    table = Table(*columns, box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for row in rows:
        table.add_row(*(Text(plain(cell)) for cell in row))
    return table


def _print(*parts: Part) -> None:
    console = Console(width=None if sys.stdout.isatty() else WIDTH, markup=False, emoji=False, highlight=False)
    for place, part in enumerate(part for part in parts if isinstance(part, str) or part.row_count):
        if place:
            console.print()
        console.print(part, soft_wrap=isinstance(part, str))
