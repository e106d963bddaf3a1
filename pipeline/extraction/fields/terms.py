"""Tells the day on which a bill is due from the last day of a discount for paying early."""

import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from decimal import Decimal

from pipeline.extraction.fields.captions import caption_in
from pipeline.extraction.fields.dates import WrittenDate, dates_in
from pipeline.extraction.fields.draft import Draft
from pipeline.extraction.fields.paper import Paper
from pipeline.layout import Cell, Label, lexicon
from pipeline.reading import Value

ONLY_A_DISCOUNT = "The only day that it gives for payment may be the last day of a discount."
_WITHIN_DAYS = re.compile(r"\d ?(?:days|tagen?|jours|dias|giorni|gg|dagen|dagar|dni|gun)\b")
_BREAK = re.compile(
    r"[;|]|,(?!\d| ?\d{4}\b)|(?<![\d ][a-z])(?<=[a-z)%]{2})\. (?=\S)|(?<=\d{4})\. | - | / | (?:or|oder|ou) "
)


def discount_words(cell: Cell) -> list[Label]:
    """Those that say that a term has a discount, or that it has none."""
    return [label for label in lexicon("terms").find(cell) if label.kinds & {"discount", "net"}]


def dated_terms(cell: Cell) -> Iterator[tuple[WrittenDate, str | None]]:
    """Each date in a text, with `discount` or `net` if its clause says which it is."""
    dates, words = dates_in(cell), discount_words(cell)
    breaks = [
        match.start()
        for match in _BREAK.finditer(cell.folded)
        if not any(written.span.start <= match.start() < written.span.end for written in dates)
    ]
    # Terms are written with the condition before each date, or after each.
    leading = bool(dates and words) and words[0].start < dates[0].span.start
    for place, written in enumerate(dates):
        first = dates[place - 1].span.end if place else 0
        last = dates[place + 1].span.start if place + 1 < len(dates) else len(cell.text)
        start = max([first, *(edge for edge in breaks if edge < written.span.start)])
        end = min([last, *(edge for edge in breaks if edge >= written.span.end)])
        before = [word for word in words if start <= word.start < written.span.start]
        after = [word for word in words if written.span.end <= word.start < end]
        if place and start == first and not leading:
            before = []
        if end == last < len(cell.text) and leading:
            after = []
        kinds = {kind for word in (before or after) for kind in word.kinds}
        yield written, "discount" if "discount" in kinds else "net" if kinds else None


def early_rates(paper: Paper) -> set[Decimal]:
    """The percentages that come off for paying early. A plain "Discount 2%" is given whenever the bill is paid."""
    rates = set()
    for cell in (cell for cell in paper.layout.cells() if "%" in cell.text):
        words = caption_in(cell.text).words
        if "early" in words or ("discount" in words and (dates_in(cell) or _WITHIN_DAYS.search(cell.folded))):
            rates |= {abs(each.value) for each in paper.numbers.in_cell(cell) if each.unit == "%" and each.value < 11}
    return set(sorted(rates)[:4])


def read_terms(draft: Draft, terms: Sequence[Mapping[str, Value]]) -> None:
    """An e-invoice's due date, from its head or else from its terms of payment."""
    stated = [(draft.fields.pop("due_date"), False)] if "due_date" in draft.fields else []
    stated += [(term["due_date"], _ends_a_discount(term, draft)) for term in terms if "due_date" in term]
    written = [pair for term in terms if "text" in term for pair in dated_terms(Cell.of(term["text"].text[:600]))]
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
        else:
            draft.doubt("due_date", ONLY_A_DISCOUNT)


def _ends_a_discount(term: Mapping[str, Value], draft: Draft) -> bool:
    """One term may give both the due date and, apart from it, the days that a discount lasts."""
    due, issued = term["due_date"].text, draft.text_of("issue_date")
    kinds = (
        {kind for word in discount_words(Cell.of(term["text"].text[:600])) for kind in word.kinds}
        if "text" in term
        else set()
    )
    if "discount" not in term or not term["discount"].text.strip("0."):
        return False
    if "discount_until" in term:
        return term["discount_until"].text >= due
    if issued and (days := term.get("discount_days")) and days.text.isdecimal():
        return (date.fromisoformat(due) - date.fromisoformat(issued)).days <= int(days.text[:6])
    return "net" not in kinds
