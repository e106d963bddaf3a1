"""Reads whether a lab report says pass or fail."""

from functools import partial

from pipeline.extraction.fields.draft import Draft
from pipeline.extraction.fields.paper import Paper
from pipeline.layout import Cell, Label, Span, lexicon

#: A result in a table's cell is a word or two. More is a sentence, such as the key to the table.
_SHORT = 12


def read_result(paper: Paper, draft: Draft, table_rows: set[int]) -> None:
    form = paper.form
    # Over a column, "Verdict" speaks of each test and not of the whole.
    labels = [
        label for label in form.labels("result") if form.leads(label) and not _heads_a_column(paper, label, table_rows)
    ]
    stated = [found for label in labels if (found := form.value_of(label, partial(_outcome_at, paper)))]
    tests = [found for cell in paper.layout.cells() if (found := _outcome_of(paper, cell))]
    overall = stated or [found for found in tests if "fail" in found.kinds] or tests
    if not overall:
        draft.flag("result", "The report states no pass or fail.")
        return
    outcomes = {kind for found in overall for kind in found.kinds}
    if "open" in outcomes or (outcomes == {"pass"} and any("open" in found.kinds for found in tests)):
        draft.doubt("result", "Some of the report's results are still open.")
    elif len(outcomes) > 1 or (outcomes == {"pass"} and any("fail" in found.kinds for found in tests)):
        draft.doubt("result", "The report says both pass and fail.")
    else:
        draft.fields["result"] = overall[0].span.value(outcomes.pop())


def _heads_a_column(paper: Paper, label: Label, table_rows: set[int]) -> bool:
    row = label.cell.row
    cells = paper.layout.rows[row]
    alone = " " not in label.cell.text and not label.cell.text.endswith(":")
    return row in table_rows or (alone and len(cells) > (1 if label.cell is cells[-1] else 2))


def _outcome_at(paper: Paper, place: Span) -> Label | None:
    """A sentence with any failure in it is a failure, and one with some other denial in it is left to a person."""
    words = [label for label in lexicon("results").find(place.cell) if label.start >= place.start]
    cell = place.cell
    # A sentence may take three lines.
    while len(cell.text) > 45 and not cell.text.endswith(".") and cell.row < place.cell.row + 2:
        if (following := paper.layout.below(cell, reach=0.9)) is None:
            break
        cell = following
        words += lexicon("results").find(cell)
    found = [label for label in words if "denial" not in label.kinds]
    failure = next((label for label in found if "fail" in label.kinds), None)
    if found and len(found) < len(words) and words[0] is not failure:
        return found[0]._replace(kinds=frozenset(("open",)))
    return failure or next(iter(found), None)


def _outcome_of(paper: Paper, cell: Cell) -> Label | None:
    labels = [label for label in paper.form.labels_in(cell) if "any_result" in label.kinds and label.start == 0]
    if labels:
        rest = paper.form.rest_of(labels[0])
        return _outcome_at(paper, rest) if rest.text and ":" in cell.text else None
    found = lexicon("results").find(cell)
    if (
        len(found) != 1
        or "denial" in found[0].kinds
        or len(cell.text) - (found[0].end - found[0].start) > _SHORT
        or "=" in cell.text
    ):
        return None
    heading = "/" in found[0].span.text or " or " in found[0].span.text
    return None if heading or not (found[0].start < 2 or found[0].span.text.isupper()) else found[0]
