"""Parts the figures of a document's own price from those that settle it, or that are about the whole account."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import combinations

from pipeline.documents.fields.arithmetic import CENT, Sums
from pipeline.documents.fields.captions import FigureRole
from pipeline.documents.fields.figures import Figure

DEDUCTIONS = (FigureRole.PAID, FigureRole.WITHHELD)
_NETS, _TOTALS = (FigureRole.NET, FigureRole.SUBTOTAL), (FigureRole.TOTAL, FigureRole.GROSS)
_CLOSINGS = (*_TOTALS, FigureRole.DUE, FigureRole.ACCOUNT, FigureRole.AMOUNT, FigureRole.NET)
_MOST_OFFSETS, _MOST_CLOSINGS = 6, 12


@dataclass(frozen=True)
class Parted:
    #: Every figure, in reading order.
    figures: Sequence[Figure]
    #: Those among which the total is.
    own: Sums
    #: Each figure that is a total after payments, withholding or an earlier balance, with those.
    closings: dict[Figure, tuple[Figure, ...]]

    def of(self, *roles: FigureRole) -> list[Figure]:
        return [figure for figure in self.figures if figure.role in roles and figure.size]

    def may_hold_an_earlier_balance(self, total: Figure) -> bool:
        paid = {figure.size for figure in self.of(FigureRole.PAID)}
        is_owed = any(figure.size not in paid for figure in self.of(FigureRole.EARLIER))
        is_added_later = any(
            offset.role is FigureRole.EARLIER for offsets in self.closings.values() for offset in offsets
        )
        return (
            is_owed
            and not is_added_later
            and (total.role is FigureRole.DUE or self.of(FigureRole.EARLIER)[0].row < total.row)
        )


def set_apart(sums: Sums, early_rates: Collection[Decimal]) -> Parted:
    """`early_rates` are the percentages that the terms offer for paying early."""
    figures = [_recast(figure, sums) for figure in sums.figures]
    offsets = [figure for figure in figures if figure.role in (*DEDUCTIONS, FigureRole.EARLIER) and figure.size]
    closings: dict[Figure, tuple[Figure, ...]] = {}
    unprinted: dict[Figure, Figure] = {}
    for closing in [figure for figure in figures if figure.role in _CLOSINGS][-_MOST_CLOSINGS:] if offsets else ():
        if found := _gross_of(closing, offsets[-_MOST_OFFSETS:], figures, sums):
            gross, closings[closing] = found
            if gross not in figures:
                unprinted[closing] = gross
    # The sum to pay is often said again, in the head or on a slip.
    repeated = {closing.number.value: offsets for closing, offsets in closings.items()}
    for figure in figures:
        is_a_total = figure.role in (*_TOTALS, FigureRole.AMOUNT) and figure.size and "current" not in figure.words
        if (is_a_total or figure.role in (FigureRole.DUE, FigureRole.ACCOUNT)) and figure.number.value in repeated:
            closings.setdefault(figure, repeated[figure.number.value])
    discounted = _discounted(figures, early_rates)
    own = [
        unprinted.get(figure, figure)
        for figure in figures
        if figure in unprinted or not (figure in closings or figure in discounted or figure.role is FigureRole.ACCOUNT)
    ]
    figures = [replace(figure, role=FigureRole.EARLY) if figure in discounted else figure for figure in figures]
    return Parted(figures, Sums(own, sums.rates, sums.line_sums), closings)


def as_an_account(sums: Sums) -> Parted:
    """A statement or a reminder is about the account, so its balance is its total."""
    roles: dict[FigureRole | None, FigureRole] = {
        FigureRole.ACCOUNT: FigureRole.DUE,
        FigureRole.EARLIER: FigureRole.PAID,
    }
    figures = [replace(each, role=roles[each.role]) if each.role in roles else each for each in sums.figures]
    return Parted(figures, Sums(figures, sums.rates, sums.line_sums), {})


def subsets(figures: Sequence[Figure]) -> Iterator[tuple[Figure, ...]]:
    """Of the last few, the largest sets first."""
    figures = figures[-_MOST_OFFSETS:]
    return (chosen for count in range(len(figures), 0, -1) for chosen in combinations(figures, count))


def is_taken_off(figure: Figure) -> bool:
    """A bare "Deposit" or "Payment" may be one that is asked for."""
    return figure.role is FigureRole.WITHHELD or figure.number.value < 0 or bool(figure.words & {"paid", "less"})


def _recast(figure: Figure, sums: Sums) -> Figure:
    if figure.role in (*DEDUCTIONS, FigureRole.EARLY) and _lowers_the_tax(figure, sums):
        return replace(figure, role=FigureRole.DISCOUNT)
    # "Total outstanding" may be all that the document calls its own total.
    if figure.role is FigureRole.ACCOUNT and (sums.is_net_and_tax(figure) or figure.size in sums.line_sums):
        return replace(figure, role=FigureRole.DUE)
    if figure.role is FigureRole.DUE and "net" in figure.words and _is_taxed_next(figure, sums):
        return replace(figure, role=FigureRole.NET)
    is_a_balance = figure.role is FigureRole.DUE and "balance" in figure.words and "due" not in figure.words
    return replace(figure, role=FigureRole.ACCOUNT) if is_a_balance and _exceeds_the_total(figure, sums) else figure


def _is_taxed_next(figure: Figure, sums: Sums) -> bool:
    """What is left to pay may be given as a net, a tax and their sum."""
    place = sums.figures.index(figure)
    match sums.figures[place + 1 : place + 3]:
        case [tax, due] if tax.role is FigureRole.TAX and tax.size:
            return abs(figure.size + tax.size - due.size) <= CENT
    return False


def _exceeds_the_total(balance: Figure, sums: Sums) -> bool:
    """A bare "Balance" that is more than a finished total, and that nothing adds up to, is the account's."""
    totals = [figure for figure in sums.figures if figure.role in _TOTALS][-_MOST_CLOSINGS:]
    is_finished = any(sums.is_net_and_tax(total) or total.size in sums.line_sums for total in totals)
    return is_finished and all(total.size + 1 < balance.size for total in totals) and not sums.prove(balance)


