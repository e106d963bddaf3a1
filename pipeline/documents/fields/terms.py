"""Tells the day on which a bill is due from the last day of a discount for paying early."""

import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from decimal import Decimal

from pipeline.documents.fields.captions import caption_in
from pipeline.documents.fields.dates import WrittenDate, date_at, dates_in
from pipeline.documents.fields.draft import Draft
from pipeline.documents.fields.paper import Paper
from pipeline.documents.layout import Cell, FieldLabel, lexicon
from pipeline.item.fields import Value

ONLY_A_DISCOUNT = "The only day that it gives for payment may be the last day of a discount."
_LONGEST_TERM = 600
_SMALL_RATE = re.compile(r"(?<![\d.,])[1-5](?:[.,]\d+)? ?%(?! ?(?:ret|with|dep))")
#: "2/10 net 30".
_SHORTHAND = re.compile(r"\b(\d(?:\.\d)?) ?[%/][ /]{0,2}\d\d?(?: days)?[ ,/]{1,3}n(?:et)?[ /]?\d")
_WITHIN_DAYS = re.compile(r"(\d{1,3}) ?(?:days|tagen?|jours|dias|giorni|gg|dagen|dagar|dni|gun)\b")
_BREAK = re.compile(
    r"[;|]|,(?!\d| ?\d{4}\b)|(?<![\d ][a-z])(?<=[a-z)%]{2})\. (?=\S)|(?<=\d{4})\. | - | / | (?:or|oder|ou) "
)


def discount_words(cell: Cell) -> list[FieldLabel]:
    """Those that say that a term has a discount, or that it has none."""
    return [
        label._replace(kinds=frozenset({"discount"})) if "rate_off" in label.kinds else label
        for label in lexicon("terms").find(cell)
        if "rate_off" not in label.kinds or _SMALL_RATE.search(cell.folded, max(label.start - 7, 0), label.end + 8)
    ]


def dated_terms(cell: Cell) -> Iterator[tuple[WrittenDate, str | None]]:
    """Each date in a text, with `discount` or `net` if its clause says which it is."""
    dates, words = dates_in(cell), discount_words(cell)
    breaks = [
        match.start()
        for match in _BREAK.finditer(cell.folded)
        if not any(written.span.start <= match.start() < written.span.end for written in dates)
    ]
    # Terms are written with the condition before each date, or after each.
    leading = bool(dates and words) and (words[0].start < dates[0].span.start or words[-1].end < dates[-1].span.end)
    for place, written in enumerate(dates):
        first = dates[place - 1].span.end if place else 0
        last = dates[place + 1].span.start if place + 1 < len(dates) else len(cell.text)
        start = max([first, *(edge for edge in breaks if edge < written.span.start)])
        end = min([last, *(edge for edge in breaks if edge >= written.span.end)])
        before = [word for word in words if start <= word.start < written.span.start]
        after = [word for word in words if written.span.end <= word.start < end]
        if place and start == first and not leading:
            before = []
        if (end == last < len(cell.text) and leading) or _has_its_own_days(cell.folded[written.span.end : end]):
            after = []
        ends_in_net = after and "net" in after[0].kinds and not cell.text[after[0].end : end].strip(" .)")
        kinds = {kind for word in (after[:1] if ends_in_net else before[-1:] or after[:1]) for kind in word.kinds}
        yield written, "discount" if "discount" in kinds else "net" if kinds else None


def _has_its_own_days(folded: str) -> bool:
    """After a date, "2% discount within 10 days" is another term."""
    days = _WITHIN_DAYS.search(folded)
    return days is not None and "net" not in folded[max(days.start() - 8, 0) : days.end() + 8]


