"""Finds what a mail says beside its news that may undo it.

A cue is judged within its own clause, so "The vessel has sailed. Your box was not on it" states a departure. The ways
of taking news back cannot be listed, but nearly all use one of a few kinds of word, and plain news seldom needs those.
"""

from collections.abc import Iterator, Sequence

from handlers.kit import Lexicon, Mail, Match
from handlers.kit.sentences import Sentence, sentences
from handlers.kit.stance import clause_of, is_denied, negators
from pipeline.understanding.support import Support

WORDS = Lexicon("reservations")
#: How many sentences after the news still bear on it.
_REACH = 2
_BESIDE_GOOD_NEWS = {
    "contrast": "has a “but”",
    "condition": "may depend on something",
    "trouble": "comes with word of trouble",
    "part": "may hold only for a part",
    "sequel": "may not be the whole story",
}
_BESIDE_DEMANDS = {"relief": "may be over, or may not concern us"}
_BESIDE_BAD_NEWS = _BESIDE_DEMANDS | {"condition": _BESIDE_GOOD_NEWS["condition"]}


def reservation(mail: Mail, support: Support) -> str | None:
    """Why a person should read the mail before this action is taken. A document speaks for itself."""
    if support.document:
        return None
    own = {(cue.match.sentence, place) for cue in support.cues if cue.counts for place in cue.match.places}
    for reason, match in _qualifiers(sentences(mail.text), support):
        if not (own.issuperset((match.sentence, place) for place in match.places) or _is_whole(match)):
            return f"The news {reason}: “{match.quote}”"
    return None


def _qualifiers(text: Sequence[Sentence], support: Support) -> Iterator[tuple[str, Match]]:
    name = support.spec.name
    kinds = (
        _BESIDE_GOOD_NEWS if not support.spec.adverse else _BESIDE_DEMANDS if support.spec.asks else _BESIDE_BAD_NEWS
    )
    counted = [cue for cue in support.cues if cue.counts]
    cued = {cue.match.sentence for cue in support.strong or counted}
    # News in the subject, or with no cue at all, may be qualified by anything that the mail opens with.
    places = [at for at, sentence in enumerate(text) if sentence in cued] or [0, 1]
    for at, sentence in enumerate(text):
        yield from (("may be taken back", match) for match in _found("correction", sentence))
        if at in places:
            yield from (("is only hearsay", match) for match in _found("hearsay", sentence))
        if not any(0 <= at - place <= _REACH for place in places):
            continue
        for key, reason in kinds.items():
            yield from ((reason, match) for match in _found(key, sentence))
        yield from (("may not be what it seems", match) for match in _found(f"against {name}", sentence))
        if not support.spec.adverse:
            yield from (("comes with a denial", match) for match in _unexplained_denials(sentence, name))


def _unexplained_denials(sentence: Sentence, action: str) -> list[Match]:
    """Once the next step is denied, what follows from that is explained too: "not cleared yet, so send no truck"."""
    found = denials(sentence)
    if not found:
        return []
    first = found[0].places[0]
    clause = clause_of(sentence, first, first)
    ahead = _found(f"after {action}", sentence, denied=True)
    # A form names its subject before the colon.
    start = 0 if sentence.words[clause.start - 1 : clause.start] == (":",) else clause.start
    return [] if any(start <= match.places[0] < clause.stop for match in ahead) else found


def _is_whole(match: Match) -> bool:
    """Unlike "3 of 10 pallets", "10 of 10" holds nothing back."""
    numbers = [word for place in match.places if (word := match.sentence.words[place]).isdigit()]
    return len(numbers) == 2 and numbers[0] == numbers[1]


def _found(key: str, sentence: Sentence, *, denied: bool = False) -> list[Match]:
    matches = WORDS.phrases(key).within(sentence) if key in WORDS else []
    return [match for match in matches if denied or not is_denied(match)]


def denials(sentence: Sentence) -> list[Match]:
    """The negators of a sentence, except those of "no damage" and "do not hesitate"."""
    # The French "n'" comes with a second negator, and alone it is the "n°" of a number.
    places = {place for place in negators(sentence) if sentence.words[place] != "n"}
    harmless = WORDS.phrases("harmless").within(sentence) if places else []
    return [Match(sentence, (place,)) for place in sorted(places.difference(*(one.places for one in harmless)))]
