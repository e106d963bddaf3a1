"""Picks the total from among the figures that might be it, by their captions and by what adds up."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from pipeline.documents.fields.arithmetic import CENT, Proof, Sums
from pipeline.documents.fields.captions import FigureRole
from pipeline.documents.fields.currencies import currency_named_by
from pipeline.documents.fields.figures import Figure

_WEIGHTS: dict[FigureRole | None, float] = {
    FigureRole.GROSS: 3.0,
    FigureRole.TOTAL: 2.5,
    FigureRole.DUE: 2.0,
    FigureRole.AMOUNT: 1.0,
    FigureRole.PAID: 0.5,
    FigureRole.NET: 0.4,
    FigureRole.SUBTOTAL: 0.3,
    FigureRole.CHARGE: 0.2,
}
#: From this weight, a caption by itself says that its figure is the total.
_NAMED = 1.5
_MOST_CANDIDATES = 16


@dataclass(frozen=True, eq=False)
class PossibleTotal:
    figure: Figure
    weight: float
    proof: Proof | None
    #: Whether the line items add up to just this.
    sums_the_lines: bool

    @property
    def named(self) -> bool:
        return self.weight >= _NAMED

    @property
    def parts(self) -> set[Decimal]:
        return {part.size for part in self.proof.parts} - {self.figure.size} if self.proof else set()


def find_candidates(sums: Sums, *, duties: bool) -> list[PossibleTotal]:
    """Each value that may be the total, with its best caption."""
    weighed = sorted(
        ((_weight(figure, duties), figure) for figure in sums.figures), key=lambda pair: (-pair[0], -pair[1].row)
    )
    weights: dict[Decimal, float] = {}
    by_size: dict[Decimal, list[Figure]] = {}
    for weight, figure in (pair for pair in weighed if pair[0] > 0):
        weights.setdefault(figure.size, weight)
        by_size.setdefault(figure.size, []).append(figure)
    candidates = [
        PossibleTotal(
            figures[0],
            weights[size],
            next(filter(None, map(sums.prove, figures[:3])), None) if weights[size] >= 0.5 else None,
            size in sums.line_sums,
        )
        for size, figures in list(by_size.items())[:_MOST_CANDIDATES]
    ]
    # A bill that was paid at once ends in "Amount paid" and "Due 0.00". Otherwise neither is its total.
    if any(found.named and found.figure.size for found in candidates):
        candidates = [found for found in candidates if found.figure.role is not FigureRole.PAID]
    if any(found.figure.size and (found.named or found.figure.role is FigureRole.PAID) for found in candidates):
        candidates = [found for found in candidates if found.figure.size]
    return candidates


def choose(candidates: list[PossibleTotal]) -> PossibleTotal:
    """A figure that goes into another's sum is not the total. Of those that add up, the largest holds the others."""
    ceiling = max((found.figure.size for found in candidates if found.named), default=None)
    # Three figures of which two make the third can be read the wrong way round, so a weak caption may only add.
    proven = [
        found
        for found in candidates
        if found.proof and (found.named or ceiling is None or (ceiling in found.parts and found.figure.size > ceiling))
    ]
    parts = {size for found in proven for size in found.parts}
    if whole := [found for found in proven if found.figure.size not in parts]:
        first = currency_named_by(min(whole, key=lambda found: found.figure.row).figure)
        same = [found for found in whole if first is None or currency_named_by(found.figure) in (first, None)]
        return max(same, key=lambda found: found.figure.size)
    return max(candidates, key=lambda found: (found.weight + 0.25 * found.sums_the_lines, found.figure.size))


def rival_of(best: PossibleTotal, candidates: list[PossibleTotal], sums: Sums) -> Figure | None:
    """Another figure that is clearly called the total, and that nothing explains."""
    others = (found for found in candidates if found.weight >= 1.7 and found.figure.size not in best.parts)
    return next((found.figure for found in others if not _is_explained(found, best, sums.figures)), None)


def larger_than(best: PossibleTotal, figures: Sequence[Figure], *, confirmed: bool) -> Figure | None:
    """A larger sum whose caption we do not know, and which may be the true total."""
    total, sizes = best.figure, {figure.size for figure in figures}
    for figure in figures:
        unknown = figure.role in (None, FigureRole.AMOUNT) and figure.unknown_words <= 3
        if not unknown or figure.size <= total.size or figure.size in best.parts:
            continue
        if len({currency_named_by(figure), currency_named_by(total)} - {None}) > 1:
            continue
        follows = 0 <= figure.row - total.row <= 5
        if not confirmed or (follows and (not best.proof or figure.size - total.size in sizes)):
            return figure
    return None


def _is_explained(found: PossibleTotal, best: PossibleTotal, figures: Sequence[Figure]) -> bool:
    other, total = found.figure, best.figure
    gap = abs(other.size - total.size)
    currencies = {currency_named_by(other), currency_named_by(total)} - {None}
    if gap <= CENT:
        return True
    if len(currencies) > 1:
        # It may be the same total converted, or a second bill on the same page.
        outweighs = bool(found.proof) and found.weight > best.weight
        return (bool(best.proof) or best.sums_the_lines or found.weight < best.weight) and not outweighs
    paid = [figure.size for figure in figures if figure.role is FigureRole.PAID]
    taken_off = {
        figure.size
        for figure in figures
        if figure.role in (FigureRole.DISCOUNT, FigureRole.ROUNDING, FigureRole.WITHHELD)
    }
    settled = {*paid, sum(paid), sum(set(paid)), *(abs(one - two) for one in paid[:6] for two in paid[:6])}
    if other.role is FigureRole.DUE:
        listed = other.size < total.size and any(figure.size == gap for figure in figures)
        return gap in settled | taken_off or other.size in paid or (listed and bool(best.proof))
    if other.size > total.size:
        return bool(best.proof) and other.row < total.row and gap in taken_off
    # A smaller total is that of a section or of one rate of tax, unless it has the last word.
    final = (
        other.row > total.row and other.role is FigureRole.GROSS and not found.proof and gap not in settled | taken_off
    )
    return (bool(best.proof) or best.sums_the_lines) and not final


def _weight(figure: Figure, duties: bool) -> float:
    weight = _WEIGHTS.get(figure.role, 0)
    # "Total duty and tax" is what a customs entry charges, and "Total freight" may be all that a forwarder does.
    if "total" in figure.words and duties and figure.role in (FigureRole.CHARGE, FigureRole.TAX):
        weight = 1.6
    elif "total" in figure.words and figure.role in (FigureRole.CHARGE, FigureRole.PAID):
        weight = 1.4
    if not figure.number.looks_like_money and figure.number.span.cell.medium != "sheet":
        weight -= 0.9
    return weight - 0.25 * figure.unknown_words
