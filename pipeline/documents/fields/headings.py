"""Recognises the row of headings over a table of line items."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from pipeline.documents.fields.paper import Paper
from pipeline.documents.fields.price_bases import base_in
from pipeline.documents.layout import Cell, FieldLabel, lexicon
from pipeline.documents.layout.cells import overlap

NUMERIC = (
    "quantity",
    "unit_price",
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
_MEASURES = {"quantity", "unit_price", "amount", "packages", "result"}


@dataclass(frozen=True)
class Column:
    name: str
    x0: float
    x1: float
    #: The quantity that a heading such as "Price per 100" says its prices are for.
    per: Decimal | None = None


def columns_at(paper: Paper, index: int) -> tuple[list[Column], int]:
    """The columns whose headings start in this row, and how many rows the headings take."""
    rows = paper.layout.rows
    if len(rows[index]) < 2 and len(rows[index][0].words) < 3:
        return [], 0
    if not _may_head(paper, rows[index]) or not any(lexicon("columns").find(cell) for cell in rows[index]):
        return [], 0
    best: tuple[list[Column], int] = ([], 0)
    stacks = [[cell] for cell in rows[index]]
    for height in (1, 2, 3):
        columns = _named(stacks)
        if _is_a_table(columns) and _known(columns) >= _known(best[0]):
            best = columns, height
        following = rows[index + height] if index + height < len(rows) else ()
        if not following or not _continues(paper, rows[index + height - 1], following):
            break
        for cell in following:
            stack = max(stacks, key=lambda stack: overlap(stack[-1], cell))
            if overlap(stack[-1], cell) > 0:
                stack.append(cell)
            else:
                stacks.append([cell])
    return best


def _may_head(paper: Paper, row: Sequence[Cell]) -> bool:
    """Headings hold no values, though they may name a rate or a footnote."""
    numbers = (number for cell in row for number in paper.numbers.in_cell(cell))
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


def _named(stacks: list[list[Cell]]) -> list[Column]:
    columns = []
    for stack in sorted(stacks, key=lambda stack: stack[0].x0):
        left, right = min(cell.x0 for cell in stack), max(cell.x1 for cell in stack)
        text = " ".join(cell.text for cell in stack)
        whole = Cell.of(text)
        labels = lexicon("columns").find(stack[0] if len(stack) == 1 else whole)
        if len(stack) == 1 and _are_separate(labels) and not base_in(whole.folded):
            columns += [Column(_name_of([label]), label.span.box[0], label.span.box[2]) for label in labels]
        else:
            name, per = _name_of(labels) if len(text) < 60 else "other", base_in(whole.folded)
            is_a_price = (
                per and name in ("price_base", "quantity", "unit") and labels[0].kinds & {"unit_price", "price_base"}
            )
            columns.append(Column("unit_price" if is_a_price else name, left, right, per))
    return _one_of_each(columns)


def _are_separate(labels: list[FieldLabel]) -> bool:
    """Whether one cell is the headings of several narrow columns."""
    names = [_name_of([label]) for label in labels]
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
    names = [min(label.kinds, key=lambda kind: (kind == "other", kind)) for label in labels]
    for name in ("net_weight", "gross_weight", "volume", "packages", "unit_price", "quantity", "description"):
        if name in names:
            return name
    # The "no" of "Invoice no" is not a line's position.
    return names[0] if names and (names[0] != "position" or labels[0].start == 0) else "other"


def _one_of_each(columns: list[Column]) -> list[Column]:
    """Of two columns with one name the last is the main one. A price with no quantity is the line's amount."""
    names = [column.name for column in columns]
    # "Ship" is as likely to be in an address.
    is_priced = "unit_price" in names or "amount" in names
    names = [name if name != "sent" else "quantity" if is_priced else "other" for name in names]
    if "ordered" in names:
        names[names.index("ordered")] = "other" if "quantity" in names else "quantity"
    if "price_base" in names and "unit_price" not in names:
        names[names.index("price_base")] = "unit_price"
    names = ["other" if name == "ordered" else name for name in names]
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


def _known(columns: list[Column]) -> int:
    return sum(column.name != "other" for column in columns)


def _is_a_table(columns: list[Column]) -> bool:
    names = {column.name for column in columns}
    measures = names & _MEASURES
    if names & {"description", "code"}:
        return bool(measures) and (_known(columns) * 2 >= len(columns) or len(measures) > 1)
    return "quantity" in names and len(measures) > 1
