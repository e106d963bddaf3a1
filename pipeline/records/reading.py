"""Turns a table's rows into checked values, without the database."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from pathlib import Path
from typing import Any

from handlers.kit.amounts import find_amounts
from handlers.kit.vocabulary import exports, money
from pipeline.core.errors import SetupError
from pipeline.item.parties import Party
from pipeline.records import senders
from pipeline.records.columns import ATTRIBUTE, IGNORE, LINE_COLUMNS, Choices, Layout, lay_out
from pipeline.records.figures import Notation, is_nothing, is_number_cell
from pipeline.records.moments import read_moment
from pipeline.records.rows import (
    LineRow,
    RecordRow,
    RowFile,
    SentRow,
    fold,
    tidy_message_id,
    tidy_reference,
    tidy_template,
)
from pipeline.records.spool import Spool
from pipeline.records.table import Faults
from pipeline.records.uploads import Upload

_NUMBERS = ("quantity", "unit_price", "per", "received", "amount")
_DAYS = ("due_date", "sent_at")
_TOTAL = re.compile(rf"(?i)\W*(?:(?:{exports.TOTALS})(?:\W*|:.*| \(.*| (?:for|of) .*| \d+ \w+)|\S+ (?:sub)?total\W*)")
_LISTED = 5


def read(upload: Upload, layout: Layout) -> RowFile[Any]:
    """The layout must have been accepted."""
    return _Reader(upload, layout).read()


def read_own(what: str, path: Path) -> RowFile[Any]:
    """For a table whose titles are ours, where there is nobody to ask."""
    upload = Upload.open(what, path)
    layout = lay_out(what, upload.table, Choices())
    if layout.lacks or layout.is_proposed:
        unsure = [
            f"{each.title!r} may be {each.use}" for each in layout.columns if each.proposed and each.use != ATTRIBUTE
        ]
        raise SetupError(f"{path}: {layout.lacks or ', '.join(unsure) or 'it has no kind'}. Give its columns our names")
    return read(upload, layout)


class _Reader:
    def __init__(self, upload: Upload, layout: Layout) -> None:
        self._what, self._table, self._layout = upload.what, upload.table, layout
        self._faults = Faults(upload.table.path)
        self._places: dict[str, list[int]] = defaultdict(list)
        for place, column in enumerate(layout.columns):
            # In our own table these are attributes like any other, under the user's spelling.
            is_further = column.use in ("amount", "currency", "standing") and layout.is_own
            self._places[ATTRIBUTE if is_further else column.use].append(place)
        self._single = {use: places[0] for use, places in self._places.items()}
        self._read_places = [place for place, column in enumerate(layout.columns) if column.use != IGNORE]
        self._senders = [use for use in self._places if use.startswith(("parties", "domains"))]
        self._notation = Notation({"point": ".", "comma": ","}.get(layout.decimal or ""), layout.dates)
        #: By a note's words, the first lines that it is about, and how many there are.
        self._noted: dict[str, tuple[list[int], int]] = {}

    def read(self) -> RowFile[Any]:
        self._learn_notation()
        parse: Callable[[int, Sequence[str]], Any]
        parse = {"records": self._record, "lines": self._line, "sent": self._sent}[self._what]
        spool: Spool[tuple[Any, list[str]]] = Spool(grouped=self._what == "lines")
        for line, cells in self._table.rows(self._faults):
            if self._is_aside(cells):
                self._note("Passed over as a total or a footnote", line)
                continue
            try:
                self._keep(spool, parse(line, cells), cells)
            except ValueError as error:
                self._faults.add(line, str(error))
        self._faults.refuse_if_any()
        notes = [
            f"{words}: line {', '.join(map(str, lines))}"
            + (f" and {count - _LISTED:,} more." if count > _LISTED else ".")
            for words, (lines, count) in self._noted.items()
        ]
        return RowFile(self._table.path, _Rows(spool), notes)

    def _keep(self, spool: Spool[tuple[Any, list[str]]], row: Any, cells: list[str]) -> None:
        key = row.message_id if isinstance(row, SentRow) else fold(row.reference)
        if isinstance(row, LineRow):
            spool.add(key, (row, []))
        elif not (kept := spool.first(key)):
            spool.add(key, (row, [cell if place in self._read_places else "" for place, cell in enumerate(cells)]))
        elif kept[0] != row:
            first, others = kept
            differing = [place for place in self._read_places if cells[place : place + 1] != others[place : place + 1]]
            # An export with a row for each line may give the order's own columns on the first row only.
            differing = [place for place in differing if self._layout.is_own or any(cells[place : place + 1])]
            if differing:
                title = self._layout.columns[differing[0]].title
                raise ValueError(
                    f"it repeats line {first.line} with another {title!r}. Keep one, or ignore that column"
                )

    def _learn_notation(self) -> None:
        numbers, days = ([self._single[use] for use in uses if use in self._single] for uses in (_NUMBERS, _DAYS))
        if not (numbers or days):
            return
        for _, cells in self._table.rows():
            for place in numbers:
                self._notation.see_number(cells[place] if place < len(cells) else "")
            for place in days:
                self._notation.see_day(cells[place] if place < len(cells) else "")

    def _is_aside(self, cells: Sequence[str]) -> bool:
        reference = self._cell(cells, "reference") or ""
        if reference and " " not in reference and not reference.strip("*:").isalpha():
            return False
        filled = [cell for cell in cells if cell]
        words = [cell for cell in filled if not is_number_cell(cell) and cell not in money.CODES]
        if _TOTAL.fullmatch(reference or next(iter(words), "")) and len(words) == 1:
            return True
        if self._layout.is_own:
            return False
        is_sums = not reference and not words and not any(self._cell(cells, use) for use in ("line", "code"))
        return is_sums or (len(filled) == 1 and len(self._layout.columns) > 2 and len(filled[0].split()) > 2)

    def _note(self, words: str, line: int) -> None:
        lines, count = self._noted.get(words, ([], 0))
        self._noted[words] = [*lines, line][:_LISTED], count + 1

    def _cell(self, cells: Sequence[str], use: str) -> str | None:
        """None if the table or the row has no such column."""
        place = self._single.get(use)
        return None if place is None or place >= len(cells) else cells[place]

    def _cells(self, cells: Sequence[str], use: str) -> list[str]:
        return [cells[place] for place in self._places.get(use, ()) if place < len(cells)]

    def _required(self, cells: Sequence[str], use: str) -> str:
        if not (cell := self._cell(cells, use)):
            raise ValueError(f"its {use} is empty")
        return str(cell)

    def _record(self, line: int, cells: Sequence[str]) -> RecordRow:
        columns, aliases = self._layout.columns, self._cells(cells, "aliases")
        attributes = {
            columns[place].title: str(cells[place]) for place in self._places[ATTRIBUTE] if place < len(cells)
        }
        if not self._layout.is_own:
            attributes |= self._known_attributes(cells)
            aliases = [cell for cell in aliases if not is_nothing(cell)] if aliases else aliases
        has_kind, is_listed = "kind" in self._single, self._senders == ["parties"]
        parties = self._parties(cells)
        if self._senders and not is_listed and not parties:
            self._note("No sender is given, so anyone may write about a new record", line)
        return RecordRow(
            kind=(self._required(cells, "kind") if has_kind else self._layout.kind or "").lower(),
            reference=tidy_reference(self._required(cells, "reference")),
            parent=self._cell(cells, "parent"),
            aliases=tuple(map(tidy_reference, _split(";".join(aliases), ";\r\n"))) if aliases else None,
            parties=parties,
            attributes=attributes,
            line=line,
            keeps_kind=not has_kind,
            keeps_other_roles=not is_listed,
        )

    def _parties(self, cells: Sequence[str]) -> tuple[str, ...] | None:
        given = [(use, cell) for use in self._senders for cell in self._cells(cells, use)]
        parties: list[str] = []
        for use, cell in given:
            how, _, role = use.partition(":")
            if use == "parties" and self._layout.is_own:
                parties += (str(Party.parse(party)) for party in _split(cell, ";,\r\n"))
            elif not is_nothing(cell):
                parties += senders.parties_in(cell, role or None, widen=how == "domains")
        return tuple(dict.fromkeys(parties)) if given else None

    def _known_attributes(self, cells: Sequence[str]) -> dict[str, str]:
        found = {use: cell for use in ("currency", "standing") if (cell := self._cell(cells, use)) is not None}
        if (amount := self._cell(cells, "amount")) is not None:
            found["amount"] = self._number(amount, "amount")
            title = self._layout.columns[self._single["amount"]].title
            if found["amount"] and not found.get("currency") and (currency := _currency_of(amount, title)):
                found["currency"] = currency
        return found

    def _line(self, line: int, cells: Sequence[str]) -> LineRow:
        found = {}
        for use in LINE_COLUMNS:
            if (cell := self._cell(cells, use)) is not None:
                found[use] = self._number(cell, use) if use in _NUMBERS else " ".join(cell.split())
        if "line" in found:
            found["line"] = re.sub(r"^(\d+)[.,]0+$", r"\1", found["line"])
        if "due_date" in found:
            found["due_date"] = (
                "" if is_nothing(found["due_date"]) else str(self._notation.day(found["due_date"]) or "")
            )
        if (per := Decimal(found.pop("per", "") or 0)) > 0 and per != 1 and found.get("unit_price"):
            found["unit_price"] = f"{round(Decimal(found['unit_price']) / per, 10).normalize():f}"
        return LineRow(self._required(cells, "reference"), found, line)

    def _number(self, cell: str, use: str) -> str:
        if is_nothing(cell):
            return ""
        # Where commas part the cells, prices are seldom written with them.
        usual = "." if use == "unit_price" and self._table.separator == "," else None
        try:
            return f"{self._notation.number(cell, usual_mark=usual):f}"
        except ValueError as error:
            raise ValueError(f"its {use} {error}") from None

    def _sent(self, line: int, cells: Sequence[str]) -> SentRow:
        typed = self._cell(cells, "sent_at")
        return SentRow(
            message_id=tidy_message_id(self._required(cells, "message_id")),
            reference=self._required(cells, "reference"),
            template=tidy_template(self._cell(cells, "template") or ""),
            to=";".join(filter(None, self._cells(cells, "to"))) or None,
            line=line,
            sent_at=read_moment(typed, self._notation.readings) if typed else None,
        )


class _Rows:
    """The spool's rows, without the cells that they were read from."""

    def __init__(self, spool: Spool[tuple[Any, list[str]]]) -> None:
        self._spool = spool

    def __iter__(self) -> Iterator[Any]:
        return (row for row, _ in self._spool)


def _currency_of(amount: str, title: str) -> str | None:
    if codes := [word for word in re.findall("[A-Z]{3}", f"{amount} {title}") if word in money.CODES.split()]:
        return str(codes[0])
    # `$` alone may be any of many.
    signed = () if "$" in amount or (amount[0].isdigit() and amount[-1].isdigit()) else find_amounts(amount)
    return signed[0].value.currency if signed else None


def _split(cell: str, separators: str) -> list[str]:
    return list(dict.fromkeys(part.strip() for part in re.split(f"[{separators}]", cell) if part.strip()))
