"""Reads line items from a typed table, with or without headings."""

import re
from collections.abc import Sequence

from handlers.sales import _words as words
from handlers.sales._items import CURRENCY, FIGURE, Item, is_code, is_one_of, with_code_apart

_SUM = re.compile(rf"(?:(?:{CURRENCY}) ?)?({FIGURE})(?: ?(?:{CURRENCY}))?(?: each| ea|(?: per | ?/ ?)([A-Za-z]+))?")
_COUNT = re.compile(rf"({FIGURE})(?: ?(?:({words.UNITS})|{words.PIECES}|x))?", re.I)
_GAPS = (r"\|", r"\t", r" {2,}", ";", ",")


def cells_of(line: str, gap: str) -> list[str]:
    line = line.strip(" ")
    return [cell.strip(" *\t") for cell in re.split(gap, line.removeprefix("|").removesuffix("|"))]


def headings_in(line: str) -> tuple[list[str], str] | None:
    """The columns that a row of headings names, and what parts its cells. An unknown column keeps its own name."""
    for gap in _GAPS:
        names = [_column(cell) for cell in cells_of(line, gap)]
        if names.count("item") == 2 and "description" not in names:
            # Of "Item" and "Product", the second names the goods.
            names[len(names) - 1 - names[::-1].index("item")] = "description"
        if "quantity" in names and {"code", "description", "item"} & set(names):
            return names, gap
    return None


def item_under(names: Sequence[str], cells: Sequence[str]) -> Item | None:
    cells = [*cells, *[""] * (len(names) - len(cells))]
    row = {name: cell for name, cell in zip(names, cells, strict=False) if cell}
    count = _COUNT.fullmatch(row.get("quantity", ""))
    if not count or len(cells) > len(names):
        return None
    item = Item({name: row[name] for name in ("code", "description", "unit") if name in row})
    item.put("quantity", count[1])
    if count[2]:
        item.cells["unit"] = count[2].lower()
    if (named := row.get("item")) and not re.fullmatch(r"\d{1,3}\.?|00\d{1,3}0", named):
        other = "description" if "code" in names else "code" if "description" in names else None
        item.cells.update({other: named}) if other and other not in row else item.name(named)
    if price := _SUM.fullmatch(row.get("unit_price", "")):
        item.put("unit_price", price[1])
        if price[2] and not is_one_of(price[2].lower(), item.cells.get("unit", "")):
            item.doubt = f"its price is per {price[2]}"
    if amount := _SUM.fullmatch(row.get("amount", "")):
        item.check_amount(amount[1])
    item.cells = with_code_apart(item.cells)
    unread = [name for name in row if name not in words.COLUMNS or (name != "idle" and names.count(name) > 1)]
    if unread or ("unit_price" in row and not price) or not item.cells.keys() & {"code", "description"}:
        item.doubt = f"its {unread[0] if unread else 'price or name'} was not read"
    return item


def item_without_headings(line: str) -> Item | None:
    """Its cells must show what they are: one count, at most a price and its product, and words."""
    cells = next((found for gap in _GAPS[:3] if len(found := cells_of(line, gap)) > 1), [])
    sums = [cell for cell in cells if _SUM.fullmatch(cell) and re.search(rf"{CURRENCY}|[.,]\d\d(?!\d)", cell)]
    codes = [cell for cell in cells if is_code(cell) and cell not in sums]
    counts = [cell for cell in cells if _COUNT.fullmatch(cell) and cell not in (*sums, *codes)]
    texts = [cell for cell in cells if cell and cell not in (*sums, *codes, *counts)]
    if len(counts) != 1 or len(sums) > 2 or len(codes) > 1 or len(texts) > 1 or not (codes or (texts and sums)):
        return None
    names = [*("unit_price", "amount")[: len(sums)], "quantity", *["code"] * len(codes), *["item"] * len(texts)]
    item = item_under(names, [*sums, *counts, *codes, *texts])
    if item:
        item.is_price_bare = len(sums) == 1 and item.cells["quantity"] != "1" and not sums[0].endswith(("each", "ea"))
    return item


def _column(heading: str) -> str:
    bare = re.sub(rf"{CURRENCY}|\b(?:ex|excl)\.? vat|[().:]", " ", heading, flags=re.I)
    bare = " ".join(bare.lower().split())
    return next((name for name, known in words.COLUMNS.items() if re.fullmatch(known, bare)), f"column “{heading}”")
