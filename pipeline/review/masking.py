"""Hides account numbers and other sensitive values from those who may only view.

An account number has no shape of its own, so every long number is hidden unless it is known to be something else.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from handlers.kit.vocabulary import money
from pipeline.core.references import key_of
from pipeline.documents.sensitive.patterns import IBAN, PATTERNS

MASK = "••••"
SENSITIVE_FIELDS = frozenset({"iban", "other_ibans", "account", "other_accounts", "bic", "sort_code", "issuer_tax_id"})
#: The digits of the shortest number that is hidden wherever it stands, which is a sort code.
LONG = 6

_WORTH_A_LOOK = re.compile(r"\d|PRIVATE KEY|AKIA|_")
# What may stand between the groups of one number: any spaces and signs, such as a column's padding or the marks of a
# quotation that wraps. A semicolon ends it, and so does a comma or a point that a space follows and does not precede.
_GAP = r"(?:(?: [.,]|[^\w.,;]|_)++|[.,]|[A-Za-z](?: |[A-Za-z])?)"
_NUMBER = re.compile(rf"\d+(?:{_GAP}\d+)*")
# In any case, and however it is grouped. It has more digits than a word or an order's reference.
_LOOSE_IBAN = re.compile(r"(?i)(?<![a-z0-9])[a-z]{2}\d\d[ .-]?(?:[a-z]{4}[ .-]?)?\d(?:[ .-]?\d|[a-z]){9,29}")

_ALONE = r"(?<!\d)(?<!\d[-./,])(?:%s)(?![-./,]?\d)"
_YEAR, _MONTH, _DAY = r"(?:19|20)\d\d", r"(?:0?[1-9]|1[0-2])", r"(?:0?[1-9]|[12]\d|3[01])"
_MONTH_NAME = r"(?i:\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6})"
_CURRENCY, _CENTS = rf"(?:[$€£¥]|\b(?:{money.CODES.replace(' ', '|')})\b)", r"[1-9]\d{3,6}[.,]\d\d"
_DATE = rf"{_YEAR}[-/.]{_MONTH}[-/.]{_DAY}|(?:{_DAY}[-/.]{_MONTH}|{_MONTH}[-/.]{_DAY})[-/.]{_YEAR}"
# What is called an account is one, even if it is short, is written like an amount or has commas between its groups.
_CALLED_AN_ACCOUNT = re.compile(
    r"(?i)((?:\b(?:(?<!on )account|acct|a/c|c/c|kto|compte|cuenta|conto|conta|sort code)|konto|giro)"
    r"(?:\W{0,3}(?:number|nummer|no|nr))?(?:\W{1,2}(?:is|ist|est|es))?[^\w$€£¥]*+)"
    rf"(?!{_ALONE % _DATE})(\d+(?:(?:{_GAP}|[.,] )(?!{_ALONE % _DATE})\d+)*)"
)
_HARMLESS = re.compile(
    _ALONE
    % "|".join(
        (
            _DATE,
            rf"{_MONTH_NAME}\.? (?:{_DAY},? )?{_YEAR}",
            r"[0-2]?\d:[0-5]\d(?::[0-5]\d)?",
            # Nobody writes an account with thousands and then cents, or with commas.
            r"[1-9]\d{0,2}(?:(?:[,'’]\d{3}){1,3}\.\d\d|(?:,\d{3}){1,2}|(?:\.\d{3}){1,3},\d\d)",
            r"(?<!\d )[1-9]\d{0,2}(?: \d{3}){1,2},\d\d",
            r"\d{1,3}[.,]\d\d",
            rf"{_CURRENCY} ?{_CENTS}|{_CENTS} ?{_CURRENCY}",
        )
    )
)
_AMOUNT = re.compile(_ALONE % r"\d{1,3}(?:[., '’]\d{2,3}){1,5}|\d{1,15}(?:[.,]\d{1,4})?")
_TOKEN = re.compile(r"\d+|[^\W\d_]+")
_MOST_TOKENS = 10


@dataclass(frozen=True)
class Known:
    """The numbers that are known to be no account."""

    #: References, aliases and documents' own numbers, as letters and digits alone.
    keys: frozenset[str] = frozenset()
    #: The digits of amounts.
    amounts: frozenset[str] = frozenset()


def masked(text: str, known: Known) -> str:
    if not _WORTH_A_LOOK.search(text):
        return text
    text = text.replace("\xa0", " ").replace("\u202f", " ")
    kept = [span for key, span in _spellings(text) if key in known.keys] if known.keys else []
    amounts = _AMOUNT.finditer(text) if known.amounts else ()
    kept += [found.span() for found in amounts if digits_of(found[0]) in known.amounts]
    lowered = text.lower()
    shapes = [each.shape for each in PATTERNS if not each.labels or any(label in lowered for label in each.labels)]
    pieces, end = [], 0
    for start, stop in [*sorted(kept), (len(text), len(text))]:
        pieces += [_hidden(text[end:start], shapes), text[max(start, end) : stop]]
        end = max(end, stop)
    return "".join(pieces)


def keys_in(text: str) -> set[str]:
    """What might be a reference or a document's number."""
    return {key for key, _ in _spellings(text)}


def digits_of(text: str) -> str:
    return re.sub(r"\D", "", text)


def _spellings(text: str) -> Iterator[tuple[str, tuple[int, int]]]:
    """Each short run of words that has a digit, with its key. A few digits alone could be a part of any account."""
    tokens = [(key_of(found[0]), *found.span()) for found in _TOKEN.finditer(text)]
    for first, (_, start, _) in enumerate(tokens):
        key, end, words = "", start, 0
        for token, begins, ends in tokens[first : first + _MOST_TOKENS]:
            words = 0 if token.isdigit() else words + 1
            if begins - end > 3 or words > 3:
                break
            key, end = key + token, ends
            if not key.isalpha() and (len(key) >= LONG or not key.isdigit()):
                yield key, (start, end)


def _hidden(text: str, shapes: list[re.Pattern[str]]) -> str:
    text = IBAN.shape.sub(MASK, text)
    text = _LOOSE_IBAN.sub(lambda found: MASK if len(digits_of(found[0])) >= 10 else found[0], text)
    for shape in shapes:
        text = shape.sub(MASK, text)
    text = _CALLED_AN_ACCOUNT.sub(lambda found: found[1] + MASK if digits_of(found[2])[3:] else found[0], text)
    pieces, end = [], 0
    for found in _HARMLESS.finditer(text):
        pieces += [_without_numbers(text[end : found.start()]), found[0]]
        end = found.end()
    return "".join([*pieces, _without_numbers(text[end:])])


def _without_numbers(text: str) -> str:
    return _NUMBER.sub(lambda found: MASK if len(digits_of(found[0])) >= LONG else found[0], text)
