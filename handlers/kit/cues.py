"""Finds the cues that actions declare, and says which of them count."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache

from handlers.kit.contract import ActionSpec
from handlers.kit.phrases import Match, Phrases
from handlers.kit.stance import Stance, stance_of
from handlers.kit.view import Mail

#: A document that is no form, such as a notice, is read like a letter if it is no longer than this.
_LONGEST_NOTICE = 3_000


@dataclass(frozen=True)
class Cue:
    action: ActionSpec
    match: Match
    stance: Stance

    @property
    def counts(self) -> bool:
        return self.stance is Stance.STATED or (self.stance is Stance.FUTURE and self.action.foreseen)

    @property
    def strong(self) -> bool:
        return self.counts and not self.match.weak


@cache
def phrases(source: str) -> Phrases:
    return Phrases(source)


def passages(mail: Mail) -> list[str]:
    """Where a mail's news may stand. A reply's subject is left out, because it is about the mail before."""
    notices = [document.text for document in mail.documents_of("other") if len(document.text) <= _LONGEST_NOTICE]
    return [mail.text, *([] if mail.is_reply else [mail.subject]), *notices]


def find_cues(actions: Iterable[ActionSpec], mail: Mail) -> list[Cue]:
    """Every cue of these actions, except one that lies inside a longer one: "ready", in "not ready in time"."""
    texts = passages(mail)
    found = [
        Cue(action, match, stance_of(match))
        for action in actions
        if action.cues
        for text in texts
        for match in phrases(action.cues).find(text)[:20]
    ]
    return [cue for cue in found if not any(_swallows(other, cue) for other in found)]


def _swallows(longer: Cue, cue: Cue) -> bool:
    if longer.match.sentence is not cue.match.sentence or (longer.match.weak and not cue.match.weak):
        return False
    inner, outer = set(cue.match.places), set(longer.match.places)
    return inner < outer or (inner == outer and cue.match.weak and not longer.match.weak)


def main_news(cues: Sequence[Cue]) -> list[Cue]:
    """The best cue of each action that counts and is not outranked, the strong ones first."""
    counted = sorted((cue for cue in cues if cue.counts), key=lambda cue: cue.match.weak)
    outranked = {name for cue in counted if cue.strong for name in cue.action.outranks}
    best: dict[str, Cue] = {}
    for cue in counted:
        if cue.action.name not in outranked:
            best.setdefault(cue.action.name, cue)
    return list(best.values())
