"""Finds the records that a party's mail has opened, by the numbers that the party gave them.

Such a number has any shape, and means something only in that party's mail. So it is kept apart from our references.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from sqlalchemy import Connection, select

from models.records import party_numbers
from pipeline.core.database import any_of
from pipeline.core.references import LONGEST_KEY, key_of, tidy
from pipeline.records.anchoring.claiming import RecordName, denies
from pipeline.records.anchoring.family import Families
from pipeline.records.anchoring.labels import Labels
from pipeline.records.anchoring.mentions import Called, Named, read_mentions
from pipeline.records.anchoring.scanning import Shapes, Spotted

#: The most numbers that are looked up for one item, the text's before the documents'.
MOST_NUMBERS = 500
_MOST_WORDS = 3
_WORD = re.compile(r"[A-Za-z0-9]+(?:[-‐-―_/.][A-Za-z0-9]+)*")
# People write a number with and without what says that it is one.
_LEAD = re.compile(r"(?:(?:p[./]?o|order|no|nr|ref)[\W_]{0,3}){1,2}(?=\d)|(?:p[./]?o|order)[\W_]{1,3}(?=\w)", re.I)
_EXTENSION = re.compile(r"\.[A-Za-z]{3,4}$")
_KNOWN = select(party_numbers).where(any_of(party_numbers.c.standing_id), any_of(party_numbers.c.key, "keys"))


@dataclass(frozen=True)
class PartyNumbers:
    named: Mapping[str, Named] = field(default_factory=dict)
    #: The keys in the texts under which nothing has been opened.
    unopened: Sequence[str] = ()

    def ahead_of(self, name: str, ours: Named, families: Families, sender: str | None) -> Named:
        """What one text names. A party's number means its own record, unless the party may mean ours as well."""
        if not (own := self.named.get(name)) or not own.mentions:
            return ours
        keys = {number_key(mention.written) for mention in own.mentions}
        mentions = (
            mention
            for mention in ours.mentions
            if number_key(mention.written) not in keys
            or (not mention.alias and any(party.covers(sender or "") for party in families.parties(mention.record_id)))
        )
        unknown = tuple(each for each in ours.unknown if number_key(each) not in keys)
        return own + replace(ours, mentions=tuple(mentions), unknown=unknown)


def number_key(number: str) -> str:
    """`PO-1042`, `po 1042` and `1042` are one number."""
    return key_of(_bare(number))


def look_up(
    connection: Connection,
    texts: Mapping[str, str],
    standing_ids: Collection[int],
    file_names: Collection[str],
    admits: Callable[[str], bool],
) -> PartyNumbers:
    """Only records of the kinds that `admits` are named."""
    if not standing_ids:
        return PartyNumbers()
    tidied = {name: tidy(text) for name, text in texts.items()}
    tidied |= {name: _EXTENSION.sub("", tidied[name]) for name in file_names}
    candidates = {name: list(_scan(text)) for name, text in tidied.items()}
    keys = list(dict.fromkeys(each.key for found in candidates.values() for each in found))[:MOST_NUMBERS]
    entries: dict[str, list[RecordName]] = defaultdict(list)
    opened = set()
    for row in connection.execute(_KNOWN, {"ids": list(standing_ids), "keys": keys}) if keys else ():
        opened.add(row.key)
        if admits(row.kind):
            entries[row.key].append(RecordName(row.record_id, _bare(row.number), alias=False))
    named = {}
    for name, text in tidied.items():
        known, labels = [each for each in candidates[name] if each.key in entries], Labels(text)
        here = {each: labels.of(each.start, each.end) for each in known}
        here = {each: label for each, label in here.items() if not denies(label, entries[each.key][0], each.key)}
        named[name] = read_mentions(text, list(here), entries, Shapes((), ()), Called(here, {}, name in file_names))
    return PartyNumbers(named, [key for key in keys if key not in opened])


def _bare(number: str) -> str:
    number = tidy(number).strip()
    lead = _LEAD.match(number)
    return number[lead.end() :] if lead else number


def _scan(text: str) -> Iterator[Spotted]:
    """Each word with a digit in it, alone and with the codes that stand before it, as in `WB 4471`."""
    run: list[re.Match[str]] = []
    for word in _WORD.finditer(text):
        is_joined = bool(run) and text[run[-1].end() : word.start()] == " "
        run = [*run[1 - _MOST_WORDS :], word] if is_joined else [word]
        has_digit = any(map(str.isdigit, word[0]))
        for first in reversed(run) if has_digit else ():
            written = text[first.start() : word.end()]
            if len(written) <= LONGEST_KEY:
                yield Spotted(number_key(written), word.end() - len(_bare(written)), word.end())
        if not has_digit and (len(word[0]) > 4 or word[0].islower()):
            run = []
