"""Reads a CSV file or a workbook as people save it: any separator and encoding, with title rows and empty rows.

Only the file's own bytes are held, and its rows are made as they are asked for.
"""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import partial
from itertools import islice
from pathlib import Path

from pipeline.core.charsets import charset_of, wide_charset
from pipeline.core.errors import SetupError
from pipeline.records import workbook
from pipeline.records.figures import Exact

SEPARATORS = ",;\t|"
#: How far down the header may be.
HEADER_ROWS = 50
FAULTS_SHOWN = 10
LARGEST_FILE = 100 * 2**20
MOST_COLUMNS = 1000
_FAULTS_KEPT = 1000
_LONGEST_LINE = 2**20
_SAMPLE = 4 * 2**20
_INVISIBLE = re.compile("[\x00\x1a\u200b\u200e\u200f\u2060\ufeff]")

#: Cells, with the line on which they start.
Cells = tuple[int, list[str]]


@dataclass(frozen=True)
class Row:
    line: int
    #: The columns that were asked for, by their own names. One that the file or the row lacks is absent.
    cells: Mapping[str, str]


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
        self.count = 0

    def add(self, line: int, fault: str) -> None:
        self.count += 1
        if self.count <= _FAULTS_KEPT:
            self._found.append((line, fault))

    def refuse_if_any(self) -> None:
        if self._found:
            lines = [f"{self._path}, line {line}: {fault}" for line, fault in sorted(self._found)[:FAULTS_SHOWN]]
            if self.count > FAULTS_SHOWN:
                lines.append(f"and {self.count - FAULTS_SHOWN} more")
            raise RowsRefused("\n".join([*lines, "Nothing was imported."]), sorted(self._found))


@dataclass(frozen=True)
class Table:
    path: Path
    header_line: int
    header: list[str]
    #: None in a workbook.
    separator: str | None
    _read: Callable[[Faults | None], Iterator[Cells]]

    @classmethod
    def open(
        cls, path: Path, score: Callable[[Sequence[str]], int], data: bytes | None = None, sheet: str | None = None
    ) -> "Table":
        """The header is the row with the best `score`. Where none has any, it is the first of the fullest."""
        data = _bytes_of(path) if data is None else data
        if len(data) > LARGEST_FILE:
            raise _too_large(path)
        if not workbook.is_workbook(data):
            charset = _charset(data)
            ways = {mark: partial(_rows, data, charset, mark) for mark in SEPARATORS}
            tables = [cls._under_header(path, mark, read, score) for mark, read in ways.items()]
            return max(tables, key=lambda table: _rank(table.header, score))
        sheets = {
            name: cls._under_header(path, None, partial(_sheet_rows, path, data, name), score)
            for name in workbook.sheets_of(path, data)
            if sheet is None or name.casefold() == sheet.casefold()
        }
        fit = [name for name in sheets if score(sheets[name].header)] or [
            name for name in sheets if sheets[name].header
        ]
        if len(fit) != 1:
            names = ", ".join(map(repr, fit or workbook.sheets_of(path, data)))
            raise SetupError(f"{path}: say with --sheet which sheet has the table. There are {names}")
        return sheets[fit[0]]

    @classmethod
    def _under_header(
        cls,
        path: Path,
        separator: str | None,
        read: Callable[[Faults | None], Iterator[Cells]],
        score: Callable[[Sequence[str]], int],
    ) -> "Table":
        first = (row for row in islice(read(None), HEADER_ROWS) if len(row[1]) <= MOST_COLUMNS and any(row[1]))
        line, header = max(first, key=lambda row: _rank(row[1], score), default=(0, []))
        return cls(path, line, header, separator, read)

    @property
    def titles(self) -> list[str]:
        """The second column of a title is `Title (2)`."""
        seen, titles = Counter[str](), []
        for cell in self.header:
            seen[name := name_of(cell)] += 1
            titles.append(" ".join(cell.split()) + (f" ({seen[name]})" if name and seen[name] > 1 else ""))
        return titles

    def rows(self, faults: Faults | None = None) -> Iterator[Cells]:
        """Those under the header that hold something. A report repeats its header on each page."""
        names = list(map(name_of, self.header))
        for line, cells in self._read(faults):
            if line <= self.header_line or not any(cells):
                continue
            if any(cells[len(names) :]):
                if faults:
                    advice = f". Put quotes around a value that holds {self.separator!r}" if self.separator else ""
                    faults.add(line, f"it has more cells than the header{advice}")
            elif not all(name_of(cell) == name for cell, name in zip(cells, names, strict=False)):
                yield line, cells[: len(names)]


