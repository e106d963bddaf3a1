"""Reads the bank accounts into which a document asks to be paid."""

import re
from collections.abc import Iterator

from pipeline.extraction.fields.check_digits import LENGTH_OF_IBAN, is_iban
from pipeline.extraction.fields.draft import Draft
from pipeline.extraction.fields.paper import Paper
from pipeline.layout import Cell, Span
from pipeline.reading import Value

_START = re.compile(r"(?:(?<![A-Za-z\d])|(?<=IBAN))([A-Z]{2}) ?\d\d(?=[ .-]?[A-Z\d]|$)")
_GROUP = re.compile(r"[ .-]?([A-Z\d]+)(?![a-z])")
_ACCOUNT = re.compile(r"(?:[A-Z]{1,3}[ -]?)?\d[\d -]{4,32}\d(?![\d.,/*xX]\d|[*xX])")
_NEAR = 4


def read_accounts(paper: Paper, draft: Draft) -> None:
    ibans: dict[str, Value] = {}
    for cell in paper.layout.cells():
        for iban, span in _ibans_in(paper, cell):
            if not _is_the_buyers(paper, span):
                ibans.setdefault(iban, span.value(iban))
    put_ibans(draft, list(ibans.values()))
    if not ibans and (account := _other_account(paper)):
        draft.fields["account"] = account.value(re.sub(r"[ -]", "", account.text))


def put_ibans(draft: Draft, ibans: list[Value]) -> None:
    if ibans:
        draft.fields["iban"] = ibans[0]
    if len(ibans) > 1:
        draft.fields["other_ibans"] = Value(", ".join(iban.text for iban in ibans[1:]), ibans[1].page, ibans[1].box)


def _ibans_in(paper: Paper, cell: Cell) -> Iterator[tuple[str, Span]]:
    taken = 0
    text = cell.text.upper() if cell.text.isascii() and cell.text.islower() else cell.text
    for start in _START.finditer(text):
        length = LENGTH_OF_IBAN.get(start[1])
        if length is None or start.start() < taken:
            continue
        iban, end = _groups(text, start.start(), length)
        if len(iban) < length and not text[end:].strip():
            iban = _completed(paper, cell, iban, length)
        span = Span(cell, start.start(), end)
        masked = "*" in text[end : end + 3] or "XXX" in iban
        # A VAT number starts as an IBAN does, so one that fails its check must be called an IBAN, or be long.
        meant = len(iban) >= 15 and not masked and (len(iban) == length > 18 or _is_labelled(paper, span))
        if meant or is_iban(iban):
            taken = end
            yield iban, span


def _completed(paper: Paper, cell: Cell, start: str, length: int) -> str:
    """An IBAN may go on after wide spaces, or on the next line."""
    for following in (paper.layout.right_of(cell), filter(None, [paper.layout.below(cell, reach=1)])):
        rest = " ".join(other.text for other in following)
        if is_iban(whole := start + _groups(rest, 0, length - len(start))[0]):
            return whole
    return start


def _groups(text: str, place: int, length: int) -> tuple[str, int]:
    found = ""
    while (
        len(found) < length
        and (match := _GROUP.match(text, place))
        and not (len(found) > 12 and match[1] in ("BIC", "SWIFT"))
    ):
        found, place = found + match[1], match.end()
    return found, place


def _is_labelled(paper: Paper, span: Span) -> bool:
    return any(
        paper.form.value_of(label, lambda place: place.cell is span.cell or None)
        for label in paper.form.labels("iban")[:20]
    )


def _is_the_buyers(paper: Paper, span: Span) -> bool:
    """A notice of direct debit quotes the account from which the money is taken."""
    cell = span.cell
    near = [cell, *paper.layout.left_of(cell)[:1], *filter(None, [paper.layout.above(cell, reach=1)])]
    return any("debited" in label.kinds for other in near for label in paper.form.labels_in(other))


def _other_account(paper: Paper) -> Span | None:
    """Only among bank details: elsewhere, an account number is the customer's with the supplier."""
    banks = {label.cell.row for label in paper.form.labels("bank")}
    for label in paper.form.labels("account"):
        among_details = not banks.isdisjoint(range(label.cell.row - _NEAR, label.cell.row + _NEAR + 1))
        if (among_details or "bank" in label.span.text.lower()) and (found := paper.form.value_of(label, _account_at)):
            return found
    return None


def _account_at(place: Span) -> Span | None:
    match = _ACCOUNT.match(place.text)
    return Span(place.cell, place.start, place.start + match.end()) if match else None
