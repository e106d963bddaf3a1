"""Reads the balance of an attached statement of account."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from handlers.kit import Document, Lexicon, Money, find_amounts

WORDS = Lexicon(__file__, "supplier_account")
_CELL = re.compile(r"\t| {2,}")
_FIGURE = re.compile(r"(?<![\w.,/])([-−(])?[$€£]?(\d{1,3}(?:[.,'’ ]\d{3})*|\d+)[.,](\d\d)(?![.,/-]?\d|%)(-| ?CR\b)?")
_MOST_ROWS = 2000


def balance_of(document: Document) -> Money | None:
    """A sum that is called the balance counts if the other figures bear it out, or if its name means nothing else.

    A balance in our favour is none, since a total is never negative.
    """
    rows = [row.strip() for row in document.text.splitlines() if row.strip()][-_MOST_ROWS:]
    figures = [_figures(row) for row in rows]
    # An item has a date or a number beside its sums.
    items = [sums if re.search(r"\d", _FIGURE.sub("", row)) else [] for row, sums in zip(rows, figures, strict=True)]
    called = list(_called(rows, figures))
    borne_out = {total for place, total, _ in called if _is_borne_out(total, figures[place], items[:place])}
    totals = borne_out or {total for _, total, is_plain in called if is_plain}
    currencies = _currencies(document.text)
    if len(totals) != 1 or min(totals) < 0 or len(currencies) > 1:
        return None
    return Money(totals.pop(), next(iter(currencies), None))


def _figures(row: str) -> list[Decimal]:
    found = _FIGURE.findall(row)
    return [
        Decimal(f"{'-' if sign or cr else ''}{re.sub(r'[^0-9]', '', whole)}.{cents}")
        for sign, whole, cents, cr in found
    ]


def _called(rows: Sequence[str], figures: Sequence[list[Decimal]]) -> Iterator[tuple[int, Decimal, bool]]:
    """Each sum with a balance's name before it or above it: its row, and whether the name can mean nothing else."""
    for place, row in enumerate(rows):
        if not figures[place]:
            continue
        cells, above = _CELL.split(row), _CELL.split(rows[place - 1]) if place and not figures[place - 1] else []
        # A row that is all sums is a summary. An item's row has a date or a number too.
        if len(cells) == len(above) == len(figures[place]):
            named = list(zip(above, figures[place], strict=True))
        else:
            *_, before, _ = _FIGURE.sub("\n", row).split("\n")
            named = [(" ".join(_CELL.split(before.strip())[-2:]), figures[place][-1])]
        for name, figure in named:
            if WORDS.found("closing", name) and not WORDS.found("not_closing", name):
                yield place, figure, bool(WORDS.found("owed", name))


def _is_borne_out(total: Decimal, beside: Sequence[Decimal], above: Sequence[list[Decimal]]) -> bool:
    """It is the sum of the ages beside it, the last running balance, or the sum of the items' last column."""
    items = [row[-1] for row in above if row]
    if len(beside) > 2 and sum(beside) == 2 * total:
        return True
    return bool(items) and total in (items[-1], sum(items))


def _currencies(text: str) -> set[str]:
    """Those beside its sums, or else those that it names anywhere, as in a heading."""
    beside = {one.value.currency for one in find_amounts(text) if _FIGURE.search(text[one.start : one.end])}
    named = "".join(f"{word} 1; " for word in set(re.findall(r"\b[A-Z]{3}\b|[€£]", text)))
    return set(filter(None, beside or {one.value.currency for one in find_amounts(named)}))
