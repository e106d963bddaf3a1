"""Divides an invoice among the orders that it names."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from handlers.kit import Action, Document, Event, Item, Record, Tolerances, match_lines
from handlers.procurement._sums import CENT, MOST_TAXED, ZERO, Sums, sum_in, sums_of, worth

#: A reference without its prefix is known by no fewer characters.
_SHORTEST = 4


@dataclass(frozen=True)
class _Division:
    #: By each order's reference.
    own: dict[str, list[Item]]
    #: The carriage that is for them all, and the goods whose order cannot be told.
    common: Decimal
    untold: Sequence[Item]


def with_shares(action: Action, document: Document) -> Action:
    """Carriage is shared by value. Where the lines do not tell the shares, a person is left to type them."""
    sums = sums_of(sum_in(action.payload.get("total")), document)
    division = _divide(sums, document.records)
    values = {reference: worth(items) for reference, items in division.own.items()}
    if doubt := _doubt(sums, division):
        return action.carrying(orders=[{"reference": each} for each in values]).doubted(doubt)
    goods = sum(values.values())
    nets = {each: (value + division.common * value / goods).quantize(CENT) for each, value in values.items()}
    nets[max(nets, key=nets.__getitem__)] += sums.net.quantize(CENT) - sum(nets.values())
    return action.carrying(orders=[{"reference": each, "net": net} for each, net in nets.items()])


def _doubt(sums: Sums, division: _Division) -> str | None:
    if not sums.items:
        return "It names several orders, and its lines do not tell each one's share"
    if division.untold:
        return f"It names several orders, and “{division.untold[0].name}” cannot be told to one of them"
    idle = next((reference for reference, items in division.own.items() if worth(items) <= 0), None)
    return idle and f"It names {idle} too, and bills nothing for that"


def faults_in_shares(bill: Event) -> Iterator[str]:
    shared, net = sum(_nets(bill).values(), ZERO), _whole(bill).net
    # With no document, only the total is known, which may include tax.
    is_short = shared < net - CENT and (bill.documents or shared * MOST_TAXED < net)
    if bill.records and (shared > net + CENT or is_short):
        yield f"The orders' shares add up to {shared:.2f}, and it asks {net:.2f} before tax"


def faults_in_tax(bill: Event) -> Iterator[str]:
    """Lines are matched net of tax, and it is the total that is paid."""
    whole, total = _whole(bill), sum_in(bill.payload.get("total"))
    if total > (whole.net + whole.carriage) * MOST_TAXED:
        yield f"It asks {total:.2f}, which is more than tax adds to {whole.net:.2f}"


def carriage_tolerated(bill: Event, part: Decimal, tolerances: Tolerances) -> Decimal:
    """A shared bill has the tolerance once, and each order as much of it as it bears of the carriage."""
    whole = _whole(bill)
    carriage = max(whole.carriage + worth([item for item in whole.items if item.is_charge]), part)
    return tolerances.most_carriage(whole.net - carriage) * part / carriage if part > 0 else ZERO


def fraction_on(order: Record, bill: Event) -> Decimal:
    """Shares that are not known count in full on each order."""
    whole = sum(_nets(bill).values())
    return _share(order, bill) / whole if whole else Decimal(1)


def sums_on(order: Record, bill: Event) -> Sums:
    """As much of a bill as is for this order and for the records under it."""
    whole = _whole(bill)
    if not bill.records:
        return whole
    net, division = _share(order, bill), _divide(whole, bill.records)
    items = [item for each in bill.records if order in each.line for item in division.own[each.reference]]
    if not any(_nets(bill).values()):
        # Until the shares are known, whatever may be for this order is.
        return replace(whole, items=[*items, *division.untold])
    if not whole.items or division.untold:
        return Sums(net, fault=whole.fault)
    if not min(division.common, ZERO) - whole.slack <= net - worth(items) <= max(division.common, ZERO) + whole.slack:
        return Sums(net, fault=f"Its lines for {order.reference} add up to {worth(items):.2f}, and its share is {net}")
    return replace(whole, net=net, items=items, carriage=min(max(net - worth(items), ZERO), division.common))


def _whole(bill: Event) -> Sums:
    fitting = (each for each in bill.documents if each.type in (None, "invoice", "credit_note"))
    return sums_of(sum_in(bill.payload.get("total")), max(fitting, key=lambda each: len(each.lines), default=None))


def _nets(bill: Event) -> dict[str, Decimal]:
    rows = bill.payload.get("orders", ()) if bill.records else ()
    return {row.get("reference", "").casefold(): sum_in(row.get("net")) for row in rows}


def _share(order: Record, bill: Event) -> Decimal:
    nets = _nets(bill)
    return sum((nets.get(each.reference.casefold(), ZERO) for each in bill.records if order in each.line), ZERO)


def _divide(sums: Sums, orders: Sequence[Record]) -> _Division:
    told = {item: _named(item, orders) for item in sums.items}
    told |= _by_goods([item for item, order in told.items() if not (order or item.is_charge)], orders)
    own: dict[str, list[Item]] = {order.reference: [] for order in orders}
    loose: list[Item] = []
    for item, reference in told.items():
        (own[reference] if reference else loose).append(item)
    charges = [item for item in loose if item.is_charge]
    return _Division(own, sums.carriage + worth(charges), [item for item in loose if not item.is_charge])


def _named(item: Item, orders: Sequence[Record]) -> str | None:
    """With or without its prefix."""
    written, keys = _key(item.row.get("order_reference", "")), {one.reference: _key(one.reference) for one in orders}
    fitting = [each for each, key in keys.items() if key == written]
    fitting = fitting or [each for each, key in keys.items() if _ends(*sorted((key, written), key=len))]
    return fitting[0] if len(fitting) == 1 else None


def _key(reference: str) -> str:
    return "".join(filter(str.isalnum, reference.casefold()))


def _ends(shorter: str, longer: str) -> bool:
    return len(shorter) >= _SHORTEST and longer.endswith(shorter) and longer.removesuffix(shorter).isalpha()


def _by_goods(items: Sequence[Item], orders: Sequence[Record]) -> dict[Item, str]:
    """An item is for the only order that may have it, or else the only one that has just so many of it."""
    if not items or not all(order.lines for order in orders):
        return {}
    by_row = {id(item.row): item for item in items}
    found: dict[Item, dict[str, tuple[bool, bool]]] = {item: {} for item in items}
    for order in orders:
        for pair in match_lines([item.row for item in items], order.lines).pairs:
            is_whole = pair.quantity == pair.line.quantity and pair.has_same_price
            if pair.is_sure or pair.has_same_price:
                found[by_row[id(pair.item.row)]][order.reference] = pair.is_sure, is_whole
    told = {}
    for item, fits in found.items():
        best = [each for each, (_, is_whole) in fits.items() if is_whole or len(fits) == 1]
        if len(best) == 1 and fits[best[0]][0]:
            told[item] = best[0]
    return told
