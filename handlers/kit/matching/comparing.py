"""A record's lines beside what a mail states of them, as the console shows them."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from handlers.kit.matching.items import Item
from handlers.kit.matching.pairing import Matching, Pair
from handlers.kit.view import Line, Record

Difference = Literal["line", "quantity", "received", "price", "date"]


@dataclass(frozen=True)
class Compared:
    """A line, an item, or the pair of them."""

    line: Line | None
    item: Item | None
    pair: Pair | None = None
    differs: frozenset[Difference] = frozenset()
    #: How much of the line earlier mail has billed.
    before: Decimal | None = None


@dataclass(frozen=True)
class Comparison:
    record: Record
    rows: tuple[Compared, ...]
    #: Whether the items are billed, so that receipts and earlier bills count.
    is_bill: bool = False
    remarks: tuple[str, ...] = ()


def _unlike(pair: Pair, together: Decimal) -> Iterable[Difference]:
    line, day = pair.line, pair.item.delivery_date
    if pair.quantity is not None and together != line.quantity:
        yield "quantity"
    if None not in (pair.unit_price, line.unit_price) and not pair.has_same_price:
        yield "price"
    if day and line.due_date and day != line.due_date:
        yield "date"


def side_by_side(
    record: Record,
    matching: Matching,
    differences: Callable[[Pair, Decimal], Iterable[Difference]] = _unlike,
    before: Mapping[Line, Decimal] | None = None,
) -> Comparison:
    """`differences` is given each pair, and the quantity of all that share its line. With `before`, it is a bill."""
    paired, rows = matching.by_line(), []
    for line in record.lines:
        pairs, billed = paired.get(line, []), None if before is None else before.get(line, Decimal())
        together = sum((pair.quantity or Decimal() for pair in pairs), Decimal())
        for pair in pairs:
            found = frozenset(differences(pair, together))
            rows.append(Compared(line, pair.item, pair, found if pair.is_sure else found | {"line"}, billed))
        if not pairs:
            rows.append(Compared(line, None, None, frozenset({"quantity"} if before is None else ()), billed))
    rows += [Compared(None, item, differs=frozenset({"line"})) for item in matching.strays]
    rows += [Compared(None, item) for item in matching.charges]
    return Comparison(record, tuple(rows), is_bill=before is not None)
