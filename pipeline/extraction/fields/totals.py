"""Picks a document's total, net and tax, by their captions and by what adds up."""

from dataclasses import dataclass
from decimal import Decimal

from pipeline.extraction.fields.arithmetic import CENT, Proof, Sums
from pipeline.extraction.fields.captions import Role
from pipeline.extraction.fields.currencies import currency_named_by
from pipeline.extraction.fields.draft import BILLS, Draft
from pipeline.extraction.fields.figures import Figure, find_figures
from pipeline.extraction.fields.numbers import plain
from pipeline.extraction.fields.paper import Paper
from pipeline.extraction.fields.table import Table
from pipeline.reading import Value

_WEIGHTS = {
    Role.GROSS: 3.0,
    Role.TOTAL: 2.5,
    Role.DUE: 2.0,
    Role.AMOUNT: 1.0,
    Role.PAID: 0.5,
    Role.NET: 0.4,
    Role.SUBTOTAL: 0.3,
    Role.CHARGE: 0.2,
}
_MOST_FIGURES, _MOST_CANDIDATES = 300, 16


@dataclass(frozen=True)
class _Candidate:
    figure: Figure
    weight: float
    proof: Proof | None


def read_totals(paper: Paper, table: Table, draft: Draft) -> Figure | None:
    figures = find_figures(paper, table.rows)
    if len(figures) > _MOST_FIGURES:
        figures = figures[: _MOST_FIGURES // 2] + figures[-_MOST_FIGURES // 2 :]
    rates = {
        abs(number.value)
        for cell in paper.layout.cells()
        if "%" in cell.text
        for number in paper.numbers.in_cell(cell)
        if number.unit == "%"
    }
    sums = Sums(figures, {rate for rate in rates if 0 < rate < 30}, table.sums())
    candidates = _candidates(sums, table, draft.type)
    if not candidates:
        return None
    best = _choose(candidates)
    total, proof = best.figure, best.proof
    draft.fields["total"] = _value(total, total)
    _fill_parts(draft, best, figures)
    if not total.number.sure:
        draft.doubt(
            "number_format",
            f"{total.number.span.text} may have a decimal or a thousands mark. Set decimal_mark for this sender.",
        )
    lines_agree = _check_lines(draft, table, sums, best)
    if rival := _rival(best, candidates, sums):
        draft.doubt("total", f"The document gives both {plain(total.size)} and {plain(rival.size)} as its total.")
    elif proof:
        draft.passed("totals_add_up")
    elif fault := _contradiction(total, figures):
        draft.doubt("totals_add_up", fault)
    elif not lines_agree and best.weight < 1.5:
        draft.doubt("total", f"No caption says that {plain(total.size)} is the total, and nothing adds up to it.")
    elif (
        not lines_agree
        and total.number.span.cell.medium == "scan"
        and sum(figure.size == total.size for figure in figures) < 2
    ):
        draft.doubt("total", "The total was read from a scan, and nothing adds up to it.")
    return total


def _candidates(sums: Sums, table: Table, type: str | None) -> list[_Candidate]:
    """The best caption of each value that may be the total."""
    weighed = [(_weight(figure, type), figure) for figure in sums.figures if figure.role]
    by_size: dict[Decimal, list[tuple[float, Figure]]] = {}
    for weight, figure in sorted(weighed, key=lambda pair: (-pair[0], -pair[1].row)):
        if weight > 0:
            by_size.setdefault(figure.size, []).append((weight, figure))
    if len(by_size) > 1 and any(group[0][0] >= 1.5 for size, group in by_size.items() if size):
        by_size.pop(Decimal(0), None)
    candidates = []
    for group in list(by_size.values())[:_MOST_CANDIDATES]:
        weight, figure = group[0]
        proof = next(filter(None, (sums.prove(other) for _, other in group[:3])), None) if weight >= 0.5 else None
        if figure.role is Role.PAID and any(
            other[0][0] >= 1.5 for other in by_size.values() if other is not group and other[0][1].size
        ):
            continue
        candidates.append(_Candidate(figure, weight + (0.25 if figure.size in table.sums() else 0), proof))
    return candidates


def _weight(figure: Figure, type: str | None) -> float:
    weight = _WEIGHTS.get(figure.role, 0) if figure.role else 0
    # "Total duty and tax" is what a customs entry charges, and "Total freight" may be all that a forwarder does.
    if figure.sums_up and type == "customs_declaration" and figure.role in (Role.CHARGE, Role.TAX):
        weight = 1.6
    elif figure.sums_up and figure.role in (Role.CHARGE, Role.PAID):
        weight = 1.4
    if not figure.number.looks_like_money and figure.number.span.cell.medium != "sheet":
        weight -= 0.9
    return weight - 0.25 * figure.strange


def _choose(candidates: list[_Candidate]) -> _Candidate:
    """A figure that goes into another's sum is not the total. Of those that add up, the largest holds the others."""
    named = [found for found in candidates if found.weight >= 1.5]
    # Any three figures of which two make the third can be read the wrong way round, so a weak caption may only add.
    ceiling = max((found.figure.size for found in named), default=Decimal(0))
    proven = [
        found
        for found in candidates
        if found.proof
        and (
            found in named
            or (found.figure.size > ceiling and (not named or any(part.size == ceiling for part in found.proof.parts)))
        )
    ]
    parts = {
        part.size for found in proven if found.proof for part in found.proof.parts if part.size != found.figure.size
    }
    if whole := [found for found in proven if found.figure.size not in parts]:
        first = currency_named_by(min(whole, key=lambda found: found.figure.row).figure)
        same = [found for found in whole if first is None or currency_named_by(found.figure) in (first, None)]
        return max(same, key=lambda found: found.figure.size)
    return max(candidates, key=lambda found: (found.weight, found.figure.size))


def _rival(best: _Candidate, candidates: list[_Candidate], sums: Sums) -> Figure | None:
    """Another figure that is clearly called the total, and that nothing explains."""
    total, currency = best.figure, currency_named_by(best.figure)
    parts = {part.size for part in best.proof.parts} if best.proof else set()
    between = [figure.size for figure in sums.figures if figure.role in (Role.PAID, Role.DISCOUNT, Role.ROUNDING)][:20]
    paid = [figure.size for figure in sums.figures if figure.role is Role.PAID]
    explained = {*between, sum(paid), sum(set(paid)), *(abs(one - other) for one in paid[:6] for other in paid[:6])}
    for found in candidates:
        other = found.figure
        if found is best or found.weight < 1.7 or other.size in parts or abs(other.size - total.size) <= CENT:
            continue
        if None not in (currency, currency_named_by(other)) and currency != currency_named_by(other):
            if found.proof and best.proof and found.weight > best.weight:
                return other
            continue
        if other.role is Role.DUE:
            listed = other.size < total.size and any(figure.size == total.size - other.size for figure in sums.figures)
            if abs(total.size - other.size) not in explained and other.size not in paid and not (listed and best.proof):
                return other
        elif other.size > total.size:
            if not (best.proof and other.row < total.row and other.size - total.size in explained):
                return other
        elif (not best.proof and best.weight % 0.5 != 0.25) or (
            other.row > total.row
            and other.role is Role.GROSS
            and not found.proof
            and total.size - other.size not in explained
        ):
            return other
    return None


def _contradiction(total: Figure, figures: list[Figure]) -> str | None:
    """Where a net or a tax is stated, the total must follow from it."""
    clear = [figure for figure in figures if figure.clear and figure.size and figure.number.looks_like_money]
    nets = [figure for figure in clear if figure.role in (Role.NET, Role.SUBTOTAL)]
    taxes = [figure for figure in clear if figure.role is Role.TAX]
    if nets and taxes:
        net, tax = plain(nets[-1].size), plain(taxes[-1].size)
        return f"The net {net} and the tax {tax} do not add up to the total {plain(total.size)}."
    if nets and all(net.size != total.size for net in nets) and sum(net.size for net in nets) != total.size:
        return f"Nothing explains the step from {plain(nets[-1].size)} to the total {plain(total.size)}."
    if (
        taxes
        and any(tax.row > total.row for tax in taxes)
        and total.role is not Role.GROSS
        and total.role is not Role.DUE
    ):
        return f"Nothing shows whether the total {plain(total.size)} includes the tax that follows it."
    return None


def _fill_parts(draft: Draft, best: _Candidate, figures: list[Figure]) -> None:
    total, proof = best.figure, best.proof or Proof()
    clear = {figure.role: figure for figure in figures if figure.clear and figure.number.looks_like_money}
    if proof.taxes:
        draft.fields["tax"] = proof.taxes[0].number.span.value(plain(proof.tax.copy_sign(total.number.value)))
    stated, tax = clear.get(Role.NET) or clear.get(Role.SUBTOTAL), clear.get(Role.TAX)
    untaxed = stated if stated and stated.size == total.size and not (tax and tax.size) else None
    if net := proof.net or untaxed:
        draft.fields["net"] = _value(net, total)
    elif proof.base:
        draft.fields["subtotal"] = _value(proof.base, total)
    elif not best.proof and stated and tax and tax.size:
        # Figures that do not add up go to a person, who needs to see them.
        draft.fields |= {"net": _value(stated, total), "tax": _value(tax, total)}
    if (due := clear.get(Role.DUE)) and due.size != total.size:
        draft.fields["amount_due"] = due.number.span.value(plain(due.number.value))


def _check_lines(draft: Draft, table: Table, sums: Sums, best: _Candidate) -> bool:
    """Whether the line items lead to the total."""
    found = table.sums()
    if not found:
        return sums.closes_a_column(best.figure)
    proof = best.proof or Proof()
    targets = [figure for figure in (best.figure, proof.net, proof.base) if figure]
    sizes = [*(figure.size for figure in targets), best.figure.size - proof.tax]
    slack = CENT * max(1, len(table.lines) // 2)
    agree = any(abs(size - line_sum) <= slack for size in sizes for line_sum in found)
    if agree or any(sums.steps_from_lines(target) is not None for target in targets):
        draft.passed("lines_add_up")
        return True
    detail = f"The line items add up to {plain(found[0])}, which leads neither to the net nor to the total."
    # Where net and tax confirm the total, a table that we could not read whole is no reason to stop the document.
    read_whole = not table.ragged and all(
        line.multiplies_out() or "unit_price" not in line.numbers for line in table.lines
    )
    subtotalled = any(
        abs(figure.size - found[0]) <= slack
        for figure in sums.figures
        if figure.role in (Role.SUBTOTAL, Role.NET, Role.TOTAL)
    )
    # A customs entry lists the goods' values and charges only the duty on them.
    if draft.type != "customs_declaration" and (
        not best.proof or (read_whole and not subtotalled and draft.type in BILLS)
    ):
        draft.doubt("lines_add_up", detail)
    else:
        draft.flag("lines_add_up", detail)
    return False


def _value(figure: Figure, total: Figure) -> Value:
    return figure.number.span.value(plain(figure.size.copy_sign(total.number.value)))
