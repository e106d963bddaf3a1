"""Finds our references where their own party has left out the letters: `10482` for PO-10482."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

from sqlalchemy import Connection, select

from models.records import record_keys, records
from pipeline.core.database import any_of
from pipeline.core.references import key_of
from pipeline.records.anchoring import vocabulary as words
from pipeline.records.anchoring.claiming import RecordName, vouches
from pipeline.records.anchoring.family import Families
from pipeline.records.anchoring.loose_numbers import FEWEST_DIGITS, MOST_PLACES, Loose, Texts
from pipeline.records.anchoring.mentions import Named, RecordMention
from pipeline.records.anchoring.vocabulary import Sort

_CALLED = (Sort.ORDER, Sort.LOT)
_SHAPE = re.compile(r"([^\W\d_]*)(#+)")
_NUMBER = re.compile(r"(?<![\w/.,+-])(?<!\d )\d{2,20}(?:[-/]\d{2,10}){0,2}(?![\w/-]|[.,: ]\d)")
_THEIR_OWN = re.compile(rf"\b(?:{words.OUR})\b")
_NAMES = (
    select(record_keys, records.c.kind).join(records).where(any_of(record_keys.c.key, "keys"), ~record_keys.c.alias)
)


@dataclass(frozen=True)
class BareNumbers:
    #: Each number with a record that it may stand for.
    found: Sequence[tuple[Loose, RecordName]] = ()
    #: The references that were looked for.
    keys: Sequence[str] = ()

    @property
    def record_ids(self) -> list[int]:
        return [name.record_id for _, name in self.found]

    def named(self, families: Families, sender: str | None) -> Mapping[str, Named]:
        named: dict[str, Named] = defaultdict(Named)
        for number, name in self.found:
            if _is_meant(number, name, families, sender or ""):
                named[number.place] += Named((RecordMention(name.record_id, number.written),))
        return named


def look_up(
    connection: Connection, texts: Texts, shapes: Collection[str], taken: Collection[str], admits: Callable[[str], bool]
) -> BareNumbers:
    """`shapes` are those of our references, and `taken` the references that the texts give in full."""
    plain = (_SHAPE.fullmatch(re.sub(r"[^\w#@]|_", "", shape).upper()) for shape in shapes)
    forms = {(form[1], len(form[2])) for form in plain if form}

    def keys_of(written: str) -> list[str]:
        digits = key_of(written)
        # People leave out leading zeros too.
        is_short = len(digits) <= FEWEST_DIGITS
        fitting = (
            (lead, size)
            for lead, size in forms
            if size == len(digits) or (lead and size > len(digits) and not is_short)
        )
        keys = (lead + digits.zfill(size) for lead, size in fitting if size >= FEWEST_DIGITS)
        return [key for key in keys if key not in taken]

    places = ((name, one) for name, text in texts.tidied.items() for one in _NUMBER.finditer(text) if keys_of(one[0]))
    numbers = [texts.at(name, *one.span()) for name, one in islice(places, MOST_PLACES if forms else 0)]
    others = {each.written for each in numbers if each.label and not _may_be_ours(each)}
    numbers = [each for each in numbers if _may_be_ours(each) and (each.sort in _CALLED or each.written not in others)]
    if not (keys := list(dict.fromkeys(key for each in numbers for key in keys_of(each.written)))):
        return BareNumbers()
    names = defaultdict(list)
    for row in connection.execute(_NAMES, {"keys": keys}):
        if admits(row.kind):
            names[row.key].append(RecordName(row.record_id, row.spelling, False, row.kind))
    known = texts.without_own([each for each in numbers if not names.keys().isdisjoint(keys_of(each.written))])
    return BareNumbers([(each, name) for each in known for key in keys_of(each.written) for name in names[key]], keys)


def _may_be_ours(number: Loose) -> bool:
    called = number.label.words if number.label else ""
    if _THEIR_OWN.search(called) or number.sort not in (*_CALLED, Sort.ANY, None):
        return False
    # Four digits are as often a year or a count.
    return number.sort in _CALLED or "ref" in called or (number.is_noun and len(key_of(number.written)) > FEWEST_DIGITS)


def _is_meant(number: Loose, name: RecordName, families: Families, sender: str) -> bool:
    """Any party may call it an order. Only the record's first party may write it with no such word."""
    parties, node = families.parties(name.record_id), families[name.record_id]
    if number.sort in _CALLED:
        return vouches(number.label, name) and any(party.covers(sender) for party in parties)
    is_a_quantity = any(line.quantity == int(key_of(number.written)) for line in node.lines)
    return any(party.covers(sender) for party in parties[:1]) and not is_a_quantity
