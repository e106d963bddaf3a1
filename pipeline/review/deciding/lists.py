"""A payload's list as a person edits it: a line of column names, then a line for each row, with `|` between cells."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal

from handlers.kit.documents import KNOWN_COLUMNS, FieldKind
from handlers.kit.payloads import Payload, columns_of, is_list
from pipeline.review.deciding import values
from pipeline.review.states import Refused

Rows = Sequence[Mapping[str, str]]
MOST_LINES = 500
_KINDS: Mapping[str, FieldKind] = {**KNOWN_COLUMNS, "pack_size": "number"}


def text_of(rows: Rows | str, declared: Sequence[str] = ()) -> str:
    if isinstance(rows, str) and rows:
        return rows
    listed = () if isinstance(rows, str) else rows
    columns, text = columns_of(listed, declared), io.StringIO()
    writer = csv.writer(text, delimiter="|", lineterminator="\n")
    writer.writerows([columns, *([values.plain(row.get(name, "")) for name in columns] for row in listed)])
    return text.getvalue()


def as_typed(payload: Payload) -> dict[str, str]:
    return {name: text_of(value) if is_list(value) else value for name, value in payload.items()}


def rows_of(field: str, typed: Rows | str, read: Sequence[Rows], declared: Sequence[str], currency: str) -> Rows:
    """`read` are the lists that were offered. A value of theirs stays as it is, even if a person could not type it."""
    if not isinstance(typed, str):
        return typed
    known = [row for rows in read for row in rows]
    kept = {(name, values.plain(text)): text for row in known for name, text in row.items()}
    try:
        table = [list(map(values.plain, cells)) for cells in csv.reader(io.StringIO(typed), delimiter="|", strict=True)]
    except csv.Error:
        raise Refused(f"In the {field}, a cell that starts with a quote must end with one.") from None
    header, *body = [cells for cells in table if any(cells)] or [[]]
    names, columns = [name.lower().replace(" ", "_") for name in header], columns_of(known, declared)
    spelt = {name.lower().replace(" ", "_"): name for name in columns}
    if set(names) - spelt.keys() or len(set(names)) < len(names):
        raise Refused(f"The first line of the {field} must name its columns: {'|'.join(columns)}.")
    rows = []
    for place, cells in enumerate(body, 1):
        if len(cells) != len(names):
            raise Refused(f"Row {place} of the {field} has {len(cells)} cells, and needs {len(names)}.")
        filled = ((spelt[name], text) for name, text in zip(names, cells, strict=True) if text)
        rows.append(
            {name: kept.get((name, text)) or values.value_of(name, text, currency=currency) for name, text in filled}
        )
    return rows


def lines_of(typed: Rows, read: Rows, currency: str) -> tuple[dict[str, str], ...] | None:
    """A document's lines, unless they are as they were read. A row with `remove` is left out."""
    rows = {place: row for place, row in enumerate(typed, 1) if "remove" not in row}
    if _as_shown(rows.values()) == _as_shown(read):
        return None
    if len(_as_shown(rows.values())) > MOST_LINES:
        raise Refused(f"A document can be given at most {MOST_LINES:,} lines.")
    kept, lines = {(name, values.plain(text)): text for row in read for name, text in row.items()}, []
    for place, row in rows.items():
        try:
            line = {
                name: kept.get((name, values.plain(text)))
                or values.value_of(name, text, kind=_KINDS.get(name), currency=currency, signed=True)
                for name, text in row.items()
                if values.plain(text)
            }
        except Refused as cause:
            raise Refused(f"Line {place}: {cause}") from None
        if Decimal(line.get("pack_size", 1)) <= 0:
            raise Refused(f"Line {place}: The pack size must be more than 0.")
        lines.append(line)
    return tuple(filter(None, lines))


def _as_shown(rows: Iterable[Mapping[str, str]]) -> list[dict[str, str]]:
    shown = ({name: plain for name, text in row.items() if (plain := values.plain(text))} for row in rows)
    return list(filter(None, shown))
