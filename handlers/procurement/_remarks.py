"""Finds the figures in an acknowledgement's words that the order does not explain."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from handlers.kit import Item, Line, Tolerances, is_charge, values
from handlers.procurement._differences import WORDS

#: Each line's amount may be rounded.
SLACK = Decimal("0.02")
_BEYOND = 3
#: In percent.
_LEAST_TAX, _MOST_TAX = 4, 27


def unexplained(
    text: str,
    figures: values.Figures,
    ours: values.Figures,
    stated: Sequence[Item],
    lines: Sequence[Line],
    totals: Sequence[Decimal],
    tolerances: Tolerances,
) -> Iterator[str]:
    """`ours` are the figures of our own mail, `stated` the items that were compared, and `totals` their sums."""
    known = {each.value for each in ours.loose} | {each for row in ours.items for each in _numbers(Item(row))}
    known |= {each for item in stated for each in _numbers(item)}
    carriage = [one.value for one in figures.loose if one.kind == "sum" and _is_small_carriage(one, totals, tolerances)]
    totals = [*totals, *(total + sum(carriage) for total in totals)]
    for figure in figures.loose:
        if not figure.value or figure.value in known or figure.value in carriage:
            continue
        # A row, or a clause, that names one item may give only that item's figures.
        named = values.lines_named(figure.clause, lines) or (
            values.lines_named(text, lines) if "\n" in text.strip() else []
        )
        own = named if named and figure.value not in {sum(line.quantity for line in lines)} else lines
        if figure.kind == "percent":
            is_explained = values.is_of_payment(figure.clause)
        elif figure.kind == "sum":
            is_explained = figure.value in _prices(own) or _is_a_total(figure, figures, totals, text)
        else:
            counts = {line.quantity for line in own} | {sum(line.quantity for line in lines), len(lines)}
            is_explained = figure.value in {*counts, *_prices(own), *totals} or not figure.may_count(lines)
            # A company's or a postal number is far beyond anything in the order.
            is_explained |= figure.kind == "number" and bool(lines) and figure.value > _BEYOND * max(*counts, *totals)
        if not is_explained:
            yield f"It gives “{figure.written}”, which could not be compared with the order"


def _numbers(item: Item) -> set[Decimal]:
    price = item.number("unit_price")
    found = {item.amount, item.unit_price, *map(item.number, item.row), *(price and price * per for per in (100, 1000))}
    return {each for each in found if each}


def _prices(lines: Sequence[Line]) -> set[Decimal]:
    return {line.unit_price * times for line in lines if line.unit_price for times in (1, line.quantity)}


def _is_small_carriage(figure: values.Figure, totals: Sequence[Decimal], tolerances: Tolerances) -> bool:
    is_called_so = any(map(is_charge, figure.clause.split())) and not WORDS.found("each", figure.clause)
    return is_called_so and bool(totals) and figure.value <= tolerances.most_carriage(min(totals))


def _is_a_total(figure: values.Figure, figures: values.Figures, totals: Sequence[Decimal], text: str) -> bool:
    """Or the tax on one, or one with its tax. A larger total that is not called so may be a higher price."""
    sums = [one.value for one in figures.loose if one.kind == "sum"]
    for total in totals:
        is_tax, is_gross = is_taxed(total + figure.value, total), is_taxed(figure.value, total)
        is_paired = any(abs(abs(figure.value - other) - total) <= SLACK for other in sums) and WORDS.found("tax", text)
        if abs(figure.value - total) <= SLACK or ((is_tax or is_gross) and is_paired):
            return True
        if (is_tax and WORDS.found("tax", figure.clause)) or (is_gross and WORDS.found("gross", figure.clause)):
            return True
    return False


def is_taxed(gross: Decimal, net: Decimal) -> bool:
    """Whether one sum is the other with a usual rate of tax, which is in eighths of a percent."""
    rate = round((gross / net - 1) * 800) / Decimal(8) if net else Decimal()
    return _LEAST_TAX <= rate <= _MOST_TAX and abs(net * (1 + rate / 100) - gross) <= SLACK
