"""Imports at the command line: shows an export's columns, asks whether they are right, and says what was done."""

import shlex
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import click

from ops.words import count, plain
from pipeline.core.errors import SetupError
from pipeline.mail.paths import FoundFile
from pipeline.records import columns, reading, sent, uploads
from pipeline.records.columns import Choices, Layout
from pipeline.records.importing import Imported, ImportedLines, importing
from pipeline.records.uploads import Upload
from workers.runtime import Runtime

_NAMES = {"records": "Records", "lines": "Lines", "sent": "Sent mail"}
_EXAMPLE = 40


def import_tables(
    runtime: Runtime, tables: Sequence[Upload], given: Choices, *, accept: bool = False, replacing: bool = False
) -> list[str]:
    """All or nothing. Returns a line for each table."""
    layouts = [_agreed(runtime, upload, given, accept) for upload in tables]
    sheets = [reading.read(upload, layout) for upload, layout in zip(tables, layouts, strict=True)]
    done = []
    with runtime.transaction() as transaction, importing(transaction) as work:
        for upload, layout, sheet in zip(tables, layouts, sheets, strict=True):
            done.append(work.table(upload.what, sheet, replace=replacing))
            uploads.save(transaction.connection, upload.what, layout)
    for sheet in sheets:
        for note in sheet.notes:
            click.echo(note, err=True)
    return [_summary(upload.what, imported) for upload, imported in zip(tables, done, strict=True)]


def import_mail(runtime: Runtime, files: Sequence[FoundFile]) -> list[str]:
    """Returns a line for each mail that could not be placed, and then the counts."""
    found = sent.import_saved(runtime.sent_book, files)
    return [
        *(f"Waits for its record: {plain(name)}: {plain(reason)}" for name, reason in found.waiting),
        *(f"Left out: {plain(name)}: {reason}" for name, reason in found.left_out),
        f"Sent mail: {found.added} added, {found.known} known before, {len(found.waiting)} waiting for a record, "
        f"{len(found.left_out)} left out.",
    ]


def _agreed(runtime: Runtime, upload: Upload, given: Choices, accept: bool) -> Layout:
    layout = _laid_out(runtime, upload, given)
    while layout.lacks or (layout.is_proposed and not accept):
        if not (sys.stdin.isatty() and sys.stderr.isatty()):
            raise SetupError(_refusal(upload, layout))
        click.echo(
            "\n".join([*_shown(upload, layout), *filter(None, [layout.lacks and f"But {layout.lacks}."])]), err=True
        )
        answer = click.prompt("Import it so? Answer yes or no, or amend it with TITLE=USE or kind=KIND", err=True)
        if answer.strip().lower() in ("n", "no"):
            raise SetupError("nothing was imported")
        if answer.strip().lower() in ("y", "yes"):
            if not layout.lacks:
                return layout
            continue
        try:
            name, _, kind = answer.partition("=")
            is_kind = name.strip().lower() == "kind" and layout.kind
            amended = replace(given, kind=kind.strip()) if is_kind else columns.amended(given, [answer])
            layout, given, accept = _laid_out(runtime, upload, amended), amended, False
        except SetupError as error:
            click.echo(plain(error), err=True)
    for line in layout.notes if layout.is_own else _shown(upload, layout):
        click.echo(plain(line), err=True)
    return layout


def _laid_out(runtime: Runtime, upload: Upload, given: Choices) -> Layout:
    with runtime.reading() as connection:
        return upload.lay_out(connection, given)


def _shown(upload: Upload, layout: Layout) -> list[str]:
    rows = [("Column", "Use", "Example")]
    rows += [(each.title, each.use, each.example[:_EXAMPLE]) for each in layout.columns if each.title]
    widths = [max(len(row[place]) for row in rows) for place in (0, 1)]
    lines = [f"{upload.table.path}, as {_NAMES[upload.what].lower()}:"]
    lines += [f"  {title:{widths[0]}}  {use:{widths[1]}}  {example}".rstrip() for title, use, example in rows]
    if layout.kind and all(each.use != "kind" for each in layout.columns):
        lines.append(f"New records are of the kind {layout.kind}.")
    if any(each.use.startswith("domains") for each in layout.columns):
        lines.append(
            "With `domains`, the address's whole domain may write, unless it is a shared one such as gmail.com."
        )
    return [plain(line) for line in (*lines, *layout.notes)]


def _refusal(upload: Upload, layout: Layout) -> str:
    command = f"postroom {upload.what} import {shlex.quote(str(upload.table.path))}"
    amend = "--column 'TITLE=USE'" + (" or --kind KIND" if layout.kind else "")
    return "\n".join(
        [
            f"nothing was imported, since {layout.lacks or 'these columns are only proposed'}.",
            *_shown(upload, layout),
            f"To accept them, now and for each file with these titles, add --accept to: {command}",
            f"To amend them, add {amend}. A use is one of: {', '.join(columns.uses_of(upload.what))}.",
        ]
    )


def _summary(what: str, imported: Imported) -> str:
    counts = f"{imported.added} added, {imported.updated} updated, {imported.unchanged} unchanged"
    more = []
    if isinstance(imported, ImportedLines):
        counts += f", {imported.removed} removed" if imported.removed else ""
        if imported.unlisted:
            more.append(
                f"Kept {count(imported.unlisted, 'line')} that the file does not list, which --replace removes."
            )
        if imported.lowered:
            more.append(f"The quantity received went down on {count(imported.lowered, 'line')}.")
    if imported.rematched:
        more.append(f"Matching {count(imported.rematched, 'waiting item')} again.")
    return " ".join([f"{_NAMES[what]}: {counts}.", *more])


def opened(**paths: Path | None) -> list[Upload]:
    return [Upload.open(what, path) for what, path in paths.items() if path]
