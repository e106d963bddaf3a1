"""Compares what a supplier acknowledges with what was ordered."""

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal

from handlers.kit import (
    Document,
    Item,
    Line,
    Mail,
    Matching,
    Pair,
    Record,
    Tolerances,
    find_amounts,
    is_charge,
    match_lines,
    values,
)
from handlers.procurement import _days
from handlers.procurement._ceiling import LINES_BELOW, amount_of
from handlers.procurement._differences import WORDS, Differences, plain
from handlers.procurement._remarks import SLACK, is_taxed, unexplained

_NOTHING_TO_COMPARE = "It states figures, and the order has no lines or amount to compare them with"
#: A price that is so many times another is for a pack, or for a hundred.
_FAR_APART = 4
#: A bare dollar sign is read as the American one.
_DOLLARS = ("CAD", "AUD", "NZD", "MXN", "SGD", "HKD")


def compared(mail: Mail, order: Record | None, paper: Document | None, tolerances: Tolerances) -> Differences:
    """`paper` is the acknowledgement that is attached. With no lines on record, our own quoted mail may give them."""
    text = _without_table(mail)
    found, figures = Differences(), values.figures_in(f"{text}\n\n{mail.own_subject}", mail.sent_on)
    ours = values.figures_in(mail.quoted.replace("\n> ", "\n").replace("\n>", "\n"), mail.sent_on)
    listed = (Line.of({**item, "line": str(number)}) for number, item in enumerate(ours.items, start=1))
    lines = order.lines if order and order.lines else tuple(listed)
    value = _value_of(order, lines)
    if order and order.has_lines_below:
        found.doubt(LINES_BELOW.format(order.reference))
    _compare_currencies(found, order, {*figures.currencies, paper.fields.get("currency", "") if paper else ""} - {""})
    sources = [(paper.lines if paper else (), paper), (mail.lines, None), (figures.items, None)]
    pairs, totals = list[Pair](), [value] if value else []
    for place, (rows, source) in enumerate(source for source in sources if source[0]):
        stated = _sum(map(Item, rows))
        totals += [stated] if stated else []
        if lines:
            matching = match_lines(rows, lines)
            pairs += matching.pairs
            _compare_pairs(found, matching, is_table=rows is not figures.items)
            if not place:
                _compare_rest(found, matching, tolerances, source, mail, is_table=rows is not figures.items)
        elif not paper:
            _compare_sum(found, stated, value)
    if paper and not (paper.lines and lines and all(Item(row).amount is not None for row in paper.lines)):
        _compare_totals(found, paper, value, needs_figures=bool(lines and not paper.lines))
    items = [Item(row) for rows, _ in sources for row in rows]
    found.doubts += unexplained(text, figures, ours, items, lines, totals, tolerances)
    if len(lines) > 1 and not (paper or items) and (words := WORDS.found("one_line", text)):
        found.doubt(f"It may confirm only some of the order: “{words.quote}”")
    _days.compare(found, mail, order, paper, pairs)
    return found


def _without_table(mail: Mail) -> str:
    """The text without the lines that hold its line items, which are compared one by one."""
    cells = {row[name].split("\n")[0][:20] for row in mail.lines for name in ("code", "description") if row.get(name)}
    rest = (line for line in mail.text.splitlines() if not any(cell in line for cell in cells))
    return "\n".join(line for line in rest if line.count("\t") < 2) if cells else mail.text


def _value_of(order: Record | None, lines: Sequence[Line]) -> Decimal | None:
    if order and not order.lines and order.attribute("amount"):
        return amount_of(order)
    priced = [line.quantity * line.unit_price for line in lines if line.unit_price is not None]
    return sum(priced, Decimal()) if lines and len(priced) == len(lines) else None


def _compare_currencies(found: Differences, order: Record | None, stated: set[str]) -> None:
    ours = order.attribute("currency").upper() if order else ""
    if ours and (others := stated - {ours, "USD" if ours in _DOLLARS else ours}):
        found.doubt(f"It gives sums in {min(others)}, and the order is in {ours}")


def _compare_pairs(found: Differences, matching: Matching, *, is_table: bool) -> None:
    for line, pairs in matching.by_line().items():
        _compare_line(found, line, pairs)
        if len(pairs) > 1 and (not is_table or sum(pair.quantity or 0 for pair in pairs) > line.quantity):
            found.doubt(f"It speaks of line {line.number} twice")
    if unsure := next((pair for pair in matching.pairs if not pair.is_sure), None):
        found.doubt(f"“{unsure.item.name}” may not be line {unsure.line.number} of the order")
    for stray in _goods(matching.strays):
        found.add(None, "item", None, stray.name)
        # It may be a charge in words that are not known, or a line that was not recognised.
        if (
            not is_table
            or _dropped(matching)
            or (stray.quantity or 1) == 1
            or not stray.amount
            or is_charge(stray.name)
        ):
            found.doubt(f"“{stray.name}” could not be matched to a line of the order")
    priced = [(pair.unit_price, pair.line.unit_price, pair.line.quantity) for pair in matching.pairs]
    rises = {round(float(new / old), 2) for new, old, _ in priced if new and old}
    is_gross = all(new and old and is_taxed(new * count, old * count) for new, old, count in priced)
    if len(priced) > 1 and len(rises) == 1 and is_gross:
        found.doubt("All its prices are higher by one rate, and may include tax")


