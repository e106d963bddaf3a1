"""Spots the commonest fraud by mail: "our bank details have changed"."""

import re

from handlers.kit import Lexicon, Match, Stance, stance_of
from handlers.kit.sentences import LIMIT

_WORDS = Lexicon(__file__)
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

    if _is_readers_own(match):
        return False
    if _says_unchanged(match) or any(set(friend.places) & set(match.places) for friend in has("false_friend")):
        return False
    if stance is Stance.NEGATED and not has("no_denial"):
        return False
    # A fraudster may give fraud as the reason, so a warning's words excuse only what is reported or hypothetical.
    is_own = bool(has("notice")) or not has("reported")
    is_plain = stance in (Stance.STATED, Stance.REQUESTED) and bool(has("plain")) and is_own
    return is_plain or not has("warning")


def _is_readers_own(match: Match) -> bool:
    """ "Your account" is one that the writer keeps for the reader. "Your account details" may be the writer's."""
    words, named = match.sentence.words, _WORDS.phrases("any_account").within(match.sentence)
    places = {place for each in named if set(each.places) & set(match.places) for place in each.places}

    def is_yours(place: int) -> bool:
        """One word may say which, as "customer" does, unless it is a part of the announcement, as "new" is."""
        reach = 1 if place - 1 in match.places else 2
        return words[place] == "account" and "your" in words[max(0, place - reach) : place]

    return bool(places) and all(map(is_yours, places))


def _says_unchanged(match: Match) -> bool:
    """Only "unchanged" inside the phrase counts: "prices are unchanged, but our IBAN has changed" announces."""
    first, last = match.places[0], match.places[-1]
    inside = (same.places[0] for same in _WORDS.phrases("same").within(match.sentence) if first < same.places[0] < last)
    named = [account.places[0] for account in _WORDS.phrases("any_account").within(match.sentence)]
    return any(not any(same < place < last for place in named) for same in inside)
