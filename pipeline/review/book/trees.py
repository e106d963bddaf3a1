"""The records whose states depend on each other: one with all that is under it. An account stands alone."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from sqlalchemy import Connection, select

from models.records import records
from pipeline.core.database import among
from pipeline.item.parties import Party
from pipeline.records.anchoring.family import Families


@dataclass(frozen=True)
class Forest:
    families: Families
    #: The members of each tree, by its top record.
    trees: dict[int, list[int]]

    @classmethod
    def around(cls, connection: Connection, record_ids: Collection[int], shared: Sequence[Party] = ()) -> "Forest":
        families = Families.load(connection, record_ids, shared)
        tops = {line_in_tree(families, each)[-1] for each in record_ids}
        parents = [top for top in tops if not families.is_standing(top)]
        below = select(records.c.id).where(among(records.c.parent_id, parents)).cte(recursive=True)
        below = below.union(select(records.c.id).join(below, records.c.parent_id == below.c.id))
        families.include(connection, *connection.scalars(select(below.c.id)))
        trees = defaultdict(list)
        for node in families:
            if (top := line_in_tree(families, node.id)[-1]) in tops:
                trees[top].append(node.id)
        return cls(families, trees)

    @property
    def record_ids(self) -> Iterable[int]:
        return [member for members in self.trees.values() for member in members]


def line_in_tree(families: Families, record_id: int) -> list[int]:
    """The record, its parent, and so on up to the top of its tree."""
    line = families.line(record_id)
    accounts = (place for place, each in enumerate(line) if families.is_standing(each))
    return line[: max(next(accounts, len(line)), 1)]
