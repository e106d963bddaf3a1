"""Finds records by the aliases that published actions have taught.

They have any shape, so texts are searched for codes, and no worker has shapes to reload when one is learnt.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from itertools import islice

from sqlalchemy import Connection, bindparam, exists, func, select

from models.base import AnyRow
from models.decisions import decisions, learnt_aliases, unmatched_keys
from models.records import records
from models.states import DecisionState
from pipeline.core.database import any_of
from pipeline.core.references import key_of, outline_of
from pipeline.item.dossier import Dossier
from pipeline.item.parties import Party
from pipeline.records.anchoring import rematch
from pipeline.records.anchoring.loose_numbers import LONG, MOST_PLACES, Loose, Texts, digits_in, runs_in, unexplained
from pipeline.records.anchoring.mentions import Named, RecordMention
from pipeline.records.anchoring.vocabulary import Sort

#: Carriers use their numbers again.
LIFETIME = timedelta(days=365)
#: Stands for the event of an action that waits for a person.
PROPOSED = ""

_LEAD = re.compile(r"^(?:SO|NO|NR|REF)?0*(?=\d+$)")
_SAYS_WHAT_IT_IS = (Sort.ORDER, Sort.THEIRS, Sort.CARRIAGE)
_OURS = re.compile(r"purchase|\bp\W?o\b|customer")
_STILL_WAITS = exists().where(
    decisions.c.item_id == learnt_aliases.c.item_id,
    decisions.c.record_id == learnt_aliases.c.record_id,
    decisions.c.state == DecisionState.PROPOSED.value,
)
_STANDING = (
    (learnt_aliases.c.learnt_at > func.now() - LIFETIME)
    & (learnt_aliases.c.item_id != bindparam("item"))
    & ((learnt_aliases.c.event_id != PROPOSED) | _STILL_WAITS)
)
_KNOWN = select(learnt_aliases, records.c.kind).join(records).where(any_of(learnt_aliases.c.key, "keys"), _STANDING)
_AWAITED = select(func.substr(unmatched_keys.c.key, len(rematch.alias_key("")) + 1)).where(
    unmatched_keys.c.item_id == bindparam("item"), unmatched_keys.c.key.startswith(rematch.alias_key(""))
)
_KNOWN_BY_NOW = select(learnt_aliases.c.id).where(learnt_aliases.c.key.in_(_AWAITED), _STANDING)


@dataclass(frozen=True)
class Learnt:
    named: Mapping[str, Named] = field(default_factory=dict)
    #: What the texts have that may yet become an alias and change the anchor.
    keys: Sequence[str] = ()
    #: The ids of the aliases with those keys.
    seen: tuple[int, ...] = ()
    #: One that is on several records, as it is written.
    shared: str | None = None
    #: Whether it has a number that a carrier's notice would have.
    is_tracking: bool = False
    #: One that only a proposal gives, as it is written.
    unconfirmed: str | None = None


def alias_key(number: str) -> str:
    """`SO-001234`, `so 1234` and `1234` are one number."""
    return _LEAD.sub("", key_of(number))


def look_up(connection: Connection, texts: Texts, dossier: Dossier, *, in_thread: bool) -> Learnt:
    """In a record's thread, a consignment's number says nothing, since other orders may travel with it."""
    places = ((name, span) for name, text in texts.tidied.items() for span in runs_in(text))
    numbers = unexplained([texts.at(name, *span) for name, span in islice(places, MOST_PLACES)])
    numbers = list(filter(_may_be_an_alias, numbers))
    if not (keys := list(dict.fromkeys(alias_key(each.written) for each in numbers))):
        return Learnt()
    rows = connection.execute(_KNOWN, {"keys": keys, "item": dossier.id}).all()
    by_key = defaultdict(list)
    for row in rows:
        if dossier.binding.admits(row.kind) and (not in_thread or (row.is_own and row.event_id)):
            by_key[row.key].append(row)
    known = texts.without_own([each for each in numbers if alias_key(each.written) in by_key])
    names_an_order = any(each.sort in (Sort.ORDER, Sort.THEIRS) and each not in known for each in numbers)
    meant = [
        (each, fitting)
        for each in known
        if (fitting := _fitting(each, by_key[alias_key(each.written)], dossier.author or "", names_an_order))
    ]
    # A consignment may hold other orders too, so a party's own number comes first.
    meant = [(each, fitting) for each, fitting in meant if fitting[0].is_own] or meant
    named, shared = defaultdict[str, Named](Named), None
    for each, fitting in meant:
        if len({row.record_id for row in fitting}) > 1:
            shared = shared or each.written
        else:
            named[each.place] += Named((RecordMention(fitting[0].record_id, each.written, alias=True),))
    placed = [each for each, fitting in meant if len({row.record_id for row in fitting}) == 1]
    for each in _alike(numbers, placed, shared) if placed and not in_thread else ():
        named[each.place] += Named(unknown=(each.written,))
    is_tracking = any(
        each.sort is Sort.CARRIAGE or (each.place == "subject" and digits_in(each.written) >= LONG) for each in numbers
    )
    unconfirmed = next((each.written for each, fitting in meant if not any(row.event_id for row in fitting)), None)
    return Learnt(
        dict(named), () if in_thread else keys, tuple(sorted(row.id for row in rows)), shared, is_tracking, unconfirmed
    )


def known_by_now(connection: Connection, item_id: str) -> tuple[int, ...]:
    """What `seen` would be if the item were anchored again."""
    return tuple(sorted(connection.scalars(_KNOWN_BY_NOW, {"item": item_id})))


def _alike(numbers: Sequence[Loose], placed: Sequence[Loose], shared: str | None) -> Iterator[Loose]:
    """The numbers in the mail's own words that are like those that name a record, and whose news it may be as well."""
    keys = {alias_key(each.written) for each in placed}
    forms = {(outline_of(key_of(each.written)), sort) for each in placed for sort in (each.sort, None)}
    for each in numbers:
        is_alike = each.written == shared or (outline_of(key_of(each.written)), each.sort) in forms
        if is_alike and each.place in ("subject", "body") and alias_key(each.written) not in keys:
            is_a_group = any(f"{each.written} " in one.written or f" {each.written}" in one.written for one in numbers)
            yield from () if is_a_group else (each,)


def _may_be_an_alias(number: Loose) -> bool:
    if number.label and number.sort is Sort.ORDER and _OURS.search(number.label.words):
        return False
    if number.sort in _SAYS_WHAT_IT_IS or not key_of(number.written).isdigit():
        return True
    return digits_in(number.written) >= LONG or (number.is_noun and digits_in(number.written) > 4) or bool(number.label)


def _fitting(number: Loose, rows: Sequence[AnyRow], sender: str, names_an_order: bool) -> list[AnyRow]:
    """The aliases that a number may be in this sender's mail. Those that they taught themselves come first."""

    def is_theirs(row: AnyRow) -> bool:
        return bool(row.party) and Party(*reversed(row.party.split("@"))).covers(sender)

    is_long = digits_in(alias_key(number.written)) >= LONG
    own = [row for row in rows if row.is_own and (is_long or number.sort is not Sort.CARRIAGE)]
    # A supplier who names an order that we cannot place may have put it in a consignment that we know.
    carried = [row for row in rows if not row.is_own and not (names_an_order and is_theirs(row))]
    if not is_long and key_of(number.written).isdigit() and number.sort is not Sort.CARRIAGE:
        carried = []
    return [row for row in own if is_theirs(row)] or [*carried, *(own if is_long else ())]
