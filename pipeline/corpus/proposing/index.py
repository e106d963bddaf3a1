"""What is known of each filed file. It is a cache: only what changed is read again, and it may be deleted."""

import os
import sqlite3
from contextlib import closing, suppress
from dataclasses import dataclass

from pipeline.core.errors import SetupError
from pipeline.corpus.captures.capture import LARGEST_BYTES, prose_of, read_capture
from pipeline.corpus.captures.markdown import decode
from pipeline.corpus.errors import Refused
from pipeline.corpus.storage.folder import STATE, CorpusFolder, is_markdown
from pipeline.review.triage.similarity import Terms, terms_from, terms_of
from pipeline.review.triage.words import words_of

#: The number changes with the way in which terms are made.
PATH = f"{STATE}/index-1.sqlite"
_SCHEMA = "create table if not exists files (path blob primary key, state, sha256, asset, day, terms)"


@dataclass(frozen=True)
class IndexedCapture:
    path: str
    #: An asset's own, or the one that a capture declares for its asset.
    sha256: str
    asset: str
    #: The ordinal of its date, or 0.
    day: int
    terms: Terms


def refresh(folder: CorpusFolder) -> list[IndexedCapture]:
    folder.locate(STATE).mkdir(exist_ok=True)
    try:
        try:
            return _refresh(folder)
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode not in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                raise
            folder.locate(PATH).unlink(missing_ok=True)
            return _refresh(folder)
    except sqlite3.Error as error:
        raise SetupError(f"cannot use {folder.root / PATH}: {error}") from None


def _refresh(folder: CorpusFolder) -> list[IndexedCapture]:
    with closing(sqlite3.connect(folder.locate(PATH), timeout=120)) as database:
        database.execute(_SCHEMA)
        stored = {row[0]: row for row in database.execute("select * from files")}
        rows, fresh = [], []
        for path, status in folder.filed():
            key, state = os.fsencode(path), f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
            if (row := stored.pop(key, None)) is None or row[1] != state:
                known = _read(folder, path)
                row = key, state, known.sha256, os.fsencode(known.asset), known.day, known.terms.tobytes()
                fresh.append(row)
            rows.append(row)
        with database:
            database.executemany("delete from files where path = ?", [(key,) for key in stored])
            database.executemany("replace into files values (?, ?, ?, ?, ?, ?)", fresh)
    return [
        IndexedCapture(os.fsdecode(row[0]), row[2], os.fsdecode(row[3]), row[4], terms_from(row[5])) for row in rows
    ]


def _read(folder: CorpusFolder, path: str) -> IndexedCapture:
    with suppress(Refused, OSError):
        if not is_markdown(path):
            return IndexedCapture(path, folder.digest(path) or "", "", 0, terms_of([]))
        capture = read_capture(folder, path)
        declared, asset = (capture.asset.declared_sha256, capture.asset.path or "") if capture.asset else ("", "")
        day = capture.date.toordinal() if capture.date else 0
        return IndexedCapture(path, declared, asset, day, terms_of([*words_of(capture.title), *capture.words]))
    return IndexedCapture(path, "", "", 0, terms_of(words_in(folder, path)))


def words_in(folder: CorpusFolder, path: str) -> list[str]:
    """A filed note with no front matter, or with broken front matter, still says what its folder is about."""
    with suppress(Refused, OSError):
        return read_capture(folder, path).words
    with suppress(Refused, OSError), folder.open(path) as file:
        return words_of(prose_of(decode(file.read(LARGEST_BYTES))[0]))
    return []
