"""Restores a backup into an empty home: all of it, or nothing."""

import os
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from datetime import datetime
from pathlib import Path

from sqlalchemy import Connection, Engine, Table, exists, func, insert, select, text, update

from models import schema
from models.jobs import jobs
from models.states import JobState, ReminderState
from models.telling import notice_deliveries, notices, reminders, restores
from pipeline.admin.care.backup import copying
from pipeline.admin.care.backup.archive import BLOBS, HOME, TABLES, BackupReader
from pipeline.core import audit
from pipeline.core.blobs import BlobStore
from pipeline.core.database import Lock, lock
from pipeline.core.errors import Retryable, SetupError
from pipeline.core.settings.load import FILE_NAME
from pipeline.core.settings.subscribers import DIGEST
from pipeline.ledger.job import is_in

#: What a file is called if the home has another by its name.
SET_ASIDE = ".restored"
#: A console writes these by merely running.
_DISPOSABLE = ("inbox_sizes", "login_tries", "book_editions")


def check(backup: BackupReader) -> None:
    if backup.manifest.revision not in schema.revisions():
        raise SetupError(f"the backup has schema {backup.manifest.revision}, from a newer postroom. Upgrade this one")
    backup.verify()


def restore(engine: Engine, blobs: BlobStore, home: Path, backup: BackupReader, *, by: str) -> list[Path]:
    """Returns the files that it set aside, for the operator to look at. Call `check` first."""
    with engine.begin() as connection, ExitStack() as undo:
        copying.prepare(connection)
        _claim_empty(connection)
        _load(connection, backup)
        _resume(connection, backup.manifest.taken_at)
        audit.record(connection, by, "backup.restored", taken_at=backup.manifest.taken_at.isoformat())
        for digest in backup.manifest.names(BLOBS):
            if not blobs.has(digest):
                undo.callback(_take_back, blobs, digest)
            blobs.put(b"".join(backup.chunks(BLOBS + digest)))
        placed = [_place(backup, name, home, undo) for name in backup.manifest.names(HOME)]
        # Before the commit: one that seems to fail may have gone through, and its rows would need the blobs.
        undo.pop_all()
    return [path for path in placed if path.name.endswith(SET_ASIDE)]


def _claim_empty(connection: Connection) -> None:
    lock(connection, Lock.SCHEMA)
    tables = schema.declared().sorted_tables
    # The first look is without locks, so that a restore into a busy home by mistake holds nothing up.
    _refuse_if_used(connection, tables)
    connection.execute(text("LOCK TABLE " + ", ".join(f'"{table.name}"' for table in tables)))
    _refuse_if_used(connection, tables)
    for table in tables:
        if table.name in _DISPOSABLE:
            connection.execute(table.delete())


def _refuse_if_used(connection: Connection, tables: Sequence[Table]) -> None:
    wanted = (table for table in tables if table.name not in _DISPOSABLE)
    if used := [table.name for table in wanted if connection.scalar(select(exists().select_from(table)))]:
        raise SetupError(
            f"this home is not empty: its database has rows in {', '.join(used[:4])}."
            " Restore into a new POSTROOM_HOME, with a new database if you set DATABASE_URL"
        )


def _load(connection: Connection, backup: BackupReader) -> None:
    """Rows go into the schema that they came from, and the migrations then bring both up to date."""
    is_behind = backup.manifest.revision != schema.current_revision(connection)
    if is_behind:
        schema.declared().drop_all(connection)
        connection.execute(text(f"DROP TABLE {schema.VERSION_TABLE}"))
        schema.upgrade(connection, backup.manifest.revision)
    for table in backup.manifest.tables:
        copying.fill(connection, table.name, table.columns, backup.chunks(TABLES + table.name))
        for column, value in table.sequences.items():
            copying.continue_after(connection, table.name, column, value)
    if is_behind:
        schema.upgrade(connection)


def _resume(connection: Connection, taken_at: datetime) -> None:
    # Subscribers may have seen events that came after the backup. The clock is ahead of them all, after any number of
    # restores, as long as a home averages under a thousand events a second.
    milliseconds = int(connection.execute(select(func.clock_timestamp())).scalar_one().timestamp() * 1000)
    last = copying.last_value(connection, "events", "sequence")
    copying.continue_after(connection, "events", "sequence", max(last, milliseconds))
    # Their messages and their workers belong to the old home.
    connection.execute(update(jobs).where(is_in(JobState.QUEUED)).values(published_at=None))
    connection.execute(update(jobs).where(is_in(JobState.RUNNING)).values(lease_until=func.now()))
    # The old home may have gone on to send a digest or a reminder, and neither can be told from its copy by an id.
    connection.execute(insert(restores).values(taken_at=taken_at))
    connection.execute(
        update(reminders).filter_by(state=ReminderState.SENDING.value).values(state=ReminderState.UNSURE.value)
    )
    digests = notice_deliveries.c.notice_id.in_(select(notices.c.id).filter_by(name=DIGEST))
    unsent = update(notice_deliveries).filter_by(state=JobState.QUEUED.value).where(digests)
    connection.execute(unsent.values(state=JobState.SKIPPED.value))


def _place(backup: BackupReader, name: str, home: Path, undo: ExitStack) -> Path:
    data, path = b"".join(backup.chunks(HOME + name)), home / name
    if path.is_file() and path.read_bytes() == data:
        return path
    # The old settings may name the old database and store, and would start fetching mail.
    if name == FILE_NAME or path.exists():
        path = path.with_name(path.name + SET_ASIDE)
    for folder in reversed(path.parents):
        if not folder.exists():
            folder.mkdir(mode=0o700)
            undo.callback(folder.rmdir)
    with open(path, "wb", opener=lambda target, flags: os.open(target, flags, 0o600)) as file:
        undo.callback(path.unlink)
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
    return path


def _take_back(blobs: BlobStore, digest: str) -> None:
    with suppress(Retryable):
        blobs.delete(digest)
