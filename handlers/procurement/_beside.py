"""Lays an acknowledgement beside its order, for a reviewer."""

from dataclasses import replace

from handlers.kit import Comparison, Event, Record, match_lines, side_by_side

_COLUMNS = {"quantity": "quantity", "unit_price": "unit_price", "due_date": "delivery_date"}


def beside(action: Event, order: Record) -> Comparison | None:
    """Without a document that lists them, it has the lines that the action changes, as they would then be."""
    if rows := max((document.lines for document in action.documents), key=len, default=()):
        return side_by_side(order, match_lines(rows, order.lines))
    lines, changed = {line.number: line for line in order.lines}, dict[str, dict[str, str]]()
    for change in action.payload.get("changes", ()):
        if (line := lines.get(change.get("line"))) and (column := _COLUMNS.get(change.get("field"))):
            kept = {"order_line": line.number, "pack_size": "1", "description": line.description or line.code}
            changed.setdefault(line.number, kept)[column] = change.get("stated", "")
    named = tuple(line for line in order.lines if line.number in changed)
    return side_by_side(replace(order, lines=named), match_lines(changed.values(), named)) if named else None
