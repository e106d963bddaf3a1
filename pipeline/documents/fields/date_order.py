"""Settles whether a document writes the day or the month first."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, date, datetime

from handlers.kit.vocabulary.calendar import ERAS
from pipeline.documents.fields import vocabulary
from pipeline.documents.fields.dates import WrittenDate, dates_in
from pipeline.documents.fields.paper import Paper

_PATTERN = re.compile(r"\b(?:(dd|tt|jj|gg)[./-]mm|mm[./-]dd)[./-](?:yy|jj|aa)")
_TERM = re.compile(r"\bnet ?(\d{1,3})\b|\b(\d{1,3}) ?(?:days|tage|jours|dias|giorni|gg|dagen|天)")
_US_ADDRESS = re.compile(
    rf"[A-Za-z],? (?:{vocabulary.US_STATES.replace(' ', '|')}),? \d{{5}}\b|\bUnited States\b|\bUSA\b"
)
_NOT_US = re.compile(r"\b(?:VAT|IBAN|GSTIN|ABN|(?i:sort code))\b")


def puts_day_first(
    paper: Paper, issued: WrittenDate | None, due: WrittenDate | None, currency: str | None
) -> bool | None:
    """None if nothing tells, or if the best evidence points both ways."""
    for orders in _evidence(paper, issued, due, currency):
        if orders:
            return orders.pop() if len(orders) == 1 else None
    return None


def may_put_year_first(written: WrittenDate, sent_on: date | None) -> bool:
    """In East Asia 26/03/04 is a day in March 2026, and so in Japan is 08/03/04.

    That counts if it is recent and the usual readings are not.
    """
    parts = re.findall(r"\d+", written.span.text)
    if written.mark is None or len(parts[2]) > 2:
        return False
    today = sent_on or datetime.now(UTC).date()
    for start in (2000, ERAS["令和"]):
        with suppress(ValueError):
            age = (today - date(start + int(parts[0]), int(parts[1]), int(parts[2]))).days
            if -7 <= age <= 120 and abs(_age(written, True, today)) > 365:
                return True
    return False


def _evidence(
    paper: Paper, issued: WrittenDate | None, due: WrittenDate | None, currency: str | None
) -> Iterator[set[bool]]:
    """The orders that each kind of evidence allows, from the firmest kind to the weakest."""
    dates = [written for cell in paper.layout.cells() for written in dates_in(cell)]
    numeric = [written for written in dates if written.mark]
    marks = {written.mark for written in numeric if written.ambiguous}
    yield {
        written.month_first is None
        for written in numeric
        if written.mark in marks and not (written.day_first and written.month_first)
    }
    yield {bool(match[1]) for match in _PATTERN.finditer(paper.folded)}
    if issued and due:
        terms = {int(match[1] or match[2]) for match in _TERM.finditer(paper.folded)}
        yield _only({order for order in (True, False) if (due.read(order) - issued.read(order)).days in terms})
    if paper.habits.date_order:
        yield {paper.habits.date_order == "day_first"}
    if marks == {"."} or paper.form.languages - {"en", "zh"}:
        yield {True}
    if issued and due:
        yield _only({order for order in (True, False) if due.read(order) >= issued.read(order)})
    sent_on = paper.context.sent_on
    if issued and issued.ambiguous and sent_on:
        # No document is written well after the mail that brings it.
        possible = _only({order for order in (True, False) if _age(issued, order, sent_on) >= -7})
        yield {order for order in possible if _age(issued, order, sent_on) <= 60}
    spelt = {written.day_first for written in dates if not written.mark}
    hints = _only({order for order in (True, False) if issued and issued.ambiguous and issued.read(order) in spelt})
    if issued and issued.ambiguous and sent_on:
        hints |= _only({order for order in (True, False) if -7 <= _age(issued, order, sent_on) <= 14})
    yield hints | _home(paper.text, currency)


def _home(text: str, currency: str | None) -> set[bool]:
    american = _US_ADDRESS.search(text) is not None
    if currency in vocabulary.DAY_FIRST_CURRENCIES and not american:
        return {True}
    return {False} if american and currency == "USD" and not _NOT_US.search(text) else set()


def _age(written: WrittenDate, day_first: bool, sent_on: date) -> int:
    return (sent_on - written.read(day_first)).days


def _only(orders: set[bool]) -> set[bool]:
    """What fits both orders is no evidence."""
    return orders if len(orders) == 1 else set()
