"""Records with their ancestors, and how two of them are related."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from types import MappingProxyType

from sqlalchemy import Connection, func, select

from handlers.kit import Line, Record
from models.base import AnyRow
from models.records import records
from pipeline.core.database import any_of
from pipeline.item.parties import PLATFORM, Party, Standing, roles_of, standing_of
from pipeline.records import known_names
from pipeline.records.standing import is_standing

_COLUMNS = records.c["id", "parent_id", "kind", "reference", "parties", "attributes", "lines"]
_START = select(*_COLUMNS).where(any_of(records.c.id)).cte(recursive=True)
_FOUND = _START.union(select(*_COLUMNS).join(_START, _START.c.parent_id == records.c.id))
# One step in the index. Where a few accounts are the parents of all, Postgres answers EXISTS by reading the table.
_NEXT_PARENT = select(func.min(records.c.parent_id)).where(records.c.parent_id >= _FOUND.c.id).scalar_subquery()
_WITH_ANCESTORS = select(_FOUND, (_FOUND.c.id == _NEXT_PARENT).label("has_children"))
_BELOW = (records.c.id, (func.jsonb_array_length(records.c.lines) > 0).label("has_lines"))
_CHILDREN = select(records.c.parent_id.label("top"), *_BELOW).where(any_of(records.c.parent_id)).cte(recursive=True)
_UNDER = _CHILDREN.union(select(_CHILDREN.c.top, *_BELOW).where(records.c.parent_id == _CHILDREN.c.id))
_WITH_LINES_BELOW = select(_UNDER.c.top).where(_UNDER.c.has_lines).distinct()


@dataclass(frozen=True)
class Node:
    id: int
    parent_id: int | None
    kind: str
    reference: str
    parties: tuple[Party, ...]
    attributes: Mapping[str, str]
    lines: tuple[Line, ...] = ()
    has_lines_below: bool = False

    @classmethod
    def of(cls, row: AnyRow) -> "Node":
        parties, lines = tuple(map(Party.parse, row.parties)), tuple(map(Line.of, row.lines))
        return cls(row.id, row.parent_id, row.kind, row.reference, parties, row.attributes, lines)


class Families:
    def __init__(self, nodes: Iterable[Node], shared: Iterable[Party] = ()) -> None:
        self._nodes = {node.id: node for node in nodes}
        #: The parties to every record. They are not among any record's own.
        self.shared = tuple(shared)

    @classmethod
    def load(cls, connection: Connection, record_ids: Iterable[int], shared: Iterable[Party] = ()) -> "Families":
        ids = list(set(record_ids))
        rows = connection.execute(_WITH_ANCESTORS, {"ids": ids}).all() if ids else []
        families = cls(map(Node.of, rows), shared)
        families._name_lines(connection)
        families._look_below(connection, {row.id for row in rows if row.has_children}.intersection(ids))
        return families

    def _look_below(self, connection: Connection, parents: Iterable[int]) -> None:
        if ids := [each for each in parents if not (self[each].lines or self.is_standing(each))]:
            for record_id in connection.scalars(_WITH_LINES_BELOW, {"ids": ids}):
                self._nodes[record_id] = replace(self[record_id], has_lines_below=True)

    def _name_lines(self, connection: Connection) -> None:
        parties = {node.id: self.listed(node.id) for node in self if node.lines}
        lines = [line for record_id in parties for line in self[record_id].lines]
        if known := known_names.current(connection, chain(*parties.values()), lines):
            for record_id, own in parties.items():
                node = self[record_id]
                self._nodes[record_id] = replace(node, lines=known_names.with_names(node.lines, own, known))

    def listed(self, record_id: int) -> list[Party]:
        """The parties that it and its ancestors list themselves."""
        return [party for member in self.line(record_id) for party in self[member].parties]

    def include(self, connection: Connection, *record_ids: int) -> None:
        loaded = self.load(connection, set(record_ids) - self._nodes.keys())
        self._nodes.update({node.id: node for node in loaded if node.id not in self._nodes})

    def __getitem__(self, record_id: int) -> Node:
        return self._nodes[record_id]

    def __iter__(self) -> Iterator[Node]:
        return iter(self._nodes.values())

    def line(self, record_id: int) -> list[int]:
        """The record, its parent, and so on up."""
        parent_id = self[record_id].parent_id
        return [record_id] if parent_id is None else [record_id, *self.line(parent_id)]

    def in_line(self, one: int, other: int) -> bool:
        return one in self.line(other) or other in self.line(one)

    def standing_above(self, record_id: int) -> int | None:
        """The nearest standing record, which may be the record itself."""
        return next((member for member in self.line(record_id) if is_standing(self[member].attributes)), None)

    def is_standing(self, record_id: int) -> bool:
        return is_standing(self[record_id].attributes)

    def are_rivals(self, one: int, other: int) -> bool:
        """Two orders are, and so are two lots of one order. A lot and a shipment of one order are not."""
        if self.in_line(one, other):
            return False
        return self[one].kind == self[other].kind or self.common_ancestor([one, other]) is None

    def common_ancestor(self, record_ids: Sequence[int]) -> int | None:
        lines = [self.line(record_id) for record_id in record_ids]
        return next((ancestor for ancestor in lines[0] if all(ancestor in line for line in lines)), None)

    def most_specific(self, record_ids: Iterable[int]) -> list[int]:
        """Those that are no ancestor of another."""
        ids = list(dict.fromkeys(record_ids))
        ancestors = {ancestor for record_id in ids for ancestor in self.line(record_id)[1:]}
        return [record_id for record_id in ids if record_id not in ancestors]

    def lists(self, record_id: int, address: str | None) -> bool:
        """Whether the record itself, and not only an ancestor, has this sender as a party."""
        return address is not None and any(party.covers(address) for party in self[record_id].parties)

    def party_to(self, record_id: int, address: str | None) -> list[int]:
        """The record, and those above it that list the sender or nobody. With no sender, all of them."""
        address = None if self.is_platform(record_id, address) else address
        above = self.line(record_id)[1:]
        return [record_id, *(one for one in above if not (address and self[one].parties) or self.lists(one, address))]

    def parties(self, record_id: int) -> list[Party]:
        return [party for member in self.line(record_id) for party in self[member].parties]

    def standing(self, record_id: int, address: str | None) -> Standing:
        """A record's own entry for a sender counts beside their role on every record, and with no role lifts it."""
        parties, roles = self.parties(record_id), roles_of(address, self.shared)
        own = standing_of(address, parties)
        if not roles:
            return own
        if parties and own.is_party:
            return Standing(True, own.roles and own.roles | roles)
        return Standing(True, roles, is_shared=True)

    def is_platform(self, record_id: int, address: str | None) -> bool:
        return PLATFORM in roles_of(address, self.shared) | roles_of(address, self.parties(record_id))

    def view(self, record_id: int) -> Record:
        node = self[record_id]
        parent = None if node.parent_id is None else self.view(node.parent_id)
        attributes = MappingProxyType(dict(node.attributes))
        return Record(node.kind, node.reference, parent, attributes, node.lines, node.has_lines_below)
