"""The commands that remove data, and that save and restore it."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ops.words import count, plain

if TYPE_CHECKING:
    from pipeline.admin.care.backup.archive import Manifest

DRY_RUN = click.option("--dry-run", is_flag=True, help="Say what would go, and remove nothing.")
_NAMED = 10


@click.command()
@DRY_RUN
@click.option("--orphans", is_flag=True, help="Also remove stored files that no item in this database names.")
def purge(dry_run: bool, orphans: bool) -> None:
    """Remove what is past its retention period now. The sweeper does the same, bit by bit."""
    from ops.session import configure, connect
    from pipeline.admin.care import collector, retention
    from pipeline.core.audit import COMMAND_LINE

    verb = "would go" if dry_run else "removed"
    with connect(configure("purge")) as session:
        runtime = session.runtime
        found = (
            retention.count_due(runtime.engine, runtime.settings.retention)
            if dry_run
            else retention.remove_due(runtime.engine, runtime.settings.retention, by=COMMAND_LINE)
        )
        for rule in retention.RULES:
            period = runtime.settings.retention.period(rule.kind)
            if period:
                click.echo(f"{rule.kind:12} {count(period.days, 'day'):12} {count(found[rule.kind], rule.noun)} {verb}")
            else:
                click.echo(f"{rule.kind:12} forever")
        if not dry_run:
            # First, or the files of what was just purged would be counted as orphans.
            collector.collect_all(runtime.engine, runtime.blobs)
        if orphans:
            total = (
                collector.count_orphans(runtime.engine, runtime.blobs)
                if dry_run
                else collector.loosen_orphans(runtime.engine, runtime.blobs)
            )
            click.echo(f"{'orphans':25} {count(total, 'file')} {verb}")
        if not dry_run:
            _tell_of_waiting(collector.collect_all(runtime.engine, runtime.blobs))


@click.command()
@click.argument("sender")
@DRY_RUN
@click.option("--mentions", is_flag=True, help="Also erase others' mail that names the address, such as replies.")
@click.option("--unfinished", is_flag=True, help="Also erase what is pending, failed, undelivered or in review.")
@click.option("--case", help="Your reference for the request, for the audit log. Put no name in it.")
@click.option("--yes", is_flag=True, help="Do not ask.")
def erase(sender: str, dry_run: bool, mentions: bool, unfinished: bool, case: str | None, yes: bool) -> None:
    """Erase for good the mail of SENDER, an address or a whole domain, and all that was made of it."""
    from ops.session import configure, connect
    from pipeline.admin.care import erasure
    from pipeline.admin.care.senders import Correspondent
    from pipeline.core.audit import COMMAND_LINE

    whom = Correspondent.parse(sender)
    if not (dry_run or yes or sys.stdin.isatty()):
        raise click.UsageError("An erasure cannot be undone. See what it takes with --dry-run, then add --yes.")
    with connect(configure("erase")) as session:
        with session.runtime.reading() as connection:
            found = erasure.find(connection, whom)
        chosen = found.chosen(mentions=mentions)
        open_ones = sorted(found.unfinished.intersection(chosen))
        _list("From this sender", found.written)
        _list("Forwarded by others", found.forwarded)
        _list("Naming the address" + ("" if mentions else ", kept without --mentions"), found.mentions)
        _list("Of these, unfinished" + ("" if unfinished else ", kept without --unfinished"), open_ones)
        _list("Records with this party, which only an import changes", found.records)
        if dry_run:
            going = len(chosen) - (0 if unfinished else len(open_ones))
            click.echo(f"Would erase {count(going, 'item')}.")
            return
        if not yes:
            click.confirm("Erase for good?", abort=True)
        done = erasure.erase(
            session.runtime.engine,
            session.runtime.blobs,
            whom,
            chosen,
            by=COMMAND_LINE,
            unfinished=unfinished,
            case=case,
        )
    click.echo(f"Erased {count(done.items, 'item')}.")
    if done.shared_files:
        click.echo(f"Kept {count(done.shared_files, 'file')} that other items hold too.")
    _tell_of_waiting(done.waiting_files)
    if done.left:
        advice = "A worker is at them. Run this again" if unfinished else "Settle them, or add --unfinished"
        click.echo(f"Left {count(len(done.left), 'item')}. {advice}.", err=True)
        sys.exit(1)


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
def backup(file: Path) -> None:
    """Write the database, the stored mail and the settings to a new FILE. The fleet may be running."""
    from ops.session import configure, connect
    from pipeline.admin.care.backup.taking import take
    from pipeline.core.audit import COMMAND_LINE

    with connect(configure("backup")) as session:
        manifest = take(
            session.runtime.engine, session.runtime.blobs, session.runtime.settings.home, file, by=COMMAND_LINE
        )
    _tell_of_missing(manifest)
    click.echo(f"Wrote {_contents(manifest)} to {file}.")
    if manifest.missing:
        sys.exit(1)


@click.command()
@click.argument("file", type=click.Path(path_type=Path, exists=True, dir_okay=False))
@click.option("--check", is_flag=True, help="Verify the backup, and restore nothing.")
def restore(file: Path, check: bool) -> None:
    """Restore a backup into an empty home."""
    from ops.pid_file import PidFile
    from ops.session import configure, connect
    from pipeline.admin.care.backup import archive, restoring
    from pipeline.core.audit import COMMAND_LINE
    from pipeline.core.errors import SetupError

    with archive.reading(file) as opened:
        restoring.check(opened)
        _tell_of_missing(opened.manifest)
        if check:
            click.echo(f"{file} is sound. It has {_contents(opened.manifest)}.")
            return
        settings = configure("restore")
        if PidFile(settings.home).read() is not None:
            raise SetupError(f"postroom up is running in {settings.home}. Restore into a home that is not in use")
        with connect(settings) as session:
            set_aside = restoring.restore(
                session.runtime.engine, session.runtime.blobs, session.runtime.settings.home, opened, by=COMMAND_LINE
            )
    click.echo(f"Restored {_contents(opened.manifest)}.")
    for path in set_aside:
        click.echo(f"{path} is not in force. Check it, and drop the ending to use it.")


def _tell_of_missing(manifest: "Manifest") -> None:
    if manifest.missing:
        lost = count(len(manifest.missing), "file")
        click.echo(f"The backup lacks {lost} that the store had lost or damaged. Its manifest lists them.", err=True)


def _contents(manifest: "Manifest") -> str:
    from pipeline.admin.care.backup.archive import BLOBS

    items, events, files = manifest.rows("items"), manifest.rows("events"), len(manifest.names(BLOBS))
    when = f"{manifest.taken_at:%Y-%m-%d %H:%M:%S %Z}"
    return f"{count(items, 'item')}, {count(events, 'event')} and {count(files, 'file')} as of {when}"


def _list(title: str, names: Sequence[str]) -> None:
    if names:
        click.echo(f"{title}: {len(names):,}")
        click.echo(plain("  " + " ".join(names[:_NAMED]) + (" ..." if names[_NAMED:] else "")))


def _tell_of_waiting(files: int) -> None:
    if files:
        click.echo(
            f"{count(files, 'file')} could not go yet, as during a backup. The sweeper or `purge` will see to it."
        )


COMMANDS = [purge, erase, backup, restore]
