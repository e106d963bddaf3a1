"""What the name of an item says: its words, its sizes and its pack."""

import re
import unicodedata
from dataclasses import dataclass, field
from decimal import Decimal
from functools import lru_cache

from handlers.kit.vocabulary import goods

_LONGEST, _STEM = 400, 4
#: The likeness of names that share no word, but a size and a colour.
_BY_SIZE = 0.2
_TERM = re.compile(r"\d{1,9}(?:[.,]\d{1,3}(?!\d))?|[一-鿿](?=([一-鿿]))|[^\W\d_一-鿿]+")
_PACK = "|".join(sorted(goods.PACKS, key=len, reverse=True))
_COUNT = r"(\d{1,3}(?:[,.]000)|\d{1,5})(?![.,]?\d)"
_NO_MEASURE = rf"(?! ?(?:{'|'.join(goods.MEASURES)})\b)"
_PACK_SIZES = tuple(
    re.compile(pattern)
    for pattern in (
        rf"\b(?:{_PACK})\.? ?(?:of|de|da|di|a|mit|zu|van|con|x|/|:|\()? ?{_COUNT}{_NO_MEASURE}",
        rf"(?<![\w.,]){_COUNT} ?(?:[a-z]{{2,6}}\.? ?)?(?:/|per |pro |par |por |to an? |in an? )(?:{_PACK})\b",
        rf"(?<![\w.,]){_COUNT}[ -]?(?:pack|pk|ct|count|er[ -]?pack)\b",
        rf"(?<![\w.,]){_COUNT} ?x ?\d[\d.,]* ?(?:l|lt|ltr|litres?|ml|cl|kg|g|oz|lb|gal|qt)\b",
        rf"(?<!\d)(?<!\d )\bx ?{_COUNT}\)?$",
    )
)
_LETTERED = re.compile(r"\bsize [sml]\b")
_REEL = re.compile(rf"(?<![\w.,]){_COUNT} ?(?:m|mtr|ft|kg|l|ltr)\b")


def folded(text: str) -> str:
    plain = unicodedata.normalize("NFKD", text[:_LONGEST].casefold().replace("×", "x"))
    return "".join(each for each in plain if not unicodedata.combining(each))


def key_of(text: str) -> str:
    return "".join(filter(str.isalnum, folded(text)))


def name_key(text: str) -> str:
    """As `key_of`, but 1.5 mm is not 15 mm."""
    return key_of(re.sub(r"(?<=\d)[.,/⁄](?=\d)", "p", folded(text)))


def is_charge(name: str) -> bool:
    """Only if it says nothing else: "delivery hose" and "packing tape" are goods."""
    words = re.findall(r"[^\W\d_]{2,}", folded(re.split(r"[(:–]| - | to | via | by ", name)[0]))
    return not goods.CHARGES.isdisjoint(words) and set(words) <= goods.CHARGES | goods.BESIDE_CHARGES


def _sorts(variants: frozenset[str]) -> set[str]:
    return {each.partition(" ")[0] for each in variants}


