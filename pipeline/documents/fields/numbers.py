"""Reads the numbers in a document, by the one decimal mark that it uses throughout."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from functools import cache

from handlers.kit.notation import number_shape, numbers_meant
from pipeline.documents.fields import vocabulary
from pipeline.documents.fields.dates import dates_in
from pipeline.documents.fields.signs import ANY_SIGN, SIGNS, with_short_signs
from pipeline.documents.layout import Cell, Span

_DIGITS = number_shape(digits=13, decimals=6)
_DIGIT = re.compile(r"\d")
_MARK = re.compile(r"\D")
_LETTER = re.compile(r"[a-z]")
_UNIT = re.compile(rf" ?(?:%|(?:{vocabulary.UNITS.replace(' ', '|')})\b)")
_PLAIN = re.compile(r"-?\d+(?:\.\d+)?")


@dataclass(frozen=True, eq=False)
class Number:
    span: Span
    value: Decimal
    #: The currency's sign or code beside it.
    sign: str | None
    #: What follows it if it is not money: `%` or a unit.
    unit: str | None
    #: False for 1.250 where nothing says whether that is a little over one or over a thousand.
    sure: bool
    #: Whether the document's currency has three decimals.
    thousandths: bool = False

    @property
    def looks_like_money(self) -> bool:
        places = self.value.as_tuple().exponent
        return self.unit is None and (self.sign is not None or places == -2 or (places == -3 and self.thousandths))


@cache
def _pattern() -> re.Pattern[str]:
    signs = ANY_SIGN
    return re.compile(
        rf"(?<![a-z\d/])(?<![a-z\d]-)(?<!\d[.,:])(?P<open>[(<] ?)?(?P<minus>[-▲△] ?)?"
        rf"(?:(?P<before>{signs})(?:(?<=[A-Z])\.)?[ :]{{0,2}}[$€£¥]? ?)?"
        rf"(?P<late>-|\()?(?P<digits>{_DIGITS})(?![.,:]?\d|-\d|(?<![.,]\d\d)/\d|/(?!10{{1,3}}\b)\d)(?:[.,]--?|/-)?(?P<trailing>-(?![a-z]))?"
        rf"(?: ?(?P<after>{signs})(?![a-z]| ?-?\d))?(?P<last>-$| ?cr\b\.?)?(?P<close> ?[)>])?"
    )


class Numbers:
    def __init__(self, cells: Iterable[Cell], *, usual_mark: str | None, english: bool, thousandths: bool) -> None:
        """`usual_mark` is the writer's habit, and `thousandths` says that its currency has three decimals."""
        self._matches = {cell: found for cell in cells if _DIGIT.search(cell.text) and (found := _find(cell))}
        marks = Counter(
            _decimal_mark(match["digits"])
            for cell, found in self._matches.items()
            for match in found
            if not _is_plain(cell) and (match["before"] or match["after"] or match.end() == len(cell.text))
        )
        points, commas = marks["."], marks[","]
        self.mark = usual_mark
        if max(points, commas) > 3 * min(points, commas):
            self.mark = "." if points > commas else ","
        self._english, self._thousandths = english, thousandths
        self._read: dict[Cell, list[Number]] = {}

    def in_cell(self, cell: Cell) -> list[Number]:
        if cell not in self._read:
            # A cell may have been cut from one of the document's.
            matches = self._matches.get(cell) or (_find(cell) if _DIGIT.search(cell.text) else ())
            self._read[cell] = [self._number(cell, match) for match in matches]
        return self._read[cell]

    def at(self, place: Span) -> Number | None:
        """The number with which a place starts."""
        return next(
            (found for found in self.in_cell(place.cell) if found.span.start <= place.start < found.span.end), None
        )

    def _number(self, cell: Cell, match: re.Match[str]) -> Number:
        value, sure = (
            (Decimal(match["digits"]), True) if _is_plain(cell) and self.mark != "," else self._value(match["digits"])
        )
        # A dash with a space after it parts a label from its value as often as it negates.
        dash = match["minus"] and (match["minus"] != "- " or match.start() == 0)
        bracketed = match["close"] and (match["late"] or (match["open"] and _stands_alone(match)))
        if dash or bracketed or match["trailing"] or match["last"] or match["late"] == "-":
            value = -value
        unit = None if match["after"] else _UNIT.match(cell.folded, match.end("digits"))
        written = match["after"] if match["after"] and match["before"] in (None, "$") else match["before"]
        span, sign = Span(cell, *match.span()), SIGNS.get(written)
        return Number(span, value, sign, unit[0].strip() if unit else None, sure, self._thousandths)

    def _value(self, digits: str) -> tuple[Decimal, bool]:
        integer, *others = numbers_meant(digits)
        if not others:
            return integer, True
        fraction, mark = others[0], digits[-4]
        if self.mark:
            return (fraction if mark == self.mark else integer), True
        if self._thousandths:
            return fraction, mark == "." or not self._english
        return integer, self._english == (mark == ",")


def _find(cell: Cell) -> list[re.Match[str]]:
    dates = [written.span for written in dates_in(cell)]
    return [
        match
        for match in _pattern().finditer(with_short_signs(cell))
        if not any(date.start <= match.start("digits") < date.end for date in dates)
        and (not _LETTER.match(cell.folded, match.end()) or _UNIT.match(cell.folded, match.end("digits")))
    ]


def _stands_alone(match: re.Match[str]) -> bool:
    """Whether brackets hold a caption's only number, and no remark on a number or a sentence."""
    before, after = match.string[: match.start()], match.string[match.end() :].strip()
    is_money = match["before"] or match["after"] or match["digits"][-3:-2] in (".", ",")
    is_captioned = len(before.split()) <= 3 and not _DIGIT.search(before) and (not after or after in SIGNS)
    return not before or bool(is_money and is_captioned)


def _is_plain(cell: Cell) -> bool:
    """A spreadsheet's number cells come as plain decimals, whatever their display."""
    return cell.medium == "sheet" and _PLAIN.fullmatch(cell.text) is not None


def _decimal_mark(digits: str) -> str | None:
    """The mark that this number shows to be the decimal one, if it shows that."""
    marks = _MARK.findall(digits)
    if not marks or marks[-1] not in ".," or len(numbers_meant(digits)) > 1:
        return None
    return marks[-1] if marks.count(marks[-1]) == 1 else "," if marks[-1] == "." else "."


def plain(value: Decimal) -> str:
    """An amount as it is published. A spreadsheet drops the zero of 12.50, and zero has no sign."""
    if value.as_tuple().exponent == -1:
        value = value.quantize(Decimal("0.01"))
    return f"{value if value else abs(value):f}"
