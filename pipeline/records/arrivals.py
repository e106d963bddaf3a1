"""The keys that an import brings, which mail may have been waiting for. There may be millions."""

from collections.abc import Sequence

from sqlalchemy import ARRAY, Column, Connection, MetaData, Table, Text, func, insert, literal, select, text, union

from models.decisions import unmatched_keys
from models.sources import waiting_sent_mails

#: More than so many are put aside in Postgres.
HELD = 5000
_ASIDE = Table("arrived_keys", MetaData(), Column("key", Text), prefixes=["TEMPORARY"], postgresql_on_commit="DROP")


class Arrivals:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._held: list[str] = []
        self._has_aside = False

    def add(self, keys: Sequence[str]) -> None:
        self._held += keys
        if len(self._held) > HELD:
            if not self._has_aside:
                _ASIDE.create(self._connection)
            held = select(func.unnest(literal(self._held, ARRAY(Text))))
            self._connection.execute(insert(_ASIDE).from_select(["key"], held))
            self._held, self._has_aside = [], True

    def awaited(self) -> list[str]:
        """All that anything waits for, and perhaps some more. The caller holds the records' lock."""
        if not self._has_aside:
            return list(self._held)
        self._connection.execute(text(f"ANALYZE {_ASIDE.name}"))
        wanted = union(select(unmatched_keys.c.key), select(func.unnest(waiting_sent_mails.c["keys"])))
        return [*self._held, *self._connection.scalars(select(_ASIDE.c.key).where(_ASIDE.c.key.in_(wanted)))]
