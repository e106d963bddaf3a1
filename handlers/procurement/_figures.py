"""Reads the quantities and prices that sentences give, such as "80 boxes of screws at £3.60"."""

import re
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from handlers.kit import Line, find_amounts, find_dates
from handlers.kit.amounts import NUMBER, read_number
from handlers.kit.matching.wording import Wording
from handlers.kit.sentences import sentences
from handlers.kit.vocabulary import goods

_UNITS = "|".join(sorted({*goods.UNITS, *goods.COUNTED} - goods.NO_UNITS, key=len, reverse=True))
_START = r"(?<![\w.,/:#$€£-])"
_COUNT = r"(?P<count>\d{1,3}(?:[,. ]\d{3})+|\d{1,7}(?:[.,]\d{1,2})?)"
_COUNTED = re.compile(
    rf"(?i){_START}{_COUNT} ?(?P<unit>{_UNITS})\b|\b(?:qty|quantity|menge|quantit[ée]|cantidad)\b[^\d\n]{{0,12}}"
    rf"{_COUNT.replace('count', 'labelled')}(?![\d/-])"
)
#: An item opens with its quantity, at the start of a clause or after a word that leads to one.
_OPENS = re.compile(
    rf"(?i)(?:^\W*(?:\d\d?[.)] )?|[:;,] |\b(?:and|plus|for|is|are|the|that[’']s|confirm\w*|accept\w*|supply|und|et|y) )"
    rf"(?P<item>{_COUNT}(?: ?(?P<unit>{_UNITS})\b\.?| ?x\b| off\b|(?= [^\W\d]))(?: of)?(?: the)? ?)"
)
_AT = re.compile(r"(?i)(?:\bat|@|\bzu|\bje|\bà|\ba)(?: (?:the|a|our|your|agreed|unit|net|price|of))* ?$")
_PENCE = re.compile(rf"{_START}(\d{{1,3}}(?:\.\d\d?)?) ?(?:p|pence|cents?|¢)(?![\w.]\w)(?!\w)")
_BARE_PRICE = re.compile(
    rf"(?i)(?<![\w/-]){NUMBER}(?<=[.,]\d\d)(?! ?(?:%|(?:[ap]m|h|hrs|uhr|cbm|m3|t|{'|'.join(goods.MEASURES)})\b))"
)
_BASE = re.compile(r"(?i) ?(?:/|per |a |je |pro )(100|1,?000|hundred|thousand)\b")
_LONGEST_NAME = 120


@dataclass(frozen=True)
class Sum:
    amount: Decimal
    currency: str | None
    start: int
    end: int


@dataclass(frozen=True)
class Figures:
    #: Those with a quantity and a price, by column as a document's lines are.
    items: list[dict[str, str]]
    currencies: set[str]
    #: What no item accounts for, each with the words that give it.
    sums: list[tuple[Decimal, str]]
    counts: list[tuple[Decimal, str, str]]


def figures_in(text: str, today: date) -> Figures:
    found = Figures([], set(), [], [])
    for sentence in sentences(text):
        words, start = " ".join(sentence.text.split()), 0
        for price in _sums_in(words, today):
            found.currencies.update(filter(None, [price.currency]))
            if item := _item(words[start : price.start], price, words[price.end :]):
                found.items.append(item)
            else:
                found.sums.append((price.amount, words[price.start : price.end]))
                found.counts.extend(_counts_in(words[start : price.start]))
            start = price.end
        found.counts.extend(_counts_in(words[start:]))
    return found


def _sums_in(text: str, today: date) -> list[Sum]:
    found = [Sum(one.value.amount, one.value.currency, one.start, one.end) for one in find_amounts(text)]
    others = [Sum(Decimal(one[1]) / 100, None, *one.span()) for one in _PENCE.finditer(text)]
    others += [Sum(read_number(one[0])[0], None, *one.span()) for one in _BARE_PRICE.finditer(text)]
    days = [(one.start, one.end) for one in find_dates(text, today)]
    for other in others:
        spans = (*days, *((one.start, one.end) for one in found))
        found += [] if any(start < other.end and other.start < end for start, end in spans) else [other]
    return sorted(found, key=lambda one: one.start)


def _item(before: str, price: Sum, after: str) -> dict[str, str] | None:
    if not (at := _AT.search(before)):
        return None
    words = before[: at.start()].rstrip(" ,")[-_LONGEST_NAME:]
    # An order's own list puts the name first: "Woodscrew 5 x 80 - 80 BOX @ 3.60".
    last = next((one for one in _COUNTED.finditer(words) if one.end() == len(words) and one["count"]), None)
    opening = (
        last or next(reversed([one for one in _OPENS.finditer(words) if one["unit"]]), None) or _OPENS.search(words)
    )
    if opening is None:
        return None
    name = words[: last.start()].strip(" -–:,") if last else words[opening.end() :]
    base = _BASE.match(after)
    per = {"h": 100, "t": 1000}.get(base[1][0].lower()) or int(base[1].replace(",", "")) if base else 1
    quantity, unit = read_number(opening["count"])[0], opening["unit"] or ""
    return {"description": name, "quantity": f"{quantity:f}", "unit": unit, "unit_price": f"{price.amount / per:f}"}


def _counts_in(text: str) -> list[tuple[Decimal, str, str]]:
    """Each with its unit. A pack's size and a size in metres are part of a name."""
    found = (
        one
        for one in _COUNTED.finditer(text)
        if not re.search(r"(?i)(?:\bof|\bx|\() ?$", text[: one.start()]) or _is_of_an_order(text, one)
    )
    return [(read_number(one["count"] or one["labelled"])[0], one["unit"] or "", one[0]) for one in found]


def _is_of_an_order(text: str, found: re.Match[str]) -> bool:
    before = text[: found.start()].lower().split()[-2:]
    return before[1:] == ["of"] and before[0].strip("(") not in goods.PACKS


def may_count(unit: str, lines: tuple[Line, ...]) -> bool:
    """Whether a quantity in this unit may be of the goods, and not of the pallets or cartons in which they travel."""
    name = Wording.of("", unit).unit
    return name in ("", "piece", "pair") or name in {Wording.of("", line.unit).unit for line in lines}
