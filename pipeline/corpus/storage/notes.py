"""The small JSON files in which a corpus keeps its own state."""

import json
import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict
from typing import Any, TypeVar

from pipeline.corpus.errors import Stale
from pipeline.corpus.storage.folder import STATE, CorpusFolder
from pipeline.item.codec import load

Note = TypeVar("Note")


def read(folder: CorpusFolder, name: str, kind: type[Note]) -> list[Note]:
    """A line that a crash cut short is passed over."""
    notes = []
    with suppress(Stale):
        for line in folder.read(f"{STATE}/{name}").splitlines():
            with suppress(ValueError):
                notes.append(load(kind, json.loads(line)))
    return notes


def append(folder: CorpusFolder, name: str, notes: Iterable[Any]) -> None:
    if lines := _lines(notes):
        with folder.locate(f"{STATE}/{name}").open("a+b") as file:
            is_torn = file.tell() and os.pread(file.fileno(), 1, file.tell() - 1) != b"\n"
            file.write(b"\n" + lines if is_torn else lines)
            file.flush()
            os.fsync(file.fileno())


def write(folder: CorpusFolder, name: str, notes: Iterable[Any]) -> None:
    """Touches nothing if the file already says so."""
    path, lines = f"{STATE}/{name}", _lines(notes)
    if not lines:
        folder.locate(path).unlink(missing_ok=True)
    elif not folder.exists(path):
        folder.create(path, lines)
    elif folder.read(path) != lines:
        folder.replace(path, lines)


def _lines(notes: Iterable[Any]) -> bytes:
    return "".join(json.dumps(asdict(note), default=lambda time: time.isoformat()) + "\n" for note in notes).encode()
