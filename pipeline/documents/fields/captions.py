"""Says what a sum of money is, from the words of its caption."""

import re
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from handlers.kit.vocabulary.calendar import MONTH_NUMBERS
from pipeline.documents.fields.signs import SIGNS, signs_in
from pipeline.documents.layout import Cell, Span, lexicon

_WORD = re.compile(r"[a-z]{2,}|[\u2e80-\u9fff]{2,3}")
_BRACKETED = re.compile(r"\([^()]*\)")
_PAYMENTS = frozenset(("paid", "payment", "deposit"))
_ASIDES = _PAYMENTS | {"other", "charge", "discount", "less", "withheld"}
_WHOLES = frozenset(("total", "gross", "due", "amount", "net", "current"))


class FigureRole(Enum):
    #: The total, said to be with tax, or to be the last word.
    GROSS = auto()
    TOTAL = auto()
    #: What is left to pay, which is the total unless something was paid before.
    DUE = auto()
    NET = auto()
    SUBTOTAL = auto()
    TAX = auto()
    #: A deposit or another payment, which settles the total without changing it.
    PAID = auto()
    #: Tax or a retention that the buyer keeps back.
    WITHHELD = auto()
    #: What was owed before this document.
    EARLIER = auto()
    #: What is owed on this document and all others.
    ACCOUNT = auto()
    #: A discount for paying early, or the sum that is left after it.
    EARLY = auto()
    DISCOUNT = auto()
    CHARGE = auto()
    ROUNDING = auto()
    CARRIED = auto()
    #: A bare "Amount".
    AMOUNT = auto()
    #: A weight, a rate or some other number that is no part of the price.
    OTHER = auto()


class Caption(NamedTuple):
    role: FigureRole | None
    #: How many of its words we do not know. A sentence has many.
    unknown_words: int
    #: Whether it starts with a word that we know.
    opens: bool = False
    #: The kinds of the words that we know.
    words: frozenset[str] = frozenset()


def is_before_tax(words: frozenset[str]) -> bool:
    """As "Charges before VAT" is, which may be one charge or the whole net. Only the sums can tell."""
    return words >= {"excluding", "tax"}


def names_carriage(text: str) -> bool:
    return any("carriage" in label.kinds for label in lexicon("notes").find(Cell.of(text or " ")))


def caption_of(span: Span) -> Caption:
    return caption_in(span.text)


@lru_cache(maxsize=2048)
def caption_in(text: str) -> Caption:
    cell = Cell.of(text)
    labels = lexicon("sums").find(cell)
    rest = list(cell.folded)
    signs = (match.span() for _, match in signs_in(text, short=True))
    for start, end in (*((label.start, label.end) for label in labels), *signs):
        rest[start:end] = " " * (end - start)
    unknown = _WORD.findall(_BRACKETED.sub("", "".join(rest)))
    unknown_words = sum(word not in SIGNS and word not in MONTH_NUMBERS for word in unknown)
    notes = [match.span() for match in _BRACKETED.finditer(text)]
    words: list[str] = []
    for label in labels:
        kind = min(label.kinds, key=lambda kind: (kind == "filler", kind))
        # "Total (2 cartons, freight prepaid)" is a total still, but "Total (excl. VAT)" is not.
        noted = any(start < label.start < end for start, end in notes)
        if kind != "filler" and not (noted and words and kind in _ASIDES):
            words.append(kind)
    opens = bool(labels) and not _WORD.search(cell.folded, 0, labels[0].start)
    return Caption(_role(words), unknown_words, opens, frozenset(words))


def _role(words: list[str]) -> FigureRole | None:
    words = ["due" if word == "balance" else word for word in words]
    if "carried" in words or "other" in words:
        return FigureRole.CARRIED if "carried" in words else FigureRole.OTHER
    return _of_the_account(words) or _of_a_deduction(words) or _of_the_price(words)


def _of_the_account(words: list[str]) -> FigureRole | None:
    """Sums that hang on other invoices, or on when this one is paid."""
    for place, word in enumerate(words):
        if word in ("earlier", "early") and "excluding" in words[:place]:
            return _role(words[: words.index("excluding")]) or FigureRole.AMOUNT
    if "earlier" in words:
        return FigureRole.ACCOUNT if "including" in words[: words.index("earlier")] else FigureRole.EARLIER
    if "early" in words or ("discount" in words and {"paid", "payment"} & {*words} and "including" not in words):
        return FigureRole.EARLY
    return FigureRole.ACCOUNT if "account" in words else None


def _of_a_deduction(words: list[str]) -> FigureRole | None:
    place = next((place for place, word in enumerate(words) if word in (*_PAYMENTS, "withheld")), None)
    if place is None:
        return None
    head = words[:place]
    if head and head[0] in _WHOLES and head[-1] in ("including", "less", "excluding"):
        return FigureRole.TOTAL if head[-1] == "excluding" else FigureRole.DUE
    if "withheld" in words:
        if "due" in head:
            return FigureRole.DUE
        return FigureRole.OTHER if head == ["net"] else FigureRole.WITHHELD
    # As in "Freight prepaid" and "VAT paid on receipts".
    if ("charge" in words or words[0] == "tax") and "deposit" not in words and "less" not in words:
        return FigureRole.CHARGE if "charge" in words else FigureRole.TAX
    # "Payment due" and "Balance payment" ask for money, and "Balance paid" does not.
    if "due" in words and "paid" not in words and "less" not in words and ("due" in head or "deposit" not in words):
        return FigureRole.DUE
    return FigureRole.PAID


def _of_the_price(words: list[str]) -> FigureRole | None:
    words = [{"less": "discount", "current": "gross"}.get(word, word) for word in words]
    turn = next((place for place, word in enumerate(words) if word in ("including", "excluding")), None)
    if turn is not None:
        head, tail = words[:turn], words[turn + 1 :]
        if "tax" in tail and set(head) not in ({"tax"}, {"charge"}, {"discount"}):
            if words[turn] == "excluding":
                return FigureRole.NET
            if not head:
                return FigureRole.TAX
            return FigureRole.SUBTOTAL if head == ["subtotal"] else FigureRole.GROSS
        if head[-1:] == ["tax"] and len(head) > 1 and not tail:
            return FigureRole.GROSS if words[turn] == "including" else FigureRole.NET
        if words[turn] == "excluding" and tail and _role(head) is FigureRole.TOTAL:
            return FigureRole.SUBTOTAL
        words = head or tail
    if "due" in words and "tax" not in words and words[0] not in ("discount", "charge"):
        return FigureRole.DUE
    if words == ["total", "tax", "due"] or words[:2] == ["due", "tax"]:
        return FigureRole.TAX
    ranked = (
        ("rounding", FigureRole.ROUNDING), ("discount", FigureRole.DISCOUNT), ("charge", FigureRole.CHARGE),
        ("net", FigureRole.NET), ("gross", FigureRole.GROSS), ("tax", FigureRole.TAX),
        ("subtotal", FigureRole.SUBTOTAL), ("total", FigureRole.TOTAL), ("amount", FigureRole.AMOUNT),
    )  # fmt: skip
    return next((role for word, role in ranked if word in words), None)
