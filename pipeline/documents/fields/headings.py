"""Recognises the row of headings over a table of line items."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from pipeline.documents.fields.days import kind_of_day
from pipeline.documents.fields.paper import Paper
from pipeline.documents.fields.price_bases import base_in
from pipeline.documents.layout import Cell, FieldLabel, lexicon
from pipeline.documents.layout.cells import overlap

NUMERIC = (
    "quantity",
    "ordered",
    "outstanding",
    "unit_price",
    "list_price",
    "price_base",
    "discount",
    "tax",
    "tax_rate",
    "amount",
    "other_amount",
    "packages",
    "net_weight",
    "gross_weight",
    "volume",
)
_CODE = re.compile(r"\d{4}|\d[./]\d+[./]\d")
#: Of several columns of quantities, the first of these is what the document is for.
_COUNTS = ("confirmed", "shipped", "quantity", "measured")
#: In a heading of several words, the first of these says what it is.
_FOREMOST = (
    *("net_weight", "gross_weight", "volume", "packages", "list_price", "unit_price", "outstanding", "ordered"),
    *(*_COUNTS, "description"),
)
_MODIFIERS = frozenset(("buyers", "reference"))
_MEASURES = {"quantity", "unit_price", "amount", "packages", "result"}


@dataclass(frozen=True)
class Column:
    name: str
    x0: float
    x1: float
    #: The quantity that a heading such as "Price per 100" says its prices are for.
    per: Decimal | None = None
    heading: str = ""
    #: All that the words of its heading may mean.
    kinds: frozenset[str] = frozenset()
    #: Where headings and items take two rows each, whether it is in the row with the amounts.
    is_main: bool = True

    @property
    def is_firm(self) -> bool:
        """Whether it is the quantity that is confirmed, whatever the amounts were reckoned from."""
        return "confirmed" in self.kinds


def columns_at(paper: Paper, index: int) -> tuple[list[Column], int]:
    """The columns whose headings start in this row, and how many rows the headings take."""
    rows = paper.layout.rows
    if len(rows[index]) < 2 and len(rows[index][0].words) < 3:
        return [], 0
    if not _may_head(paper, rows[index]) or not any(lexicon("columns").find(cell) for cell in rows[index]):
        return [], 0
    # A title over a table is no part of its headings.
    if len(rows[index]) == 1 and any(
        len(row) > 2 and _is_a_table(_named([[cell] for cell in row])) and _may_head(paper, row)
        for row in rows[index + 1 : index + 2]
    ):
        return [], 0
    best: tuple[list[Column], int] = ([], 0)
    stacks = [[cell] for cell in paper.cut(index)]
    for height in (1, 2, 3):
        columns = _named(stacks)
        if _is_a_table(columns) and _known(columns) >= _known(best[0]):
            best = columns, height
        following = paper.cut(index + height) if index + height < len(rows) else ()
        if not following or not _continues(paper, rows[index + height - 1], following):
            break
        if height == 1 and (tiers := _in_tiers(paper.cut(index), following)):
            return tiers, 2
        for cell in following:
            stack = max(stacks, key=lambda stack: overlap(stack[-1], cell))
            if overlap(stack[-1], cell) > 0:
                stack.append(cell)
            else:
                stacks.append([cell])
    return best


def sends_packages(columns: Sequence[Column]) -> bool:
    """Whether "Cases shipped" stands beside a quantity that is only the ordered one."""
    is_ordered = any(each.name == "quantity" and "ordered" in each.kinds for each in columns)
    return is_ordered and any(each.kinds >= {"packages", "shipped"} for each in columns)


def counted_in_packages(columns: Sequence[Column]) -> list[Column]:
    """With the cases or cartons as the quantity, unless two columns have an equal claim to be that."""
    packed = [each for each in columns if "packages" in each.kinds and each.name in ("packages", "other")]
    names: dict[Column, str] = {
        each: name for name in ("ordered", "outstanding") for each in columns if name in each.kinds
    }
    rest = [each for each in packed if each not in names and not each.kinds & {"other", "pack"}]
    sent = [each for each in rest if each.kinds & {"confirmed", "shipped"}] or rest
    if len(sent) != 1:
        return list(columns)
    names[sent[0]] = "quantity"
    return [replace(each, name=names.get(each, each.name)) for each in columns]


def _may_head(paper: Paper, row: Sequence[Cell]) -> bool:
    """Headings hold no values, though they may name a rate or a footnote."""
    numbers = (number for cell in row for number in paper.numbers.in_cell(cell))
    # Such a row names the order that the items are for.
    if len(row) == 1 and re.search(r"\d\d(?![.,\d]* ?%)", row[0].text) and not base_in(row[0].folded):
        return False
    if any(_CODE.search(cell.text) and not base_in(cell.folded) for cell in row):
        return False
    return not any(
        number.looks_like_money or (number.unit is None and number.span == number.span.cell.whole())
        for number in numbers
    )


def _continues(paper: Paper, row: Sequence[Cell], following: Sequence[Cell]) -> bool:
    close = following[0].page == row[0].page and following[0].y0 - row[0].y1 < 0.6 * row[0].height
    short = all(len(cell.text) < 25 for cell in following)
    return (
        close
        and short
        and _may_head(paper, following)
        and (len(following) > 1 or bool(lexicon("columns").find(following[0])))
    )


def _in_tiers(upper: Sequence[Cell], lower: Sequence[Cell]) -> list[Column]:
    """The columns, if the second row heads each item's second row, and neither translates nor ends the first."""
    meaning, differing = lexicon("columns").meaning_of, 0
    for one, other in ((one, other) for one in upper for other in lower if overlap(one, other) > 0):
        if meaning(f"{one.text} {other.text}") or meaning(one.text) & meaning(other.text):
            return []
        differing += all(meaning(cell.text) - _MODIFIERS or kind_of_day(cell.text) for cell in (one, other))
    tiers = [_named([[cell] for cell in row]) for row in (upper, lower)]
    main = max(tiers, key=lambda tier: [any(each.name == name for each in tier) for name in ("amount", "quantity")])
    names = [[column.name for column in tier if column.name != "other"] for tier in tiers]
    if not differing or min(map(len, names)) < 2 or not set(names[0]).isdisjoint(names[1]):
        return []
    columns = [replace(column, is_main=tier is main) for tier in tiers for column in tier]
    return columns if _is_a_table(columns) else []


