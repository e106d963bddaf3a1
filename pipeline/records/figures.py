"""Reads a table's numbers and days. One that can be read in two ways is read as the table's others are written."""

import re
from dataclasses import dataclass, field
from datetime import date, timedelta
from decimal import Decimal
from functools import lru_cache

from handlers.kit.notation import DateMatch, is_number, leading_date, numbers_meant
from handlers.kit.vocabulary import money
from pipeline.core.references import tidy

#: A currency or a unit may stand beside it, and a minus before it, after it or as brackets.
_NUMBER = re.compile(
    r"(?P<open>[-−(+])? ?(?:[^\d\s.,()+−-]{1,4}\.? |[^\d\s.,()+−-]{0,4})(?P<minus>[-−])?"
    r"(?P<digits>[.,]?\d(?:[\d.,'’ ]{0,30}\d)?)(?:[.,]-|\.)? ?(?P<unit>[^\d\s.,()%+−-]{1,8}\.?)? ?(?P<close>[-)])?"
)
_EXPONENT = re.compile(r"\d(?:[.,]\d{1,15})?E[-+]?0?\d", re.IGNORECASE)
#: The days from 1982 to 2064, as a spreadsheet counts them.
_SERIAL = re.compile(r"([345]\d{4})(?:[.,]\d+)?")
_NO_DAY = re.compile(r"[0./ -]+|(?:0001|1753|1900)-01-01.*|9999-12-31.*|(?:31.12|12.31).9999")


class Exact(str):
    """A workbook's number, whose point is a decimal point wherever the workbook was made."""

    __slots__ = ()


@dataclass
class Notation:
    """How one table writes. Each set has two members if the table is at odds with itself."""

    #: What a person has said, which counts where the table does not tell.
    said_mark: str | None = None
    said_order: str | None = None
    decimal_marks: set[str] = field(default_factory=set)
    day_first: set[bool] = field(default_factory=set)

    def see_number(self, text: str) -> None:
        if isinstance(text, Exact) or text.isdigit() or not (parts := _parts(text)):
            return
        digits = parts[1]
        marks = re.findall("[.,]", digits)
        if marks and len(meant := numbers_meant(digits)) == 1:
            is_fraction = meant[0].as_tuple().exponent != 0
            self.decimal_marks.add(marks[-1] if is_fraction else ".,".replace(marks[-1], ""))

    def see_day(self, text: str) -> None:
        if (found := _day(text)) and found.mark and not (found.day_first and found.month_first):
            self.day_first.add(found.day_first is not None)

    def number(self, text: str, *, usual_mark: str | None = None) -> Decimal:
        """`usual_mark` counts where the table gives no sign of its own."""
        if (
            isinstance(text, Exact)
            or (text.isascii() and text.isdigit() and len(text) < 16)
            or _EXPONENT.fullmatch(text)
        ):
            return Decimal(text.replace(",", "."))
        if not (parts := _parts(text)):
            raise ValueError(f"{text[:40]!r} is not a number")
        sign, digits = parts
        meant = numbers_meant(digits)
        if len(meant) == 1:
            return sign * meant[0]
        marks = self.decimal_marks or set(self.said_mark or usual_mark or "")
        marks = {self.said_mark} if self.said_mark and len(marks) > 1 else marks
        if len(marks) != 1:
            raise ValueError(
                f"{text!r} can be {meant[0]} or {meant[1].normalize():f}. Say which with --decimal point or comma"
            )
        return sign * meant[digits[-4] in marks]

    def day(self, text: str) -> date | None:
        """None for what ERPs write where there is no date."""
        if _NO_DAY.fullmatch(text):
            return None
        if serial := _SERIAL.fullmatch(text):
            return date(1899, 12, 30) + timedelta(days=int(serial[1]))
        if not (found := _day(text)):
            raise ValueError(f"{text[:40]!r} is not a date such as 2026-03-04")
        days = self.readings(found)
        if days[1:]:
            raise ValueError(f"{text!r} can be {days[0]} or {days[1]}. Say which with --dates dmy or mdy")
        return days[0]

    def readings(self, found: DateMatch) -> list[date]:
        orders = self.day_first if len(self.day_first) == 1 or not self.said_order else {self.said_order == "dmy"}
        if found.day_first and found.month_first and len(orders) == 1:
            return [found.day_first if True in orders else found.month_first]
        return found.readings()


def is_nothing(text: str) -> bool:
    """What people and programs write in a cell that has no number or date."""
    return text.casefold() in ("", "-", "–", "—", "n/a", "na", "null", "none", "nan", "tbc", "tbd", "tba")


def is_number_cell(text: str) -> bool:
    return isinstance(text, Exact) or bool(_EXPONENT.fullmatch(text) or _parts(text))


def _parts(text: str) -> tuple[int, str] | None:
    """Its sign, and its digits with their marks."""
    found = _NUMBER.fullmatch(" ".join(tidy(text[:60]).lstrip("'").split()))
    # After a number, `k` or `M` may be a unit or may multiply it.
    if not found or (found["unit"] or "").lower() in money.MULTIPLIERS.keys() - {"m"}:
        return None
    digits = re.sub(r"^(?=[.,])", "0", found["digits"])
    is_negative = found["open"] in ("-", "−", "(") or found["minus"] or found["close"] == "-"
    return (-1 if is_negative else 1, digits) if is_number(digits) else None


@lru_cache(maxsize=4096)
def _day(text: str) -> DateMatch | None:
    return leading_date(" ".join(text[:100].split()))
