"""The sensitive data control. A finding says what was found and how often, never the value."""

import re
from collections import Counter

from pipeline.settings.validation import Policy, SensitivePolicies
from pipeline.validation.controls import Control
from pipeline.validation.findings import Finding
from pipeline.validation.sensitive.patterns import IBAN, PATTERNS, Pattern

LABEL_REACH = 60

_STRICTEST_FIRST: tuple[Policy, ...] = ("quarantine", "review", "flag")
_PUNCTUATION = re.compile(r"[ .-]")
_SHORTEST_IBAN = 15
#: Every pattern needs one of these. Searching the few lines that have one is many times quicker than the whole text.
_PROMISING = re.compile(r"[0-9](?:[ .-]?[0-9]){5}|[0-9][0-9][A-Z]|[A-Z][0-9][A-Z0-9]|PRIVATE KEY|AKIA|_")


def check_sensitive(text: str, policies: SensitivePolicies) -> tuple[Finding, tuple[str, ...]]:
    """The finding under the strictest policy that applies, and the kinds that were found."""
    found = {pattern: count for pattern, count in _count(text).items() if getattr(policies, pattern.kind) != "off"}
    kinds = tuple(sorted({pattern.kind for pattern in found}))
    for policy in _STRICTEST_FIRST:
        if any(getattr(policies, kind) == policy for kind in kinds):
            listed = ", ".join(f"{pattern.name} ({count})" for pattern, count in found.items())
            return Control.SENSITIVE_DATA.under(policy, f"It holds: {listed}."), kinds
    return Control.SENSITIVE_DATA.passed(), ()


def _count(whole: str) -> Counter[Pattern]:
    counts: Counter[Pattern] = Counter()

    def hide_iban(match: re.Match[str]) -> str:
        # The pattern may have run on into the next word, such as BIC.
        number = match[0]
        while len(compact := _PUNCTUATION.sub("", number)) >= _SHORTEST_IBAN:
            if IBAN.check and IBAN.check(compact):
                counts[IBAN] += 1
                return "\t" + match[0][len(number) :]
            number = number.rpartition(" ")[0]
        return match[0]

    # The middle of an IBAN can pass for a card number.
    text = IBAN.shape.sub(hide_iban, _promising_part(whole.replace("\xa0", " ").replace("\u202f", " ")))
    lowered = text.lower()
    for pattern in PATTERNS:
        if not pattern.labels or any(label in lowered for label in pattern.labels):
            values = {match[0] for match in pattern.shape.finditer(text) if _counts(pattern, match)}
            if values:
                counts[pattern] += len(values)
    return counts


def _promising_part(text: str) -> str:
    """The lines that could hold a value, each after the end of the line above, where its label may stand."""
    parts, position = [], 0
    while found := _PROMISING.search(text, position):
        start = text.rfind("\n", position, found.start()) + 1
        above = text[max(position, start - LABEL_REACH) : max(position, start)]
        end = text.find("\n", found.end()) + 1 or len(text)
        parts.append(above + text[max(position, start) : end])
        position = end
    return "".join(parts)


def _counts(pattern: Pattern, match: re.Match[str]) -> bool:
    if pattern.labels:
        before = match.string[max(match.start() - LABEL_REACH, 0) : match.start()].lower()
        if not any(label in before for label in pattern.labels):
            return False
    return pattern.check is None or pattern.check(_PUNCTUATION.sub("", match[0]).upper())
