"""How far each source has read. A cursor moves only after the mail behind it is committed."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, replace
from typing import Self

from sqlalchemy import Engine, select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.exc import DBAPIError

from models.sources import sources, taken_mails
from pipeline.core.database import Lock, among, lock


@dataclass(frozen=True)
class Cursor:
    """Every mail up to `position` is stored or owed. That stays true, so a late write costs only a second reading."""

    #: What the position is good for: a server, a folder, a start date, a UIDVALIDITY.
    scope: str
    position: str = ""
    #: Mails that the server would not hand over. They are asked for again, and hold up no other.
    owed: tuple[str, ...] = ()

    def owing(self, key: str) -> Self:
        """It goes last, so that each owed mail has its turn."""
        return replace(self, owed=(*self.without(key).owed, key))

    def without(self, key: str) -> Self:
        return replace(self, owed=tuple(each for each in self.owed if each != key))


class Bookmark:
    """One source's memory, which all its copies share."""

    def __init__(self, engine: Engine, name: str) -> None:
        self._engine, self._name = engine, name

    @contextmanager
    def turn(self) -> Iterator[None]:
        """Spares two copies of a source the same download or move. No mail is lost or acted on twice without it.

        Postgres ends a transaction that stalls, so a frozen copy loses its turn, and a slow one merely shares it.
        """
        connection = self._engine.connect()
        try:
            # Out of the pool, which the turns of many folders would otherwise drain.
            connection.detach()
            lock(connection, Lock.SOURCE, [self._name])
            yield
        finally:
            with suppress(DBAPIError):
                connection.rollback()
            connection.close()

    def read(self, scope: str) -> Cursor:
        """The start, if what is stored is of another scope."""
        with self._engine.connect() as connection:
            stored = connection.scalar(select(sources.c.cursor).where(sources.c.name == self._name))
        if stored and stored["scope"] == scope:
            return Cursor(scope, stored["position"], tuple(stored["owed"]))
        return Cursor(scope)

    def save(self, cursor: Cursor) -> Cursor:
        statement = insert(sources).values(name=self._name, cursor=asdict(cursor))
        with self._engine.begin() as connection:
            connection.execute(
                statement.on_conflict_do_update(index_elements=["name"], set_={"cursor": asdict(cursor)})
            )
        return cursor

    def taken(self, keys: Collection[str]) -> set[str]:
        if not keys:
            return set()
        known = select(taken_mails.c.key).where(taken_mails.c.source == self._name, among(taken_mails.c.key, keys))
        with self._engine.connect() as connection:
            return set(connection.scalars(known))

    def mark_taken(self, key: str) -> None:
        with self._engine.begin() as connection:
            connection.execute(insert(sources).values(name=self._name).on_conflict_do_nothing())
            connection.execute(insert(taken_mails).values(source=self._name, key=key).on_conflict_do_nothing())
