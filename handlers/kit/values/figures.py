"""Reads the quantities and prices that sentences give, such as "80 boxes of screws at £3.60"."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from typing import Literal

from handlers.kit.amounts import NUMBER, find_amounts, read_number
from handlers.kit.dates import find_dates, find_vague_dates
from handlers.kit.matching.wording import Wording
from handlers.kit.phrases import Phrases
from handlers.kit.sentences import sentences
from handlers.kit.view import Line
from handlers.kit.vocabulary import goods

#: Sentences whose figures are of no order.
_ADVERTISING = Phrases(
    "orders over|above|under|below; au_capital|share_capital|stammkapital|capital_social|capitale_sociale;"
    "registered_in|registered_office"
)
_UNITS = "|".join(sorted({*goods.UNITS, *goods.COUNTED} - goods.NO_UNITS, key=len, reverse=True))
_START = r"(?<![\w.,/#$€£+-])(?<!\d:)"
_COUNT = r"(?P<count>\d{1,3}(?:[,. ]\d{3})+|\d{1,7}(?:[.,]\d{1,4})?)"
_COUNTED = re.compile(rf"(?i){_START}{_COUNT}(?: ?(?P<unit>{_UNITS})\b|(?P<percent> ?%)|(?![\w/]|[-:.,]\d| \d{{3}}))")
#: An item opens with its quantity, at the start of a clause or after a word that leads to one.
_OPENS = re.compile(
    r"(?i)(?:^\W*(?:\d\d?[.)] )?|[:;,] |\b(?:and|plus|for|is|are|the|that[’']s|confirm\w*|accept\w*|supply|und|et|y) )"
    rf"{_COUNT}(?: ?(?P<unit>{_UNITS})\b\.?| ?x\b| off\b|(?= [^\W\d]))(?: of)?(?: the)? ?"
)
_AT = re.compile(r"(?i)(?:\bat|@|\bzu|\bje|\bà|\ba)(?: (?:the|a|our|your|agreed|unit|net|price|of))* ?$")
_PENCE = re.compile(rf"{_START}(\d{{1,3}}(?:\.\d\d?)?) ?(?:p|pence|cents?|¢)(?![\w.]\w)(?!\w)")
_MEASURES = rf"%|[ap]m|h|hrs|uhr|cbm|m3|t|lbs|kgs|skids?|{'|'.join(each for each in goods.MEASURES if each != 'x')}"
_BARE_PRICE = re.compile(rf"(?i)(?<![\w/-]){NUMBER}(?<=[.,]\d\d)(?! ?(?:{_MEASURES})(?!\w))")
_BASE = re.compile(r"(?i) ?(?:/|per |a |je |pro )(?:(100|1,?000|hundred|thousand)\b|([^\W\d]+))")
_QUALIFIED = re.compile(r"(?i)(?: \w+){0,2},? \(?(?:inc|incl|including|inkl|less|minus|list|gross|brutto|ttc|abzgl)\b")
_HOURS = re.compile(r"(?<![\d.,$€£])(?:[01]?\d|2[0-3])[.:][03]0 ?(?:-|–|to|and|bis|et) ?(?:[01]?\d|2[0-3])[.:][03]0")
#: What a number is called, where it is no quantity: before it, and after it.
_NAMED = re.compile(
    r"(?i)(?:\b(?:ref\w*|no|nr|n°|number|nummer|num[eé]ro|order|so|po|o/n|oc|ack\w*|confirmation|job|under|as|account|a/c"
    r"|ext\w*|tel|phone|call|on|line|item|pos\w*|rev\w*|size|gate|dock|bay|unit(?!s)|suite|door|net|quot\w+|offer|auftrag"
    r"|bestellung|commande|pedido|ordine|invoice|tracking|consignment|iso|incoterms|page|zip|code)s?\b(?: is| will be)?"
    r"[ .:#]*|(?<![\w-])\d+ ?x ?|\d |\b(?:box|case|pack|bag|carton)\w* (?:of )?)$"
)
_SIZED = re.compile(
    rf"(?i) ?(?:x ?\d|\d|(?:{_MEASURES}|o.clock|hours?|(?:working |business )?days?|weeks?|years?)(?!\w))"
)
_CLAUSE = re.compile(r"[,;] |\. | (?:and|und|et|y) ")
_LONGEST_NAME = 120


@dataclass(frozen=True)
class Figure:
    kind: Literal["sum", "count", "number", "percent"]
    value: Decimal
    written: str
    #: The words about it, and a count's unit.
    clause: str
    unit: str = ""

    def may_count(self, lines: Sequence[Line]) -> bool:
        """Whether it may count these goods: not the pallets in which they travel, and no size in their names."""
        if self.kind == "number":
            return not any(f"{self.value.normalize():f}" in _wording(line).numbers for line in lines)
        units = {"piece", "pair", *(_wording(line).unit for line in lines)}
        name = Wording.of("", self.unit).unit
        # Trays and bags may be the goods themselves.
        is_named = any(self.unit.lower()[:3] in line.description.lower() for line in lines)
        return self.kind == "count" and (name in units or is_named or (not lines and name != "pallet"))


@dataclass
class Figures:
    #: Those with a quantity and a price, by column as a document's lines are.
    items: list[dict[str, str]] = field(default_factory=list)
    currencies: set[str] = field(default_factory=set)
    #: What no item accounts for.
    loose: list[Figure] = field(default_factory=list)


@dataclass(frozen=True)
class _Sum:
    amount: Decimal
    currency: str | None
    start: int
    end: int


def figures_in(text: str, today: date) -> Figures:
    found = Figures()
    for sentence in sentences(text):
        if _ADVERTISING.within(sentence):
            continue
        words, start = _without_times(" ".join(sentence.text.split()), today), 0
        for price in _sums_in(words):
            found.currencies.update(filter(None, [price.currency]))
            if item := _item(words[start : price.start], price, words[price.end :]):
                found.items.append(item)
            else:
                found.loose += _counts_in(words, start, price.start)
                found.loose.append(
                    Figure("sum", price.amount, words[price.start : price.end], _around(words, price.start))
                )
            start = price.end + len(base[0] if (base := _BASE.match(words, price.end)) else "")
        found.loose += _counts_in(words, start, len(words))
    return found


def _without_times(text: str, today: date) -> str:
    spans = [(one.start, one.end) for one in (*find_dates(text, today), *find_vague_dates(text, today))]
    for start, end in (*spans, *(one.span() for one in _HOURS.finditer(text))):
        text = text[:start] + "~" * (end - start) + text[end:]
    return text


def _sums_in(text: str) -> list[_Sum]:
    found = [_Sum(one.value.amount, one.value.currency, one.start, one.end) for one in find_amounts(text)]
    others = [_Sum(Decimal(one[1]) / 100, None, *one.span()) for one in _PENCE.finditer(text)]
    others += [_Sum(read_number(one[0])[0], None, *one.span()) for one in _BARE_PRICE.finditer(text)]
    for other in others:
        found += [] if any(one.start < other.end and other.start < one.end for one in found) else [other]
    return sorted(found, key=lambda one: one.start)


def _item(before: str, price: _Sum, after: str) -> dict[str, str] | None:
    """None too if the price is said to be for another unit, or to be before a discount or with tax."""
    if not (at := _AT.search(before)) or _QUALIFIED.match(after):
        return None
    words = before[: at.start()].rstrip(" ,")[-_LONGEST_NAME:]
    # An order's own list puts the name first: "Woodscrew 5 x 80 - 80 BOX @ 3.60".
    last = next((one for one in _COUNTED.finditer(words) if one.end() == len(words) and one["unit"]), None)
    opening = last or next((one for one in _OPENS.finditer(words) if one["unit"]), None) or _OPENS.search(words)
    if opening is None or (not last and any(_counts_in(words, 0, opening.start()))):
        return None
    quantity, unit, base = read_number(opening["count"])[0], opening["unit"] or "", _BASE.match(after)
    basis = goods.UNITS.get((base[2] or "").lower(), "") if base else ""
    if basis in goods.PACKS and basis != Wording.of("", unit).unit:
        return None
    count = (base and base[1]) or "1"
    per = {"h": 100, "t": 1000}.get(count[0].lower()) or int(count.replace(",", ""))
    name = words[: last.start()].strip(" -–:,") if last else words[opening.end() :]
    return {"description": name, "quantity": f"{quantity:f}", "unit": unit, "unit_price": f"{price.amount / per:f}"}


def _counts_in(text: str, start: int, end: int) -> Iterator[Figure]:
    for found in _COUNTED.finditer(text, start, end):
        value, clause = read_number(found["count"])[0], _around(text, found.start())
        before = text[max(0, found.start() - 30) : found.start()]
        is_a_bullet = not before.strip() and text[found.end() : found.end() + 2] in (". ", ") ")
        if found["percent"]:
            yield Figure("percent", value, found[0], clause)
        elif found["unit"] and not re.search(r"(?i)(?:\b(?:box|case|pack|bag|carton)\w* of|\dx|\() ?$", before):
            yield Figure("count", value, found[0], clause, found["unit"])
        elif not (found["unit"] or is_a_bullet or _NAMED.search(before) or _SIZED.match(text, found.end())):
            yield Figure("number", value, found[0], clause)


def _around(text: str, place: int) -> str:
    return _CLAUSE.split(text[:place])[-1] + _CLAUSE.split(text[place:])[0]


def _wording(line: Line) -> Wording:
    return Wording.of(line.description, line.unit)


def lines_named(text: str, lines: Sequence[Line]) -> list[Line]:
    """Those whose code the text has, or else those of whose names it has a word."""
    said = Wording.of(text, "").words
    coded = [line for line in lines if line.code and line.code in text]
    return coded or [line for line in lines if said & _wording(line).words]
