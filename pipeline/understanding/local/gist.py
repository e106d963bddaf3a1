"""What of a mail the local model reads."""

import re

from handlers.kit import Lexicon

_WORDS = Lexicon("courtesy")
REPLY_PREFIX = re.compile(r"^(?:\s*(?:re|aw|fwd?|wg|r|res|rv|tr|antw|回复|转发)\s*[:：])+", re.IGNORECASE)
# To the encoder a reference is a dozen tokens of noise.
_REFERENCE = re.compile(r"(?<![\w/-])(?=[\w/-]{6})[A-Z]{1,8}[-/]?\d[\w/-]*|https?://\S+")
_LONGEST, _SHORT_LINE = 1_500, 5


def gist(subject: str, text: str) -> tuple[str, str]:
    """The subject and the text, without greetings, sign-offs and references."""
    lines = [line for line in map(str.strip, text[:_LONGEST].splitlines()) if line]
    kept = [line for line in lines if not _is_formula(line)] or lines
    return _REFERENCE.sub("#", REPLY_PREFIX.sub("", subject[:200])).strip(), _REFERENCE.sub("#", "\n".join(kept))


def _is_formula(line: str) -> bool:
    ends_early = not re.search(r"[,，.!]\s*\w+\s+\w|[，。]\w", line)
    return len(line.split()) <= _SHORT_LINE and ends_early and bool(_WORDS.found("formula", line))
