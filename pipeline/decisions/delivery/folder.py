"""Puts each event, with its documents, in a folder of its own that appears whole or not at all."""

import errno
import os
import shutil
import stat
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path

from sqlalchemy import Engine

from models.states import DocumentState
from pipeline.core.blobs import BlobStore
from pipeline.core.blobs.folder import flush_folder
from pipeline.core.database import autocommit
from pipeline.core.errors import Postpone, Retryable
from pipeline.core.settings.subscribers import FolderSubscription
from pipeline.decisions.delivery.events import Event
from pipeline.decisions.delivery.files import files_of, safe_name
from pipeline.decisions.delivery.notices import Notice

EVENT_FILE = "event.json"
RECHECK_SECONDS = 10


class Folder:
    def __init__(self, settings: FolderSubscription, home: Path, engine: Engine, blobs: BlobStore) -> None:
        self._root = home / settings.path.expanduser()
        self._engine, self._blobs = engine, blobs

    def send(self, event: Event | Notice) -> None:
        target = self._root / event.id
        with self._trying():
            if not target.exists():
                self._write(event, target)
            # Also when it was there: whoever wrote it may have died before this step.
            flush_folder(self._root)

    def check(self) -> str:
        with self._trying(), self._draft("check") as draft:
            _write_file(draft / "check", b"", 0o600)
        return f"{self._root} can be written"

    def _write(self, event: Event | Notice, target: Path) -> None:
        # Whoever may read the folder may read what is put in it, whatever our umask.
        mode = stat.S_IMODE(self._root.stat().st_mode) & ~stat.S_ISVTX
        with self._draft(event.id) as draft:
            files = self._files(event) if isinstance(event, Event) else ()
            for name, data in chain(files, [(EVENT_FILE, event.model_dump_json(indent=2).encode() + b"\n")]):
                _write_file(draft / name, data, mode & 0o666)
            _set_mode(draft, mode)
            flush_folder(draft)
            try:
                draft.rename(target)
            except OSError as error:
                # A worker whose job was taken over has finished it all the same.
                if error.errno not in (errno.ENOTEMPTY, errno.EEXIST):
                    raise

    def _files(self, event: Event) -> Iterator[tuple[str, bytes]]:
        with autocommit(self._engine) as connection:
            files = files_of(connection, event.item)
        for place, document in enumerate(event.documents, 1):
            file = files.get(document.id)
            if file and file.withheld is DocumentState.PENDING:
                raise Postpone("a file of the event is being checked again", seconds=RECHECK_SECONDS)
            if file and not file.withheld:
                yield f"{place}-{safe_name(file.filename)}", self._blobs.get(file.sha256)

    @contextmanager
    def _draft(self, name: str) -> Iterator[Path]:
        """The root is never made: where a share is not mounted, events would pile up where nobody looks."""
        draft = Path(tempfile.mkdtemp(dir=self._root, prefix=f".{name}-"))
        try:
            yield draft
        finally:
            shutil.rmtree(draft, ignore_errors=True)

    @contextmanager
    def _trying(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            advice = ". Make the folder, or mount it" if isinstance(error, FileNotFoundError) else ""
            raise Retryable("folder_unavailable", f"cannot write to {self._root}: {error.strerror}{advice}") from None


def _write_file(path: Path, data: bytes, mode: int) -> None:
    with path.open("xb") as file:
        file.write(data)
        file.flush()
        _set_mode(path, mode)
        os.fsync(file.fileno())


def _set_mode(path: Path, mode: int) -> None:
    # A Windows share has no modes to set.
    with suppress(PermissionError):
        path.chmod(mode)
