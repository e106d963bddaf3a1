"""Reads what is left to pay on a printed bill, and what was paid before."""

import re
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from pipeline.documents.fields.arithmetic import CENT
from pipeline.documents.fields.candidates import PossibleTotal
from pipeline.documents.fields.captions import FigureRole, caption_in
from pipeline.documents.fields.currencies import currency_named_by
from pipeline.documents.fields.draft import Draft
from pipeline.documents.fields.figures import Figure
from pipeline.documents.fields.numbers import plain
from pipeline.documents.fields.offsets import DEDUCTIONS, Parted, is_taken_off, subsets
from pipeline.documents.fields.paper import Paper
from pipeline.documents.fields.stamps import mark_of_payment
from pipeline.documents.fields.table import Table
from pipeline.documents.purposes import Purpose

_CONDITION = re.compile(r"\b(?:if|after|once|when|until|upon|unless|nach|sobald|apres)\b")


def read_amount_due(paper: Paper, table: Table, draft: Draft, parted: Parted, best: PossibleTotal) -> None:
    total = best.figure
    if total.number.value <= 0:
        return
    deductions = _deductions(parted, total)
    stated = _stated(parted, best)
    steps = _steps_down(parted, best)
    if not stated and steps[1:]:
        stated = steps[-1:]
    if any(offset.role is FigureRole.EARLIER for offsets in parted.closings.values() for offset in offsets):
        fault = _from_an_account(draft, parted, total, deductions, stated)
    elif stated:
        fault = _from_the_stated(paper, draft, parted, total, deductions, stated)
    else:
        fault = _from_deductions(draft, total, deductions) or _from_a_remark(paper, table, draft, parted)
    if not fault and "amount_due" not in draft.fields:
        fault = _unsettled(parted, total, steps)
    elif not fault and _may_be_a_smaller_bill(parted, best):
        fault = "Nothing shows whether the deposit was paid on this invoice, or makes its total smaller."
    if draft.purpose is not Purpose.DEMAND:
        return
    if mark := mark_of_payment(paper, table):
        # Beside a balance, "paid by card" may be about the deposit.
        if "amount_due" not in draft.fields:
            draft.fields["amount_due"] = mark.span.value(plain(total.size - total.size))
            draft.fields["prepaid"] = mark.span.value(plain(total.size))
        elif Decimal(draft.fields["amount_due"].text) > 0 and paper.is_a_stamp(mark, draft.type):
            fault = f"The invoice is marked “{mark.span.text}”, but a part of it seems to be due."
    if fault:
        draft.doubt("amount_due", fault)


def _stated(parted: Parted, best: PossibleTotal) -> list[Figure]:
    """What the document calls due, where that is not its total, a part of that or the account's balance."""
    total = best.figure
    return [
        figure
        for figure in parted.figures
        if figure.number.value != total.size and _in_one_currency(figure, total)
        if figure in parted.closings
        or (
            figure.role is FigureRole.DUE and figure.clear and _is_a_sum(figure, total) and not _is_a_part(figure, best)
        )
        if all(offset.role is not FigureRole.EARLIER for offset in parted.closings.get(figure, ()))
    ]


def _steps_down(parted: Parted, best: PossibleTotal) -> list[Figure]:
    """Whatever their captions: what is taken off straight after the total, and then the rest if it is there."""
    total = best.figure
    after = [figure for figure in parted.figures if 0 < figure.row - total.row <= 6 and _in_one_currency(figure, total)]
    steps: list[Figure] = []
    for figure in after:
        if steps and abs(total.size - _sum(steps) - figure.number.value) <= CENT:
            return [*steps, figure] if figure.role is not FigureRole.EARLY else []
        is_a_step = figure.number.value < 0 or "less" in figure.words
        if (
            is_a_step
            and figure.size
            and figure.role not in (FigureRole.EARLY, FigureRole.EARLIER, FigureRole.ROUNDING, FigureRole.ACCOUNT)
        ):
            steps.append(figure)
    own = best.proof.parts if best.proof else []
    return [
        step
        for step in steps
        if step.role in (None, FigureRole.DISCOUNT) and step not in own and step.row - total.row < 3
    ][:1]


