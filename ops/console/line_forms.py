"""The table in which a reviewer edits a document's lines, and what they sent back in it."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from handlers.kit import Item
from handlers.kit.payloads import columns_of
from ops.console.visit import Visit
from pipeline.item.dossier import Document
from pipeline.review.comparing import Beside
from pipeline.review.deciding.lists import MOST_LINES, Rows
from pipeline.review.deciding.verdict import Submission
from pipeline.review.matter import Matter

_INPUT = re.compile(r"line\.([0-9]{1,4})\.([0-9]{1,5})\.([a-z][a-z0-9_]{0,60})")
_USUAL = ("code", "description", "quantity", "unit", "unit_price", "amount")
_APART = ("order_line", "pack_size", "remove")


@dataclass(frozen=True)
class Editor:
    #: Its document's place in the item.
    place: int
    document: Document
    columns: Sequence[str]
    #: The last is blank, for one more line.
    rows: Rows
    #: The lines that an item may be given, by the value that the form sends.
    choices: Mapping[str, str]
    #: By an item's name, how it is paired when no line is chosen.
    guesses: Mapping[str, str]
    is_shared: bool
    is_open: bool

    def chosen(self, row: Mapping[str, str]) -> str:
        line = row.get("order_line", "")
        return f"{line}|{row.get('order_reference', '')}" if line and self.is_shared else line

    def guess(self, row: Mapping[str, str]) -> str:
        return self.guesses.get(Item(row).name, "Not chosen") if row and "order_line" not in row else "Not chosen"


def editors_of(matter: Matter, compared: Sequence[Beside], typed: Submission | None) -> list[Editor]:
    """After a refusal they hold what was typed, row for row."""
    sent = {each.document_id: each.lines for each in typed.amendments} if typed else {}
    editors = []
    for place, document in enumerate(matter.documents[:30]):
        own = next((each for each in compared if document.id in each.action.documents), None)
        if own and document.is_readable and len(document.lines) <= MOST_LINES and not own.action.is_part:
            editors.append(_editor(place, document, own, sent.get(document.id)))
    return editors


def _editor(place: int, document: Document, own: Beside, sent: Rows | None) -> Editor:
    rows, is_shared = list(sent or document.lines), bool(own.action.shared_with)
    choices, guesses, is_unsure = {}, {}, False
    for comparison in own.comparisons:
        reference = comparison.record.reference if is_shared else ""
        for line in comparison.record.lines:
            label = f"{reference} line {line.number}: {line.code} {line.description}".strip()
            choices[f"{line.number}|{reference}" if is_shared else line.number] = label[0].upper() + label[1:]
        for row in comparison.rows:
            is_unsure |= "line" in row.differs
            if row.pair:
                how = "Matched" if row.pair.is_sure else "Not confirmed"
                guesses[row.pair.item.name] = " ".join(f"{how}: {reference} line {row.pair.line.number}".split())
    usual = (*_USUAL, "order_reference") if is_shared else _USUAL
    columns = [*(name for name in columns_of(rows, usual) if name not in _APART), "pack_size"]
    rows += [{}] if not rows or any(rows[-1].values()) else []
    is_open = rows[:-1] != document.lines or (own.action.waits and (is_unsure or not document.lines))
    return Editor(place, document, columns, rows, choices, guesses, is_shared, is_open)


def lines_in(visit: Visit) -> dict[str, tuple[dict[str, str], ...]]:
    """By document."""
    tables: dict[str, dict[int, dict[str, str]]] = defaultdict(lambda: defaultdict(dict))
    for name in visit.given:
        if named := _INPUT.fullmatch(name):
            tables[named[1]][int(named[2])][named[3]] = visit.text(name)
    return {
        visit.text(f"lines.{place}"): tuple(_row(rows[at]) for at in sorted(rows)) for place, rows in tables.items()
    }


def _row(cells: Mapping[str, str]) -> dict[str, str]:
    line, _, reference = cells.get("order_line", "").partition("|")
    row = {**cells, "order_line": line, **({"order_reference": reference} if reference else {})}
    return {name: text for name, text in row.items() if text.strip()}
