"""What people decided on mail like this one, and how steadily."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

from handlers.kit.checking import UNCLEAR
from handlers.kit.sentences import words_of

#: How many of the nearest precedents choose the label.
_VOTERS = 5
#: How many mails it takes to show that a word of theirs marks a kind of their own.
_A_KIND = 3
#: A precedent that is less near than the nearest by more than this has no vote.
_AS_NEAR = 0.05


@dataclass(frozen=True)
class Precedent:
    """A decided mail, by its gist. The label of one whose action was withdrawn is `UNCLEAR`."""

    label: str
    subject: str
    text: str
    likeness: float
    #: False if there was no encoder, so that only its words were compared.
    by_meaning: bool = True

    @property
    def words(self) -> set[str]:
        return {word for word in words_of(f"{self.subject}\n{self.text}") if word.isalpha()}


@dataclass(frozen=True)
class Standing:
    """How an action has fared on a kind of mail."""

    confirmed: Sequence[Precedent]
    #: Latest first.
    contrary: Sequence[Precedent]
    #: The confirmations since the latest contrary decision.
    run: int

    def precision(self, prior: float) -> float:
        """By the rule of succession, over all decisions and over the latest run. `prior` weighs as two of them."""
        counts = ((len(self.confirmed), len(self.confirmed) + len(self.contrary)), (self.run, self.run))
        return round(min((agreed + 2 * prior) / (total + 2) for agreed, total in counts), 3)


def favourite(precedents: Sequence[Precedent]) -> tuple[str, float]:
    """The label that the nearest were given, the later one in a tie, and how far they bear it out."""
    nearest = sorted((one.likeness for one in precedents), reverse=True)[:_VOTERS]
    labels = [one.label for one in precedents if one.likeness >= max(nearest[-1], nearest[0] - _AS_NEAR)][:_VOTERS]
    label = max(labels, key=labels.count)
    count = labels.count(label)
    return label, count / len(labels) * (count + 2) / (count + 3)


def standing_of(action: str, precedents: Sequence[Precedent], wording: str) -> Standing:
    """`wording` is the mail's. One form may say "passed" or "failed", and the one is no evidence against the other."""
    confirmed = [one for one in precedents if one.label == action]
    ours = set(words_of(wording)).union(*(one.words for one in confirmed))
    apart = set()
    for label in {one.label for one in precedents} - {action, UNCLEAR}:
        theirs = [one.words for one in precedents if one.label == label]
        if len(theirs) >= _A_KIND and set.intersection(*theirs) - ours:
            apart.add(label)
    bearing = [one for one in precedents if one.label not in apart]
    run = sum(1 for _ in takewhile(lambda one: one.label == action, bearing))
    return Standing(confirmed, [one for one in bearing if one.label != action], run)
