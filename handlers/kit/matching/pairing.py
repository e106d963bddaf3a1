"""Weighs each item against the lines that it may be, and gives it the best one that is free."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property, lru_cache

from handlers.kit.matching.items import ANY_GOODS, Item
from handlers.kit.matching.wording import Wording, key_of, name_key
from handlers.kit.view import Line

#: What more lines than this share is no clue to any one of them. Of the rest, so many of the likeliest are weighed.
_COMMON, _WEIGHED = 40, 8
#: A code, a remembered name or a person's choice outweighs all other evidence.
_NAMED, _LEAST, _CLOSE = 10.0, 0.9, 0.08
#: The likeness at which a description counts as evidence of its own.
_ALIKE = 0.45
_HALF_CENT, _PLACES = Decimal("0.005"), Decimal("0.000001")
_SHORTEST_CODE, _LONG_APART = 4, 1_000


@dataclass(frozen=True)
class Pair:
    item: Item
    line: Line
    #: In the line's units. The price is net of any discount.
    quantity: Decimal | None
    unit_price: Decimal | None
    #: How many of the line's units are one of the item's.
    factor: Decimal
    #: False if it is only the likeliest line, which a person should confirm.
    is_sure: bool

    @property
    def is_counted_alike(self) -> bool:
        """Cartons of no stated size say nothing of how many pieces they hold."""
        return self.factor != 1 or not self.item.wording.is_packed_unlike(
            Wording.of(self.line.description, self.line.unit)
        )

    @property
    def has_same_price(self) -> bool:
        """Rounding aside: a line's amount is printed to the cent."""
        if self.unit_price is None or self.line.unit_price is None:
            return False
        apart = abs(self.unit_price - self.line.unit_price)
        places = int(self.line.unit_price.as_tuple().exponent)
        is_rounded = places < -3 and apart <= Decimal(5).scaleb(places - 1)
        return apart < _PLACES or is_rounded or bool(self.quantity and apart * abs(self.quantity) <= _HALF_CENT)


@dataclass(frozen=True)
class Matching:
    #: In the items' order. A line may have several, as for two deliveries.
    pairs: tuple[Pair, ...]
    #: The items that are no line's: goods, and carriage or the like.
    strays: tuple[Item, ...]
    charges: tuple[Item, ...]
    #: The lines that no item is for.
    missing: tuple[Line, ...]

    @property
    def is_sure(self) -> bool:
        return all(pair.is_sure for pair in self.pairs)

    def by_line(self) -> dict[Line, list[Pair]]:
        found: dict[Line, list[Pair]] = {}
        for pair in self.pairs:
            found.setdefault(pair.line, []).append(pair)
        return found


def item_of(line: Line) -> str:
    """What lines for the same goods share."""
    return _goods(line.code, line.description)


@lru_cache(maxsize=16_384)
def _goods(code: str, description: str) -> str:
    """One code may be for whatever has none, or for all the colours and sizes of a garment."""
    if key_of(code) in ANY_GOODS and description:
        return name_key(description)
    sizes = re.findall(r"\bsize:? ?(\d[\d.]*)", description.casefold())
    return " ".join([key_of(code), *sorted(Wording.of(description, "").variants), *sizes])


def match_lines(rows: Iterable[Mapping[str, str]], lines: Sequence[Line]) -> Matching:
    """`rows` are as in `Document.lines`. One with `order_line` has been given that line by a person.

    They may also have given its `pack_size`: how many of the line's units are one of its own.
    """
    items, index = list(map(Item, rows)), _Index(lines)
    fits = {item: sorted(index.fits(item), key=lambda fit: -fit.score) for item in items}
    chosen: dict[Item, _Fit] = {}
    taken: dict[Line, Item] = {}
    for fit in sorted((fit for found in fits.values() for fit in found), key=lambda fit: -fit.score):
        if fit.pair.item not in chosen and fit.pair.line not in taken:
            best = fits[fit.pair.item][0]
            # A second row for the same goods is a second delivery, and not the next best line.
            if item_of(best.pair.line) == item_of(fit.pair.line) or not _repeats(best, taken):
                chosen[fit.pair.item], taken[fit.pair.line] = fit, fit.pair.item
    chosen |= {
        item: found[0] for item, found in fits.items() if item not in chosen and found and _repeats(found[0], taken)
    }
    vouched = sum(fit.is_evident or fit.has_same_figures for fit in chosen.values())
    tally = _Tally(len(chosen), vouched, any(fit.has_same_figures and not fit.is_evident for fit in chosen.values()))
    pairs = [
        replace(chosen[item].pair, is_sure=_is_sure(chosen[item], fits[item], taken, tally))
        for item in items
        if item in chosen
    ]
    pairs = list(_spread(pairs, [line for line in lines if line not in taken]))
    left, paired = [item for item in items if item not in chosen], {pair.line for pair in pairs}
    return Matching(
        tuple(pairs),
        tuple(item for item in left if not item.is_charge and (item.quantity or item.amount)),
        tuple(item for item in left if item.is_charge),
        tuple(line for line in lines if line not in paired),
    )