def due_date_among(paper: Paper, labelled: Sequence[WrittenDate]) -> WrittenDate | None:
    """Of the dates that a page labels as due, the first that ends no discount. Else the one that it calls net."""
    said = [pair for row in paper.layout.rows for pair in _terms_of_row(paper, row)]
    net = {written.read(True) for written, kind in said if kind == "net"}
    early = {written.read(True) for written, kind in said if kind == "discount"} - net
    if firm := next((written for written in labelled if written.read(True) not in early), None):
        return firm
    if not early:
        return None
    rows = {written.span.cell.row + step for written, kind in said if kind == "discount" for step in (-1, 0, 1)}
    near = (written for written, kind in said if kind == "net" or (kind is None and written.span.cell.row in rows))
    first = next(written for written, kind in said if kind == "discount")
    later = [each for each in near if _is_later(each, first)]
    later = [each for each in later if each.read(True) in net or (labelled and _stands_with(paper, each, labelled))]
    return later[0] if len({written.read(True) for written in later}) == 1 else None


def _is_later(one: WrittenDate, other: WrittenDate) -> bool:
    """In either order of day and month that both allow."""
    pairs = ((one.day_first, other.day_first), (one.month_first, other.month_first))
    return any(day and before and day > before for day, before in pairs)


def _stands_with(paper: Paper, written: WrittenDate, labelled: Sequence[WrittenDate]) -> bool:
    """In the same sentence as a due date, or under it in a list."""
    cell = written.span.cell
    return any(each.span.cell is cell or paper.layout.below(each.span.cell) is cell for each in labelled)


def _terms_of_row(paper: Paper, row: Sequence[Cell]) -> Iterator[tuple[WrittenDate, str | None]]:
    for cell in row:
        for written, kind in dated_terms(cell) if dates_in(cell) else ():
            yield written, kind or _from_around(paper, written)


def _from_around(paper: Paper, written: WrittenDate) -> str | None:
    """What a date's caption, its column's heading, or the rest of its row or sentence says of it."""
    cell, layout = written.span.cell, paper.layout
    dates = dates_in(cell)
    near = []
    if written is dates[0] and written.span.start < 12:
        left, above = layout.left_of(cell)[:1], layout.above(cell)
        near += [other for other in left if not dates_in(other) and not paper.numbers.in_cell(other)[1:]]
        near += (
            [above]
            if above and not dates_in(above) and not any(map(_is_a_label, (cell, *left))) and _is_a_term(above)
            else []
        )
    if written is dates[-1]:
        near += [other for other in layout.right_of(cell)[:2] if _qualifies(paper, other)][:1]
        below = layout.below(cell, reach=0.9) if len(cell.text) > 40 and cell.text[-1] not in ".;," else None
        near += [below] if below and below.text[0].islower() and not dates_in(below) else []
    for other in near:
        if words := discount_words(other):
            return "discount" if "discount" in words[0].kinds else "net"
    is_listed = (below := layout.below(cell)) is not None and date_at(below.whole()) is not None
    return (
        "discount"
        if is_listed and any(_is_under_a_discount(paper, other) for other in layout.right_of(cell)[:2])
        else None
    )


def _is_a_label(cell: Cell) -> bool:
    return any("due_date" in label.kinds for label in lexicon("labels").find(cell))


def _is_a_term(cell: Cell) -> bool:
    """A heading such as "Discount date", and not a caption with a value of its own."""
    return not any(map(str.isdigit, cell.text)) or cell.folded.endswith((" bis", " by", " zum", " until", ":"))


def _qualifies(paper: Paper, cell: Cell) -> bool:
    """Whether it goes on about the date to its left, and is no caption of the next thing."""
    beside = paper.layout.right_of(cell)[:1]
    words = discount_words(cell)
    if not words or dates_in(cell) or any(dates_in(other) for other in beside) or _has_its_own_days(cell.folded):
        return False
    rates = [number for number in paper.numbers.in_cell(cell) if number.unit == "%"]
    if "net" in words[0].kinds or not all(rate.value for rate in rates):
        return "net" in words[0].kinds and not cell.text[0].isupper()
    return "early" in caption_in(cell.text).words or (bool(rates) and rates[0].span.start < words[0].start)