def _named(stacks: list[list[Cell]]) -> list[Column]:
    columns = []
    for stack in sorted(stacks, key=lambda stack: stack[0].x0):
        left, right = min(cell.x0 for cell in stack), max(cell.x1 for cell in stack)
        text = " ".join(cell.text for cell in stack)
        whole = Cell.of(text)
        labels = lexicon("columns").find(stack[0] if len(stack) == 1 else whole)
        if len(stack) == 1 and _are_separate(labels) and not base_in(whole.folded):
            columns += [
                Column(_name_of([label]), *label.span.box[::2], None, label.span.text, label.kinds) for label in labels
            ]
        else:
            name, per = _name_of(labels) if len(text) < 60 else "other", base_in(whole.folded)
            is_a_price = (
                per and name in ("price_base", "unit", *_COUNTS) and labels[0].kinds & {"unit_price", "price_base"}
            )
            kinds = frozenset(kind for label in labels for kind in label.kinds)
            if name in ("other", "position") and (day := kind_of_day(text) or "other") != "other":
                name = day
            columns.append(Column("unit_price" if is_a_price else name, left, right, per, text, kinds))
    return _one_of_each(columns)


def _are_separate(labels: list[FieldLabel]) -> bool:
    """Whether one cell is the headings of several narrow columns."""
    names = [_name_of([label]) for label in labels]
    if any(label.kinds <= _MODIFIERS or label.kinds & {"measured", "confirmed", "shipped"} for label in labels):
        return False
    if len(set(names)) < max(len(names), 2) or len(labels[0].cell.words) < 2:
        return False
    text = labels[0].cell.text
    if sum(label.end - label.start + 3 for label in labels) < len(text) or set("/(") & set(text):
        return False
    apart = names[0] == "position" or (names[0] == "tax" and ("%" in text or labels[1].end - labels[1].start > 7))
    return (
        apart
        or len(names) > 2
        or (names in (["quantity", "unit_price"], ["unit_price", "quantity"], ["quantity", "unit"]))
    )


