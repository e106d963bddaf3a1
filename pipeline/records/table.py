"""Reads a CSV file as people save it: any separator and encoding, with title rows and empty rows."""

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import islice
from pathlib import Path

from pipeline.core.charsets import decode_file
from pipeline.core.errors import SetupError

SEPARATORS = ",;\t|"
#: How far down the header may be.
HEADER_ROWS = 50
FAULTS_SHOWN = 10
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_INVISIBLE = dict.fromkeys(map(ord, "\x00\u200b\u200e\u200f\u2060\ufeff"))


@dataclass(frozen=True)
class Row:
    line: int
    #: The columns that were asked for, by their own names. One that the file or the row lacks is absent.
    cells: Mapping[str, str]
    #: The other columns, by the names in the file.
    others: Mapping[str, str]


class RowsRefused(SetupError):
    def __init__(self, message: str, faults: Sequence[tuple[int, str]]) -> None:
        super().__init__(message)
        #: Each with its row's line.
        self.faults = faults


class Faults:
    """Gathers what is wrong with a file, so that one refusal names every bad row."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._found: list[tuple[int, str]] = []

    def add(self, line: int, fault: str) -> None:
        self._found.append((line, fault))

    def refuse_if_any(self) -> None:
        if self._found:
            lines = [f"{self._path}, line {line}: {fault}" for line, fault in sorted(self._found)[:FAULTS_SHOWN]]
            if len(self._found) > FAULTS_SHOWN:
                lines.append(f"and {len(self._found) - FAULTS_SHOWN} more")
            raise RowsRefused("\n".join([*lines, "Nothing was imported."]), sorted(self._found))


def read_table(path: Path, *, required: Sequence[str], optional: Sequence[str], faults: Faults) -> list[Row]:
    text = _read_text(path)
    separator, header_line, header = _find_header(path, text, required)
    known = {_column(name): name for name in (*required, *optional)}
    names = [_column(cell) for cell in header]
    for cell, name in zip(header, names, strict=True):
        # Kept as an attribute, a misspelt `parties` would leave every record open to any sender.
        if meant := get_close_matches(name.replace("party", "partie"), known.keys() - set(names), 1, 0.8):
            raise SetupError(
                f"{path}, line {header_line}: is the column {cell!r} meant to be {known[meant[0]]}? Rename it"
            )
    if twice := next((cell for cell, name in zip(header, names, strict=True) if name and names.count(name) > 1), None):
        raise SetupError(f"{path}, line {header_line}: there are two columns named {twice!r}")
    rows = []
    for line, cells in _rows(text, separator, faults):
        if line <= header_line or not any(cells) or [_column(cell) for cell in cells] == names:
            continue
        if any(cells[len(header) :]):
            faults.add(line, f"it has more cells than the header. Put quotes around a value that holds {separator!r}")
            continue
        values = list(zip(header, names, cells, strict=False))
        row = Row(
            line,
            cells={known[name]: value for _, name, value in values if name in known},
            others={title: value for title, name, value in values if name and name not in known},
        )
        if empty := [name for name in required if not row.cells.get(name)]:
            faults.add(line, f"its {empty[0]} is empty")
        else:
            rows.append(row)
    return rows


def _read_text(path: Path) -> str:
    try:
        data = path.read_bytes()
    except OSError as error:
        raise SetupError(f"cannot read {path}: {error.strerror}") from None
    if data.startswith(_WORKBOOK_SIGNATURES):
        raise SetupError(f"{path} is a workbook. Save it as CSV")
    return decode_file(data)[0].translate(_INVISIBLE)


def _find_header(path: Path, text: str, required: Sequence[str]) -> tuple[str, int, list[str]]:
    missing = list(required)
    for separator in SEPARATORS:
        for line, cells in islice(_rows(text, separator, None), HEADER_ROWS):
            names = {_column(cell) for cell in cells}
            absent = [name for name in required if _column(name) not in names]
            if not absent:
                return separator, line, cells
            missing = min(missing, absent, key=len)
    raise SetupError(f"{path} has no header row with a column named {' and one named '.join(missing)}")


def _rows(text: str, separator: str, faults: Faults | None) -> Iterator[tuple[int, list[str]]]:
    """Each row, with the line on which it starts."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    last = line = 1
    try:
        for cells in reader:
            yield line, [cell.strip() for cell in cells]
            last, line = line, reader.line_num + 1
        # A quote that is never closed takes the rest of the file into one cell, which the reader does not report.
        if faults and line - last > 1 and "".join(io.StringIO(text, newline="").readlines()[last - 1 :]).count('"') % 2:
            faults.add(last, "a quote is opened and never closed")
    except csv.Error:
        if faults:
            faults.add(line, "a quote is opened and never closed, or a cell is too long")


def _column(title: str) -> str:
    return re.sub(r"[\W_]+", "", title.casefold())
