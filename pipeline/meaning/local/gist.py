"""What of a mail the local model reads."""

import re

from handlers.kit.view import REPLY_PREFIX
from pipeline.meaning.courtesy import WORDS

# To the encoder a reference is a dozen tokens of noise.
_REFERENCE = re.compile(r"(?<![\w/-])(?=[\w/-]{6})[A-Z]{1,8}[-/]?\d[\w/-]*|https?://\S+")
_LONGEST, _SHORT_LINE = 3_000, 5


def gist(subject: str, text: str) -> tuple[str, str]:
    """The subject and the text, without greetings, sign-offs, references, or a subject that a reply carries over."""
    lines = [line for line in map(str.strip, text[:_LONGEST].splitlines()) if line]
    kept = [line for line in lines if not _is_formula(line)] or lines
    own = "" if REPLY_PREFIX.match(subject) else subject[:200]
    return _REFERENCE.sub("#", own).strip(), _REFERENCE.sub("#", "\n".join(kept))


def sentence_for(subject: str, text: str) -> str:
    """The text comes first, because the encoder reads only so far."""
    return f"{text}\n{subject}"


def _is_formula(line: str) -> bool:
    ends_early = not re.search(r"[,，.!]\s*\w+\s+\w|[，。]\w", line)
    # In "Cancelled. Regards", the news stands before the formula.
    opening = re.split(r"[,.!;]", line, maxsplit=1)[0]
    # In "Hi, cancelled", it stands after it. A name has a capital.
    is_news = any(word.islower() and not WORDS.found("formula", word) for word in line[len(opening) + 1 :].split())
    return len(line.split()) <= _SHORT_LINE and ends_early and not is_news and bool(WORDS.found("formula", opening))
