"""Compares what a supplier acknowledges with what was ordered."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal

from handlers.kit import Document, Line, Mail, Matching, Pair, Record, Tolerances, match_lines, values
from handlers.kit.matching import Item
from handlers.kit.matching.wording import key_of
from handlers.procurement import _days
from handlers.procurement._ceiling import amount_of
from handlers.procurement._figures import Figures, figures_in, may_count

_CENT = Decimal("0.01")
#: Each line's amount may be rounded.
_SLACK = Decimal("0.02")
#: A sum that is more than the order's by a whole or a half percent in this range may include tax.
_LEAST_TAX, _MOST_TAX = 4, 27


@dataclass
class Comparison:
    changes: list[dict[str, str | Decimal | date | None]] = field(default_factory=list)
    #: Why a person must look, whether or not there are changes.
    doubts: list[str] = field(default_factory=list)

    def differs(self, line: Line | None, name: str, ordered: Decimal | date | str | None, stated: object) -> None:
        shown = _plain(stated) if isinstance(stated, Decimal) else str(stated)
        self.changes.append({"line": line.number if line else None, "field": name, "ordered": ordered, "stated": shown})


def compared(mail: Mail, order: Record | None, paper: Document | None, tolerances: Tolerances) -> Comparison:
    """`paper` is the acknowledgement that is attached. With no lines on record, our own quoted mail may give them."""
    found, figures = Comparison(), figures_in(mail.text, mail.sent_on)
    ours = figures_in(mail.quoted.replace("\n> ", "\n").replace("\n>", "\n"), mail.sent_on)
    lines = order.lines if order and order.lines else _lines_of(ours)
    table = paper.lines if paper else mail.lines
    _compare_currencies(found, order, {*figures.currencies, paper.fields.get("currency", "") if paper else ""} - {""})
    matching = match_lines(table or figures.items, lines) if lines else None
    if matching and (table or figures.items):
        _compare_items(found, matching, tolerances, paper, mail, is_table=bool(table))
    elif paper:
        _compare_totals(found, paper, _value_of(order, lines))
    if paper and table and figures.items and lines:
        _compare_items(found, match_lines(figures.items, lines), tolerances, None, mail, is_table=False, is_aside=True)
    stated = [Item(row) for row in (*table, *figures.items)] if lines else []
    if not lines and not paper and (table or figures.items):
        _compare_sum(found, [Item(row) for row in table or figures.items], _value_of(order, lines))
        stated = [Item(row) for row in table or figures.items]
    found.doubts += _unexplained(mail, figures, ours, stated, lines, _value_of(order, lines))
    _days.compare(mail, order, paper, matching.pairs if matching else (), found.differs, found.doubts)
    found.changes = list({tuple(change.values()): change for change in found.changes}.values())
    return found


def _lines_of(ours: Figures) -> tuple[Line, ...]:
    return tuple(Line.of({**item, "line": str(number)}) for number, item in enumerate(ours.items, start=1))


def _value_of(order: Record | None, lines: Sequence[Line]) -> Decimal | None:
    if order and not order.lines and order.attribute("amount"):
        return amount_of(order)
    priced = [line.quantity * line.unit_price for line in lines if line.unit_price is not None]
    return sum(priced, Decimal()) if lines and len(priced) == len(lines) else None


def _compare_currencies(found: Comparison, order: Record | None, stated: set[str]) -> None:
    ours = order.attribute("currency").upper() if order else ""
    # A bare dollar sign is read as the American one.
    if ours and (others := stated - {ours, *(["USD"] if ours in ("CAD", "AUD", "NZD", "MXN", "SGD", "HKD") else [])}):
        found.doubts.append(f"It gives sums in {min(others)}, and the order is in {ours}")


def _compare_items(
    found: Comparison,
    matching: Matching,
    tolerances: Tolerances,
    paper: Document | None,
    mail: Mail,
    *,
    is_table: bool,
    is_aside: bool = False,
) -> None:
    """Sentences beside a document are `is_aside`, and need not name every line."""
    for line, pairs in matching.by_line().items():
        _compare_line(found, line, pairs)
    if unsure := next((pair for pair in matching.pairs if not pair.is_sure), None):
        found.doubts.append(f"“{unsure.item.name}” may not be line {unsure.line.number} of the order")
    for stray in matching.strays:
        found.differs(None, "item", None, stray.name)
    missing = () if is_aside else matching.missing
    text = paper.text if paper else mail.text
    if matching.strays and (missing or not is_table):
        found.doubts.append(f"“{matching.strays[0].name}” could not be matched to a line of the order")
    elif missing and not is_table:
        found.doubts.append(f"It restates the order without line {missing[0].number}")
    elif unread := next((line for line in missing if _may_be_unread(line, matching, text)), None):
        found.doubts.append(f"Line {unread.number} of the order was not found in it, but may be there")
    for line in missing if is_table else ():
        found.differs(line, "quantity", line.quantity, Decimal(0))
    goods = _sum(list({pair.item: None for pair in matching.pairs}) + list(matching.strays))
    printed = Item(paper.fields if paper else {})
    charged = (_sum(matching.charges) or 0) + (printed.number("carriage") or Decimal())
    if charged > tolerances.most_carriage(goods or Decimal()):
        found.differs(None, "carriage", None, charged)
    net = printed.number("net")
    if goods is not None and net is not None and min(abs(net - goods), abs(net - goods - charged)) > _SLACK:
        found.doubts.append(f"Its lines come to {_plain(goods)}, and its net total is {_plain(net)}")
    elif goods is not None and net is None and not _may_be_the(printed.number("total"), goods + charged):
        found.doubts.append(f"Its lines come to {_plain(goods)}, which does not explain its total")
    elif goods is None and paper and not found.changes and (net or printed.number("total")):
        _compare_totals(found, paper, _value_of(None, [*matching.by_line(), *matching.missing]))


def _compare_line(found: Comparison, line: Line, pairs: Sequence[Pair]) -> None:
    quantities = [pair.quantity for pair in pairs if pair.quantity is not None]
    if len(quantities) < len(pairs):
        found.doubts.append(f"Its quantity for line {line.number} was not read")
    elif sum(quantities) != line.quantity:
        found.differs(line, "quantity", line.quantity, sum(quantities))
    for pair in pairs:
        if pair.item.number("outstanding"):
            found.doubts.append(f"Some of line {line.number} is on back order")
        if pair.unit_price is not None and line.unit_price is None:
            found.doubts.append(f"It gives a price for line {line.number}, and the order has none to compare")
        elif pair.unit_price is not None and not pair.has_same_price:
            found.differs(line, "unit_price", line.unit_price, pair.unit_price)
    # Twice the price for half as many may be another unit, and no change.
    first = pairs[0]
    is_recounted = first.item.amount and line.unit_price and first.quantity != line.quantity
    if is_recounted and abs((first.item.amount or 0) - (line.unit_price or 0) * line.quantity) <= _CENT:
        found.doubts.append(f"It may count line {line.number} in another unit")


def _may_be_unread(line: Line, matching: Matching, text: str) -> bool:
    """Whether the text has a dropped line's code or value after all."""
    value = line.unit_price and line.unit_price * line.quantity
    is_printed = value and key_of(f"{value:.2f}") in {key_of(word) for word in text.split()}
    is_anothers = any(pair.item.amount == value for pair in matching.pairs)
    return bool(line.code and line.code.casefold() in text.casefold()) or bool(is_printed and not is_anothers)


