"""Gathers the sums of money outside the line items, each with the role that its caption gives it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import islice

from pipeline.documents.fields.captions import Caption, FigureRole, caption_in, caption_of
from pipeline.documents.fields.numbers import Number
from pipeline.documents.fields.paper import Paper
from pipeline.documents.fields.signs import sign_filling, sign_in
from pipeline.documents.fields.table import Table
from pipeline.documents.layout import Cell, Span

#: Totals stand at the start or at the end, so of more figures than twice this the middle ones are left out.
_AT_EACH_END = 150
_NO_CAPTION = Caption(None, 0)
#: In a row of totals, the sum of the quantities stands between the caption and the amount.
_COUNT = re.compile(r"[\d.,]+ ?[^\W\d]{1,7}\.?")
_CREDIT = re.compile(r"\(?(?:cr|credit|in credit|haben|guthaben)\.?\)?")
_TOTALS = (FigureRole.TOTAL, FigureRole.GROSS, FigureRole.SUBTOTAL, FigureRole.AMOUNT)


@dataclass(frozen=True, eq=False)
class Figure:
    number: Number
    role: FigureRole | None
    #: How many words of its caption we do not know.
    unknown_words: int = 0
    #: The words before it, in which its currency may be named.
    caption: str = ""
    #: The kinds of the words in its caption, and whether that starts with one of them.
    words: frozenset[str] = frozenset()
    opens: bool = False

    @property
    def size(self) -> Decimal:
        return abs(self.number.value)

    @property
    def row(self) -> int:
        return self.number.span.cell.row

    @property
    def clear(self) -> bool:
        return self.unknown_words <= 1


def find_figures(paper: Paper, table: Table) -> list[Figure]:
    """In reading order."""
    cells = [cell for cell in paper.layout.cells() if cell.row not in table.rows]
    forwards = (figure for cell in cells for figure in _figures_in(paper, cell, table))
    first = list(islice(forwards, 2 * _AT_EACH_END + 1))
    if len(first) <= 2 * _AT_EACH_END:
        return first
    backwards = (figure for cell in reversed(cells) for figure in reversed(list(_figures_in(paper, cell, table))))
    last = list(islice(backwards, _AT_EACH_END))
    return [*first[:_AT_EACH_END], *reversed(last)]


def _figures_in(paper: Paper, cell: Cell, table: Table) -> Iterator[Figure]:
    start = 0
    numbers = [number for number in paper.numbers.in_cell(cell) if number.unit is None]
    for number in numbers:
        alone = not cell.text[number.span.end :].strip(" *)") and len(number.span.text) < 13
        if not (number.looks_like_money or alone):
            continue
        words = cell.text[start : number.span.start]
        caption = caption_in(words) if words.strip() else _NO_CAPTION
        if start == 0 and caption.role is None and not caption.unknown_words:
            caption, outer = _from_around(paper, cell, table)
            words = f"{outer} {words}"
        elif start and caption.role is None and not caption.unknown_words and number is numbers[-1]:
            # "VAT 20% on 100.00 = 20.00"
            caption = caption_in(cell.text[: numbers[0].span.start] if len(numbers) < 4 else "")
            caption = caption if caption.role is FigureRole.TAX else _NO_CAPTION
        # In "VAT 20% on 100.00" the sum is the base, and the tax comes next.
        is_the_base = caption.role is FigureRole.TAX and start == 0 < number.span.start and _more_follows(paper, number)
        role = None if is_the_base else caption.role
        start = number.span.end
        if role and not number.looks_like_money and not caption.unknown_words:
            # In "Total NT$  52,500" only the caption shows that it is money.
            number = replace(number, sign=sign_in(words))
        if role not in (FigureRole.OTHER, FigureRole.CARRIED) and (
            number.looks_like_money or (role and not caption.unknown_words)
        ):
            yield Figure(_signed(paper, number), role, caption.unknown_words, words, caption.words, caption.opens)


def _signed(paper: Paper, number: Number) -> Number:
    """With the minus that an accountant's layout sets apart from it, or writes as "CR"."""
    cell = number.span.cell
    before, after = cell.folded[: number.span.start].strip(), cell.folded[number.span.end :].strip()
    right = [other.folded for other in paper.layout.right_of(cell)[:2] if not sign_filling(other.text)]
    left = "" if before else next((other.text for other in paper.layout.left_of(cell)), "")
    is_credit = _CREDIT.fullmatch(after or (right[0] if right else "")) is not None
    # A dash alone may as well be an empty column.
    is_minus = "-" in (left[:1], left[-1:]) and bool(sign_filling(left.strip("- ")))
    is_bracketed = number.span.text.endswith(")") and left.endswith("(")
    return replace(number, value=-abs(number.value)) if is_credit or is_minus or is_bracketed else number


