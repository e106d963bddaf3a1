"""Reads the rows of an xlsx file one by one.

Not with calamine, which lays a whole sheet out in memory, and ends the process over one stray cell far out.
"""

import io
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, datetime, time
from decimal import Decimal
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from pipeline.core.errors import SetupError
from pipeline.records.figures import Exact

LARGEST_UNPACKED = 200 * 2**20
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"


def is_workbook(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", _COMPOUND_FILE))


def sheets_of(path: Path, data: bytes) -> list[str]:
    with _opened(path, data) as book:
        return [sheet.title for sheet in book.worksheets if sheet.sheet_state == "visible"]


def rows_of(path: Path, data: bytes, name: str, most_columns: int) -> Iterator[list[str]]:
    with _opened(path, data) as book:
        # Some programs state a size that is too small.
        book[name].reset_dimensions()
        width = 0
        for row in book[name].iter_rows():
            cells = [_text(cell) for cell in row[:most_columns]]
            # Empty cells at a row's end are not saved, and mean what they do in a CSV file.
            width = max(width, len(cells))
            yield cells + [""] * (width - len(cells)) if cells else cells


@contextmanager
def _opened(path: Path, data: bytes) -> Iterator[Any]:
    from openpyxl import load_workbook

    if data.startswith(_COMPOUND_FILE):
        raise SetupError(f"{path} is an old or a locked workbook. Save it as xlsx with no password, or as CSV")
    # It warns of each style and extension that it does not know.
    warnings.filterwarnings("ignore", module="openpyxl")
    try:
        if sum(entry.file_size for entry in ZipFile(io.BytesIO(data)).infolist()) > LARGEST_UNPACKED:
            raise SetupError(f"{path} unpacks to more than {LARGEST_UNPACKED >> 20} MB. Save it as CSV, or split it")
        yield load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
    except SetupError:
        raise
    except Exception:  # noqa: BLE001 - openpyxl passes on whatever its parsers raise
        raise SetupError(f"{path} is damaged, or is not an xlsx workbook. Save it as xlsx or CSV") from None


def _text(cell: Any) -> str:
    match value := cell.value:
        case None:
            return ""
        case bool():
            return str(value).upper()
        case int() | float() if abs(value) >= 1e15:
            # A spreadsheet keeps 15 digits, and has made zeros of the rest.
            return f"{value:E}"
        case int() | float():
            digits = format(Decimal(f"{value:.15g}"), "f")
            is_padded = digits.isdigit() and re.fullmatch("0+", cell.number_format)
            return Exact(digits.zfill(len(cell.number_format)) if is_padded else digits)
        case datetime() if value.time() == time.min:
            return value.date().isoformat()
        case date():
            return value.isoformat()
    return str(value)