def _is_under_a_discount(paper: Paper, cell: Cell) -> bool:
    number = paper.numbers.at(cell.whole())
    if number is None or not number.value:
        return False
    heading = paper.layout.above(cell)
    while heading and paper.numbers.at(heading.whole()) and cell.row - heading.row < 3:
        heading = paper.layout.above(heading)
    return (
        heading is not None
        and _is_a_term(heading)
        and any("discount" in each.kinds for each in discount_words(heading))
    )


def early_rates(paper: Paper) -> set[Decimal]:
    """The percentages that come off for paying early. A plain "Discount 2%" is given whenever the bill is paid."""
    rates = set()
    for cell in (cell for cell in paper.layout.cells() if "%" in cell.text):
        words = caption_in(cell.text).words
        if "early" in words or ("discount" in words and (dates_in(cell) or _WITHIN_DAYS.search(cell.folded))):
            rates |= {abs(each.value) for each in paper.numbers.in_cell(cell) if each.unit == "%" and each.value < 11}
    rates |= {Decimal(match[1]) for match in _SHORTHAND.finditer(paper.folded)}
    return set(sorted(rates)[:4])


def read_terms(draft: Draft, terms: Sequence[Mapping[str, Value]]) -> None:
    """An e-invoice's due date, from its head or else from its terms of payment."""
    stated = [(draft.fields.pop("due_date"), False)] if "due_date" in draft.fields else []
    stated += [(term["due_date"], _ends_a_discount(term, terms, draft)) for term in terms if "due_date" in term]
    written = [pair for term in terms for pair in dated_terms(_text_of(term))]
    days = {
        kind: {str(day) for each, own in written if own == kind for day in (each.day_first, each.month_first)}
        for kind in ("discount", "net")
    }
    early = days["discount"] - days["net"]
    early |= {term["discount_until"].text for term in terms if "discount_until" in term}
    if firm := [value for value, is_early in stated if not is_early and value.text not in early]:
        draft.fields["due_date"] = firm[0]
    elif stated:
        last = max(value.text for value, _ in stated)
        spelt = {
            str(each.read(True)) for each, kind in written if kind == "net" and (not each.ambiguous or each.mark == ".")
        }
        if len(spelt) == 1 and min(spelt) >= last:
            draft.fields["due_date"] = Value(min(spelt))
        elif not any(_gives_a_net_period(term) for term in terms):
            draft.doubt("due_date", ONLY_A_DISCOUNT)


def _gives_a_net_period(term: Mapping[str, Value]) -> bool:
    """As "30 days net" does. That makes no date, but shows that the only one is not the last."""
    cell = _text_of(term)
    return any("net" in word.kinds for word in discount_words(cell)) and _WITHIN_DAYS.search(cell.folded) is not None


def _ends_a_discount(term: Mapping[str, Value], terms: Sequence[Mapping[str, Value]], draft: Draft) -> bool:
    """One term may give both the due date and, apart from it, the days that a discount lasts."""
    due, issued, cell = term["due_date"].text, draft.text_of("issue_date"), _text_of(term)
    kinds = {kind for word in discount_words(cell) for kind in word.kinds}
    is_coded = "discount" in term and bool(term["discount"].text.strip("0."))
    if not is_coded and kinds != {"discount"}:
        return False
    if any("due_date" in other and other["due_date"].text > due for other in terms):
        return True
    if "discount_until" in term:
        return term["discount_until"].text >= due
    spelt = _WITHIN_DAYS.findall(cell.folded) if kinds == {"discount"} else []
    days = term["discount_days"].text.partition(".")[0] if "discount_days" in term else "".join(spelt[-1:])
    if issued and days.isdecimal() and (is_coded or len(spelt) == 1):
        return (date.fromisoformat(due) - date.fromisoformat(issued)).days == int(days[:6])
    return is_coded and "net" not in kinds


def _text_of(term: Mapping[str, Value]) -> Cell:
    return Cell.of(term["text"].text[:_LONGEST_TERM] if "text" in term else "")
