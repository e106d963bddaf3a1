"""Decides whether a number, under the label that it has, can be a record's reference or alias."""

import re
from dataclasses import dataclass

from pipeline.documents.layout import fold
from pipeline.records.anchoring import vocabulary as words
from pipeline.records.anchoring.labels import NumberLabel, sort_named
from pipeline.records.anchoring.scanning import LABELS
from pipeline.records.anchoring.vocabulary import Sort

#: Other people's ids for a record stand under labels of these sorts.
_OF_ALIASES = (Sort.LOT, Sort.QUOTE, Sort.CARRIAGE, Sort.THEIRS)


@dataclass(frozen=True)
class RecordName:
    """A record's reference, or one of its aliases."""

    record_id: int
    spelling: str
    alias: bool
    #: The record's kind, in the user's own word.
    kind: str = ""


def vouches(label: NumberLabel | None, entry: RecordName) -> bool:
    """Whether the label says that the number is such a record's."""
    if label is None:
        return False
    if label.sort is Sort.ORDER or (entry.alias and label.sort in _OF_ALIASES):
        return True
    if label.sort is Sort.FIGURE:
        return False
    kind = fold(entry.kind)
    is_its_sort = label.sort is Sort.LOT or (
        label.sort not in (Sort.ANY, Sort.THEIRS) and label.sort in sort_named(kind)
    )
    if is_its_sort and not re.search(words.ORDER, kind):
        return True
    # "Escrow account 48213" is the escrow's number, but "sales order 10484" is not a purchase order's.
    named = (word for word in re.findall(r"[^\W\d_]{3,}", kind) if not re.search(words.ORDER, word))
    return label.sort in (Sort.ANY, Sort.THEIRS, Sort.ACCOUNT) and any(word in label.words for word in named)


def denies(label: NumberLabel | None, entry: RecordName, key: str) -> bool:
    """Whether the label says that the number is something else. Letters make that a rare coincidence."""
    if label is None or label.sort is Sort.ANY or vouches(label, entry):
        return False
    return key.isdigit() or (label.firm and not entry.alias and not names_itself(key, entry.kind))


def names_itself(key: str, kind: str) -> bool:
    """As PO-1042 does, and SHP-17 for a shipment."""
    lead = re.split(r"\d", key)[0].lower()
    return len(lead) > 1 and (lead in LABELS or bool(re.match(".*".join(map(re.escape, lead[:4])), fold(kind))))
