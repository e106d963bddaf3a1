"""Reads whether a lab report says pass or fail. A pass counts only if nothing in the report speaks against it."""

import re
from collections.abc import Iterator
from functools import partial

from pipeline.documents.fields.draft import Draft
from pipeline.documents.fields.paper import Paper
from pipeline.documents.layout import Cell, FieldLabel, Span, lexicon

#: A result in a table's cell has at most this many other characters. More make a sentence.
_SHORT = 12
_NOT_TESTED = re.compile(r"n/?a|-*|/")


def read_result(paper: Paper, draft: Draft, table_rows: set[int]) -> None:
    form = paper.form
    labels = [
        label for label in form.labels("result") if form.leads(label) and not _heads_a_column(paper, label, table_rows)
    ]
    stated = [found for label in labels if (found := form.value_of(label, partial(_outcome_at, paper)))]
    said = [found for cell in paper.layout.cells() if (found := _outcome_of(cell))]
    tests = [found for found in said if _is_a_test(paper, found)]
    # A table's "Fail" beats its "Pass", but small print about failures says nothing of this sample.
    overall = stated or [found for found in tests if "fail" in found.kinds] or tests
    if not overall:
        draft.flag("result", "The report states no pass or fail.")
        return
    outcomes = {kind for found in overall for kind in found.kinds}
    if outcomes == {"pass"}:
        outcomes |= {kind for found in (tests if stated else said) for kind in found.kinds}
        if not stated and any(_unknown_results(paper, tests)):
            outcomes.add("open")
    if "open" in outcomes:
        draft.doubt("result", "Some of the report's results are open, or are worded in a way that we do not know.")
    elif len(outcomes) > 1:
        draft.doubt("result", "The report says both pass and fail.")
    else:
        draft.fields["result"] = overall[0].span.value(outcomes.pop())


def _heads_a_column(paper: Paper, label: FieldLabel, table_rows: set[int]) -> bool:
    """Over a column, "Verdict" speaks of each test and not of the whole."""
    cells = paper.layout.rows[label.cell.row]
    alone = " " not in label.cell.text and not label.cell.text.endswith(":")
    return label.cell.row in table_rows or (alone and len(cells) > (1 if label.cell is cells[-1] else 2))


def _outcome_at(paper: Paper, place: Span) -> FieldLabel | None:
    """The outcome in the sentence that starts here, which may take three lines."""
    cell: Cell | None = place.cell
    words: list[FieldLabel] = []
    while cell and cell.row <= place.cell.row + 2:
        words += [word for word in lexicon("results").find(cell) if cell is not place.cell or word.start >= place.start]
        cell = paper.layout.below(cell, reach=0.9) if len(cell.text) > 45 and not cell.text.endswith(".") else None
    return _outcome_among(words)


def _outcome_of(cell: Cell) -> FieldLabel | None:
    """None for a key to the table, for a heading such as "Pass/Fail", and for a requirement such as "No failure"."""
    words = lexicon("results").find(cell)
    if "=" in cell.text or any(re.search(r"/| or ", word.span.text) for word in words):
        return None
    no_failure = [word.kinds for word in words] == [{"denial"}, {"fail"}]
    return None if no_failure else _outcome_among(words)


def _outcome_among(words: list[FieldLabel]) -> FieldLabel | None:
    """Any failure makes a failure, and some other denial leaves it to a person."""
    found = [word for word in words if "denial" not in word.kinds]
    failure = next((word for word in found if "fail" in word.kinds), None)
    if found and len(found) < len(words) and words[0] is not failure:
        return found[0]._replace(kinds=frozenset(("open",)))
    return failure or next(iter(found), None)


def _is_a_test(paper: Paper, found: FieldLabel) -> bool:
    labelled = any("any_result" in label.kinds and label.start == 0 for label in paper.form.labels_in(found.cell))
    return (labelled and ":" in found.cell.text) or len(found.cell.text) - (found.end - found.start) <= _SHORT


def _unknown_results(paper: Paper, tests: list[FieldLabel]) -> Iterator[Cell]:
    """What else stands in a column of passes, under its heading."""
    layout, known = paper.layout, {found.cell for found in tests}
    for cell in known:
        above = layout.above(cell)
        heads = above is None or not any(re.search(r"\d", other.text) for other in layout.rows[above.row])
        for other in (layout.below(cell), None if heads else above):
            alike = other is not None and len(layout.rows[other.row]) == len(layout.rows[cell.row]) > 1
            if other and alike and other not in known and not _NOT_TESTED.fullmatch(other.folded):
                yield other