def _name_of(labels: list[FieldLabel]) -> str:
    kinds = {kind for label in labels for kind in label.kinds}
    names = [
        min(own, key=lambda kind: (kind == "other", kind)) for label in labels if (own := label.kinds - _MODIFIERS)
    ]
    is_ours = "buyers" in kinds and not labels[0].cell.text[labels[0].end : labels[:2][-1].start].strip(" .'s")
    if is_ours and names and names[0] in ("code", "description", "position", "second_code"):
        return "customer_code"
    if name := next((name for name in _FOREMOST if name in kinds), None):
        return name
    if "discount" in names:
        return "discount"
    # The "no" of "Invoice no" is not a line's position.
    return names[0] if names and (names[0] != "position" or labels[0].start == 0) else "other"


def _one_of_each(columns: list[Column]) -> list[Column]:
    """Of two columns with one name the last is the main one. A price with no quantity is the line's amount."""
    names = [column.name for column in columns]
    # "Ship" is as likely to be in an address.
    is_priced = "unit_price" in names or "amount" in names
    is_counted = is_priced or "ordered" in names or "outstanding" in names
    names = [name if name != "sent" else "shipped" if is_counted else "other" for name in names]
    if "order_reference" in names and "shipped" in names and "ordered" not in names:
        place = names.index("order_reference")
        names[place] = (
            "ordered" if place + 1 == names.index("shipped") and " " not in columns[place].heading else names[place]
        )
    if count := next((name for name in (*_COUNTS, "ordered") if name in names), None):
        place = names.index(count)
        # Beside "Shipped", a bare "Quantity" is what was ordered.
        names = ["ordered" if name == "quantity" != count else "other" if name in _COUNTS else name for name in names]
        names[place] = "quantity"
    else:
        # With no quantity, what is outstanding is money.
        names = [
            _money_or_other(column) if name == "outstanding" else name
            for column, name in zip(columns, names, strict=True)
        ]
    for spare in ("list_price", "price_base"):
        if spare in names and "unit_price" not in names:
            names[names.index(spare)] = "unit_price"
    if "second_code" in names:
        names[names.index("second_code")] = "customer_code" if "code" in names else "code"
    is_last_a_price = names.count("unit_price") > 1 and "discount" in names
    if is_last_a_price:
        names[names.index("unit_price")] = "list_price"
    if "amount" not in names and "unit_price" in names and ("quantity" not in names or names.count("unit_price") > 1):
        names[len(names) - 1 - names[::-1].index("unit_price")] = "amount"
    for place, name in enumerate(names):
        if name == "amount" and "amount" in names[place + 1 :]:
            names[place] = "other_amount"
        elif name == "tax" and "tax" in names[place + 1 :]:
            names[place] = "tax_rate"
        elif name == "description" and "description" in names[place + 1 :]:
            names[place] = "code"
    return [
        replace(column, name=name if name not in names[:place] else "other")
        for place, (column, name) in enumerate(zip(columns, names, strict=True))
    ]


def _money_or_other(column: Column) -> str:
    return "amount" if "amount" in column.kinds else "other"


def _known(columns: list[Column]) -> int:
    return sum(column.name != "other" for column in columns)


def _is_a_table(columns: list[Column]) -> bool:
    names = {column.name for column in columns}
    measures = names & _MEASURES
    if names & {"description", "code", "customer_code"}:
        return bool(measures) and (_known(columns) * 2 >= len(columns) or len(measures) > 1)
    return "quantity" in names and len(measures) > 1