def _compare_totals(found: Comparison, paper: Document, value: Decimal | None) -> None:
    printed = Item(paper.fields)
    net, total = printed.number("net"), printed.number("total")
    if value is None:
        # Our own order, signed and sent back, has our own figures.
        if paper.type != "purchase_order" and (net or total or paper.lines or values.bare_sums(paper.text)):
            found.doubts.append("It states figures, and the order has no lines or amount to compare them with")
    elif any(each is not None and abs(each - value) <= _SLACK for each in (net, total)):
        return
    elif net is not None and not _may_be_the(value, net):
        found.differs(None, "total", value, net)
    elif net is not None or total is not None or paper.lines or values.bare_sums(paper.text):
        found.doubts.append(f"Its figures could not be compared with the order's {_plain(value)}")


def _compare_sum(found: Comparison, items: Sequence[Item], value: Decimal | None) -> None:
    stated = _sum(items)
    if value is None or stated is None:
        found.doubts.append("It states figures, and the order has no lines or amount to compare them with")
    elif abs(stated - value) > _SLACK:
        found.differs(None, "total", value, stated)
        if stated < value:
            found.doubts.append("It may restate only some of the order, or leave out tax")


def _unexplained(
    mail: Mail,
    figures: Figures,
    ours: Figures,
    stated: Sequence[Item],
    lines: tuple[Line, ...],
    value: Decimal | None,
) -> Iterator[str]:
    """Every other figure in the mail's text must be one that is known."""
    totals = [each for each in (value, _sum(stated) if stated else None) if each]
    known = {amount for amount, _ in ours.sums} | {line.unit_price for line in lines}
    known |= {line.unit_price * line.quantity for line in lines if line.unit_price}
    known |= {Item(item).unit_price for item in ours.items}
    known |= {each for item in stated for each in (item.amount, *map(item.number, item.row))}
    known |= {each * base for item in stated for base in (100, 1000) if (each := item.number("unit_price"))}
    sums = [amount for amount, _ in figures.sums]
    for amount, written in figures.sums:
        is_total = any(abs(amount - total) <= _SLACK for total in totals)
        # The tax and the sum with it prove each other. Alone, a larger total may be a higher price.
        is_tax = any(abs(abs(amount - other) - total) <= _SLACK for total in totals for other in sums)
        is_tax = is_tax or (_is_called(mail, "tax", written) and any(_may_be_the(one + amount, one) for one in totals))
        is_tax = is_tax or (_is_called(mail, "gross", written) and any(_may_be_the(amount, one) for one in totals))
        is_list_price = any("discount" in row for row in mail.lines)
        if amount and not (amount in known or is_total or is_tax or is_list_price):
            yield f"It gives “{written}”, which could not be compared with the order"
    counts = {count for count, _, _ in ours.counts} | {line.quantity for line in lines}
    counts |= {sum((line.quantity for line in lines), Decimal()), *(item.quantity for item in stated if item.quantity)}
    for count, unit, written in () if mail.lines else figures.counts:
        if count not in counts and may_count(unit, lines):
            yield f"It gives “{written}”, which could not be compared with the order"


def _is_called(mail: Mail, key: str, written: str) -> bool:
    return any(written in " ".join(one.quote.split()) for one in _days.WORDS.phrases(key).find(mail.text))


def _may_be_the(gross: Decimal | None, net: Decimal) -> bool:
    """Whether one sum is the other, or the other with a usual rate of tax."""
    if gross is None or abs(gross - net) <= _SLACK or not net:
        return gross is None or abs(gross - net) <= _SLACK
    rate = round((gross / net - 1) * 400) / Decimal(4)
    return _LEAST_TAX <= rate <= _MOST_TAX and abs(net * (1 + rate / 100) - gross) <= _SLACK


def _sum(items: Sequence[Item]) -> Decimal | None:
    amounts = [item.amount for item in items if item.amount is not None]
    return sum(amounts, Decimal()) if len(amounts) == len(items) else None


def _plain(number: Decimal) -> str:
    """To at most six places, and without zeros that a division left."""
    rounded = round(number, 6).normalize()
    places = -int(rounded.as_tuple().exponent)
    return f"{rounded:.2f}" if places == 1 or (places <= 0 and number.as_tuple().exponent == -2) else f"{rounded:f}"
