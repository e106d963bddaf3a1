"""Numbers each change to what was learnt, so that a worker can tell with one small query whether it is behind."""

from typing import NamedTuple

from sqlalchemy import Connection, select
from sqlalchemy.dialects.postgresql import insert

from models.review import editions

_ADVANCE = (
    insert(editions)
    .on_conflict_do_update(index_elements=["name"], set_={"number": editions.c.number + 1})
    .returning(editions.c.number)
)
_CURRENT = select(editions)


class Edition(NamedTuple):
    lessons: int = 0
    #: Rises when a lesson is taken back, after which a worker learns everything afresh.
    retractions: int = 0


def advance(connection: Connection, *, forgetting: bool = False) -> int:
    """Its row lock lasts until the commit, so editions rise in commit order. Only the outbox's lock may follow it."""
    number: int = connection.execute(_ADVANCE, {"name": "lessons", "number": 1}).scalar_one()
    if forgetting:
        connection.execute(_ADVANCE, {"name": "retractions", "number": 1})
    return number


def current(connection: Connection) -> Edition:
    return Edition(**{row.name: row.number for row in connection.execute(_CURRENT)})