@dataclass(frozen=True)
class _Fit:
    pair: Pair
    is_named: bool
    likeness: float
    is_variant: bool

    @cached_property
    def has_same_quantity(self) -> bool:
        return self.pair.quantity == self.pair.line.quantity

    @cached_property
    def has_same_figures(self) -> bool:
        return self.has_same_quantity and self.pair.has_same_price

    @cached_property
    def score(self) -> float:
        nearness = 1 / (1 + _days_apart(self.pair.item, self.pair.line))
        figures = 0.95 * self.pair.has_same_price + 0.6 * self.has_same_quantity + 0.05 * nearness
        return _NAMED * self.is_named + 2 * self.likeness + figures - 0.5 * self.is_variant

    @property
    def is_evident(self) -> bool:
        """Two of its words, its price and its quantity agree, or it has no figure to differ in."""
        if self.is_named or self.is_variant:
            return not self.is_variant
        is_unpriced = self.pair.unit_price is None or self.pair.line.unit_price is None
        if self.likeness >= _ALIKE:
            return self.has_same_quantity or self.pair.has_same_price or is_unpriced or self.likeness > 0.9
        return self.likeness > 0 and self.pair.has_same_price


@dataclass(frozen=True)
class _Tally:
    paired: int
    vouched: int
    #: Whether some item is known by its figures alone.
    is_foreign: bool


def _days_apart(item: Item, line: Line) -> int:
    return abs((item.delivery_date - line.due_date).days) if item.delivery_date and line.due_date else _LONG_APART


def _repeats(fit: _Fit, taken: Mapping[Line, Item]) -> bool:
    first = taken.get(fit.pair.line)
    if first is None or fit.is_named:
        return first is not None
    return (first.key, first.wording) == (fit.pair.item.key, fit.pair.item.wording)


def _is_sure(fit: _Fit, others: Sequence[_Fit], taken: Mapping[Line, Item], tally: _Tally) -> bool:
    free = (one for one in others if one.pair.line not in taken and item_of(one.pair.line) != item_of(fit.pair.line))
    if any(one.score > fit.score - _CLOSE for one in free):
        return False
    if fit.is_evident or fit.is_variant:
        return fit.is_evident
    # Another language has no word in common. Figures that agree line after line are no chance.
    if fit.has_same_figures:
        return tally.vouched > 1
    # Where the others are known by their names, one that shares only a price is other goods.
    has_sign = (fit.pair.has_same_price and tally.is_foreign) or (fit.has_same_quantity and fit.likeness > 0)
    return tally.vouched == tally.paired - 1 > 0 and has_sign


def _spread(pairs: Iterable[Pair], free: Iterable[Line]) -> Iterator[Pair]:
    """One item may be for several lines of the same goods, such as two that differ in their dates."""
    siblings = defaultdict(list)
    for line in free:
        siblings[item_of(line)].append(line)
    seen = set()
    for first in pairs:
        spare = siblings[item_of(first.line)]
        pair = replace(first, line=spare.pop(0)) if first.line in seen and spare else first
        seen.add(pair.line)
        while spare and pair.quantity and (over := pair.quantity - pair.line.quantity) > 0:
            yield replace(pair, quantity=pair.line.quantity)
            pair = replace(pair, line=spare.pop(0), quantity=over)
        yield pair


