"""What an acknowledgement changes, and why a person must look at it."""

from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal

from handlers.kit import Lexicon, Line

WORDS = Lexicon(__file__, "order_confirmation")
Cell = str | Decimal | date | None


@dataclass
class Differences:
    changes: list[dict[str, Cell]] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)

    def add(self, line: Line | None, name: str, ordered: Cell, stated: Decimal | date | str) -> None:
        shown = plain(stated) if isinstance(stated, Decimal) else str(stated)
        change = {"line": line.number if line else None, "field": name, "ordered": ordered, "stated": shown}
        self.changes += [] if change in self.changes else [change]

    def doubt(self, reason: str) -> None:
        self.doubts.append(reason)


def plain(number: Decimal) -> str:
    """To at most six places, and without the zeros that a division left."""
    whole, _, places = f"{number:.6f}".rstrip("0").partition(".")
    return f"{whole}.{places:0<2}" if places or number.as_tuple().exponent == -2 else whole
