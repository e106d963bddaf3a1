"""Reads a table of line items. Headings only hint at what a column is: its cells and its arithmetic decide."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import combinations, dropwhile, takewhile

from handlers.kit import Document
from handlers.sales import _words as words
from handlers.sales._items import COLUMNS, CURRENCY, FIGURE, PENNY, Item, figure, is_code, item_in, part_codes

_SUM = re.compile(rf"(?:(?:{CURRENCY}) ?)?({FIGURE})(?: ?(?:{CURRENCY}))?(?:(?: per | ?/ ?| )([A-Za-z]{{1,6}}|10+))?")
_COUNT = re.compile(rf"({FIGURE})(?: ?x)?(?: (.+)|({words.UNITS}))?", re.I)
_UNIT = re.compile(rf"(?:{words.UNITS}|{words.PIECES})\.?(?: (?:of )?\d+)?", re.I)
_POSITION = re.compile(r"\d{1,3}\.?|00\d{1,3}0")


@dataclass(frozen=True)
class Headings:
    texts: list[str]
    #: What parts the cells.
    gap: str

    def cells_of(self, line: str) -> list[str]:
        return _cells(line, self.gap)


def headings_in(line: str) -> Headings | None:
    for gap in (r"\|", r"\t", r" {2,}", ";", ","):
        texts = _cells(line, gap)
        names = (
            set(map(_column, texts)) if len(line) < 300 and not re.search(r":|\d\d", line.replace("100", "")) else set()
        )
        if (
            "quantity" in names
            and names & {"code", "description", "unit_price"}
            and all(len(each) < 40 for each in texts)
        ):
            return Headings(texts, gap)
    return None


def item_under(headings: Headings, line: str) -> Item | None:
    """A cell that is not understood joins the description, so that nothing of the row is lost."""
    cells = headings.cells_of(line)
    row = [(_column(head), head, cell) for head, cell in zip(headings.texts, cells, strict=False) if cell]
    counted = [each for each in row if each[0] == "quantity" and not _UNIT.fullmatch(each[2])]
    if len(cells) != len(headings.texts) or not counted or not (count := _COUNT.fullmatch(counted[0][2])):
        return None
    row.remove(counted[0])
    # A narrow column runs into the next, and so does its heading.
    head, beside = words.COLUMNS["quantity"].sub("", counted[0][1]), count[2] or count[3]
    row = [*([(_column(head) or "unit", head, beside)] if beside else []), *row]
    if (
        row
        and (merged := re.fullmatch(r"(?i)(?:pos|line|ln|#)\.? (\w{4}.*)", row[0][1]))
        and (rest := re.fullmatch(r"\d+ (.+)", row[0][2]))
    ):
        row[0] = (_column(merged[1]), merged[1], rest[1])
    item = Item()
    item.count(count[1])
    sums = [each for each in row if _is_a_sum(*each)]
    texts = [each for each in row if each not in sums and each[0] != "idle" and each[2].strip("0.%- ")]
    texts = [each for each in texts if not (each[2] == cells[0] and _POSITION.fullmatch(each[2]))]
    unread = _name(item, texts)
    _price(item, sums)
    if not item.amount and (loose := next((head for _, head, cell in unread if not re.search(r"[^\W\d]", cell)), None)):
        item.doubt = f"its column “{loose}” was not read"
    if odd := next((cell for name, _, cell in unread if name in ("unit_price", "amount", "quantity", "unit")), None):
        item.doubt = f"“{odd}” was not read"
    return item if item.cells.keys() & {"code", "description"} else None


def lines_of(document: Document) -> tuple[list[Item], str | None]:
    """With a doubt, unless a plain reading of its table, or else the engine's, accounts for every row and sum."""
    items, strays = _rows(document.text)
    totals = [Decimal(document.fields[name]) for name in ("net", "total") if name in document.fields]
    totals += (
        totals_in(document.text.splitlines()) if totals or any("unit_price" in each.cells for each in items) else []
    )
    charges = sum(Decimal(found[1]) for found in map(words.CHARGE.fullmatch, document.text.splitlines()) if found)
    totals += [total - charges for total in totals]
    part_codes(items)
    fault = next(faults(items, totals), None) or next((f"The row “{each}” was not read" for each in strays), None)
    if re.search(r"(?im)^[^\d\n]{0,30}discount\b[^\n]{0,20}\t\W{0,3}[\d.,]*[1-9]", document.text):
        return items, "The order has a discount"
    if not fault:
        return items, None
    theirs = [Item({name: line[name] for name in COLUMNS if name in line}) for line in document.lines]
    theirs = [each for each in theirs if "quantity" in each.cells]
    if any(totals) and theirs and _is_whole(theirs, document.text) and not any(faults(theirs, totals)):
        return theirs, None
    return (theirs if len(theirs) > len(items) else items), fault


def totals_in(lines: Sequence[str]) -> list[Decimal]:
    figures = rf"(?<![\w.,])(?:{FIGURE})(?![\d%])"
    return [
        figure(each)
        for line in lines
        if words.TOTAL.search(line)
        for each in re.findall(figures, line)
        if re.search(r"[.,]\d\d|[£$€]", line)
    ]


