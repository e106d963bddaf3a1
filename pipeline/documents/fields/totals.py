"""Reads a document's total, net and tax, and checks that they and the line items add up."""

import re
from collections.abc import Sequence
from decimal import Decimal

from pipeline.documents.fields.amount_due import read_amount_due
from pipeline.documents.fields.arithmetic import CENT, Proof, Sums
from pipeline.documents.fields.candidates import PossibleTotal, choose, find_candidates, larger_than, rival_of
from pipeline.documents.fields.captions import FigureRole, names_carriage
from pipeline.documents.fields.draft import Draft
from pipeline.documents.fields.figures import Figure, find_figures
from pipeline.documents.fields.numbers import plain
from pipeline.documents.fields.offsets import as_an_account, set_apart
from pipeline.documents.fields.paper import Paper
from pipeline.documents.fields.table import Table
from pipeline.documents.fields.terms import early_rates
from pipeline.documents.fields.vocabulary import MULTIPLIERS

_REST_OF_A_NUMBER = re.compile(rf"[.,] \d\d$|(?:{MULTIPLIERS.replace(' ', '|')})(?![a-z])")


def read_totals(paper: Paper, table: Table, draft: Draft) -> Figure | None:
    found = Sums(find_figures(paper, table), _rates(paper), table.sums())
    parted = set_apart(found, early_rates(paper)) if draft.uses("sums") else as_an_account(found)
    sums, figures = parted.own, parted.own.figures
    candidates = find_candidates(sums, duties=draft.uses("duties"))
    if not candidates:
        return None
    best = choose(candidates)
    total, size = best.figure, plain(best.figure.size)
    _fill(draft, best, figures)
    if not total.number.sure:
        written = total.number.span.text
        draft.doubt(
            "number_format", f"{written} may have a decimal or a thousands mark. Set decimal_mark for this sender."
        )
    adds_up = _check_lines(draft, table, sums, best)
    confirmed = adds_up or best.proof is not None
    if draft.uses("sums") and not draft.uses("duties"):
        _fill_net_and_carriage(draft, sums, best, adds_up=adds_up)
    repeated = sum(figure.size == total.size for figure in figures) > 1
    if rival := rival_of(best, candidates, sums):
        draft.doubt("total", f"The document gives both {size} and {plain(rival.size)} as its total.")
    elif fault := _contradiction(best, sums):
        draft.doubt("totals_add_up", fault)
    elif larger := larger_than(best, figures, confirmed=confirmed):
        draft.doubt("total", f"The total seems to be {size}, but nothing explains the larger {plain(larger.size)}.")
    elif added := _added_to_a_finished_total(best, sums):
        draft.doubt("total", f"The total {size} includes {plain(added.size)}, which may be owed on another invoice.")
    elif best.proof:
        draft.passed("totals_add_up")
    elif not (confirmed or best.named) or (total.role is FigureRole.NET and draft.uses("bill") and sums.rates):
        draft.doubt("total", f"No caption says that {size} is the total, and nothing shows it.")
    elif not confirmed and _may_be_a_fragment(paper, total):
        draft.doubt("total", f"{size} may be only a part of the total as it is written.")
    elif not (confirmed or repeated) and total.number.span.cell.medium == "scan":
        draft.doubt("total", "The total was read from a scan, and nothing adds up to it.")
    elif not confirmed and "current" not in total.words and parted.may_hold_an_earlier_balance(total):
        draft.doubt("total", f"Nothing shows whether the total {size} includes the earlier balance.")
    if draft.uses("sums"):
        read_amount_due(paper, table, draft, parted, best)
    return total


def _added_to_a_finished_total(best: PossibleTotal, sums: Sums) -> Figure | None:
    """What has no caption that we know, and comes on top of a total with its tax, may be an earlier balance."""
    proof = best.proof or Proof()
    added = next((step for step in proof.steps if step.role is None), None)
    if added is None or proof.base is None or proof.base.size > best.figure.size:
        return None
    taxes = [step for step in proof.steps if step.role is FigureRole.TAX]
    is_finished = (
        proof.base.role in (FigureRole.TOTAL, FigureRole.GROSS)
        and not taxes
        and not sums.is_a_share(added.size, proof.base.size)
    )
    return added if is_finished or (taxes and taxes[-1].row < added.row and added.size * 4 > proof.base.size) else None


def _what_follows(paper: Paper, total: Figure) -> str:
    """The rest of its cell, or else the next cell, folded."""
    span = total.number.span
    rest = span.cell.folded[span.end :].strip()
    return rest or next((cell.folded for cell in paper.layout.right_of(span.cell)), "")


def _may_be_a_fragment(paper: Paper, total: Figure) -> bool:
    """As is the 12 of "12 million", or the 50 of a form that has a column for the cents."""
    cell = total.number.span.cell
    left = next((other.text for other in paper.layout.left_of(cell)), "")
    is_cents = len(cell.text) == 2 and cell.text.isdigit() and left[-1:].isdigit()
    return is_cents or _REST_OF_A_NUMBER.match(_what_follows(paper, total)) is not None


def _rates(paper: Paper) -> set[Decimal]:
    """The percentages that may be rates of tax."""
    numbers = (number for cell in paper.layout.cells() if "%" in cell.text for number in paper.numbers.in_cell(cell))
    return {abs(number.value) for number in numbers if number.unit == "%" and 0 < abs(number.value) < 30}