def _lowers_the_tax(deduction: Figure, sums: Sums) -> bool:
    """What comes off before the tax is reckoned makes the total itself smaller."""
    place = sums.figures.index(deduction)
    before, after = sums.figures[max(place - 3, 0) : place], sums.figures[place + 1 : place + 4]
    tax = next((figure for figure in after if figure.role is FigureRole.TAX and figure.size), None)
    if tax is None or any(figure.role is FigureRole.TAX for figure in before):
        return False
    rests = {figure.size - deduction.size for figure in before if figure.role in (*_NETS, FigureRole.TOTAL)}
    nets = {figure.size for figure in after[: after.index(tax)] if figure.role in (*_NETS, FigureRole.TOTAL)}
    return bool(rests & nets) or any(sums.is_a_share(tax.size, rest) for rest in rests)


def _gross_of(
    closing: Figure, offsets: Sequence[Figure], figures: Sequence[Figure], sums: Sums
) -> tuple[Figure, tuple[Figure, ...]] | None:
    """The total from which some offsets lead to a figure. If it is not printed, the net and the tax must make it."""
    has_the_last_word = closing.role in (FigureRole.DUE, FigureRole.ACCOUNT)
    if "current" in closing.words or not (has_the_last_word or closing.size or closing.role in _TOTALS):
        return None
    before = figures if has_the_last_word else figures[: figures.index(closing)]
    if not (has_the_last_word or closing.size):
        offsets = list(filter(is_taken_off, offsets))
    is_taxed = any(figure.role is FigureRole.TAX and figure.size for figure in figures)
    tried = [
        (closing.number.value + sum(map(_lowering, chosen)), chosen)
        for chosen in subsets([offset for offset in offsets if offset in before])
    ]
    tried = [(size, chosen) for size, chosen in tried if size > 0 and size != closing.size]
    for size, chosen in tried:
        roles = _TOTALS if any(offset.role is FigureRole.EARLIER for offset in offsets) else (*_TOTALS, FigureRole.DUE)
        for gross in before if has_the_last_word else before[: before.index(chosen[0])]:
            if gross.role in roles and abs(gross.number.value - size) <= CENT:
                return gross, chosen
    if closing.role is FigureRole.NET or sums.is_net_and_tax(closing) or closing.size in sums.line_sums:
        return None
    for size, chosen in tried:
        gross = replace(closing, number=replace(closing.number, value=size), role=FigureRole.GROSS, unknown_words=0)
        parts = [figure for figure in before if figure is not closing and figure not in offsets]
        is_the_net = size in sums.line_sums or any(part.role in _NETS and part.size == size for part in parts)
        proof = Sums([*parts, gross], sums.rates, sums.line_sums).prove(gross)
        if (is_the_net and not is_taxed) or (proof and (proof.net or proof.steps) and bool(proof.tax) == is_taxed):
            return gross, chosen
    return None


def _lowering(offset: Figure) -> Decimal:
    return -offset.number.value if offset.role is FigureRole.EARLIER else offset.size


def _discounted(figures: Sequence[Figure], rates: Collection[Decimal]) -> set[Figure]:
    """The sums that are a total less the discount for paying early."""
    discounts = [figure.size for figure in figures if figure.role is FigureRole.EARLY and figure.size][:_MOST_OFFSETS]
    wholes = [figure for figure in figures if figure.role in (*_TOTALS, FigureRole.DUE)][-_MOST_CLOSINGS:]
    bases = [figure.size for figure in figures if figure.role in (*_TOTALS, *_NETS, FigureRole.DUE)][-_MOST_CLOSINGS:]
    offered = [base * rate / 100 for base in bases for rate in rates]

    def is_discounted(figure: Figure) -> bool:
        gaps = [whole.size - figure.size for whole in wholes if 0 < (whole.size - figure.size) * 8 < figure.size]
        by_rate = figure.role in (FigureRole.DUE, FigureRole.AMOUNT) and any(
            abs(gap - share) <= CENT for gap in gaps for share in offered
        )
        return by_rate or any(gap in discounts for gap in gaps)

    return {
        figure
        for figure in figures
        if figure.role in (*_TOTALS, FigureRole.DUE, FigureRole.AMOUNT) and is_discounted(figure)
    }