def _more_follows(paper: Paper, number: Number) -> bool:
    """Whether the next thing in its row is a sum with no caption of its own."""
    cell = number.span.cell
    later = [
        other
        for other in paper.numbers.in_cell(cell)
        if other.span.start > number.span.start and other.looks_like_money
    ]
    if later:
        return len(cell.text[number.span.end : later[0].span.start].strip()) < 3
    beside = [other for other in paper.layout.right_of(cell) if not sign_filling(other.text)]
    return bool(beside) and _is_a_sum(paper, beside[0])


def _from_around(paper: Paper, cell: Cell, table: Table) -> tuple[Caption, str]:
    """The caption to its left, or the heading over it. In a grid of sums it takes both to say what it is."""
    left, words, others = _to_the_left(paper, cell)
    after = _more_follows(paper, paper.numbers.in_cell(cell)[-1])
    if left.role and not others and not after:
        return left, words
    if left.role is FigureRole.NET and "%" in words and others + after == 1:
        # "Taxable at 20%", then the base and the tax on it.
        return (left if after else left._replace(role=FigureRole.TAX)), words
    if left.role is FigureRole.TOTAL and table.is_under_tax(cell):
        return left._replace(role=FigureRole.TAX), words
    heading = _heading_over(paper, cell, table)
    over = _caption_in_a_row(paper, heading) if heading else _NO_CAPTION
    if heading and over.role and over.unknown_words <= 2 and (left.role in (None, FigureRole.TAX, *_TOTALS)):
        if over.role is FigureRole.AMOUNT:
            # A bare "Amount" is an amount of whatever its row or its table is about.
            topics = [caption_of(other.whole()) for other in paper.layout.left_of(heading)]
            over = (
                left
                if left.role
                else next((topic for topic in topics if topic.role in (FigureRole.TAX, FigureRole.PAID)), over)
            )
        return over, f"{words} {heading.text}"
    return (_NO_CAPTION if after else left), words


def _caption_in_a_row(paper: Paper, heading: Cell) -> Caption:
    """Between the headings of the subtotal and of the tax, "Total charges" is no total."""
    caption = caption_of(heading.whole())
    if caption.role is not FigureRole.TOTAL or (last := caption_in(heading.text.split()[-1])).role != FigureRole.CHARGE:
        return caption
    before = (caption_of(cell.whole()).role for cell in paper.layout.left_of(heading))
    after = (caption_of(cell.whole()).role for cell in paper.layout.right_of(heading))
    return last if FigureRole.SUBTOTAL in before and FigureRole.TAX in after else caption


def _to_the_left(paper: Paper, cell: Cell) -> tuple[Caption, str, int]:
    """The caption, its words, and how many other sums stand between."""
    words, others = "", 0
    for other in paper.layout.left_of(cell)[:8]:
        if _is_a_sum(paper, other):
            others += 1
            continue
        if _COUNT.fullmatch(other.text) and caption_of(other.whole()).role is not FigureRole.TAX:
            continue
        words = f"{other.text} {words}"
        caption = caption_in(words)
        if caption.role or caption.unknown_words:
            money = [number for number in paper.numbers.in_cell(other) if number.looks_like_money]
            # A caption that ends in a sum is that sum's, unless it says on what it is reckoned.
            reckoned = caption.role in (FigureRole.TAX, FigureRole.DISCOUNT, FigureRole.CHARGE)
            taken = money and money[-1].span.end == len(other.text) and not reckoned
            return (_NO_CAPTION if taken else caption), words, others
    return _NO_CAPTION, words, others


def _heading_over(paper: Paper, cell: Cell, table: Table) -> Cell | None:
    above: Cell | None = cell
    for _ in range(5):
        above = paper.layout.above(above) if above else None
        if above is None or above.row in table.rows:
            return None
        if not _is_a_sum(paper, above) and not sign_filling(above.text.strip("()")):
            break
    if above is None or any(number.looks_like_money for number in paper.numbers.in_cell(above)):
        return None
    # A caption with a sum of its own beside it heads nothing.
    return None if any(_is_a_sum(paper, other) for other in paper.layout.right_of(above)[:1]) else above


def _is_a_sum(paper: Paper, cell: Cell) -> bool:
    number = paper.numbers.at(Span(cell, 0, len(cell.text)))
    return number is not None and number.unit is None and len(cell.text) - number.span.end < 4
