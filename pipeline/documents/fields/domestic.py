"""Finds bank accounts that are no IBANs, and tells them from the other long numbers in a mail or a document."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from pipeline.documents.fields.account_labels import WORD, labels_in, last_label, names_a_bank_next
from pipeline.documents.fields.dates import dates_in
from pipeline.documents.fields.vocabulary import CURRENCY_CODES
from pipeline.documents.layout import Cell, Layout, Span, lexicon

_GROUP = r"\d{1,34}(?:[a-z]\d{1,12})?"
_NUMBER = re.compile(rf"(?<![\d*•])(?<!\d[.,]){_GROUP}(?:[ ./-]{_GROUP}){{0,9}}(?!\d|[.,:]\d|[*•%]|xx)")
_PREFIX = re.compile(r"(?<![A-Za-z])[A-Z]{1,4}[ -]?$")
#: Amounts, and American postcodes.
_NO_ACCOUNT = re.compile(r"[\d ]+\.\d\d?|\d{1,3}(?:\.\d{3})+")
_POSTCODE = re.compile(r"\b[A-Z]{2},? \d{5}-\d{4}$")
_SORT_CODE = re.compile(r"\d\d-\d\d-\d\d")
_SORT_CODE_FIRST = re.compile(rf"({_SORT_CODE.pattern})[ /-](\d{{8}})")
_CODE_FIRST = re.compile(r"([\d -]{6,11}?)[ /](\d{6,17})")
#: In three parts or more, and not as a phone number is.
_IN_PARTS = re.compile(r"(?!\d{3}-\d{3}-\d{4}$|1-8\d\d-|0\d{1,3}-\d{3,4}-\d{3,4}$)\d+(?:-\d+){2,}")
_ABOUT_AN_ACCOUNT = re.compile(
    r"(?:\b(?:for|on|of|re|regarding|fur|zum?|pour|du|para|voor) |\()(?:\w+ )?(?:acc|a/c|konto|compte|cuenta)\D*$"
)
_FIELD = re.compile(r"(?!(?i:t|m|f|tel|phone|mob|fax)\b)[^:]{1,25}:\D{0,12}\d")
_ACCOUNTS = ("account", "bank_account")
#: A label may head a column this many rows long. Of the numbers so near to one, the first are looked at.
_REACH, _MOST_NUMBERS = 10, 2000
_FEWEST_DIGITS, _FEWEST_UNLABELLED, _NEAR = 5, 8, 4


class Domestic(NamedTuple):
    span: Span
    number: str
    #: The sort code, the routing number or the like.
    bank_code: str = ""


def find_domestic(layout: Layout, ibans: Sequence[Span]) -> list[Domestic]:
    """`ibans` are the places in which no number is looked for."""
    finder = _Finder(layout, ibans)
    accounts, codes = [], []
    for span in islice(finder.numbers(), _MOST_NUMBERS):
        kind, digits = finder.kind_of(span), _key(span.text)
        both = _SORT_CODE_FIRST.fullmatch(span.text) or (kind == "code" and _CODE_FIRST.fullmatch(span.text))
        if both and kind != "other":
            accounts.append(Domestic(span, both[2], _key(both[1])))
        elif kind == "code" or (kind in _ACCOUNTS and _SORT_CODE.fullmatch(span.text)):
            is_whole = len(digits) > _FEWEST_DIGITS and not span.cell.folded[: span.start][-1:].isalpha()
            codes += [Domestic(span, digits)] if is_whole else []
        elif finder.is_an_account(span, kind):
            accounts.append(_with_prefix(span) if kind in _ACCOUNTS else Domestic(span, digits))
    return [_with_code(account, accounts, codes) for account in accounts]


def _key(text: str) -> str:
    return re.sub(r"[ ./-]", "", text).upper()


def _with_prefix(span: Span) -> Domestic:
    prefix = _PREFIX.search(span.cell.text, max(span.start - 5, 0), span.start)
    if prefix and (not prefix[0].endswith(" ") and not lexicon("accounts").meaning_of(prefix[0])):
        span = span._replace(start=prefix.start())
    return Domestic(span, _key(span.text))


def _with_code(account: Domestic, accounts: list[Domestic], codes: list[Domestic]) -> Domestic:
    """Where several accounts stand together, their codes stand in the same order."""
    if account.bank_code or len(accounts) > 20:
        return account
    row, bare = account.span.cell.row, [each for each in accounts if not each.bank_code]
    near = [code for code in codes if abs(code.span.cell.row - row) <= _NEAR]
    if len(codes) == len(bare) and (paired := codes[bare.index(account)]) in near:
        return account._replace(bank_code=paired.number)
    return account._replace(bank_code=near[0].number) if len(codes) == len(near) == 1 else account


class _Finder:
    def __init__(self, layout: Layout, ibans: Sequence[Span]) -> None:
        self._layout = layout
        self._ibans: dict[Cell, list[Span]] = {}
        for span in ibans:
            self._ibans.setdefault(span.cell, []).append(span)
        self._numbers: dict[Cell, list[Span]] = {}

    def numbers(self) -> Iterator[Span]:
        labelled = -_REACH - 1
        for index, row in enumerate(self._layout.rows):
            if any(label.kinds - {"other"} for cell in row for label in labels_in(cell)):
                labelled = index
            for cell in row:
                if index - labelled <= _REACH or _SORT_CODE_FIRST.search(cell.text):
                    yield from self.numbers_in(cell)

    def numbers_in(self, cell: Cell) -> list[Span]:
        if cell not in self._numbers:
            text = cell.folded
            for span in self._ibans.get(cell, ()):
                text = text[: span.start] + "_" * (span.end - span.start) + text[span.end :]
            found = (Span(cell, *match.span()) for match in _NUMBER.finditer(text))
            self._numbers[cell] = [span for span in found if _FEWEST_DIGITS <= len(_key(span.text)) <= 34][:20]
        return self._numbers[cell]

    def is_an_account(self, span: Span, kind: str | None) -> bool:
        cell, text = span.cell, span.text
        before, is_long = cell.folded[: span.start], len(_key(text)) >= _FEWEST_UNLABELLED
        is_masked = before.rstrip(" -").endswith(("*", "xx", "•"))
        if kind == "other" or is_masked or _NO_ACCOUNT.fullmatch(text) or _is_a_date(span):
            return False
        if kind == "bank_account":
            return True
        if kind == "account":
            return len(_key(text)) > _FEWEST_DIGITS and (self._is_among_bank_details(span) or self._is_offered(span))
        if kind is None and not (
            len(_key(text)) >= 10 and _IN_PARTS.fullmatch(text) and self._is_among_bank_details(span)
        ):
            return False
        is_a_phone = re.search(r"\+ ?$|\+\d{1,3} ?(?:\(0?\d*\) ?)?$|\(\d{2,5}\) ?$", before[-16:]) or "/" in text[:7]
        is_coded = re.search(r"(?:[a-z#=]|[a-z\d][-/_])$|[$€£¥] ?$", before[-3:]) or _is_a_sum(span)
        return is_long and not (is_a_phone or is_coded or _POSTCODE.search(cell.text, 0, span.end))

    def kind_of(self, span: Span) -> str | None:
        """What the words before it, beside it or over it call it."""
        cell = span.cell
        earlier = [other for other in self.numbers_in(cell) if other.end <= span.start]
        start = earlier[-1].end if earlier else 0
        if kind := last_label(cell, start, span.start):
            return kind
        if names_a_bank_next(span):
            return "bank"
        words = len(WORD.findall(cell.folded, start, span.start))
        if earlier:
            # "Sort code 20-30-40, 55667788" and "Accounts 1234567 or 7654321".
            before = last_label(cell, earlier[-2].end if len(earlier) > 1 else 0, earlier[-1].start)
            return {"code": "bank", "other": None}.get(before or "other", before) if words <= 1 else None
        return self._from_around(cell, bare=not words) if words <= 1 else None

    def _from_around(self, cell: Cell, *, bare: bool) -> str | None:
        layout = self._layout
        left = next((other for other in layout.left_of(cell)[:2] if other.text.strip(":.-#")), None)
        beside = last_label(left, self._end_of_numbers(left), len(left.text)) if left else None
        if beside not in (None, "bank", "pay"):
            return beside
        heading, above = None, layout.above(cell)
        for _ in range(8):
            # Past the other values of a table's column.
            if above is None or not any(span == above.whole() for span in self.numbers_in(above)):
                break
            above = layout.above(above)
        if above and not any(self.numbers_in(other) for other in layout.right_of(above)[:1]):
            heading = last_label(above, self._end_of_numbers(above), len(above.text))
        row, previous = layout.rows[cell.row], layout.rows[cell.row - 1] if cell.row else ()
        if cell.medium == "text" and len(row) == len(previous) > 2:
            # A typed table's columns need not be aligned.
            over = previous[row.index(cell)]
            heading = last_label(over, self._end_of_numbers(over), len(over.text)) or heading
        if heading is None and left is None and cell.row:
            # A sentence that runs on from the line before.
            last = layout.rows[cell.row - 1][-1]
            is_close = last.page == cell.page and cell.y0 - last.y1 < 1.5 * cell.height
            heading = last_label(last, self._end_of_numbers(last), len(last.text)) if is_close else None
        # The line above may be another label's, but a row's first cell under a heading of its own is only a value.
        if heading == "other" and left and beside and layout.above(left) is None:
            return beside
        return (heading if bare or heading != "bank" else None) or beside

    def _end_of_numbers(self, cell: Cell) -> int:
        return max((span.end for span in (*self.numbers_in(cell), *self._ibans.get(cell, ()))), default=0)

    def _is_offered(self, span: Span) -> bool:
        """In a mail, any account may be one to pay into, unless the mail is about it or lists it among references."""
        cell = span.cell
        if cell.medium != "text" or _ABOUT_AN_ACCOUNT.search(cell.folded, max(span.start - 40, 0), span.start):
            return False
        if len(WORD.findall(cell.folded, 0, span.start)) > 3:
            return True
        near = (row for row in self._layout.rows[max(cell.row - 2, 0) : cell.row + 3] if row[0].row != cell.row)
        fields = (" : ".join(other.text for other in row[:6]) for row in near)
        return not any(other.text[0].isdigit() for other in self._layout.right_of(cell)[:1]) and not any(
            map(_FIELD.match, fields)
        )

    def _is_among_bank_details(self, span: Span) -> bool:
        """Elsewhere, an account's number is the customer's with the supplier."""
        cell = span.cell
        rows = self._layout.rows[max(cell.row - _NEAR, 0) : cell.row + _NEAR + 1]
        for other in (other for row in rows for other in row[:12] if abs(other.y0 - cell.y0) < 9 * cell.height):
            kinds = {kind for label in labels_in(other) for kind in label.kinds}
            if kinds & {"bank", "code", "bank_account", "details"} or other in self._ibans:
                return True
            is_before = -2 <= other.row - cell.row < 0 and len(self._layout.rows[other.row]) == 1
            paying = (label for label in labels_in(other) if label.kinds & {"pay", "payment"})
            if any(is_before or (other is cell and label.start < span.start) for label in paying):
                return True
        return False


def _is_a_date(span: Span) -> bool:
    return any(each.span.start <= span.start and span.end <= each.span.end for each in dates_in(span.cell))


def _is_a_sum(span: Span) -> bool:
    """A large sum in a currency that has no cents."""
    before, after = span.cell.text[: span.start].split()[-1:], span.cell.text[span.end :].split()[:1]
    is_round = re.fullmatch(r"\d{1,3}(?: \d{3})+|\d+000", span.text) is not None
    return is_round and any(word.strip(".,") in CURRENCY_CODES for word in (*before, *after))
