"""Remembers the line that a person has chosen for another party's item, for as long as their action stands."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from sqlalchemy import Connection, delete, insert

from handlers.kit import Comparison, Pair
from handlers.kit.matching import item_of
from models.pairings import pairings
from pipeline.core.text import storable
from pipeline.item.parties import Party
from pipeline.records.known_names import name_of

_LONGEST = 200


def learn(
    connection: Connection, compared: Iterable[Comparison], party: Party, *, event_id: str, item_id: str, by: str
) -> None:
    pairs: dict[str, list[Pair]] = defaultdict(list)
    for pair in (row.pair for comparison in compared for row in comparison.rows if row.pair):
        pairs[pair.item.key].append(pair)
    rows = []
    for key, alike in pairs.items():
        chosen = next((pair for pair in alike if pair.item.row.get("order_line")), None)
        # A name that stands for two of our items tells nothing.
        if key and chosen and len({(item_of(pair.line), pair.factor) for pair in alike}) == 1:
            written = " ".join(filter(None, map(chosen.item.row.get, ("code", "description"))))
            row = {"name": key, "written": storable(written[:_LONGEST]), "goods": item_of(chosen.line)}
            rows.append({**row, "factor": chosen.factor, "party": name_of(party)})
    if rows:
        connection.execute(insert(pairings).values(event_id=event_id, item_id=item_id, confirmed_by=by), rows)


def take_back(connection: Connection, event_ids: Sequence[str]) -> None:
    """What the same names meant before holds again."""
    if event_ids:
        connection.execute(delete(pairings).where(pairings.c.event_id.in_(event_ids)))


def party_of(author: str | None, parties: Sequence[Party]) -> Party | None:
    """Whose names they are: the author's, or for a file that came another way, those of the record's only party."""
    own = [party for party in parties if author and party.covers(author)] or parties
    return own[0] if len(set(map(name_of, own))) == 1 else None
