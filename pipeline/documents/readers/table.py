"""Reads CSV, with whichever separator it has."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterator
from itertools import islice

from pipeline.core.charsets import decode_file
from pipeline.documents.readers.sheets import Sheets
from pipeline.documents.request import Readout, Request
from pipeline.item.content import Content
from pipeline.item.controls import Control
from pipeline.item.findings import Finding, Grade

#: On a tie the earlier wins: commas are also found in amounts and in prose, and the others are not.
SEPARATORS = "\t;|,"
SAMPLE_ROWS = 200

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_EXCEL_HINT = re.compile(r'"?sep=(.)"?[,;\t]*\r?\n', re.IGNORECASE)
#: How exports stop Excel from dropping leading zeros.
_AS_TEXT = re.compile(r'="([^"]*)"')

csv.field_size_limit(2**31 - 1)


def read(request: Request) -> Readout:
    text, encoding = decode_file(request.file.data)
    if hint := _EXCEL_HINT.match(text):
        text, separator = text[hint.end() :], hint[1]
    else:
        separator = find_separator(text[: 1 << 16]) or ","
    sheets = Sheets(request.settings)
    rows = _rows(text, separator)
    findings: tuple[Finding, ...] = ()
    if _ends_inside_quotes(text, separator):
        rows = (line.split(separator) for line in text.split("\n"))
        findings = (Control.STRUCTURE.found(Grade.DOUBTED, "A quoted cell never ends: it may be cut short."),)
    sheets.add("", ([_unwrapped(cell) for cell in row] for row in rows))
    return Readout(Content(sheets.text(), sheets=sheets.all, encoding=encoding), findings)


def find_separator(sample: str, *, strict: bool = False) -> str | None:
    """The one that cuts the most rows into the same number of cells.

    `csv.Sniffer` and CleverCSV both take the comma for it in `Mug, blue;12,50` under the title `Kiln Works, Ltd`.
    With `strict`, for a file that does not claim to be a table, nearly all rows must agree.
    """
    best, best_score = None, 0.0
    for separator in SEPARATORS:
        if separator not in sample:
            continue
        widths = Counter(len(row) for row in islice(_rows(sample, separator), SAMPLE_ROWS) if row)
        count, width = max(((count, width) for width, count in widths.items() if width > 1), default=(0, 0))
        is_prose = separator == "," and sample.count(", ") > sample.count(",") / 2
        if strict and (count < 3 or width < 3 or count < 0.8 * widths.total() or is_prose):
            continue
        if (score := count * (0.75 if separator == "," else 1) * min(width, 4) ** 0.5) > best_score:
            best, best_score = separator, score
    return best


def _rows(text: str, separator: str) -> Iterator[list[str]]:
    return csv.reader((line[0] for line in _LINE.finditer(text)), delimiter=separator, skipinitialspace=True)


def _ends_inside_quotes(text: str, separator: str) -> bool:
    if text.count('"') % 2 == 0:
        return False
    (last,) = deque(_rows(text + "\n\0", separator), maxlen=1)
    return last != ["\0"]


def _unwrapped(cell: str) -> str:
    return found[1] if cell.startswith('="') and (found := _AS_TEXT.fullmatch(cell)) else cell
