"""Takes the lines of an attached purchase order, and checks that none is lost."""

import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from decimal import Decimal
from itertools import chain

from handlers.kit import Document, DocumentSpec, Field
from handlers.sales import _tables as tables
from handlers.sales import _words as words
from handlers.sales._items import COLUMNS, FIGURE, Item, figure, is_code, item_in, with_code_apart
from handlers.sales._typed import read_typed, without_small_print

Lines = Sequence[Mapping[str, str]]

PURCHASE_ORDER = DocumentSpec(
    "purchase_order",
    titles=(
        *(
            f"{kind} order"
            for kind in ("purchase", "official", "stock", "supplier", "supply", "goods", "trade", "change")
        ),
        *(f"order {kind}" for kind in ("form", "sheet", "for goods", "for supplies", "for goods and services")),
        *("purchase order amendment", "call-off order", "replenishment order", "store order", "materials order"),
    ),
    fields=(
        Field("number", "reference", labels=("purchasing document", "order ref", "order reference", "order id")),
        Field("issue_date", "date"),
        Field("currency", "currency"),
        *(Field(name, "amount") for name in ("net", "tax", "total")),
    ),
    lines=(
        Field("code", labels=("your code", "your ref", "supplier code", "supplier ref", "cat no", "catalogue no")),
        Field("description"),
        Field("quantity", "number", labels=("qty ordered", "quantity ordered", "order qty", "ordered")),
        Field("unit"),
        Field("unit_price", "amount"),
        Field("amount", "amount"),
    ),
    meaning="A buyer orders goods.",
    uses=("order",),
)
_HEAD_ROWS = 14
_PENNY = Decimal("0.01")


def head_of(document: Document) -> str:
    """What it says of itself. Its terms, further down, speak of cancelling and changing whatever it is."""
    rows = without_small_print(document.text[:5000]).splitlines()[:_HEAD_ROWS]
    end = next((place for place, row in enumerate(rows) if tables.headings_in(row)), len(rows))
    said = re.findall(
        r"(?i)\bthis (?:purchase )?order (?:is |has been )?(?:cancell?ed|replaces|supersedes|amends)", document.text
    )
    alone = re.findall(r"(?im)^\W{0,8}(?:order )?(?:cancell?ed|draft|void|revised|amended)\W{0,8}$", document.text)
    return "\n".join([*rows[:end], *said, *alone, re.sub(r"[_-]", " ", document.filename or "")])


def lines_of(document: Document, today: date) -> tuple[Lines, str | None]:
    """With a doubt, unless the engine's reading or a plain reading of its table accounts for every row and sum."""
    rows, plain = _rows(document.text)
    found = [with_code_apart(line) for line in document.lines]
    found = found or [item.cells for item in read_typed(document.text, today).items if not item.doubt]
    lines, fault = plain, next(_faults(plain, rows, document), None)
    if fault:
        lines, fault = found, next(chain(_faults(found, rows, document), _of_codes(found, document.text)), None)
    return [{name: line[name] for name in COLUMNS if name in line} for line in lines], fault


def _rows(text: str) -> tuple[list[list[str]], Lines]:
    """The rows that look like items, and what they say if the table is regular."""
    rows: list[list[str]] = []
    lines, names, is_regular, is_open = [], None, True, False
    for line in text.splitlines():
        cells = tables.cells_of(line, r"\t")
        if found := tables.headings_in(line[:500]):
            names, is_open = found[0], True
        elif any(words.TOTAL.match(cell) for cell in cells[:2]) and len(list(filter(None, cells))) < 4:
            is_open = False
        elif is_open:
            item = tables.item_under(names or (), cells) if len(cells) == len(names or ()) else None
            is_regular &= bool(item and not item.doubt) or _is_a_footer(line)
            lines += [item.cells] if item else []
            if len(cells) > 1 and any(re.fullmatch(rf"(?:{FIGURE})(?: \w+)?", cell) or is_code(cell) for cell in cells):
                rows.append(cells)
    return rows, lines if is_regular else []


def _is_a_footer(line: str) -> bool:
    """A note, a signature or a page number, and no part of a row."""
    is_worded = re.fullmatch(r"(?i)|[^\t]+\.|[a-z ]+ by:.*|page \d+(?: of \d+)?", line.strip())
    return bool(is_worded) and not (item_in(line[:500]) or words.MORE.search(line) or words.EARLIER.search(line))


def _faults(lines: Lines, rows: Sequence[Sequence[str]], document: Document) -> Iterator[str]:
    if not lines:
        yield "No line of the order was read"
    for place, line in enumerate(lines, 1):
        if not re.fullmatch(r"\d+(\.\d+)?", line.get("quantity", "")) or not Decimal(line["quantity"]):
            yield f"Line {place} has no quantity"
        elif not line.keys() & {"code", "description"} or " " in line.get("code", ""):
            yield f"The code or description of line {place} is in doubt"
        elif "amount" in line and abs(_value(line) - Decimal(line["amount"])) > _PENNY:
            yield f"In line {place}, the quantity and the price do not make the amount"
    if len(rows) > len(lines):
        yield f"The order has {len(rows)} rows, of which {len(lines)} were read"
    for cells, line in zip(rows, lines, strict=False):
        if "code" not in line and any(is_code(cell) and not re.fullmatch(r"[\d.,/]+", cell) for cell in cells):
            yield f"The code of “{line.get('description')}” was not read"
    value = sum(map(_value, lines))
    totals = [Decimal(document.fields[name]) for name in ("net", "total") if name in document.fields]
    sums = [row for row in document.text.splitlines() if words.TOTAL.search(row)] if totals else []
    totals += [figure(each) for row in sums for each in re.findall(FIGURE, row)]
    if totals and all(abs(total - value) > _PENNY * len(lines) for total in totals):
        yield "The lines that were read do not make the order's total"
    elif not totals and len(rows) != len(lines):
        yield "The order has no total by which to check its lines"
    elif not totals and _may_be_for_all(lines, document):
        yield "A price may be for one or for all"


def _may_be_for_all(lines: Lines, document: Document) -> bool:
    """A lone column of sums, such as "Cost", is of unit prices only if its figures show it."""
    is_lone = any("amount" in line and "unit_price" not in line for line in document.lines)
    return is_lone and not any(Item(dict(line)).is_priced_for_one for line in lines)


def _of_codes(lines: Lines, text: str) -> Iterator[str]:
    """Where the headings are not all known, a line's code must be the only one in its row."""
    rows = [tables.cells_of(row, r"\t") for row in text.splitlines()]
    codes_beside: dict[str, set[str]] = {}
    for cells in rows:
        codes = {cell for cell in cells if is_code(cell) and re.search(r"[A-Z].*\d|\d.*[A-Z]|^\d{5,}$", cell)}
        for cell in cells:
            codes_beside.setdefault(cell, set()).update(codes)
    for line in lines:
        name = line.get("code") or line.get("description", "")
        if others := codes_beside.get(name, set()) - {name}:
            yield f"The code of “{name}” may be {min(others)}"


def _value(line: Mapping[str, str]) -> Decimal:
    return Decimal(line.get("quantity", 0)) * Decimal(line.get("unit_price", 0))