def _fill(draft: Draft, best: PossibleTotal, figures: Sequence[Figure]) -> None:
    proof = best.proof or Proof()
    clear = {figure.role: figure for figure in figures if figure.clear and figure.number.looks_like_money}
    stated, tax = clear.get(FigureRole.NET) or clear.get(FigureRole.SUBTOTAL), clear.get(FigureRole.TAX)
    found = {"total": best.figure, "net": proof.net}
    is_taxed = bool(tax and tax.size)
    # Figures that do not add up go to a person, who needs to see them.
    if stated and (not best.proof if is_taxed else stated.size == best.figure.size):
        found |= {"net": stated, "tax": tax}
    elif not proof.net:
        taxed_next = proof.base and proof.base.role is FigureRole.NET and proof.steps[0].role is FigureRole.TAX
        found["net" if taxed_next else "subtotal"] = proof.base
    sign = best.figure.number.value
    for name, figure in found.items():
        if figure:
            draft.fields[name] = figure.number.span.value(plain(figure.size.copy_sign(sign)))
    if proof.taxes:
        draft.fields["tax"] = proof.taxes[0].number.span.value(plain(proof.tax.copy_sign(sign)))


def _fill_net_and_carriage(draft: Draft, sums: Sums, best: PossibleTotal, *, adds_up: bool) -> None:
    """The net where none is printed as such, and the carriage that stands among the sums."""
    total, proof = best.figure, best.proof or Proof()
    steps = (*proof.steps, *(sums.steps_from_lines(proof.net or total) or ()))
    if proof.net and not sums.line_sums:
        steps += (sums.prove(proof.net) or Proof()).steps
    charges = (step for step in dict.fromkeys(steps) if step.role is FigureRole.CHARGE)
    carriage = [step for step in charges if names_carriage(step.caption)]
    if carriage:
        charged = sum((step.size for step in carriage), Decimal(0))
        draft.fields["carriage"] = carriage[0].number.span.value(plain(charged.copy_sign(total.number.value)))
    if "net" in draft.fields or (
        not proof.taxes and any(each.role is FigureRole.TAX and each.size for each in sums.figures)
    ):
        return
    net = total.size - proof.tax
    above = (
        each for each in sums.figures if each.role in (FigureRole.SUBTOTAL, FigureRole.TOTAL) and each.row < total.row
    )
    printed = next((each for each in above if each.size == net and adds_up and "including" not in total.words), None)
    # An acknowledgement's lines are checked against its net, and it seldom has tax in its total without saying so.
    if draft.spec.notice or printed or (carriage and proof.taxes):
        draft.fields["net"] = (printed or total).number.span.value(plain(net.copy_sign(total.number.value)))


def _contradiction(best: PossibleTotal, sums: Sums) -> str | None:
    """Where a net or a tax is stated, the total must follow from it."""
    total, proof, size = best.figure, best.proof or Proof(), plain(best.figure.size)
    clear = [figure for figure in sums.figures if figure.clear and figure.size and figure.number.looks_like_money]
    nets = [figure.size for figure in clear if figure.role in (FigureRole.NET, FigureRole.SUBTOTAL)]
    taxes = [figure for figure in clear if figure.role is FigureRole.TAX]
    fitting = {total.size, total.size - proof.tax, *best.parts}
    if nets and taxes and not best.proof:
        return f"The net {plain(nets[-1])} and the tax {plain(taxes[-1].size)} do not add up to the total {size}."
    if (
        nets
        and fitting.isdisjoint((*nets, sum(nets), sum(set(nets))))
        and not (best.proof and set(nets) & set(sums.line_sums))
    ):
        return f"Nothing explains the step from {plain(nets[-1])} to the total {size}."
    unplaced = [tax for tax in taxes if not best.proof or (tax.row > total.row and not proof.taxes)]
    if (
        unplaced
        and total.role in (FigureRole.TOTAL, FigureRole.AMOUNT, FigureRole.NET, FigureRole.SUBTOTAL)
        and unplaced[-1].size != total.size
    ):
        return f"Nothing shows whether the total {size} includes the tax of {plain(unplaced[-1].size)}."
    return None


def _check_lines(draft: Draft, table: Table, sums: Sums, best: PossibleTotal) -> bool:
    """Whether the line items lead to the total."""
    if not sums.line_sums:
        return sums.closes_a_column(best.figure)
    proof, slack = best.proof or Proof(), CENT * max(1, len(table.lines) // 2)

    def is_their_sum(size: Decimal) -> bool:
        return any(abs(size - line_sum) <= slack for line_sum in sums.line_sums)

    targets = [figure for figure in (best.figure, proof.net, proof.base) if figure]
    if is_their_sum(best.figure.size - proof.tax) or any(
        is_their_sum(target.size) or sums.steps_from_lines(target) for target in targets
    ):
        draft.passed("lines_add_up")
        return True
    # Where net and tax confirm the total, a table that we could not read whole is no reason to stop the document.
    whole = not table.ragged and all(line.multiplies_out() or "unit_price" not in line.numbers for line in table.lines)
    subtotalled = any(
        is_their_sum(figure.size)
        for figure in sums.figures
        if figure.role in (FigureRole.SUBTOTAL, FigureRole.NET, FigureRole.TOTAL)
    )
    doubtful = not best.proof or (whole and not subtotalled and draft.uses("bill"))
    # A customs entry lists the goods' values, and charges only the duty on them.
    report = draft.doubt if doubtful and not draft.uses("duties") else draft.flag
    report(
        "lines_add_up", f"The line items add up to {plain(sums.line_sums[0])}, which is neither the net nor the total."
    )
    return False
