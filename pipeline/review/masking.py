"""Hides account numbers and other sensitive values from those who may only view."""

import re

from pipeline.validation.sensitive.patterns import IBAN, PATTERNS

MASK = "••••"
SENSITIVE_FIELDS = frozenset({"iban", "other_ibans", "account", "other_accounts", "bic", "sort_code", "issuer_tax_id"})

_WORTH_A_LOOK = re.compile(r"\d\d|PRIVATE KEY|AKIA|_")
# An account number has no shape of its own, so any long run of digits counts, as does a number near such a label.
_LONG_NUMBER = re.compile(r"(?<![\w/-])(?:\d{8,20}|\d{4}(?: \d{4}){2,})(?![\w/-])")
_LABEL = re.compile(
    r"(?i)\b(?:(?:account|acct|acc|a/c|sort code|routing|aba|bsb|iban|blz|compte|cuenta|conto|conta)\b"
    r"|konto|rekening)|[账帐帳賬][号號户戶]|口座"
)
#: How far past its label a number is looked for, through remarks, a table's heading and line breaks.
_REACH = 160
# Digits that hang on to capitals by a hyphen are a reference, such as an order's.
_DIGITS = re.compile(r"(?<!\d)(?<![A-Z\d]-)\d(?:[ ./-]?\d){5,}")
_AMOUNT_OR_DATE = re.compile(r"\d{1,7}\.\d\d|\d\d?[./]\d\d?[./]\d{4}|(?:19|20)\d\d-[01]\d-[0-3]\d")
_NEXT_TO_LABEL = re.compile(rf"((?:{_LABEL.pattern.removeprefix('(?i)')})\W{{0,4}})\d[\d -]{{4,}}\d", re.IGNORECASE)
# In any case, and however it is grouped. It has more digits than a word or an order's reference.
_LOOSE_IBAN = re.compile(r"(?i)(?<![a-z0-9])[a-z]{2}\d\d[ .-]?(?:[a-z]{4}[ .-]?)?\d(?:[ .-]?\d|[a-z]){9,29}")


def masked(text: str) -> str:
    if not _WORTH_A_LOOK.search(text):
        return text
    text = IBAN.shape.sub(MASK, text.replace("\xa0", " ").replace("\u202f", " "))
    text = _LOOSE_IBAN.sub(lambda found: MASK if sum(map(str.isdigit, found[0])) >= 10 else found[0], text)
    lowered = text.lower()
    for pattern in PATTERNS:
        if not pattern.labels or any(label in lowered for label in pattern.labels):
            text = pattern.shape.sub(MASK, text)
    return _LONG_NUMBER.sub(MASK, _NEXT_TO_LABEL.sub(rf"\1{MASK}", _DIGITS.sub(_hidden_if_labelled, text)))


def _hidden_if_labelled(found: re.Match[str]) -> str:
    is_labelled = _LABEL.search(found.string, max(0, found.start() - _REACH), found.start())
    return MASK if is_labelled and not _AMOUNT_OR_DATE.fullmatch(found[0]) else found[0]
