"""Looks up what texts name among the records."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from sqlalchemy import Connection, func, select

from models.records import imports, record_keys, reference_shapes
from pipeline.classification.anchoring.mentions import Entry, Named, read_mentions
from pipeline.classification.anchoring.scanning import Shapes, scan
from pipeline.database import any_of
from pipeline.records.keys import tidy
from pipeline.settings.fleet import AnchoringSettings

_EDITION = select(func.coalesce(func.max(imports.c.id), 0))
_ENTRIES = select(record_keys).where(any_of(record_keys.c.key, "keys"))


def edition(connection: Connection) -> int:
    """A number that rises whenever records or sent mail change."""
    return connection.scalar(_EDITION) or 0


class ShapeCache:
    def __init__(self, settings: AnchoringSettings) -> None:
        self._configured = settings.shapes
        self._edition = -1
        self._shapes = Shapes((), ())
        self.ours: list[str] = []

    def at(self, connection: Connection, current: int) -> Shapes:
        if current != self._edition:
            rows = connection.execute(select(reference_shapes)).all()
            self.ours = sorted(self._configured or [row.shape for row in rows if not row.alias])
            self._shapes, self._edition = Shapes(self.ours, [row.shape for row in rows if row.alias]), current
        return self._shapes


@dataclass(frozen=True)
class Lookup:
    named: Mapping[str, Named]
    #: Every key in the texts that has the shape of a reference, in order.
    keys: tuple[str, ...]


def look_up(connection: Connection, texts: Mapping[str, str], shapes: Shapes) -> Lookup:
    tidied = {name: tidy(text) for name, text in texts.items()}
    candidates = {name: list(scan(text, shapes)) for name, text in tidied.items()}
    keys = tuple(dict.fromkeys(candidate.key for found in candidates.values() for candidate in found))
    entries: dict[str, list[Entry]] = defaultdict(list)
    for row in connection.execute(_ENTRIES, {"keys": list(keys)}) if keys else ():
        entries[row.key].append(Entry(row.record_id, row.spelling, row.alias))
    return Lookup({name: read_mentions(tidied[name], candidates[name], entries, shapes) for name in texts}, keys)
