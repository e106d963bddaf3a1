"""Reads the rows between line items: more of a description, a code, a day, or the order that the items are for."""

import re
from collections.abc import Sequence

from pipeline.documents.fields.dates import dates_in
from pipeline.documents.fields.days import DAYS, first_clause, kind_of_day, tells_a_time, without_the_week
from pipeline.documents.fields.lines import Line, is_a_code, joined
from pipeline.documents.fields.paper import Paper
from pipeline.documents.fields.references import identifiers_of
from pipeline.documents.layout import Cell, FieldLabel, Span, identifier_at, lexicon
from pipeline.documents.purposes import Purpose
from pipeline.item.fields import Value

_PARTING = re.compile(r"(?:[ .:#=-]|\([^()]{0,20}\))*")
_STARTS_A_NOTE = re.compile(r"(?:^|[,;|/(·-] ?|\d\S* )$")
_ORDERS = frozenset((*Purpose.ORDER.labels("number", "title", "name"), "your_reference"))
_CODES = ("customer_code", "code")


def order_in(paper: Paper, cells: Sequence[Cell]) -> Value | None:
    """The buyer's order that a row names. A bare "Order" may be the seller's own, so it must be a record."""
    labels = [
        label
        for cell in cells
        for label in paper.form.labels_in(cell)
        if label.kinds & _ORDERS and (paper.form.leads(label) or len(label.span.text.split()) > 1)
    ]
    found = [(label, span) for label in labels[:4] for span in identifiers_of(paper, [label])]
    found = [(label, span) for label, span in found if span.cell.row == label.cell.row]
    firm = [span for label, span in found if "your_reference" not in label.kinds and _is_the_buyers(label)]
    if len({span.text for span in firm}) == 1:
        return firm[0].value()
    return next((span.value() for _, span in found if paper.context.is_record(span.text)), None)


def _is_the_buyers(label: FieldLabel) -> bool:
    words = lexicon("columns").find(Cell.of(label.span.text))
    return any("buyers" in word.kinds for word in words) or bool(re.match(r"(?i)p\.?o\b|purchase", label.span.text))


def note_in(paper: Paper, line: Line, cells: Sequence[Cell]) -> Line:
    """A row under an item, with its labelled values in their own columns. `line` is the row as it stands."""
    note, rest, is_labelled = Line(line.row), list[Span](), False
    for place, cell in enumerate(cells):
        if rest and rest[-1].cell is cell:
            rest.pop()
            continue
        words, taken = _take(note, cell, cells[place + 1] if place + 1 < len(cells) else None)
        is_labelled |= words != cell.whole()
        rest += [span for span in (words, taken and taken.whole()) if span and span.text]
    if not is_labelled:
        return _unlabelled(paper, line, cells)
    for span in (span for span in rest if any(map(str.isalpha, span.text))):
        note.texts["description"] = joined(note.texts.get("description"), span.value())
    note.is_a_note = True
    return note


def _unlabelled(paper: Paper, line: Line, cells: Sequence[Cell]) -> Line:
    """A part of the item's quantity with its day, or how many are to follow."""
    text = " ".join(cell.text for cell in cells)
    numbers = [number for cell in cells for number in paper.numbers.in_cell(cell)]
    if len(text) > 40 or line.days or line.has_a_code():
        return line
    days = [written.span for cell in cells for written in dates_in(cell)]
    if len(days) == 1 and not re.search(r"[^\W\d]{4}", text.replace(days[0].text, "")):
        return Line(line.row, days={"delivery_date" if numbers else "some_date": [days[0].value()]}, is_a_note=True)
    labels = lexicon("columns").find(Cell.of(text)) if len(numbers) == 1 and not days else []
    if any("outstanding" in label.kinds for label in labels) and not numbers[0].sign:
        return Line(line.row, numbers={"outstanding": numbers[0]}, is_a_note=True)
    return line


def _take(note: Line, cell: Cell, beside: Cell | None) -> tuple[Span, Cell | None]:
    """Returns the words before the first labelled value, and the cell beside it if that held the value."""
    labels = sorted((*lexicon("notes").find(cell), *lexicon("days").find(cell)), key=lambda label: label.start)
    words, taken, end = cell.whole(), None, 0
    for label in map(without_the_week, labels[:8]):
        is_a_day_label = bool(label.kinds.intersection(DAYS))
        if label.start < end or not (is_a_day_label or _STARTS_A_NOTE.search(cell.text, 0, label.start)):
            continue
        parting = _PARTING.match(cell.text, label.end)
        place = Span(cell, parting.end() if parting else label.end, len(cell.text))
        place = place if place.text or beside is None else beside.whole()
        if (value := _keep(note, label, place)) is None:
            continue
        start = 0 if is_a_day_label and not end and len(cell.text[: label.start].split()) < 3 else label.start
        words = words._replace(end=min(words.end, len(cell.text[:start].rstrip(" ,;|/(·-"))))
        end, taken = (value.end, None) if value.cell is cell else (len(cell.text), beside)
    return words, taken


def _keep(note: Line, label: FieldLabel, place: Span) -> Span | None:
    """Returns the label's value, if it has one."""
    if label.kinds.intersection(DAYS) and tells_a_time(place):
        kind, value = kind_of_day(label.cell.text[max(label.start - 16, 0) : label.end]), first_clause(place)
        if kind and kind in DAYS:
            note.days.setdefault(kind, []).append(value.value())
        return value
    if name := next((name for name in _CODES if name in label.kinds), None):
        code = identifier_at(place) or (place if is_a_code(place.text) else None)
        if code:
            note.texts.setdefault(name, code.value())
        return code
    is_set_apart = ":" in label.cell.text[label.end :][:3] or is_a_code(place.text.partition(" ")[0].rstrip(","))
    return place._replace(end=place.start) if "aside" in label.kinds and is_set_apart else None
