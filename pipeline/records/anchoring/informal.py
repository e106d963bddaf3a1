"""What a mail names in other ways than by a reference or an imported alias: by a bare number, or a learnt alias."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from sqlalchemy import Connection

from pipeline.core.references import key_of
from pipeline.item.anchors import Anchor
from pipeline.item.dossier import Dossier
from pipeline.records.anchoring import bare_numbers, learnt
from pipeline.records.anchoring.family import Families
from pipeline.records.anchoring.index import ShapeCache
from pipeline.records.anchoring.loose_numbers import Texts
from pipeline.records.anchoring.mentions import Named


@dataclass(frozen=True)
class Informal:
    #: By text.
    named: Mapping[str, Named]
    #: The references that its bare numbers may stand for.
    keys: tuple[str, ...]
    aliases: learnt.Learnt

    def within(self, piece: str) -> Named:
        """What a piece of one of its texts has of that."""

        def has(written: str) -> bool:
            return bool(re.search(rf"(?<![\w/.,-]){re.escape(written)}(?![\w/-]|[.,]\d)", piece))

        found = (
            Named(tuple(one for one in each.mentions if has(one.written)), tuple(filter(has, each.unknown)))
            for each in self.named.values()
        )
        return sum(found, Named())


def look_up(
    connection: Connection,
    dossier: Dossier,
    texts: Texts,
    shapes: ShapeCache,
    families: Families,
    *,
    formal: Mapping[str, Named],
    thread: Anchor | None,
) -> Informal:
    """`families` gain the records. A learnt alias counts only where none but a standing record is named otherwise."""
    taken = {key_of(one.written) for each in formal.values() for one in each.mentions}
    bare = bare_numbers.look_up(connection, texts, shapes.ours, taken, dossier.binding.admits)
    families.include(connection, *bare.record_ids)
    named = bare.named(families, dossier.author)
    mentions = (one for each in (*formal.values(), *named.values()) for one in each.mentions)
    if any(not families.is_standing(one.record_id) for one in mentions):
        return Informal(named, tuple(bare.keys), learnt.Learnt())
    in_thread = bool(thread and not families.is_standing(thread.record_id))
    aliases = learnt.look_up(connection, texts, dossier, in_thread=in_thread)
    families.include(connection, *(one.record_id for each in aliases.named.values() for one in each.mentions))
    return Informal({**named, **aliases.named}, tuple(bare.keys), aliases)
