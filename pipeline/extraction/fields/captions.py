"""Says what a sum of money is, from the words of its caption."""

import re
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from pipeline.extraction.fields.numbers import SIGNS
from pipeline.extraction.fields.vocabulary import MONTHS
from pipeline.layout import Cell, Span, lexicon

_WORD = re.compile(r"[a-z]{2,}|[\u2e80-\u9fff]{2,3}")
_BRACKETED = re.compile(r"\([^()]*\)")


class Role(Enum):
    #: The total, said to be with tax, or to be the last word.
    GROSS = auto()
    TOTAL = auto()
    #: What is left to pay, which is the total unless something was paid before.
    DUE = auto()
    NET = auto()
    SUBTOTAL = auto()
    TAX = auto()
    #: What settles the total without changing it: a deposit, withheld tax or an earlier balance.
    PAID = auto()
    DISCOUNT = auto()
    CHARGE = auto()
    ROUNDING = auto()
    CARRIED = auto()
    #: A bare "Amount".
    AMOUNT = auto()
    #: A weight, a rate or some other number that is no part of the price.
    OTHER = auto()


class Caption(NamedTuple):
    role: Role | None
    #: How many of its words we do not know. A sentence has many.
    unknown_words: int
    #: Whether it starts with a word that we know.
    opens: bool = False
    #: Whether it has the word "total", as "Total freight" does.
    sums_up: bool = False


def caption_of(span: Span) -> Caption:
    return caption_in(span.text)


@lru_cache(maxsize=2048)
def caption_in(text: str) -> Caption:
    cell = Cell.of(text)
    labels = lexicon("sums").find(cell)
    rest = list(cell.folded)
    for label in labels:
        rest[label.start : label.end] = " " * (label.end - label.start)
    unknown = _WORD.findall(_BRACKETED.sub("", "".join(rest)))
    unknown_words = sum(word not in SIGNS and word not in MONTHS for word in unknown)
    notes = [match.span() for match in _BRACKETED.finditer(text)]
    words: list[str] = []
    for label in labels:
        kind = min(label.kinds, key=lambda kind: (kind == "filler", kind))
        # "Total (2 cartons, freight prepaid)" is a total still, but "Total (excl. VAT)" is not.
        noted = any(start < label.start < end for start, end in notes)
        if kind != "filler" and not (noted and words and kind in ("other", "charge", "paid", "discount")):
            words.append(kind)
    opens = bool(labels) and not _WORD.search(cell.folded, 0, labels[0].start)
    return Caption(_role(words), unknown_words, opens, "total" in words)


def _role(words: list[str]) -> Role | None:
    if "carried" in words or "other" in words:
        return Role.CARRIED if "carried" in words else Role.OTHER
    turn = next((place for place, word in enumerate(words) if word in ("including", "excluding")), None)
    if turn is not None:
        head, tail = words[:turn], words[turn + 1 :]
        if "tax" in tail and head not in (["tax"], ["charge"], ["discount"], ["paid"]):
            if words[turn] == "excluding":
                return Role.NET
            if not head:
                return Role.TAX
            return Role.SUBTOTAL if head == ["subtotal"] else Role.GROSS
        if head[-1:] == ["tax"] and len(head) > 1 and not tail:
            return Role.GROSS if words[turn] == "including" else Role.NET
        if words[turn] == "excluding" and tail and _role(head) is Role.TOTAL:
            return Role.SUBTOTAL
        if "paid" in tail and head:
            return Role.DUE
        words = head or tail
    if "due" in words and "tax" not in words and words[0] not in ("paid", "discount", "charge"):
        return Role.DUE
    if words == ["total", "tax", "due"] or words[:2] == ["due", "tax"]:
        return Role.TAX
    ranked = (
        ("paid", Role.PAID), ("rounding", Role.ROUNDING), ("discount", Role.DISCOUNT), ("charge", Role.CHARGE),
        ("net", Role.NET), ("gross", Role.GROSS), ("tax", Role.TAX), ("subtotal", Role.SUBTOTAL), ("total", Role.TOTAL),
        ("amount", Role.AMOUNT),
    )  # fmt: skip
    return next((role for word, role in ranked if word in words), None)
