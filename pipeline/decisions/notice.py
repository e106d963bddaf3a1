"""Tells the same news sent again from a second event of the same name. No database is involved."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from decimal import Decimal
from enum import IntEnum

from handlers.kit import ActionSpec
from handlers.kit.payloads import cells_of
from pipeline.core.references import codes_in, groups_of, key_of, shape_of
from pipeline.item.dossier import Dossier
from pipeline.item.parties import Party, party_named_by

#: The most of a text that is compared.
LENGTH = 20_000
#: A forward shows its original's time with no zone, or only its day.
FORWARD_SLACK = timedelta(hours=26)
MINUTE = timedelta(minutes=1)
#: For so long, the same words with no date or number in their values are a resend. Later, it may have happened again.
RESEND, RESEND_OF_MONEY = timedelta(days=3), timedelta(days=14)

_NUMBER = re.compile(r"\d+")
_DATE = re.compile(r"(?:\d{4}|\d\d?)[-/](?:\d\d?|[^\W\d]{3})[-/](?:\d{4}|\d\d?)")
#: A code under such a label names the money itself. A notice's own number, a ticket or a link changes with each resend.
_PAYMENT = re.compile(
    r"(?i)\b(?:transaction|transfer|payment|wire|remittance|entry|declaration|mrn)"
    r"(?: (?:reference|ref|number|no|id))?[.:# ]{1,4}(\w+(?:[-/]\w+)*)"
)
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")


class Likeness(IntEnum):
    OTHER = 0
    #: Only a person can tell.
    MAYBE = 1
    SAME = 2


@dataclass(frozen=True)
class Notice:
    """A mail as its author wrote it, however it was saved or passed on."""

    author: str | None
    party: str | None
    written_at: datetime
    #: Inline, so that its time is only what the forwarder's program showed.
    is_forwarded: bool
    #: The mail that it answers.
    answers: str | None
    #: These three are without case, spacing and punctuation.
    subject: str
    words: str
    files: frozenset[str]
    numbers: frozenset[str]
    #: What may name one payment, entry or container among several.
    codes: frozenset[str]
    payments: frozenset[str]

    @classmethod
    def of(cls, dossier: Dossier, parties: Sequence[Party]) -> "Notice":
        original = dossier.forwards[-1] if dossier.forwards else dossier.message
        texts = [each.text[:LENGTH] or each.sha256 for each in dossier.attachments]
        whole = "\n".join([original.subject, original.text[:LENGTH], *texts])
        codes = {key_of(code) for code in codes_in(whole) if _NUMBER.search(code) and not _DATE.fullmatch(code)}
        return cls(
            author=dossier.author,
            party=dossier.author and party_named_by(dossier.author, parties),
            written_at=dossier.written_at,
            is_forwarded=original in dossier.message.forwards,
            answers=None if dossier.forwards else dossier.message.in_reply_to,
            subject=_plain(original.subject),
            words=_plain(original.text[:LENGTH]),
            files=frozenset(map(_plain, texts)),
            numbers=_numbers(whole),
            codes=frozenset(code for code in codes if len(code) > 4),
            payments=frozenset(codes.intersection(map(key_of, _PAYMENT.findall(whole)))),
        )

    def is_the_mail(self, old: "Notice") -> bool:
        """Saved in another format, forwarded, or stripped to its file. Each way may cut a signature elsewhere."""
        if self.files and self.files <= old.files and None in (self.author, old.author):
            return True
        return self.author == old.author and self._is_as_old(old) and self.has_the_words(old)

    def _is_as_old(self, old: "Notice") -> bool:
        apart = abs(self.written_at - old.written_at)
        shown = [each.written_at for each in (self, old) if each.is_forwarded]
        is_by_a_zone = (self.written_at.minute - old.written_at.minute) % 15 == 0
        is_by_the_day = any(each.time() == time() for each in shown)
        return apart < MINUTE or (bool(shown) and apart < FORWARD_SLACK and (is_by_a_zone or is_by_the_day))

    def has_the_words(self, old: "Notice") -> bool:
        return self.has_the_cover(old) and _overlap(self.words, old.words)

    def has_the_cover(self, old: "Notice") -> bool:
        is_another_answer = bool(self.answers and old.answers and self.answers != old.answers)
        return _overlap(self.subject, old.subject) and self.files <= old.files and not is_another_answer

    def is_renumbered(self, old: "Notice") -> bool:
        """One has TX-1001 where the other has TX-1002."""
        return not {*map(shape_of, self.codes - old.codes)}.isdisjoint(map(shape_of, old.codes - self.codes))


def is_money(spec: ActionSpec, payload: Mapping[str, str]) -> bool:
    return spec.sensitive and "total" in (*spec.fields, *payload)


def may_repeat(spec: ActionSpec, new: Mapping[str, str], old: Mapping[str, str]) -> bool:
    """Whether an action's values add nothing. The same sum would be paid twice, whatever else has changed."""
    compared = {"total", "currency"} & new.keys() & old.keys() if is_money(spec, new) else new.keys()
    return all(_is_equal(new[name], old.get(name)) for name in compared)


