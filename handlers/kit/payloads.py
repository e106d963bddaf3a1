"""A payload's values. Each is one value, or a list of flat rows, as an order's lines are."""

from collections.abc import Mapping, Sequence
from datetime import date
from decimal import Decimal
from typing import Any

from handlers.kit.grounding import as_text

Cell = str | Decimal | date | None
PayloadValue = Cell | Sequence[Mapping[str, Cell]]
#: As it is stored and published: each value is text, or a list of dicts of text.
Payload = Mapping[str, Any]


def is_list(value: object) -> bool:
    return isinstance(value, list | tuple)


def is_allowed(value: Any) -> bool:
    rows = value if is_list(value) else [{"": value}]
    return all(
        isinstance(row, Mapping)
        and all(isinstance(name, str) and isinstance(cell, str | int | Cell) for name, cell in row.items())
        for row in rows
    )


def as_published(payload: Mapping[str, Any]) -> dict[str, Any]:
    """Without what is empty, and with text for all else."""
    written = {
        name: [row for row in map(as_published, value) if row] if is_list(value) else as_text(value)
        for name, value in payload.items()
        if value is not None
    }
    return {name: value for name, value in written.items() if value}


def cells_of(payload: Mapping[str, Any]) -> list[tuple[str, Any]]:
    """Every single value, by its field or its column."""
    return [
        pair
        for name, value in payload.items()
        for row in (value if is_list(value) else [{name: value}])
        for pair in row.items()
        if pair[1] is not None
    ]


def columns_of(rows: Sequence[Mapping[str, str]], declared: Sequence[str] = ()) -> list[str]:
    return list(dict.fromkeys([*declared, *(name for row in rows for name in row)]))


def in_words(value: Any) -> str:
    if not is_list(value):
        return str(value)
    return " ".join(f"({', '.join(f'{name} {cell}' for name, cell in row.items())})" for row in value)


def in_brief(value: Any) -> str:
    """For one line on a page, where a list is only counted."""
    return f"({len(value)})" if is_list(value) else str(value)
