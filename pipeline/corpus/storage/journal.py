"""The right to change a corpus. One process or thread holds it at a time, and a kill at any moment loses nothing."""

import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from typing import Any

from filelock import FileLock, Timeout

from pipeline.core.errors import SetupError
from pipeline.corpus.errors import Refused
from pipeline.corpus.storage import notes
from pipeline.corpus.storage.audit import Action, Entry
from pipeline.corpus.storage.edits import carry_out, missing_folders, remove_if_empty, take_back
from pipeline.corpus.storage.folder import SCRATCH, STATE, CorpusFolder
from pipeline.review.triage.suggestion import Provenance

AUDIT = "audit.jsonl"
UNDER_WAY = "under-way.jsonl"
LOCK_SECONDS = 120


def read_audit(folder: CorpusFolder) -> list[Entry]:
    return notes.read(folder, AUDIT, Entry)


class Journal:
    """What is committed through one journal is one batch."""

    def __init__(self, folder: CorpusFolder, now: datetime) -> None:
        self.folder = folder
        self.now = now
        self.batch = f"{now:%Y%m%d-%H%M%S}-{secrets.token_hex(3)}"
        self.entries = read_audit(folder)

    def entry(self, action: Action, path: str, *, by: str, provenance: Provenance, **more: Any) -> Entry:
        """The next one to commit. `more` are its other fields."""
        entry_id = f"{self.batch}.{len(self.entries) + 1}"
        return Entry(entry_id, self.batch, self.now, action, by, provenance, path, **more)

    def commit(self, entry: Entry) -> Entry:
        for edit in entry.edits:
            if self.folder.digest(edit.path) != edit.before:
                raise Refused(f"{entry.path}: {edit.path} has changed or gone")
        entry = replace(entry, made_folders=missing_folders(self.folder, entry.edits))
        notes.write(self.folder, UNDER_WAY, [entry])
        self._finish(entry)
        return entry

    def recover(self) -> None:
        """Finishes what a killed process began, or takes it back if its files have changed since."""
        for entry in notes.read(self.folder, UNDER_WAY, Entry):
            if all(entry.id != logged.id for logged in self.entries):
                try:
                    self._finish(entry)
                except (Refused, OSError):
                    if self.folder.exists(f"{STATE}/{UNDER_WAY}"):
                        raise
        notes.write(self.folder, UNDER_WAY, [])

    def _finish(self, entry: Entry) -> None:
        try:
            carry_out(self.folder, entry.edits)
            notes.append(self.folder, AUDIT, [entry])
        except (Refused, OSError):
            take_back(self.folder, entry.edits)
            remove_if_empty(self.folder, entry.made_folders)
            notes.write(self.folder, UNDER_WAY, [])
            raise
        self.entries.append(entry)
        notes.write(self.folder, UNDER_WAY, [])


@contextmanager
def writing(folder: CorpusFolder, now: datetime) -> Iterator[Journal]:
    folder.locate(STATE).mkdir(exist_ok=True)
    try:
        with FileLock(folder.locate(f"{STATE}/lock"), timeout=LOCK_SECONDS):
            shutil.rmtree(folder.locate(SCRATCH), ignore_errors=True)
            if not folder.exists(f"{STATE}/.gitignore"):
                folder.create(f"{STATE}/.gitignore", b"*\n")
            journal = Journal(folder, now)
            journal.recover()
            yield journal
    except Timeout:
        raise SetupError(f"another command has been changing {folder.root} for {LOCK_SECONDS} s. Try again") from None
