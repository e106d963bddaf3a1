"""Takes a backup of one instant, while the fleet goes on working."""

import os
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path

from sqlalchemy import Connection, Engine, Table, func, select, union

from models import schema
from pipeline.admin.care.backup import copying
from pipeline.admin.care.backup.archive import BLOBS, FORMAT, HOME, TABLES, BackupWriter, Manifest, TableCopy
from pipeline.admin.care.inventory import BLOB_COLUMNS
from pipeline.core import audit
from pipeline.core.blobs import BlobStore
from pipeline.core.blobs.folder import flush_folder
from pipeline.core.database import Lock, lock_shared
from pipeline.core.errors import Retryable, SetupError
from pipeline.core.settings.load import FILE_NAME
from pipeline.core.version import VERSION
from pipeline.documents.sealing import KEY_FILE
from pipeline.review.triage import discard_rules

#: A login that was ended after the backup must not come back with it.
_LEFT_OUT = ("sessions", "login_tries")


def take(engine: Engine, blobs: BlobStore, home: Path, path: Path, *, by: str) -> Manifest:
    """The file appears whole or not at all, and only its owner can read it."""
    if path.exists():
        raise SetupError(f"{path} exists already. Name a new file")
    if not path.parent.is_dir():
        raise SetupError(f"{path.parent} is not a folder")
    with tempfile.NamedTemporaryFile(dir=path.parent, prefix=".postroom-backup-") as draft:
        with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as file:
            manifest = _write(engine, blobs, home, BackupWriter(file))
        draft.flush()
        os.fsync(draft.fileno())
        Path(draft.name).replace(path)
        # For the context manager to remove.
        Path(draft.name).touch()
    flush_folder(path.parent)
    with engine.begin() as connection:
        audit.record(connection, by, "backup.taken", items=manifest.rows("items"))
    return manifest


def _write(engine: Engine, blobs: BlobStore, home: Path, writer: BackupWriter) -> Manifest:
    with engine.begin() as guard:
        copying.prepare(guard)
        # Before the snapshot, so that no blob that it names is removed until we have it.
        lock_shared(guard, Lock.BLOBS)
        with engine.connect().execution_options(isolation_level="REPEATABLE READ") as connection:
            copying.prepare(connection)
            taken_at = connection.execute(select(func.now())).scalar_one()
            revision = str(schema.current_revision(connection))
            wanted = [table for table in schema.declared().sorted_tables if table.name not in _LEFT_OUT]
            tables = [_add_table(connection, writer, table) for table in wanted]
            digests = set(connection.scalars(union(*map(select, BLOB_COLUMNS)))) - {""}
        missing = [digest for digest in sorted(digests) if not _add_blob(blobs, writer, digest)]
    for path in _own_files(home):
        writer.add(HOME + path.relative_to(home).as_posix(), [path.read_bytes()])
    manifest = Manifest(
        format=FORMAT,
        version=VERSION,
        revision=revision,
        taken_at=taken_at,
        tables=tables,
        checksums=dict(writer.checksums),
        missing=missing,
    )
    writer.seal(manifest)
    return manifest


def _add_table(connection: Connection, writer: BackupWriter, table: Table) -> TableCopy:
    columns = table.c.keys()
    writer.add(TABLES + table.name, copying.rows_of(connection, table.name, columns))
    return TableCopy(
        name=table.name,
        columns=columns,
        rows=connection.scalar(select(func.count()).select_from(table)) or 0,
        sequences={
            each.name: copying.last_value(connection, table.name, each.name) for each in table.c if each.identity
        },
    )


def _add_blob(blobs: BlobStore, writer: BackupWriter, digest: str) -> bool:
    """One lost file must not stand in the way of saving all the others. A store that is down does."""
    try:
        data = blobs.get(digest)
    except Retryable as error:
        if error.kind == "storage_damaged" or not blobs.has(digest):
            return False
        raise
    writer.add(BLOBS + digest, [data])
    return True


def _own_files(home: Path) -> Iterator[Path]:
    named = [home / name for name in (FILE_NAME, discard_rules.FILE_NAME, KEY_FILE)]
    for path in (*named, *sorted((home / "handlers").rglob("*"))):
        if path.is_file() and "__pycache__" not in path.parts:
            yield path
