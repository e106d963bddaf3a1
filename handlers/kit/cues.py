"""Finds the cues that actions declare, and says which of them count."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from handlers.kit.contract import ActionSpec, Handler
from handlers.kit.patterns import Pattern, parse
from handlers.kit.phrases import Index, Match
from handlers.kit.sentences import sentences
from handlers.kit.stance import Stance, stance_of
from handlers.kit.view import Mail

#: A document that is no form, such as a notice, is read like a letter if it is no longer than this.
_LONGEST_NOTICE = 3_000
_MOST_IN_A_SENTENCE = 120
_ASKED = (Stance.QUESTION, Stance.REQUESTED, Stance.CONDITIONAL)


@dataclass(frozen=True)
class Cue:
    action: ActionSpec
    match: Match
    stance: Stance
    #: Whether it stands in a document, and not in the mail itself.
    attached: bool = False

    @property
    def counts(self) -> bool:
        if self.stance is Stance.FUTURE:
            return self.action.foreseen
        return self.stance is Stance.STATED or (self.action.asks and self.stance in _ASKED)

    @property
    def strong(self) -> bool:
        return self.counts and not self.match.weak


class CueFinder:
    def __init__(self, handlers: Iterable[Handler]) -> None:
        self._handlers = tuple(handlers)
        specs = (spec for handler in self._handlers for spec in handler.actions)
        self._actions = {pattern: spec for spec in specs for pattern in parse(spec.cues)}
        self._index = Index(list(self._actions))

    def find(self, mail: Mail) -> list[Cue]:
        found = [cue for text in (mail.text, mail.own_subject) for cue in self.in_text(text)]
        for document in mail.documents_of("other"):
            if len(document.text) <= _LONGEST_NOTICE:
                found += self.in_text(document.text, attached=True)
        for handler in self._handlers:
            for excerpt in handler.excerpts(mail):
                found += [cue for cue in self.in_text(excerpt, attached=True) if cue.action in handler.actions]
        return found

    def in_text(self, text: str, *, attached: bool = False) -> list[Cue]:
        """Every cue, except one that lies inside a longer one: "ready", in "not ready in time"."""
        found = []
        for sentence in sentences(text):
            matches = self._index.search(sentence)[:_MOST_IN_A_SENTENCE]
            found += [
                Cue(self._actions[pattern], match, stance_of(match), attached)
                for pattern, match in matches
                if not any(_swallows(other, match) and self._hides(by, pattern, match) for by, other in matches)
            ]
        return found

    def _hides(self, longer: Pattern, pattern: Pattern, match: Match) -> bool:
        """A hint survives inside another action's cue, since "we can offer" opens a price for goods or for freight."""
        return not match.weak or self._actions[longer] is self._actions[pattern] or not self._actions[pattern].documents


def _swallows(longer: Match, match: Match) -> bool:
    if longer is match or (longer.weak and not match.weak) or match.places[0] not in longer.places:
        return False
    inner, outer = set(match.places), set(longer.places)
    return inner < outer or (inner == outer and match.weak and not longer.weak)


def main_news(cues: Sequence[Cue]) -> list[Cue]:
    """The best cue of each action that counts and is not outranked, the strong ones first."""
    counted = sorted((cue for cue in cues if cue.counts), key=lambda cue: cue.match.weak)
    outranked = {name for cue in counted if cue.strong for name in cue.action.outranks}
    best: dict[str, Cue] = {}
    for cue in counted:
        if cue.action.name not in outranked:
            best.setdefault(cue.action.name, cue)
    return list(best.values())
