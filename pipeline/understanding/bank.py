"""Spots the commonest fraud by mail: "our bank details have changed"."""

import re

from handlers.kit import Lexicon, Match, Stance, stance_of
from handlers.kit.sentences import LIMIT

_WORDS = Lexicon("bank")
#: Characters that show nothing, with which a word can be hidden from a filter.
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2064\ufeff]")
_OVERLAP = 1_000


def announces_bank_change(text: str) -> str | None:
    """The words that announce new or changed bank details. A denial or a standing fraud warning is not one."""
    text = _INVISIBLE.sub("", text)
    parts = (text[start : start + LIMIT] for start in range(0, len(text), LIMIT - _OVERLAP))
    matches = (match for part in parts for match in _WORDS.phrases("announcement").find(part))
    return next((match.quote for match in matches if _announces(match)), None)


def _announces(match: Match) -> bool:
    sentence, stance = match.sentence, stance_of(match)

    def has(key: str) -> list[Match]:
        return _WORDS.phrases(key).within(sentence)

    if has("same") or any(set(friend.places) & set(match.places) for friend in has("false_friend")):
        return False
    # "Do not use the old account" denies nothing about the change.
    if stance is Stance.NEGATED and {"use", "pay", "send", "remit"}.isdisjoint(sentence.words):
        return False
    is_plain = stance is Stance.STATED and bool(has("plain")) and "that" not in sentence.words
    return is_plain or not has("warning")
