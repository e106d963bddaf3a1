"""Hides account numbers and other sensitive values from those who may only view."""

import re

from pipeline.validation.sensitive.patterns import IBAN, PATTERNS

MASK = "••••"
SENSITIVE_FIELDS = frozenset({"iban", "other_ibans", "account", "bic", "sort_code", "issuer_tax_id"})

_WORTH_A_LOOK = re.compile(r"\d\d|PRIVATE KEY|AKIA|_")
# An account number has no shape of its own, so any long run of digits counts, as does a number after such a label.
_LONG_NUMBER = re.compile(r"(?<![\w/-])(?:\d{8,20}|\d{4}(?: \d{4}){2,})(?![\w/-])")
_LABELLED = re.compile(r"(?i)\b((?:account|acct|a/c|sort code|routing|iban)\b[^\d\n]{0,20})\d[\d -]{4,}\d")


def masked(text: str) -> str:
    if not _WORTH_A_LOOK.search(text):
        return text
    text = IBAN.shape.sub(MASK, text.replace("\xa0", " ").replace("\u202f", " "))
    lowered = text.lower()
    for pattern in PATTERNS:
        if not pattern.labels or any(label in lowered for label in pattern.labels):
            text = pattern.shape.sub(MASK, text)
    return _LONG_NUMBER.sub(MASK, _LABELLED.sub(rf"\1{MASK}", text))
