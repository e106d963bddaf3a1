"""Judges whether a stretch of text with a record's letters and digits really names that record."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import accumulate

from pipeline.core.references import TOKEN, groups_of
from pipeline.records.anchoring.claiming import RecordName, denies, vouches
from pipeline.records.anchoring.labels import NumberLabel
from pipeline.records.anchoring.scanning import LABELS, Shapes, Spotted

_JOINERS = "-‐‑–_/"
_NEXT = re.compile(rf"[{_JOINERS}]({TOKEN.pattern})|[.,](\d+)")
_PREVIOUS = re.compile(rf"(?:([^\W_]+)[{_JOINERS}]|(\d)[.,])$")
#: Words that say that a short bare number is a reference.
_NUMBER_CUES = (
    "#|p\\.? ?o|s/?o|no|nr|n°|nº|number|ref|reference|order|lot|batch|job|shipment|booking|case|file|contract|"
    "bestellung|auftrag|nummer|commande|pedido|orden|ordine|bestelling|订单|单号|编号|注文"
)
_CUED = re.compile(rf"(?:(?<![a-z])(?:{_NUMBER_CUES}))s?\W{{0,4}}(?:\d+(?:, ?| and | ?& ?))*$", re.IGNORECASE)
MONEY = re.compile(r"(?:[$€£¥₹+]|\b(?:usd|eur|gbp|cny|rmb|jpy|inr|chf|cad|aud))\s?$", re.IGNORECASE)
#: A bare number with fewer digits than this could be a quantity, a year or a postcode.
SURE_DIGITS = 6


@dataclass(frozen=True)
class RecordMention:
    record_id: int
    #: As the text has it.
    written: str
    alias: bool = False


@dataclass(frozen=True)
class Named:
    """What one text names."""

    mentions: tuple[RecordMention, ...] = ()
    #: What is written like a reference of ours and is no record's.
    unknown: tuple[str, ...] = ()

    def __add__(self, other: "Named") -> "Named":
        known = {mention.record_id for mention in self.mentions}
        more = (mention for mention in other.mentions if mention.record_id not in known)
        return Named((*self.mentions, *more), tuple(dict.fromkeys((*self.unknown, *other.unknown))))


@dataclass(frozen=True)
class Called:
    """What the numbers in one text are called."""

    here: Mapping[Spotted, NumberLabel | None]
    #: By key, what the same number is called anywhere in the item.
    anywhere: Mapping[str, Collection[NumberLabel]]
    #: A scanner or an ERP numbers files as it likes.
    is_file_name: bool = False


class _Fit(IntEnum):
    """How well a stretch of text matches, from best to worst."""

    EXACT = 0
    REGROUPED = 1
    UNKNOWN = 2


@dataclass(frozen=True)
class _Match:
    fit: _Fit
    candidate: Spotted
    #: None if it is no record's, or several records'.
    owner: RecordName | None = None


def read_mentions(
    text: str,
    candidates: Sequence[Spotted],
    entries: Mapping[str, Sequence[RecordName]],
    shapes: Shapes,
    called: Called,
) -> Named:
    matches = (_match(text, candidate, entries.get(candidate.key, ()), shapes, called) for candidate in candidates)
    chosen = _without_overlaps(filter(None, matches))
    edges = {edge for match in chosen for edge in (match.candidate.start, match.candidate.end)}
    mentions: dict[int, RecordMention] = {}
    unknown = {}
    for match in chosen:
        candidate, owner = match.candidate, match.owner
        written = " ".join(text[candidate.start : candidate.end].split())
        if match.fit is _Fit.UNKNOWN:
            unknown[candidate.key] = written
        elif owner and not _is_inside_a_longer_one(text, candidate, edges):
            mentions.setdefault(owner.record_id, RecordMention(owner.record_id, written, owner.alias))
    return Named(tuple(mentions.values()), tuple(unknown.values()))


def _match(
    text: str, candidate: Spotted, entries: Sequence[RecordName], shapes: Shapes, called: Called
) -> _Match | None:
    written = text[candidate.start : candidate.end]
    if not _is_written_as_one(written):
        return None
    if not entries:
        return _Match(_Fit.UNKNOWN, candidate) if shapes.looks_like_ours(candidate.key) else None
    fitting = [
        entry
        for entry in entries
        if _may_be(entry, candidate, called) and _fits(entry, text, candidate, called.here[candidate])
    ]
    if not fitting:
        return None
    is_exact = any(_cuts(written) <= _cuts(entry.spelling) for entry in fitting)
    return _Match(_Fit.EXACT if is_exact else _Fit.REGROUPED, candidate, _owner(fitting, written))


def _without_overlaps(matches: Iterable[_Match]) -> list[_Match]:
    """The better fit wins, and then the longer."""
    taken: set[int] = set()
    chosen = []
    for match in sorted(matches, key=lambda match: (match.fit, match.candidate.start - match.candidate.end)):
        span = range(match.candidate.start, match.candidate.end)
        if taken.isdisjoint(span):
            taken.update(span)
            chosen.append(match)
    return sorted(chosen, key=lambda match: match.candidate.start)


def _owner(entries: Sequence[RecordName], written: str) -> RecordName | None:
    """Our own reference comes before anyone's alias. What two records share names neither."""
    rivals = [entry for entry in entries if not entry.alias] or entries
    if len(rivals) > 1 and not rivals[0].alias:
        rivals = [entry for entry in rivals if groups_of(entry.spelling) == groups_of(written)]
    return rivals[0] if len(rivals) == 1 else None


