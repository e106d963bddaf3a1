"""Reads whether a printed bill takes the place of an earlier one, and whether the buyer wrote it."""

from decimal import Decimal

from pipeline.documents.fields.draft import Draft
from pipeline.documents.fields.paper import Paper
from pipeline.documents.fields.references import EARLIER, identifiers_of
from pipeline.documents.fields.replaced import find_bare, find_replaced, is_small_print
from pipeline.documents.fields.table import Table
from pipeline.documents.fields.vocabulary import DENIALS
from pipeline.documents.layout import FieldLabel, lexicon
from pipeline.documents.purposes import Purpose
from pipeline.item.fields import Value

NAMES_NONE = "The invoice corrects an earlier one, but does not say which."


def read_standing(paper: Paper, table: Table, draft: Draft) -> None:
    if remark := next((each for each in paper.remarks("self_billed") if not _is_denied(paper, each)), None):
        mark_self_billed(draft, remark.span.value("true"))
    titles = [remark for remark in paper.remarks("corrective") if _is_a_heading(remark)]
    titles += [remark for remark in paper.form.kinds_stated() if "correcting" in remark.kinds]
    if draft.purpose is Purpose.DEMAND:
        _read_replaced(paper, table, draft, is_corrective=bool(titles))
    elif titles and Decimal(draft.text_of("total") or 0) > 0 and not _speaks_of_a_credit(paper):
        draft.doubt("sign", f"“{titles[0].span.text}” with a positive total may be a credit or a corrected invoice.")


def mark_self_billed(draft: Draft, value: Value) -> None:
    draft.fields["self_billed"] = value
    draft.flag("self_billed", "The buyer wrote this document on the supplier's behalf.")


def _read_replaced(paper: Paper, table: Table, draft: Draft, *, is_corrective: bool) -> None:
    said = find_replaced(paper)
    named = [each.number for each in said if each.number]
    # Under an item, the number is that of a part.
    items = range(min(table.rows, default=0), max(table.rows, default=-2) + 2)
    named = named or [number for number in find_bare(paper) if number.cell.row not in items]
    if is_corrective and not named:
        named = list(identifiers_of(paper, paper.form.labels(*EARLIER)))
    if named:
        draft.fields["replaces"] = named[0].value()
        if len({span.text for span in named}) > 1:
            draft.doubt("replaces", "The invoice names more than one that it may replace.")
    elif is_corrective or any(not is_small_print(each.label) for each in said):
        draft.doubt("replaces", NAMES_NONE)


def _is_a_heading(remark: FieldLabel) -> bool:
    """Small print may promise a corrected invoice, or tell how to ask for one."""
    before = remark.cell.folded[: remark.start].split()
    is_passive = remark.cell.folded[remark.start : remark.end].startswith(("replaced", "superseded"))
    has_an_article = before[:1] in (["a"], ["an"], ["any"], ["no"], ["eine"], ["une"], ["una"], ["een"])
    return is_passive or (len(before) < 2 and not has_an_article) or before[:2] == ["this", "is"]


def _is_denied(paper: Paper, remark: FieldLabel) -> bool:
    """As in a form's "Self-billing: no". In "Self-billing no: 17" that word stands for "number"."""
    cell = remark.cell
    answer = cell.folded[remark.end :].strip()
    if answer in ("", ":", "?"):
        answer = ":" + next((other.folded for other in paper.layout.right_of(cell)), "")
    return answer[0] in ":?" and answer[1:].strip() in DENIALS


def _speaks_of_a_credit(paper: Paper) -> bool:
    others = paper.form.labels(*Purpose.CREDIT.labels("title", "number"))
    cued = (type for cell in paper.layout.cells() for cue in lexicon("cues").find(cell) for type in cue.kinds)
    places = {(title.cell, title.start) for title in paper.remarks("corrective")}
    return any((label.cell, label.start) not in places for label in others) or any(
        type in Purpose.CREDIT.types for type in cued
    )
