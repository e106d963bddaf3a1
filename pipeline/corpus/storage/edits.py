"""A change to a corpus, as what each file holds before and after. It can be resumed, and reversed."""

import os
import posixpath
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from pipeline.corpus.errors import Refused, Stale
from pipeline.corpus.storage.folder import INBOX, STATE, CorpusFolder, digest_of

#: Contents by digest: what an edit is about to write, and what undoing it will need.
KEPT = f"{STATE}/kept"


@dataclass(frozen=True)
class Edit:
    """None stands for no file. The same digest on both sides marks a file that is only copied from."""

    path: str
    before: str | None
    after: str | None
    mode: int | None = None

    def reversed(self) -> "Edit":
        return replace(self, before=self.after, after=self.before)


def keep(folder: CorpusFolder, data: bytes, mode: int | None = None) -> str:
    digest = digest_of(data)
    if not folder.exists(f"{KEPT}/{digest}"):
        folder.create(f"{KEPT}/{digest}", data, mode=mode)
    return digest


def carry_out(folder: CorpusFolder, edits: Sequence[Edit]) -> None:
    """Writes first and removes last, so that at every moment each file is in at least one place."""
    now = {edit.path: folder.digest(edit.path) for edit in edits}
    if changed := next((edit for edit in edits if now[edit.path] not in (edit.before, edit.after)), None):
        raise Stale(f"{changed.path}: it has changed since it was read")
    for edit in sorted(edits, key=lambda edit: (edit.after is None, edit.before is not None)):
        if now[edit.path] == edit.after:
            continue
        if edit.before and list(now.values()).count(edit.before) == 1:
            keep(folder, folder.read(edit.path), edit.mode)
        if edit.after:
            source = next((path for path, digest in now.items() if digest == edit.after), None)
            _write(folder, edit, source)
        elif folder.digest(edit.path) == edit.before:
            folder.locate(edit.path).unlink()
        else:
            raise Stale(f"{edit.path}: it has changed since it was read")
        now[edit.path] = edit.after


def _write(folder: CorpusFolder, edit: Edit, source: str | None) -> None:
    if source is None and folder.digest(f"{KEPT}/{edit.after}") != edit.after:
        raise Refused(f"{edit.path}: its earlier contents are no longer in {KEPT}")
    with folder.open(source or f"{KEPT}/{edit.after}") as content:
        if edit.before:
            folder.replace(edit.path, content, expected=edit.before)
        else:
            mtime = os.fstat(content.fileno()).st_mtime_ns if source else 0
            folder.create(edit.path, content, mode=edit.mode, mtime=mtime)


def take_back(folder: CorpusFolder, edits: Sequence[Edit]) -> None:
    """Reverses as much as was done."""
    done = []
    for edit in edits:
        with suppress(Refused, OSError):
            if (digest := folder.digest(edit.path)) == edit.after:
                done.append(edit.reversed())
            elif digest and digest == edit.before:
                done.append(replace(edit, after=digest))
    carry_out(folder, done)


def missing_folders(folder: CorpusFolder, edits: Sequence[Edit]) -> tuple[str, ...]:
    missing = set()
    for edit in edits:
        path = edit.path
        while (path := posixpath.dirname(path)) and not folder.exists(path):
            missing.add(path)
    return tuple(sorted(missing))


def remove_if_empty(folder: CorpusFolder, folders: Sequence[str]) -> None:
    for path in sorted(set(folders) - {INBOX}, reverse=True):
        with suppress(OSError, Refused):
            folder.locate(path).rmdir()