def _is_written_as_one(written: str) -> bool:
    """False for `LOT-17 a`, where a word of the sentence happens to complete another reference."""
    head, _, tail = written.rpartition(" ")
    return not (head and tail.isalpha() and tail.islower() and not all(c.isalnum() or c == " " for c in head))


def _may_be(entry: RecordName, candidate: Spotted, called: Called) -> bool:
    """An invoice repeats its number in its footer, its file's name and the mail, often with no label or a vague one."""
    if vouches(called.here[candidate], entry):
        return True
    if called.is_file_name and candidate.key.isdigit() and not entry.alias:
        return False
    return not any(denies(label, entry, candidate.key) for label in called.anywhere.get(candidate.key, ()))


def _fits(entry: RecordName, text: str, candidate: Spotted, label: NumberLabel | None) -> bool:
    written = text[candidate.start : candidate.end]
    foreign_cuts = _cuts(written) - _cuts(entry.spelling)
    if candidate.key.isdigit():
        before = text[max(0, candidate.start - 60) : candidate.start]
        if MONEY.search(before) or (re.search("[.,:]", written) and not re.search("[.,:]", entry.spelling)):
            return False
        is_cued = (
            vouches(label, entry) or _CUED.search(before) or before.lower().rstrip(" :#").endswith(entry.kind.lower())
        )
        return bool(is_cued) or (not foreign_cuts and len(candidate.key) >= SURE_DIGITS)
    if not foreign_cuts:
        return True
    # `PO-1042 5 pallets` is not PO-10425: digits set off by a space are the sentence's, unless spaces part them all.
    gaps = TOKEN.split(written)[1:-1]
    apart = re.search(r"[\s,]", gaps[-1]) and max(foreign_cuts) == len(candidate.key) - len(groups_of(written)[-1])
    return not apart or all(gap.isspace() for gap in gaps)


def _cuts(spelling: str) -> set[int]:
    """The places in a key where this spelling parts two digits."""
    groups = groups_of(spelling)
    key = "".join(groups)
    return {place for place in accumulate(map(len, groups[:-1])) if key[place - 1 : place + 1].isdigit()}


def _is_inside_a_longer_one(text: str, candidate: Spotted, edges: set[int]) -> bool:
    """`edges` are where references start and end, since two may be written with only a stroke between them."""
    after = _NEXT.match(text, candidate.end)
    if after and candidate.end + 1 not in edges and _is_code(after[1] or after[2]):
        return True
    before = _PREVIOUS.search(text[max(0, candidate.start - 30) : candidate.start])
    if not before or candidate.start - 1 in edges:
        return False
    if before[2]:
        return candidate.key[0].isdigit()
    return before[1].lower() not in LABELS and _is_code(before[1])


def _is_code(token: str) -> bool:
    """Whether a neighbouring token reads as more of a reference, and not as a word."""
    return token.isascii() and (not token.isalpha() or len(token) == 1 or (token.isupper() and len(token) <= 3))