def read_table(path: Path, *, required: Sequence[str], optional: Sequence[str], faults: Faults) -> list[Row]:
    """For a small table whose columns have our own names."""
    known = {name_of(name): name for name in (*required, *optional)}
    table = Table.open(path, lambda cells: len(known.keys() & map(name_of, cells)))
    names = list(map(name_of, table.header))
    if missing := [name for name in required if name_of(name) not in names]:
        raise SetupError(f"{path} has no header row with a column named {' and one named '.join(missing)}")
    for cell, name in zip(table.header, names, strict=True):
        if meant := misspelt(cell, [known[each] for each in known if each not in names]):
            raise SetupError(f"{path}, line {table.header_line}: is the column {cell!r} meant to be {meant}? Rename it")
        if name and names.count(name) > 1:
            raise SetupError(f"{path}, line {table.header_line}: there are two columns named {cell!r}")
    rows = []
    for line, cells in table.rows(faults):
        row = Row(line, {known[name]: cell for name, cell in zip(names, cells, strict=False) if name in known})
        if empty := [name for name in required if not row.cells.get(name)]:
            faults.add(line, f"its {empty[0]} is empty")
        else:
            rows.append(row)
    return rows


def name_of(title: str) -> str:
    return re.sub(r"[\W_]+", "", title.casefold())


def misspelt(title: str, names: Iterable[str]) -> str | None:
    known = {name_of(name): name for name in names}
    meant = get_close_matches(name_of(title).replace("party", "partie"), known, 1, 0.8)
    return known[meant[0]] if meant else None


def _rank(cells: Sequence[str], score: Callable[[Sequence[str]], int]) -> tuple[int, int]:
    return (scored, 0) if (scored := score(cells)) else (0, sum(map(bool, cells)))


def _bytes_of(path: Path) -> bytes:
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise _too_large(path)
        with path.open("rb") as file:
            return file.read(LARGEST_FILE + 1)
    except OSError as error:
        raise SetupError(f"cannot read {path}: {error.strerror}") from None


def _too_large(path: Path) -> SetupError:
    return SetupError(f"{path} is larger than {LARGEST_FILE >> 20} MB, the most that is imported at once. Split it")


def _charset(data: bytes) -> str:
    """Of a large file, by a stretch from where it stops being ASCII."""
    first = re.search(rb"[\x80-\xff]", data) if len(data) > _SAMPLE and not data.isascii() else None
    start = data.rfind(b"\n", 0, first.start()) + 1 if first else 0
    return wide_charset(data[:_SAMPLE]) or charset_of(data[start : start + _SAMPLE])


def _rows(data: bytes, charset: str, separator: str, faults: Faults | None) -> Iterator[Cells]:
    text, quotes = io.TextIOWrapper(io.BytesIO(data), charset, "replace"), 0

    def lines() -> Iterator[str]:
        nonlocal quotes
        while each := text.readline(_LONGEST_LINE):
            if len(each) == _LONGEST_LINE:
                raise csv.Error
            quotes += each.count('"')
            yield _INVISIBLE.sub("", each)

    reader = csv.reader(lines(), delimiter=separator, skipinitialspace=True)
    last, line, is_open = 1, 1, False
    try:
        for cells in reader:
            yield line, [cell.strip() for cell in cells]
            last, line, is_open, quotes = line, reader.line_num + 1, quotes % 2 == 1, 0
        # A quote that is never closed takes the rest of the file into one cell, which the reader does not report.
        if faults and line - last > 1 and is_open:
            faults.add(last, "a quote is opened and never closed")
    except csv.Error:
        if faults:
            faults.add(line, "a quote is opened and never closed, or a cell is too long")


def _sheet_rows(path: Path, data: bytes, sheet: str, _faults: Faults | None) -> Iterator[Cells]:
    for line, cells in enumerate(workbook.rows_of(path, data, sheet, MOST_COLUMNS), 1):
        yield line, [cell if isinstance(cell, Exact) else _INVISIBLE.sub("", cell).strip() for cell in cells]