def _compare_line(found: Differences, line: Line, pairs: Sequence[Pair]) -> None:
    quantities = [pair.quantity for pair in pairs if pair.quantity is not None]
    if len(quantities) < len(pairs) or min(quantities) < 0:
        found.doubt(f"Its quantity for line {line.number} was not read")
    elif sum(quantities) != line.quantity:
        found.add(line, "quantity", line.quantity, sum(quantities, Decimal()))
    value = line.unit_price and line.unit_price * line.quantity
    for pair in pairs:
        words = WORDS.found("unsupplied", *pair.item.row.values())
        if pair.item.number("outstanding") or (words and not WORDS.found("unsupplied", line.description)):
            found.doubt(f"Line {line.number} may be on back order, replaced or not to be had")
        if pair.unit_price is not None and line.unit_price is None:
            found.doubt(f"It gives a price for line {line.number}, and the order has none to compare")
        elif pair.unit_price is not None and not pair.has_same_price:
            found.add(line, "unit_price", line.unit_price, pair.unit_price)
            # Twice the price for half as many may be another unit, and no change.
            is_alike = value and any(
                each and abs(each - value) <= SLACK for each in (pair.item.amount, pair.unit_price)
            )
            if (
                is_alike
                or not (line.unit_price or 0) / _FAR_APART < pair.unit_price < (line.unit_price or 0) * _FAR_APART
            ):
                found.doubt(f"It may count or price line {line.number} in another unit")


def _compare_rest(
    found: Differences,
    matching: Matching,
    tolerances: Tolerances,
    paper: Document | None,
    mail: Mail,
    *,
    is_table: bool,
) -> None:
    """What the fullest statement of the order leaves out, and what it adds to the goods."""
    for line in _dropped(matching):
        if not is_table:
            found.doubt(f"It restates the order without line {line.number}")
            continue
        found.add(line, "quantity", line.quantity, Decimal(0))
        if _may_be_unread(line, matching, paper.text if paper else mail.text):
            found.doubt(f"Line {line.number} of the order was not found in it, but may be there")
    goods = _sum([*dict.fromkeys(pair.item for pair in matching.pairs), *_goods(matching.strays)])
    printed = Item(paper.fields if paper else {})
    charged = (_sum(matching.charges) or 0) + (printed.number("carriage") or Decimal())
    agreed = sum(line.quantity * (line.unit_price or 0) for line in matching.missing if is_charge(line.description))
    if charged > max(tolerances.most_carriage(goods or Decimal()), Decimal(agreed)):
        found.add(None, "carriage", agreed or None, charged)
    net, total = printed.number("net"), printed.number("total")
    if goods is None or (net or total) is None:
        return
    sums = (goods, goods + charged)
    is_explained = any(abs((net or total or 0) - each) <= SLACK for each in sums)
    if not (is_explained or (net is None and total and any(is_taxed(total, each) for each in sums))):
        found.doubt(f"Its lines come to {plain(goods)}, and its total is {net or total}")


def _goods(strays: Sequence[Item]) -> list[Item]:
    return [item for item in strays if not WORDS.found("sum", item.name)]


def _dropped(matching: Matching) -> list[Line]:
    return [line for line in matching.missing if line.quantity and not is_charge(line.description)]


def _may_be_unread(line: Line, matching: Matching, text: str) -> bool:
    """Whether the text has a dropped line's code or value after all."""
    value = line.unit_price and line.unit_price * line.quantity
    is_printed = value and f"{value:.2f}".replace(".", "") in re.sub(r"[^\d\s]", "", text).split()
    is_anothers = any(pair.item.amount == value for pair in matching.pairs)
    return bool(line.code and line.code.casefold() in text.casefold()) or bool(is_printed and not is_anothers)


def _compare_totals(found: Differences, paper: Document, value: Decimal | None, *, needs_figures: bool) -> None:
    printed = Item(paper.fields)
    net, total, carriage = printed.number("net"), printed.number("total"), printed.number("carriage") or 0
    sums = [each - less for each in (net, total) if each is not None for less in (0, carriage)]
    # Our own order, signed and sent back, has our own figures.
    is_ours = paper.type == "purchase_order"
    if value is None:
        if not is_ours and (sums or has_figures(paper)):
            found.doubt(_NOTHING_TO_COMPARE)
    elif any(abs(each - value) <= SLACK for each in sums):
        return
    elif net is not None and not is_taxed(value, net):
        found.add(None, "total", value, net)
    elif sums or has_figures(paper) or (needs_figures and not is_ours):
        found.doubt(f"Its figures could not be compared with the order's {plain(value)}")


def has_figures(paper: Document) -> bool:
    return bool(find_amounts(paper.text) or values.bare_sums(paper.text)) or any(
        "unit_price" in row for row in paper.lines
    )


def _compare_sum(found: Differences, stated: Decimal | None, value: Decimal | None) -> None:
    if value is None or stated is None:
        found.doubt(_NOTHING_TO_COMPARE)
    elif abs(stated - value) > SLACK:
        found.add(None, "total", value, stated)
        if stated < value:
            found.doubt("It may restate only some of the order, or leave out tax")


def _sum(items: Iterable[Item]) -> Decimal | None:
    amounts = [item.amount for item in items]
    return None if None in amounts else sum(filter(None, amounts), Decimal())