def _unsettled(parted: Parted, total: Figure, steps: list[Figure]) -> str | None:
    if steps:
        return f"{plain(steps[0].size)} seems to come off the total, but the document does not say what is left to pay."
    balances = [
        figure for figure in parted.figures if figure.role is FigureRole.ACCOUNT and figure not in parted.closings
    ]
    if any(figure.number.value < total.size and _in_one_currency(figure, total) for figure in balances):
        return "The account's balance is less than this invoice's total, so a part of it may have been paid."
    return None


def _may_be_a_smaller_bill(parted: Parted, best: PossibleTotal) -> bool:
    """With no tax to tell them apart, a bare "Total" after a deposit reads two ways."""
    is_reckoned = best.figure not in parted.figures and not (best.proof and best.proof.tax)
    return (
        is_reckoned
        and any(
            closing.role is not FigureRole.DUE and all(offset.role is FigureRole.PAID for offset in offsets)
            for closing, offsets in parted.closings.items()
        )
        and not parted.of(FigureRole.DUE)
    )


def _is_a_sum(figure: Figure, total: Figure) -> bool:
    """The 30 of "Due: 30" is not."""
    has_cents = (
        total.number.looks_like_money and total.size.as_tuple().exponent and total.number.span.cell.medium != "sheet"
    )
    is_nothing = not figure.size and not figure.unknown_words and "due" in figure.words
    return figure.number.looks_like_money or is_nothing or not (has_cents or 0 < figure.size <= 366)


def _is_a_part(figure: Figure, best: PossibleTotal) -> bool:
    return bool(figure.size) and figure.size in best.parts


def _in_one_currency(one: Figure, other: Figure) -> bool:
    return len({currency_named_by(one), currency_named_by(other)} - {None}) < 2


def _deductions(parted: Parted, total: Figure) -> list[Figure]:
    """Without the payments that went to an earlier balance."""
    earlier = parted.of(FigureRole.EARLIER)
    return [
        figure
        for figure in parted.of(*DEDUCTIONS)
        # The rate of withholding may have a column of its own.
        if figure.number.looks_like_money or figure.size > 100 or "%" not in figure.caption
        if not (earlier and figure.role is FigureRole.PAID and "deposit" not in figure.words)
        or (figure.row > total.row and all(figure.size != each.size for each in earlier))
    ]


def _from_the_stated(
    paper: Paper, draft: Draft, parted: Parted, total: Figure, deductions: list[Figure], stated: list[Figure]
) -> str | None:
    due = min(stated, key=lambda figure: (figure not in parted.closings, figure.number.value))
    gap = total.size - due.number.value
    used = next((chosen for chosen in subsets(deductions) if abs(_sum(chosen) - gap) <= CENT), ())
    used = used or _listed_deposits(paper, parted, total, due)
    if gap < -1:
        return (
            f"The {plain(due.size)} due is more than the total {plain(total.size)}, so it may be the account's balance."
        )
    _put(draft, due, due.number.value or total.size - total.size, used)
    if not due.size and not used:
        draft.fields["prepaid"] = due.number.span.value(plain(total.size))
    steps = {total.size - _sum(chosen) for chosen in subsets(used)}
    if other := next((each for each in stated if each.size != due.size and each.size not in steps), None):
        return f"The document gives both {plain(due.number.value)} and {plain(other.number.value)} as due."
    if asked := [figure for figure in used if not is_taken_off(figure)]:
        for_a_deposit = any(paper.is_a_stamp(remark, draft.type) for remark in paper.remarks("for_a_deposit"))
        if for_a_deposit or any("due" in figure.words for figure in asked):
            return f"Nothing shows whether {plain(asked[0].size)} was paid before, or is asked for now."
    if not due.size:
        return None
    if not used and not _is_listed(gap, parted, deductions):
        return f"Nothing explains the step from the total {plain(total.size)} to the {plain(due.number.value)} due."
    # The others may be the sum of those that were used, or their parts.
    rest = [figure for figure in deductions if used and figure not in used and figure.row >= min(total.row, due.row)]
    sizes = {_sum(chosen) for chosen in subsets(used)}
    left = [figure for figure in rest if figure.clear and is_taken_off(figure) and figure.size not in sizes]
    if left and not any(_sum(chosen) in sizes for chosen in subsets(left)):
        return f"The {plain(due.number.value)} due does not allow for the {plain(left[0].size)} that is taken off."
    return None


