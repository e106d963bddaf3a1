"""How an order, a lot or a shipment stands: its stage, and how much is dispatched and billed."""

from collections import defaultdict
from decimal import Decimal

from handlers.kit import Extent, History, State, match_lines
from handlers.procurement._progress import Progress, has_all_come, progress_of


def state_of(history: History) -> State | None:
    record, progress = history.record, progress_of(history)
    if not (record.lines or progress.stage):
        return None
    sent, has_come = _dispatched(history, progress), has_all_come(record) and bool(record.lines)
    promises = [] if has_come else progress.promises
    return State(
        stage="received" if has_come else _stage(history, progress),
        promised=max((each.day for each in promises), default=None),
        dispatched=_extent(history, progress, sent),
        lines={number: {"dispatched": quantity} for number, quantity in sent.items()},
    )


def _stage(history: History, progress: Progress) -> str:
    if any(line.received for line in history.record.lines) and not progress.is_rejected:
        return "partly_received"
    return progress.stage or "ordered"


def _dispatched(history: History, progress: Progress) -> dict[str, Decimal]:
    """By line, where it is known: all of it, what despatch notes list, or at least what was received."""
    lines = history.record.lines
    if progress.left == "all":
        return {line.number: line.quantity for line in lines}
    listed: dict[str, Decimal] = defaultdict(Decimal)
    for event in history.events:
        rows = max((each.lines for each in event.documents), key=len, default=())
        for pair in match_lines(rows, lines).pairs if event.name == "goods.dispatched" and rows and lines else ():
            listed[pair.line.number] += (pair.quantity or 0) if pair.is_sure else 0
    known = {line.number: max(listed[line.number], line.received or Decimal()) for line in lines}
    return {number: quantity for number, quantity in known.items() if quantity}


def _extent(history: History, progress: Progress, sent: dict[str, Decimal]) -> Extent:
    lines = history.record.lines
    if lines and all(sent.get(line.number, 0) >= line.quantity for line in lines):
        return "all"
    return "part" if sent else progress.left
