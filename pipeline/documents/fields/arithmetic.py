"""Finds the ways in which a document's other figures add up to one of them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import product

from pipeline.documents.fields.captions import FigureRole, is_before_tax
from pipeline.documents.fields.figures import Figure

CENT = Decimal("0.01")
_BASES = (FigureRole.NET, FigureRole.SUBTOTAL, FigureRole.TOTAL, FigureRole.GROSS, FigureRole.AMOUNT)
_SIGNS = {
    FigureRole.TAX: (1, 0),
    FigureRole.CHARGE: (1, 0),
    FigureRole.DISCOUNT: (-1, 0),
    FigureRole.ROUNDING: (1, -1, 0),
    None: (1, -1, 0),
}
_MOST_STEPS = 6


@dataclass(frozen=True)
class Proof:
    """The figures that make up a total."""

    net: Figure | None = None
    taxes: tuple[Figure, ...] = ()
    #: The figure from which charges and discounts lead to the total, and those steps.
    base: Figure | None = None
    steps: tuple[Figure, ...] = ()

    @property
    def tax(self) -> Decimal:
        return sum((figure.size for figure in self.taxes), Decimal(0))

    @property
    def parts(self) -> list[Figure]:
        return [figure for figure in (self.net, self.base, *self.taxes, *self.steps) if figure]


class Sums:
    def __init__(self, figures: Sequence[Figure], rates: set[Decimal], line_sums: Sequence[Decimal]) -> None:
        self.figures, self.rates, self.line_sums = figures, rates, line_sums
        self._by_size: dict[Decimal, list[Figure]] = {}
        for figure in figures:
            self._by_size.setdefault(figure.size, []).append(figure)
        self._taxes = list(self._tax_groups())

    def prove(self, total: Figure) -> Proof | None:
        return self._by_net_and_tax(total) or self._by_steps(total) or self._by_included_tax(total)

    def is_net_and_tax(self, total: Figure) -> bool:
        return (proof := self._by_net_and_tax(total)) is not None and bool(proof.tax)

    def steps_from_lines(self, target: Figure) -> tuple[Figure, ...] | None:
        """The charges, discounts and taxes that lead from the sum of the line items to a figure."""
        before = [figure for figure in self.figures[: self.figures.index(target)] if figure.role in _SIGNS]
        found = (self._steps(start, before, target.size) for start in self.line_sums)
        return next((steps for steps in found if steps is not None), None)

    def _tax_groups(self) -> Iterator[tuple[Figure, ...]]:
        """Each tax alone, then the taxes at several rates together."""
        taxes = [figure for figure in self.figures if figure.role is FigureRole.TAX][-12:]
        yield from ((tax,) for tax in sorted(taxes, key=lambda tax: (-tax.size, tax.unknown_words)))
        for length in range(2, 6):
            yield from (tuple(taxes[start : start + length]) for start in range(len(taxes) - length + 1))

    def _by_net_and_tax(self, total: Figure) -> Proof | None:
        return self._by_captioned_tax(total) or self._by_uncaptioned_tax(total)

    def _by_captioned_tax(self, total: Figure) -> Proof | None:
        roundings = [figure.size for figure in self.figures if figure.role is FigureRole.ROUNDING][:2]
        slips = (Decimal(0), *roundings, *(-rounding for rounding in roundings), CENT, -CENT)
        charges_tax = any(tax.size and tax.clear and tax.number.looks_like_money for (tax, *_) in self._taxes)
        for slip, taxes in product(slips, self._taxes):
            tax = sum(figure.size for figure in taxes)
            # A rate of zero proves nothing where another rate is charged.
            if not tax and charges_tax:
                continue
            roles = (*_BASES, None) if tax else (FigureRole.NET, FigureRole.SUBTOTAL)
            fitting = self._by_size.get(total.size - tax + slip, ())
            named = [net for net in fitting if net.role in roles]
            named += [net for net in fitting if net.role is FigureRole.CHARGE and is_before_tax(net.words)]
            if nets := [net for net in named if net is not total and net not in taxes]:
                net = min(nets, key=lambda net: (net.role is not FigureRole.NET, net.role is None))
                if net.role or tax < net.size:
                    return Proof(net, taxes)
        return None

    def _by_uncaptioned_tax(self, total: Figure) -> Proof | None:
        """A tax with no caption that we know shows itself by its rate, or by standing in a row with net and total."""
        for net in (figure for figure in self.figures if figure.role in (*_BASES, None)):
            for tax in self._by_size.get(total.size - net.size, ()):
                same_row = net.row == tax.row == total.row and tax.size * 3 < net.size
                if (
                    tax.size
                    and tax.role in (None, FigureRole.AMOUNT)
                    and (same_row or self.is_a_share(tax.size, net.size))
                ):
                    return Proof(net, (tax,))
        return None

    def _by_steps(self, total: Figure) -> Proof | None:
        place = self.figures.index(total)
        for start in range(place - 1, max(place - 12, -1), -1):
            base = self.figures[start]
            if base.role in _BASES and base.size != total.size:
                between = [figure for figure in self.figures[start + 1 : place] if figure.role in _SIGNS]
                steps = self._steps(base.size, between, total.size)
                # What comes off a finished total, such as a discount for paying early, does not change it.
                if steps and (total.size > base.size or self._may_fall(base, steps, total)):
                    return Proof(None, tuple(step for step in steps if step.role is FigureRole.TAX), base, steps)
        if (steps := self.steps_from_lines(total)) and all(step.role for step in steps):
            return Proof(None, tuple(step for step in steps if step.role is FigureRole.TAX), None, steps)
        return None

    def _may_fall(self, base: Figure, steps: tuple[Figure, ...], total: Figure) -> bool:
        unfinished = base.role in (FigureRole.NET, FigureRole.SUBTOTAL) or (
            base.role is FigureRole.TOTAL and total.role is FigureRole.GROSS
        )
        if unfinished and total.role in (FigureRole.TOTAL, FigureRole.GROSS):
            return True
        return all(step.role for step in steps) and self._by_net_and_tax(base) is None and total.clear

    def closes_a_column(self, total: Figure) -> bool:
        """Whether the figures straight above add up to it, as the items of a table with no headings do."""
        running, cell = Decimal(0), total.number.span.cell
        for figure in reversed(self.figures[: self.figures.index(total)]):
            if abs(figure.number.span.cell.x1 - cell.x1) < 4 * cell.height and figure.row < total.row:
                running += -figure.size if figure.role is FigureRole.DISCOUNT else figure.number.value
                if abs(running) == total.size:
                    return True
        return False

    def _by_included_tax(self, total: Figure) -> Proof | None:
        nets = [figure for figure in self.figures if figure.role is FigureRole.NET]
        for taxes in self._taxes:
            tax = sum((figure.size for figure in taxes), Decimal(0))
            by_rate = len(taxes) > 1 and any(
                sum(net.size for net in nets[start : start + len(taxes)]) + tax == total.size
                for start in range(len(nets))
            )
            if tax and (by_rate or self.is_a_share(tax, total.size - tax)):
                return Proof(None, taxes)
        return None

    def is_a_share(self, tax: Decimal, net: Decimal) -> bool:
        return any(abs(net * rate / 100 - tax) <= CENT for rate in self.rates)

    def _steps(self, start: Decimal, between: Sequence[Figure], end: Decimal) -> tuple[Figure, ...] | None:
        if abs(start - end) <= CENT:
            return ()
        steps = [figure for figure in between if figure.size and (figure.number.looks_like_money or figure.role)]
        if len(steps) > _MOST_STEPS:
            steps = [figure for figure in steps if figure.role][-_MOST_STEPS - 2 :]
        for signs in product(*(_SIGNS[step.role] for step in steps)):
            if abs(start + sum(sign * step.size for sign, step in zip(signs, steps, strict=True)) - end) <= CENT:
                return tuple(step for sign, step in zip(signs, steps, strict=True) if sign)
        return None
