"""Looks up what texts name among the records."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass

from sqlalchemy import Connection, func, select

from models.records import imports, record_keys, records, reference_shapes
from pipeline.core.database import any_of
from pipeline.core.references import tidy
from pipeline.core.settings.fleet import AnchoringSettings
from pipeline.item.parties import Party
from pipeline.records.anchoring.claiming import RecordName, names_itself, vouches
from pipeline.records.anchoring.labels import Labels, NumberLabel
from pipeline.records.anchoring.mentions import SURE_DIGITS, Called, Named, read_mentions
from pipeline.records.anchoring.scanning import Shapes, Spotted, scan
from pipeline.records.anchoring.vocabulary import Sort

_EDITION = select(func.coalesce(func.max(imports.c.id), 0))
_SHAPE_COUNT = select(func.count()).select_from(reference_shapes)
_ENTRIES = select(record_keys, records.c.kind).join(records).where(any_of(record_keys.c.key, "keys"))


def edition(connection: Connection) -> int:
    """A number that rises whenever records or sent mail change."""
    return connection.scalar(_EDITION) or 0


class ShapeCache:
    def __init__(self, settings: AnchoringSettings) -> None:
        self._configured = settings.shapes
        self._edition = self._count = -1
        #: The parties to every record.
        self.shared = tuple(map(Party.parse, settings.parties))
        self._shapes = Shapes((), ())
        self.ours: list[str] = []

    def at(self, connection: Connection, current: int) -> Shapes:
        # Shapes are only ever added, and most imports add none.
        if current != self._edition and connection.scalar(_SHAPE_COUNT) != self._count:
            rows = connection.execute(select(reference_shapes)).all()
            self.ours = sorted(self._configured or [row.shape for row in rows if not row.alias])
            self._shapes, self._count = Shapes(self.ours, [row.shape for row in rows if row.alias]), len(rows)
        self._edition = current
        return self._shapes


@dataclass(frozen=True)
class Lookup:
    named: Mapping[str, Named]
    #: Every key in the texts that has the shape of a reference, in order.
    keys: tuple[str, ...]
    #: Finds what may well be a reference though it gave no mention: one of digits alone, or an alias of two records.
    stray: Callable[[], str | None]


#: Of some keys, those that the item's documents show to be something else.
OwnNumbers = Callable[[Collection[str]], Iterable[tuple[str, NumberLabel]]]


def look_up(
    connection: Connection,
    texts: Mapping[str, str],
    shapes: Shapes,
    *,
    bills: Collection[str] = (),
    file_names: Collection[str] = (),
    own_numbers: OwnNumbers = lambda _: (),
    admits: Callable[[str], bool] = lambda _: True,
) -> Lookup:
    """`bills` and `file_names` say which of the texts are those. Only records of the kinds that `admits` are seen."""
    tidied = {name: tidy(text) for name, text in texts.items()}
    candidates = {name: list(scan(text, shapes)) for name, text in tidied.items()}
    keys = tuple(dict.fromkeys(candidate.key for found in candidates.values() for candidate in found))
    entries: dict[str, list[RecordName]] = defaultdict(list)
    foreign = set()
    for row in connection.execute(_ENTRIES, {"keys": list(keys)}) if keys else ():
        if admits(row.kind):
            entries[row.key].append(RecordName(row.record_id, row.spelling, row.alias, row.kind))
        else:
            foreign.add(row.key)
    # Another mailbox's reference is not one that we do not know, which would be a reason for doubt.
    foreign -= entries.keys()
    candidates = {name: [each for each in found if each.key not in foreign] for name, found in candidates.items()}
    labels = {}
    for name, found in candidates.items():
        finder = Labels(tidied[name], is_bill=name in bills)
        labels[name] = {each: finder.of(each.start, each.end) for each in found if each.key in entries}
    anywhere = _by_key(labels.values(), entries, own_numbers)
    called = {name: Called(labels[name], anywhere, is_file_name=name in file_names) for name in texts}
    named = {name: read_mentions(tidied[name], candidates[name], entries, shapes, called[name]) for name in texts}
    return Lookup(named, keys, lambda: next(_strays(tidied, candidates, entries, shapes), None))


def _strays(
    texts: Mapping[str, str],
    candidates: Mapping[str, list[Spotted]],
    entries: Mapping[str, list[RecordName]],
    shapes: Shapes,
) -> Iterator[str]:
    for name, text in texts.items():
        labels = Labels(text)
        for each in candidates[name]:
            owners, written = len(entries.get(each.key, ())), text[each.start : each.end]
            if owners > 1 or (not owners and shapes.could_be_ours(each.key)):
                label = labels.of(each.start, each.end)
                is_plain = len(each.key) >= SURE_DIGITS and not re.search(r"[\s.,:]", written)
                is_called_so = label and label.sort in (Sort.ORDER, Sort.LOT)
                if is_called_so or each.key[0].isalpha() or (is_plain and (not label or label.sort is Sort.ANY)):
                    yield " ".join(written.split())


def _by_key(
    labels: Iterable[Mapping[Spotted, NumberLabel | None]],
    entries: Mapping[str, list[RecordName]],
    own_numbers: OwnNumbers,
) -> dict[str, set[NumberLabel]]:
    anywhere: dict[str, set[NumberLabel]] = defaultdict(set)
    for candidate, label in (pair for found in labels for pair in found.items()):
        anywhere[candidate.key].update(filter(None, [label]))

    def stands(key: str, entry: RecordName) -> bool:
        return names_itself(key, entry.kind) or any(vouches(label, entry) for label in anywhere[key])

    # Reading a document is dear, so it is spared where it could change nothing.
    if unsure := {key for key in anywhere if not any(stands(key, entry) for entry in entries[key])}:
        for key, own in own_numbers(unsure):
            anywhere[key].add(own)
    return anywhere