class _Index:
    def __init__(self, lines: Sequence[Line]) -> None:
        self._wordings = {line: Wording.of(line.description, line.unit) for line in lines}
        self._by_clue: dict[Hashable, list[Line]] = defaultdict(list)
        for line, wording in self._wordings.items():
            value = line.unit_price and _rough(line.unit_price * line.quantity)
            clues: list[Hashable] = [("line", line.number), ("code", key_of(line.code)), ("whole", wording)]
            clues += [("price", line.unit_price and _rough(line.unit_price)), ("amount", value)]
            clues += [("quantity", line.quantity), *(("known", name) for name in line.known_as)]
            for clue in (*clues, *wording.words, *wording.numbers):
                self._by_clue[clue].append(line)

    def fits(self, item: Item) -> Iterator[_Fit]:
        if named := self._named(item):
            nearest = sorted(named, key=lambda line: _days_apart(item, line))[:_WEIGHED] if named[_WEIGHED:] else named
            yield from (self._fit(item, line, is_named=True) for line in nearest)
        elif not item.row.get("order_line"):
            found = (self._fit(item, line, is_named=False) for line in self._likeliest(item))
            least = _LEAST if not item.is_charge else 2 * _ALIKE + _LEAST
            yield from (fit for fit in found if fit.score >= least)

    def _lines(self, clue: Hashable) -> list[Line]:
        return self._by_clue.get(clue, [])

    def _named(self, item: Item) -> list[Line]:
        if number := item.row.get("order_line"):
            return self._lines(("line", number.strip()))
        cells = [key_of(item.row.get(name, "")) for name in ("customer_code", "code")]
        words = map(
            key_of, re.split(r"[\s:;,()\[\]#]+", f"{item.row.get('code', '')} {item.row.get('description', '')}")
        )
        # Among other words, a short number may be a size.
        codes = [*cells, *(word for word in words if len(word) >= _SHORTEST_CODE + word.isdigit())]
        clues = [("code", code) for code in codes if code]
        # What a person has confirmed outweighs a code of theirs that happens to be one of ours.
        clues.insert(bool(cells[0]), ("known", item.key))
        return next(filter(None, map(self._lines, clues)), [])

    def _likeliest(self, item: Item) -> list[Line]:
        wording, price, votes = item.wording, item.unit_price, Counter[Line]()
        prices = [price, price / wording.pack] if price and wording.pack else [price]
        clues = [("whole", wording), ("amount", item.amount and _rough(item.amount)), ("quantity", item.quantity)]
        for clue in (*clues, *(("price", _rough(each)) for each in prices if each), *wording.words, *wording.numbers):
            if len(lines := self._lines(clue)) <= _COMMON:
                votes.update({line: 1 + _COMMON // len(lines) for line in lines})
        ranked = sorted(votes, key=lambda line: (-votes[line], len(line.number), line.number))
        return ranked[:_WEIGHED]

    def _fit(self, item: Item, line: Line, *, is_named: bool) -> _Fit:
        ours, theirs = self._wordings[line], item.wording
        known = line.known_as.get(item.key)
        factors = [*filter(None, [known]), *(theirs.factors_to(ours) if theirs.pack or not known else ())]
        if item.row.get("order_line") or (not known and theirs.is_packed_unlike(ours)):
            factors += _implied(item, line)
        if (typed := item.number("pack_size")) and typed > 0:
            factors = [typed]
        pair = min((_in_our_units(item, line, factor) for factor in factors), key=_distance)
        # Its code for our item is not this line's, so it is for other goods however alike they are.
        is_other = bool(line.code and item.row.get("customer_code")) and not is_named
        is_vouched = bool(known or item.row.get("order_line")) or (is_named and not theirs.variants)
        return _Fit(pair, is_named, theirs.likeness(ours), is_other or (not is_vouched and theirs.is_variant_of(ours)))


def _implied(item: Item, line: Line) -> list[Decimal]:
    """The size of a pack, where the price and the quantity both show the same whole number."""
    if not (item.quantity and item.unit_price and line.unit_price and line.quantity):
        return []
    factor = line.quantity / item.quantity
    is_whole = max(factor, item.quantity / line.quantity) % 1 == 0
    return [factor] if is_whole and _in_our_units(item, line, factor).has_same_price else []


def _in_our_units(item: Item, line: Line, factor: Decimal) -> Pair:
    quantity = item.quantity and round(item.quantity * factor, 6) if factor != 1 else item.quantity
    return Pair(item, line, quantity, item.unit_price and item.unit_price / factor, factor, is_sure=False)


def _distance(pair: Pair) -> Decimal:
    """A price shows best which unit is meant, since a part of the quantity may be."""
    for theirs, ours in ((pair.unit_price, pair.line.unit_price), (pair.quantity, pair.line.quantity)):
        if theirs and ours:
            return max(abs(theirs / ours), abs(ours / theirs))
    return Decimal()


def _rough(number: Decimal) -> float:
    return round(float(number), 2)
