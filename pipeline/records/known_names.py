"""The names under which a record's parties know its items, as people have confirmed them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from decimal import Decimal

from sqlalchemy import Connection, delete, exists, select

from handlers.kit import Line
from handlers.kit.matching import item_of
from models.base import AnyRow
from models.pairings import pairings
from pipeline.core import audit
from pipeline.core.database import any_of
from pipeline.item.parties import Party, is_shared

_LATER = pairings.alias("later")
_CURRENT = (
    select(pairings)
    .where(any_of(pairings.c.party, "parties"), any_of(pairings.c.goods, "goods"))
    .where(
        ~exists().where(
            _LATER.c.party == pairings.c.party, _LATER.c.name == pairings.c.name, _LATER.c.id > pairings.c.id
        )
    )
    .order_by(pairings.c.id)
)


def name_of(party: Party) -> str:
    """Two clerks of one supplier use the same names."""
    return party.name if is_shared(party.domain) else party.domain


def current(connection: Connection, parties: Iterable[Party], lines: Iterable[Line]) -> Sequence[AnyRow]:
    wanted = {"parties": list(set(map(name_of, parties))), "goods": list(set(map(item_of, lines)))}
    return connection.execute(_CURRENT, wanted).all() if all(wanted.values()) else ()


def with_names(lines: Sequence[Line], parties: Iterable[Party], known: Iterable[AnyRow]) -> tuple[Line, ...]:
    own, names = set(map(name_of, parties)), defaultdict[str, dict[str, Decimal]](dict)
    for row in known:
        if row.party in own:
            names[row.goods][row.name] = row.factor
    return tuple(replace(line, known_as=names[key]) if (key := item_of(line)) in names else line for line in lines)


def on_lines(connection: Connection, parties: Iterable[Party], lines: Sequence[Line]) -> list[tuple[AnyRow, Line]]:
    """Each name with the first line that it stands for."""
    firsts = {item_of(line): line for line in reversed(lines)}
    return [(row, firsts[row.goods]) for row in current(connection, parties, lines)]


def forget(connection: Connection, pairing_id: int, *, by: str) -> bool:
    """With what the same name meant before, which would otherwise hold again."""
    chosen = _LATER.c.party == pairings.c.party, _LATER.c.name == pairings.c.name, _LATER.c.id == pairing_id
    if gone := connection.scalars(delete(pairings).where(exists().where(*chosen)).returning(pairings.c.item_id)).all():
        audit.record(connection, by, "name.forgotten", gone[-1])
    return bool(gone)