@dataclass(frozen=True)
class Wording:
    #: The beginnings of its words, so that "valve" meets "valved"; and the numbers that tell sizes apart.
    words: frozenset[str]
    numbers: frozenset[str]
    #: The colours and clothing sizes among its words.
    variants: frozenset[str]
    #: The unit under its usual name, and how many pieces or measures a pack is said to hold.
    unit: str
    pack: Decimal | None
    #: Whether that is a length or a weight, and no count.
    is_measured: bool
    in_order: tuple[str, ...] = field(compare=False)

    @classmethod
    @lru_cache(maxsize=4096)
    def of(cls, description: str, unit: str) -> "Wording":
        text, unit = folded(description), folded(unit)
        name = next(iter(re.findall(r"[^\W\d_]+", unit)), "")
        name = goods.UNITS.get(name, name)
        sizes = [found for each in (unit, text) for pattern in _PACK_SIZES if (found := pattern.search(each))]
        is_counted = bool(sizes)
        sizes += filter(None, [_REEL.search(f"{unit} {text}") if name in goods.PACKS else None])
        counts = (re.sub(r"\D", "", found[1]) for found in sizes)
        pack = next((Decimal(count) for count in counts if int(count) > 1), goods.COUNTS.get(name))
        terms = {found[0] + (found[1] or "") for found in _TERM.finditer(text)}
        numbers = {f"{Decimal(each.replace(',', '.')).normalize():f}" for each in terms if each[0].isdecimal()}
        words = {each for each in terms if not each[0].isdecimal() and (len(each) > 2 or not each.isascii())}
        return cls(
            frozenset(
                each.removesuffix("s")[:_STEM] for each in words - goods.FILLERS - goods.PACKS - goods.VARIANTS.keys()
            ),
            frozenset(numbers - {str(pack)}),
            frozenset(goods.VARIANTS[each] for each in (*terms, *_LETTERED.findall(text)) if each in goods.VARIANTS),
            name,
            Decimal(pack) if pack else None,
            bool(sizes) and not is_counted,
            tuple(re.findall(r"\b[a-z]{3,}", text)),
        )

    def likeness(self, other: "Wording") -> float:
        """From 0, with no word in common, to 1. The shorter name may leave out much of the longer."""
        shared = len(self.words & other.words) + 2 * (self._abbreviates(other) or other._abbreviates(self))
        if not shared:
            return _BY_SIZE if self.numbers & other.numbers and self.variants & other.variants else 0
        both = shared + len(self.numbers & other.numbers) + len(self.variants & other.variants)
        sizes = [len(one.words) + len(one.numbers) + len(one.variants) for one in (self, other)]
        return min(1, 0.75 * both / min(sizes) + 0.25 * both / max(sizes))

    def _abbreviates(self, other: "Wording") -> bool:
        """As "PRV" does "pressure reducing valve"."""
        initials = "".join(word[0] for word in other.in_order)
        return any(len(word) > 2 and word in initials for word in self.words - other.words)

    def is_variant_of(self, other: "Wording") -> bool:
        """Whether both name the same kind of thing, in another size, colour or material."""
        if _sorts(self.variants - other.variants) & _sorts(other.variants - self.variants):
            return True
        if self.unit != other.unit and {self.unit, other.unit} <= goods.MEASURING:
            return True
        # Who copies our wording and changes one word means other goods.
        swapped = [pair for pair in zip(self.in_order, other.in_order, strict=False) if pair[0][0] != pair[1][0]]
        if len(swapped) == 1 < len(self.in_order) == len(other.in_order):
            return True
        is_alike = len(self.words & other.words) >= 0.7 * max(len(self.words), len(other.words), 1)
        return is_alike and bool(self.numbers - other.numbers and other.numbers - self.numbers)

    def factors_to(self, ours: "Wording") -> list[Decimal]:
        """How many of our units one of these may be."""
        one = Decimal(1)
        # A case of 10 may hold ten of our boxes.
        is_outer = self.unit != ours.unit and {self.unit, ours.unit} <= goods.PACKS
        if self.pack and ours.pack:
            is_single = self.unit in goods.SINGLES and ours.unit in goods.PACKS
            loose = [self.pack] if is_outer or (ours.unit in goods.SINGLES and self.unit in goods.PACKS) else []
            # Rolls of 150 m and a case of six rolls say nothing of each other.
            alike = self.pack / ours.pack if self.is_measured == ours.is_measured else one
            return [alike, *loose, *([one / ours.pack] if is_single else [])]
        if self.pack and (is_outer or ours.unit not in goods.PACKS):
            return [self.pack] if self.unit in goods.COUNTS else [one, self.pack]
        if ours.pack and self.unit != ours.unit:
            is_packed = self.unit in goods.PACKS
            return [one] if is_packed and ours.unit in goods.PACKS else [one, ours.pack if is_packed else 1 / ours.pack]
        return [one]

    def is_packed_unlike(self, ours: "Wording") -> bool:
        """Whether one counts packs of no stated size, and the other pieces."""
        units = {self.unit, ours.unit}
        return not (self.pack or ours.pack) and "" not in units and len(units & goods.PACKS) == 1 < len(units)
