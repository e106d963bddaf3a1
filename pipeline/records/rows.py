"""Turns the rows of `records.csv` and `sent.csv` into checked values, without the database."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Generic, TypeVar

from pipeline.core.references import LONGEST_KEY, key_of
from pipeline.item.parties import Party
from pipeline.records.figures import Notation, is_nothing
from pipeline.records.moments import read_moment
from pipeline.records.table import Faults, Row, read_table

LINE_COLUMNS = ("line", "code", "description", "quantity", "unit", "unit_price", "due_date", "received")
_NUMBERS = ("quantity", "unit_price", "received")
LONGEST_MESSAGE_ID = 500
_ROUNDED_NUMBER = re.compile(r"\d([.,]\d+)?E\+\d+", re.IGNORECASE)


@dataclass(frozen=True)
class RecordRow:
    """A column that the file lacks is None, and leaves what is stored as it is."""

    kind: str
    reference: str
    parent: str | None = None
    aliases: tuple[str, ...] | None = None
    parties: tuple[str, ...] | None = None
    attributes: Mapping[str, str] = field(default_factory=dict)
    line: int = field(default=0, compare=False)


@dataclass(frozen=True)
class SentRow:
    message_id: str
    reference: str
    template: str | None = None
    to: str | None = None
    line: int = field(default=0, compare=False)
    #: None leaves what is stored as it is.
    sent_at: datetime | None = None


@dataclass(frozen=True)
class LineRow:
    reference: str
    #: The columns that the file has, with plain decimals and ISO dates.
    cells: Mapping[str, str]
    line: int = field(default=0, compare=False)

    def __post_init__(self) -> None:
        if not any(map(self.cells.get, ("line", "code", "description"))):
            raise ValueError("it needs a code, a description or a line's number")


Parsed = TypeVar("Parsed", RecordRow, SentRow, LineRow)


@dataclass(frozen=True)
class RowFile(Generic[Parsed]):
    path: Path
    rows: list[Parsed]


def fold(reference: str) -> str:
    return " ".join(reference.casefold().split())


def read_records(path: Path) -> RowFile[RecordRow]:
    faults = Faults(path)
    rows = read_table(path, required=("kind", "reference"), optional=("parent", "aliases", "parties"), faults=faults)
    return RowFile(path, _distinct(rows, _record, lambda record: fold(record.reference), faults))


def read_sent(path: Path) -> RowFile[SentRow]:
    faults = Faults(path)
    rows = read_table(path, required=("message_id", "reference"), optional=("template", "to", "sent_at"), faults=faults)
    return RowFile(path, _distinct(rows, _sent, lambda sent: sent.message_id, faults))


def read_lines(path: Path) -> RowFile[LineRow]:
    faults, notation, lines = Faults(path), Notation(), []
    rows = read_table(path, required=("reference",), optional=LINE_COLUMNS, faults=faults)
    for row in rows:
        notation.see_day(row.cells.get("due_date", ""))
        for name in _NUMBERS:
            notation.see_number(row.cells.get(name, ""))
    for row in rows:
        try:
            lines.append(_line(row, notation))
        except ValueError as error:
            faults.add(row.line, str(error))
    faults.refuse_if_any()
    return RowFile(path, lines)


def _line(row: Row, notation: Notation) -> LineRow:
    cells = {name: " ".join(row.cells[name].split()) for name in LINE_COLUMNS if name in row.cells}
    for name in cells.keys() & _NUMBERS:
        cells[name] = "" if is_nothing(cells[name]) else f"{notation.number(row.cells[name]):f}"
    if "due_date" in cells:
        cells["due_date"] = "" if is_nothing(cells["due_date"]) else str(notation.day(cells["due_date"]) or "")
    return LineRow(row.cells["reference"], cells, row.line)


def _distinct(
    rows: Iterable[Row], parse: Callable[[Row], Parsed], identity: Callable[[Parsed], str], faults: Faults
) -> list[Parsed]:
    seen: dict[str, Parsed] = {}
    for row in rows:
        try:
            parsed = parse(row)
        except ValueError as error:
            faults.add(row.line, str(error))
            continue
        first = seen.setdefault(identity(parsed), parsed)
        if first != parsed:
            faults.add(row.line, f"it repeats line {first.line} with other values. Keep one of the two")
    faults.refuse_if_any()
    return list(seen.values())


def _record(row: Row) -> RecordRow:
    aliases, parties = row.cells.get("aliases"), row.cells.get("parties")
    return RecordRow(
        kind=row.cells["kind"].lower(),
        reference=tidy_reference(row.cells["reference"]),
        parent=row.cells.get("parent"),
        aliases=None if aliases is None else tuple(map(tidy_reference, _split(aliases, ";\r\n"))),
        parties=None if parties is None else tuple(str(Party.parse(party)) for party in _split(parties, ";,\r\n")),
        attributes=row.others,
        line=row.line,
    )


def _sent(row: Row) -> SentRow:
    message_id, template = tidy_message_id(row.cells["message_id"]), tidy_template(row.cells.get("template", ""))
    sent_at = read_moment(typed) if (typed := row.cells.get("sent_at")) else None
    return SentRow(message_id, row.cells["reference"], template, row.cells.get("to") or None, row.line, sent_at)


def tidy_message_id(text: str) -> str:
    message_id = text.removeprefix("<").removesuffix(">").strip()
    if not message_id or len(message_id) > LONGEST_MESSAGE_ID or re.search(r"[\s<>]", message_id):
        raise ValueError(f"{text[:80]!r} is not a Message-ID")
    return message_id


def tidy_template(text: str) -> str | None:
    return re.sub(r"[\s-]+", "_", text.lower()) or None


def tidy_reference(text: str) -> str:
    if _ROUNDED_NUMBER.fullmatch(text):
        raise ValueError(f"{text!r} is a number that a spreadsheet has rounded. Format the column as text")
    if not key_of(text):
        raise ValueError(f"{text!r} has no letter or digit, so no mail could name it")
    if len(key_of(text)) > LONGEST_KEY or len(text) > 4 * LONGEST_KEY:
        raise ValueError(f"{text[:40]!r}... has more than {LONGEST_KEY} letters and digits")
    return " ".join(text.split())


def _split(cell: str, separators: str) -> list[str]:
    return list(dict.fromkeys(part.strip() for part in re.split(f"[{separators}]", cell) if part.strip()))
