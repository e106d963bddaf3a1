"""What an invoice or a credit note asks before tax, and whether its lines make that sum."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal

from handlers.kit import Document, Item

CENT, ZERO = Decimal("0.01"), Decimal()
#: Totals are rounded to five cents in some countries.
_ROUNDING = Decimal("0.05")
#: A total that is further above its net than this holds more than tax.
MOST_TAXED = Decimal("1.3")


@dataclass(frozen=True)
class Sums:
    #: With its carriage, and before any deposit is deducted.
    net: Decimal
    #: Its lines that have an amount, net of tax and of a discount on the whole. Empty if they do not make the net.
    items: Sequence[Item] = ()
    #: What it charges for carriage outside its lines.
    carriage: Decimal = ZERO
    #: Why its lines, though read, cannot be used.
    fault: str | None = None

    @property
    def slack(self) -> Decimal:
        return max(_ROUNDING, len(self.items) * CENT / 2)


def sum_in(text: object) -> Decimal:
    with suppress(ArithmeticError):
        return abs(found) if (found := Decimal(str(text))).is_finite() else ZERO
    return ZERO


def worth(items: Sequence[Item]) -> Decimal:
    return sum((item.amount or ZERO for item in items), ZERO)


def sums_of(total: Decimal, document: Document | None) -> Sums:
    fields = document.fields if document else {}
    tax, carriage, prepaid = (sum_in(fields.get(name)) for name in ("tax", "carriage", "prepaid"))
    # Carriage may stand between the net and the tax, and tax that is withheld after both.
    net = max(sum_in(fields.get("net")), total - tax if "tax" in fields else ZERO) or total
    if total > (net + carriage) * MOST_TAXED and "tax" not in fields:
        net = total
    items = [item for item in map(Item, document.lines if document else ()) if item.amount]
    if not items:
        return Sums(net, carriage=carriage)
    if worth(items) < 0:
        items = [_turned(item) for item in items]
    listed, slack = worth(items), Sums(net, items).slack

    def makes(wanted: Decimal) -> bool:
        return abs(listed - wanted) <= slack

    if makes(net):
        is_apart = listed + carriage <= total - tax and not any(item.is_charge for item in items)
        return Sums(net + carriage, items, carriage) if is_apart else Sums(net, items)
    if makes(net - carriage):
        return Sums(net, items, carriage)
    if prepaid and total and (makes(net + prepaid) or makes(net + prepaid * net / total)):
        return Sums(listed, items)
    # Carriage within the net may be more than a discount on the whole, and so hide it.
    goods = net - carriage if net >= total - tax else net
    is_discounted = listed > goods and any(makes(sum_in(fields.get(name))) for name in ("subtotal", "net"))
    if listed and (is_discounted or (net < total and makes(total))):
        apart = carriage if is_discounted and carriage < net else ZERO
        return Sums(net, [_scaled(item, (net - apart) / listed) for item in items], apart)
    return Sums(net, carriage=carriage, fault=f"Its lines add up to {listed:.2f}, and it asks {net:.2f} before tax")


def _scaled(item: Item, ratio: Decimal) -> Item:
    return _with(item, {"amount": f"{(item.amount or 0) * ratio:.2f}"})


def _turned(item: Item) -> Item:
    """A credit note may print its amounts as negative, with or without its quantities."""
    amount = -(item.amount or ZERO)
    quantity = {"quantity": f"{item.quantity.copy_sign(amount):f}"} if item.quantity else {}
    return _with(item, {"amount": f"{amount:f}", **quantity})


def _with(item: Item, cells: Mapping[str, str]) -> Item:
    return Item({name: text for name, text in item.row.items() if name != "unit_price"} | dict(cells))