def _listed_deposits(paper: Paper, parted: Parted, total: Figure, due: Figure) -> tuple[Figure, ...]:
    """A final invoice may list its deposit invoices under a heading, each with its own net, tax and total."""
    rows = paper.layout.rows[total.row + 1 : due.row]
    if not any("deposit" in caption_in(cell.text).words for row in rows[:30] for cell in row):
        return ()
    between = [
        each
        for each in parted.figures
        if total.row < each.row < due.row and each.role not in (FigureRole.NET, FigureRole.TAX)
    ]
    found = (chosen for chosen in subsets(between) if abs(total.size - _sum(chosen) - due.number.value) <= CENT)
    return tuple(replace(each, role=FigureRole.PAID, words=frozenset({"paid"})) for each in next(found, ()))


def _is_listed(gap: Decimal, parted: Parted, deductions: list[Figure]) -> bool:
    """Whether a discount, rounding, or a figure with a caption that we do not know makes the step."""
    others = [
        figure
        for figure in parted.figures
        if figure.role in (None, FigureRole.DISCOUNT, FigureRole.ROUNDING, FigureRole.AMOUNT, FigureRole.TAX)
    ]
    rests = {gap, *(gap - _sum(chosen) for chosen in subsets(deductions))}
    is_their_sum = any(_sum(chosen) in rests for chosen in subsets([each for each in others if is_taken_off(each)]))
    return (
        abs(gap) <= CENT
        or is_their_sum
        or any(
            figure.size in rests or (figure.role is FigureRole.ROUNDING and -figure.size in rests) for figure in others
        )
    )


def _from_deductions(draft: Draft, total: Figure, deductions: list[Figure]) -> str | None:
    whole = [figure for figure in deductions if figure.size == total.size and figure.role is FigureRole.PAID]
    if paid := next((each for each in whole if is_taken_off(each) and (each.clear or each.opens)), None):
        _put(draft, paid, total.size - total.size, [paid])
        return None
    parts = [
        figure
        for figure in deductions
        if figure.size < total.size and figure.number.looks_like_money
        if is_taken_off(figure) or "deposit" in figure.words
    ]
    if not parts:
        return None
    if not all(map(is_taken_off, parts)):
        return f"Nothing shows whether {plain(parts[0].size)} was paid before, or is asked for now."
    parts = list({figure.size: figure for figure in parts}.values())
    _put(draft, parts[0], total.size - _sum(parts), parts)
    return f"{plain(parts[0].size)} seems to come off the total, but the document does not say what is left to pay."


def _from_a_remark(paper: Paper, table: Table, draft: Draft, parted: Parted) -> str | None:
    """A sentence may speak of a deposit that no sum allows for, as "30% deposit received with thanks" does."""
    if "amount_due" in draft.fields or any(figure.words & {"deposit", "paid"} for figure in parted.figures):
        return None
    for remark in paper.remarks("part_paid"):
        numbers = paper.numbers.in_cell(remark.cell)
        is_sized = any(number.value and (number.looks_like_money or number.unit == "%") for number in numbers)
        if is_sized and remark.cell.row not in table.rows and not _CONDITION.search(remark.cell.folded, 0, remark.end):
            return f"The invoice says “{remark.span.text}”, but not what is left to pay."
    return None


def _from_an_account(
    draft: Draft, parted: Parted, total: Figure, deductions: list[Figure], stated: list[Figure]
) -> str | None:
    """The last figure is the account's balance, so only what comes off before the earlier balance is this bill's."""
    first = parted.of(FigureRole.EARLIER)[0]
    own = [
        each
        for each in deductions
        if each.row < first.row or each.role is FigureRole.WITHHELD or "deposit" in each.words
    ]
    due = total.size - _sum(own)
    if own:
        _put(draft, own[0], due, own)
    if len(own) < len(deductions):
        return "Nothing shows whether a payment is for this invoice or for the earlier balance."
    if any(figure.number.value != due for figure in stated):
        return f"The {plain(stated[0].number.value)} due is neither this invoice's nor the account's balance."
    if any(closing.number.value < due for closing in parted.closings):
        return "The account is in credit, so less than this invoice's total may be due."
    return None


def _sum(figures: Sequence[Figure]) -> Decimal:
    return sum((figure.size for figure in figures), Decimal(0))


def _put(draft: Draft, source: Figure, due: Decimal, deductions: Sequence[Figure]) -> None:
    draft.fields["amount_due"] = source.number.span.value(plain(due))
    if paid := [figure for figure in deductions if figure.role is FigureRole.PAID]:
        draft.fields["prepaid"] = paid[0].number.span.value(plain(_sum(paid)))
