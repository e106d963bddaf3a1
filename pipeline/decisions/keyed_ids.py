"""Gives an action's event an id that depends on its business key, and not on which of its copies was read first."""

import hashlib
from collections.abc import Sequence

from sqlalchemy import Connection, select
from sqlalchemy.dialects.postgresql import insert

from models.bills import bill_revisions
from pipeline.core.database import any_of
from pipeline.decisions.delivery import outbox
from pipeline.decisions.keyed import KeyedAction

_KNOWN = select(bill_revisions).where(any_of(bill_revisions.c.digest))
_INSERT = insert(bill_revisions)
_COUNT = _INSERT.on_conflict_do_update(index_elements=["digest"], set_={"revision": _INSERT.excluded.revision})


class KeyedIds:
    """It needs the keys' locks. A correction, or an action that was withdrawn, takes the next revision of its key."""

    def __init__(self, connection: Connection, found: Sequence[KeyedAction]) -> None:
        self._connection = connection
        known = connection.execute(_KNOWN, {"ids": list(map(_digest, found))}).all() if found else []
        self._revisions: dict[str, int] = {row.digest: row.revision for row in known}
        self._taken: set[str] = set()

    def take(self, keyed: KeyedAction) -> str:
        digest = _digest(keyed)
        self._revisions[digest] = self._revisions.get(digest, 0) + 1
        self._taken.add(digest)
        return outbox.id_from(f"{digest}\n{self._revisions[digest]}")

    def close(self) -> None:
        if self._taken:
            rows = [{"digest": digest, "revision": self._revisions[digest]} for digest in sorted(self._taken)]
            self._connection.execute(_COUNT, rows)


def _digest(keyed: KeyedAction) -> str:
    """Version 1. A bare file on a record with one party gets the id that it would have had in that party's mail."""
    issuer = keyed.possible_issuers[0] if len(set(keyed.possible_issuers)) == 1 else keyed.issuer
    return hashlib.sha256(f"bill v1\n{issuer}\n{keyed.action}\n{keyed.number}".encode()).hexdigest()