def likeness_of_money(new: Notice, old: Notice, payload: Mapping[str, str], before: Mapping[str, str]) -> Likeness:
    if not all(_is_equal(value, before.get(name)) for name, value in payload.items()):
        return Likeness.MAYBE
    if new.is_the_mail(old):
        return Likeness.SAME
    is_same_demand = {"total", "due_date"} <= payload.keys()
    if new.party != old.party:
        return Likeness.MAYBE
    if new.payments and old.payments and new.payments.isdisjoint(old.payments) and "total" in payload:
        return Likeness.MAYBE if is_same_demand else Likeness.OTHER
    if new.is_renumbered(old):
        return Likeness.MAYBE
    if is_same_demand and (_overlap(new.words, old.words) or new.payments & old.payments or new.files & old.files):
        return Likeness.SAME if new.files <= old.files else Likeness.MAYBE
    is_resent = new.words == old.words and new.has_the_cover(old)
    is_soon = abs(new.written_at - old.written_at) < RESEND_OF_MONEY
    return Likeness.SAME if is_resent and (is_soon or new.files) else Likeness.MAYBE


def likeness_of_news(new: Notice, old: Notice, payload: Mapping[str, str], name: str, since: set[str]) -> Likeness:
    """`since` names the other news that the record has had on this matter between the two."""
    if new.is_the_mail(old) and (not since or abs(new.written_at - old.written_at) < MINUTE):
        return Likeness.SAME
    if new.party != old.party or new.is_renumbered(old) or not new.files <= old.files or name in since:
        return Likeness.OTHER
    is_resent = new.has_the_words(old) and (bool(payload) or new.author == old.author)
    if since:
        return Likeness.MAYBE if is_resent else Likeness.OTHER
    is_restated = bool(payload) and new.numbers <= old.numbers | _numbers(
        " ".join(text for _, text in cells_of(payload))
    )
    if not (is_resent or is_restated):
        return Likeness.OTHER
    is_soon = is_resent and new.words == old.words and abs(new.written_at - old.written_at) < RESEND
    is_pinned = bool(new.files) or any(map(_pins_it_down, payload.items()))
    return Likeness.SAME if is_soon or is_pinned else Likeness.MAYBE


def likeness_of_listed(
    spec: ActionSpec, payload: Mapping[str, str], before: Mapping[str, str], since: set[str]
) -> Likeness:
    """Where either is from a mail about several records, whose other words say nothing of this one."""
    is_pinned = any(_pins_it_down(field) for field in payload.items() if field[0] in before)
    is_a_further_part = "true" in before.values() and not is_pinned
    # With no date, one delay is like the next.
    may_be_worse = spec.adverse and spec.fields and not payload
    is_other = any(before.get(name) != value for name, value in payload.items())
    return Likeness.MAYBE if since or is_a_further_part or may_be_worse or is_other else Likeness.SAME


def likeness_of_recurring(new: Notice, old: Notice) -> Likeness:
    is_resent = new.party == old.party and new.words == old.words and new.has_the_cover(old)
    is_soon = is_resent and new.subject == old.subject and abs(new.written_at - old.written_at) < RESEND
    return Likeness.SAME if is_soon or new.is_the_mail(old) else Likeness.OTHER


def drops_a_flag(payload: Mapping[str, str], before: Mapping[str, str]) -> bool:
    """A field that is either `true` or left out says something by its absence: the rest has followed a part."""
    return any(value == "true" and name not in payload for name, value in before.items())


def _pins_it_down(field: tuple[str, str]) -> bool:
    """A date or a document's number is of one event. A quantity or a price may well come twice."""
    name, value = field
    return bool(_ISO_DATE.fullmatch(str(value))) or name.endswith("number")


def _is_equal(value: str, other: str | None) -> bool:
    if (
        isinstance(value, str)
        and isinstance(other, str)
        and all(re.fullmatch(r"[0-9]+\.[0-9]+|0|[1-9][0-9]*", each) for each in (value, other))
    ):
        return Decimal(value) == Decimal(other)
    return value == other


def _plain(text: str) -> str:
    return " ".join(groups_of(text))


def _numbers(text: str) -> frozenset[str]:
    return frozenset(number.lstrip("0") for number in _NUMBER.findall(text))


def _overlap(one: str, other: str) -> bool:
    """One has every word of the other."""
    ours, theirs = set(one.split()), set(other.split())
    return ours <= theirs or theirs <= ours
