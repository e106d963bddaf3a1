"""How an order, a lot or a shipment stands: its stage, and how much is dispatched and billed."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from handlers.kit import Event, Extent, History, Record, State, extent_of, item_of
from handlers.procurement import _ceiling
from handlers.procurement._billed import billed_by, is_charge
from handlers.procurement._progress import Progress, has_all_come, progress_of
from handlers.procurement._sums import ZERO


def state_of(history: History) -> State | None:
    record, progress = history.record, progress_of(history)
    if not (record.lines or progress.stage or _ceiling.has_amount(record)):
        return None
    bills = _ceiling.without_deposits(_ceiling.bills_on(record, history.events))
    billed = _billed_by_line(record, bills) if record.lines else _billed_in_all(record, bills)
    sent, has_come = _dispatched(history, progress), has_all_come(record) and bool(record.lines)
    lines = {number: {"dispatched": quantity} for number, quantity in sent.items()}
    return replace(
        billed,
        stage=("complete" if billed.billed == "all" else "received") if has_come else _stage(history, progress),
        promised=None if has_come else max((each.day for each in progress.promises), default=None),
        dispatched=_extent(history, progress, sent),
        lines=lines | {number: {**lines.get(number, {}), **own} for number, own in (billed.lines or {}).items()},
    )


def _billed_by_line(order: Record, bills: Sequence[Event]) -> State:
    """Net of tax, as the lines are. What is billed for goods that several lines have fills them in their order."""
    invoice = next((each for each in reversed(bills) if each.name == _ceiling.INVOICE), None)
    if invoice is None:
        return State(billed="none")
    found, goods = billed_by(bills, order, invoice), [line for line in order.lines if not is_charge(line)]
    left, last = dict(found.quantities), {item_of(line): line for line in goods}
    taken = {}
    for line in goods:
        rest = left.get(item_of(line), ZERO)
        taken[line.number] = rest if line is last[item_of(line)] else min(rest, line.quantity)
        left[item_of(line)] = rest - taken[line.number]
    extent = extent_of([(taken[line.number], line.quantity) for line in goods])
    if extent != "all" and found.unplaced:
        worth = sum(line.quantity * line.unit_price for line in goods if line.unit_price)
        extent = "all" if 0 < worth <= found.goods else "part"
    lines = {number: {"billed": quantity} for number, quantity in taken.items() if quantity}
    return State(billed=extent, billed_amount=round(found.goods + found.carriage, 2), lines=lines)


def _billed_in_all(order: Record, bills: Sequence[Event]) -> State:
    """With tax, as a record's `amount` is."""
    amount = _ceiling.amount_of(order) if _ceiling.has_amount(order) else None
    currency = order.attribute("currency").upper() or (bills[0].payload.get("currency") if bills else None)
    total = sum((_ceiling.total_on(order, each) for each in bills if each.payload.get("currency") == currency), ZERO)
    extent = extent_of([(total, amount)]) if amount else None
    return State(ordered=amount, currency=currency, billed=extent, billed_amount=total or None)


def _stage(history: History, progress: Progress) -> str:
    if any(line.received for line in history.record.lines) and not progress.is_rejected:
        return "partly_received"
    return progress.stage or "ordered"


def _dispatched(history: History, progress: Progress) -> dict[str, Decimal]:
    """By line, where it is known: all of it, what despatch notes list, or at least what was received."""
    lines = history.record.lines
    if progress.left == "all":
        return {line.number: line.quantity for line in lines}
    known = {line.number: max(progress.listed.get(line.number, ZERO), line.received or Decimal()) for line in lines}
    return {number: quantity for number, quantity in known.items() if quantity}


def _extent(history: History, progress: Progress, sent: dict[str, Decimal]) -> Extent:
    lines = history.record.lines
    if lines and all(sent.get(line.number, 0) >= line.quantity for line in lines):
        return "all"
    return "part" if sent else progress.left
