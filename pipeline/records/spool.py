"""Keeps a large table's rows on disk between checking them and storing them."""

import pickle
import sqlite3
import weakref
from collections.abc import Iterator
from typing import Generic, TypeVar

Kept = TypeVar("Kept")


class Spool(Generic[Kept]):
    """Gives its rows back as they were added or, if `grouped`, with those of one key together."""

    def __init__(self, *, grouped: bool = False) -> None:
        # With no name, it is a private file that is made only when the cache is full, and that nothing outlives.
        self._store = sqlite3.connect("", check_same_thread=False)
        weakref.finalize(self, self._store.close)
        self._store.executescript("CREATE TABLE rows (key TEXT, row BLOB); CREATE INDEX keys ON rows (key)")
        self._grouped = grouped

    def add(self, key: str, row: Kept) -> None:
        self._store.execute("INSERT INTO rows VALUES (?, ?)", (key, pickle.dumps(row)))

    def first(self, key: str) -> Kept | None:
        found = self._store.execute("SELECT row FROM rows WHERE key = ? LIMIT 1", (key,)).fetchone()
        return self._load(found[0]) if found else None

    def __iter__(self) -> Iterator[Kept]:
        query = "SELECT row FROM rows ORDER BY key, rowid" if self._grouped else "SELECT row FROM rows ORDER BY rowid"
        return (self._load(row) for (row,) in self._store.execute(query))

    @staticmethod
    def _load(data: bytes) -> Kept:
        row: Kept = pickle.loads(data)
        return row
