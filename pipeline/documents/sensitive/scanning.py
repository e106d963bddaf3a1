"""The sensitive data control. A finding says what was found and how often, never the value."""

import re
from collections import Counter
from string import ascii_uppercase, digits

from pipeline.core.settings.validation import Policy, SensitivePolicies
from pipeline.documents.sensitive.patterns import IBAN, PATTERNS, SensitivePattern
from pipeline.item.controls import Control
from pipeline.item.findings import Finding

LABEL_REACH = 60

_STRICTEST_FIRST: tuple[Policy, ...] = ("quarantine", "review", "flag")
_PUNCTUATION = re.compile(r"[ .-]")
_SHORTEST_IBAN = 15
_OUTLINE = bytes.maketrans(f"{digits}{ascii_uppercase}".encode(), b"0" * 10 + b"A" * 26)


def check_sensitive(text: str, policies: SensitivePolicies) -> tuple[Finding, tuple[str, ...]]:
    """The finding under the strictest policy that applies, and the kinds that were found."""
    found = {pattern: count for pattern, count in _count(text).items() if getattr(policies, pattern.kind) != "off"}
    kinds = tuple(sorted({pattern.kind for pattern in found}))
    for policy in _STRICTEST_FIRST:
        if any(getattr(policies, kind) == policy for kind in kinds):
            listed = ", ".join(f"{pattern.name} ({count})" for pattern, count in found.items())
            return Control.SENSITIVE_DATA.under(policy, f"It holds: {listed}."), kinds
    return Control.SENSITIVE_DATA.passed(), ()


def _count(whole: str) -> Counter[SensitivePattern]:
    counts: Counter[SensitivePattern] = Counter()

    def hide_iban(match: re.Match[str]) -> str:
        # The pattern may have run on into the next word, such as BIC.
        number = match[0]
        while len(compact := _PUNCTUATION.sub("", number)) >= _SHORTEST_IBAN:
            if IBAN.check and IBAN.check(compact):
                counts[IBAN] += 1
                return "\t" + match[0][len(number) :]
            number = number.rpartition(" ")[0]
        return match[0]

    text = whole.replace("\xa0", " ").replace("\u202f", " ")
    lowered, outline = text.lower(), text.encode(errors="replace").translate(_OUTLINE).decode()

    def may_hold(pattern: SensitivePattern) -> bool:
        return any(label in lowered for label in pattern.labels) or any(part in outline for part in pattern.outlines)

    # The middle of an IBAN can pass for a card number.
    if may_hold(IBAN):
        text = IBAN.shape.sub(hide_iban, text)
    for pattern in filter(may_hold, PATTERNS):
        if values := {match[0] for match in pattern.shape.finditer(text) if is_real(pattern, match)}:
            counts[pattern] = len(values)
    return counts


def is_real(pattern: SensitivePattern, match: re.Match[str]) -> bool:
    if pattern.labels:
        before = match.string[max(match.start() - LABEL_REACH, 0) : match.start()].lower()
        if not any(label in before for label in pattern.labels):
            return False
    return pattern.check is None or pattern.check(_PUNCTUATION.sub("", match[0]).upper())