def faults(items: Sequence[Item], totals: Sequence[Decimal]) -> Iterator[str]:
    if not items:
        yield "No line of the order was read"
    yield from (f"In line {place}, {item.doubt}" for place, item in enumerate(items, 1) if item.doubt)
    value = sum(item.value for item in items)
    if any(totals) and all(abs(total - value) > PENNY * len(items) for total in totals):
        yield "The lines that were read do not make the total"
    bare = [item for item in items if item.is_price_bare]
    if bare and not any(totals) and not any(item.is_priced_for_one for item in bare):
        yield "A price may be for one or for all"


def _is_whole(items: Sequence[Item], text: str) -> bool:
    """The engine sees where cells stand, and so reads ragged rows. It must have read each row, and each code."""
    read = " ".join(cell for each in items for cell in each.cells.values())
    first = items[0].cells.get("code") or items[0].cells.get("description", "")[:15]
    table = takewhile(lambda line: not totals_in([line]), dropwhile(lambda line: first not in line, text.splitlines()))
    rows = [_cells(line, r"\t") for line in table]
    return (
        len(items) == sum(len(cells) > 2 for cells in rows)
        and all(cell in read for cells in rows for cell in cells if is_code(cell))
        and all(each.value and ("code" not in each.cells or is_code(each.cells["code"])) for each in items)
    )


def _rows(text: str) -> tuple[list[Item], list[str]]:
    """The items under each row of headings, and the rows among them that may be items and were not read."""
    items: list[Item] = []
    strays: list[str] = []
    between: list[str] = []
    headings = None
    for line in filter(re.compile(r"\w").search, text.splitlines()):
        if found := headings_in(line):
            # What stands before the headings of a new page is its letterhead.
            strays += [each for each in between if each.count("\t") > 2 and ":" not in each and _may_be_an_item(each)]
            headings, between = found, []
        elif headings and (
            (item := item_under(headings, line)) or (items and (totals_in([line]) or words.CHARGE.fullmatch(line)))
        ):
            strays += filter(_may_be_an_item, between)
            if items and (more := " ".join(each for each in between if not each.endswith("."))):
                items[-1].cells["description"] = " ".join(f"{items[-1].cells.get('description', '')} {more}".split())
            items += [item] if item else []
            headings, between = headings if item else None, []
        elif headings:
            between.append(line)
        elif items and line.count("\t") > 2 and not words.TOTAL.search(line) and _may_be_an_item(line):
            strays.append(line)
    return items, [*strays, *filter(_may_be_an_item, between)]


def _may_be_an_item(line: str) -> bool:
    cells = _cells(line, r"\t")
    if len(cells) == 1:
        return bool(re.match(r"\d+ ?x ", line) and item_in(line[:500]))
    return not cells[0].endswith(":") and any(
        is_code(cell) or _SUM.fullmatch(cell) or cell in ("TBA", "TBC") for cell in cells
    )


def _name(item: Item, texts: list[tuple[str | None, str, str]]) -> list[tuple[str | None, str, str]]:
    """Gives the item its unit, code and description, and returns the cells that were none of these."""
    unit = next(
        (each for each in texts if _UNIT.fullmatch(each[2]) or re.fullmatch(r"(?i)\W*(?:unit|uo?m|u/m)", each[1])), None
    )
    texts = [each for each in texts if each is not unit]
    is_named = any(name == "description" or " " in cell for name, _, cell in texts)
    codes = [each for each in texts if each[0] == "code" and (is_code(each[2]) or (is_named and " " not in each[2]))]
    codes = [each for each in codes if words.SUPPLIERS_OWN.search(each[1])] or codes
    code = next(iter(codes or [each for each in texts if each[0] is None and is_code(each[2])]), None)
    texts = [each for each in texts if each is not code]
    name = max(
        (each for each in texts if each[0] or not code or " " in each[2]),
        key=lambda each: (each[0] == "description", each[0] == "code", len(each[2])),
        default=None,
    )
    unread = [each for each in texts if each is not name]
    description = ", ".join([*([name[2]] if name else []), *(f"{head} {cell}".strip() for _, head, cell in unread)])
    cells = {"code": code and code[2], "description": description, "unit": unit and unit[2]}
    item.cells |= {key: cell for key, cell in cells.items() if cell}
    return [*unread, *(("unit", *each[1:]) for each in codes[1:])]


def _price(item: Item, sums: list[tuple[str | None, str, str]]) -> None:
    found = [(name, head, match) for name, head, cell in sums if (match := _SUM.fullmatch(cell))]
    for (_, _, price), (_, _, amount) in combinations(found, 2):
        item.price(price[1], None)
        if item.prove(figure(amount[1])):
            return
    if len(found) > 1:
        item.doubt = "the quantity and the price do not make the amount"
    elif found and found[0][0] == "amount":
        item.amount = figure(found[0][2][1])
    elif found:
        name, head, price = found[0]
        item.price(price[1], price[2] or next(iter(re.findall(r"(?i)(?:per |/ ?)(\w+)", head)), None))
        item.is_price_bare = name is None and item.cells["quantity"] != "1"


def _is_a_sum(name: str | None, head: str, cell: str) -> bool:
    found = _SUM.fullmatch(cell)
    is_money = re.search(rf"{CURRENCY}|\d[.,]\d{{2,4}}$", cell) and name not in ("idle", "code", "quantity")
    return bool(found and (name in ("unit_price", "amount") or is_money))


def _column(heading: str) -> str | None:
    return next((name for name, known in words.COLUMNS.items() if known.search(heading)), None)


def _cells(line: str, gap: str) -> list[str]:
    return [cell.strip(" *\t") for cell in re.split(gap, line.strip(" ").removeprefix("|").removesuffix("|"))]
