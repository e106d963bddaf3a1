"""Makes a provider's error message safe to log. It names the cause, but may also quote the request or the key."""

import re
from collections.abc import Sequence

LONGEST = 240
GAP = "…"

# Errors are written in these words, and they tell nothing about a mail that has them too.
_PLAIN_TEXT = """
    a access account an and api are at available bad balance be been billing by can cannot code content credit do does
    error exceed exceeded exceeds exist field for format found from has have in input invalid is it json key large
    length limit long low max maximum message messages model must no not of on or output permission please prompt
    request required schema size support supported than that the this to token tokens too type unknown use value was
    with x you your"""
_PLAIN = frozenset(_PLAIN_TEXT.split())
# Anything else may be an escape, behind which a word of the mail would not be recognised.
_UNESCAPED = re.compile(r"[A-Za-z0-9_.,:;'\"`()\[\]<>/-]+")


def redacted(message: str, secrets: Sequence[str]) -> str:
    """The message, without any word that is also in one of the secrets, whole or as a part of a longer one."""
    hidden = "\n".join(secrets).casefold()

    def is_safe(word: str) -> bool:
        parts = re.findall(r"[a-z0-9]+", word.casefold())
        return bool(_UNESCAPED.fullmatch(word)) and all(part in _PLAIN or part not in hidden for part in parts)

    kept = " ".join(word if is_safe(word) else GAP for word in message[: 4 * LONGEST].split())
    kept = re.sub(f"{GAP}( {GAP})+", GAP, kept)
    return kept if len(kept) <= LONGEST else kept[:LONGEST] + GAP
