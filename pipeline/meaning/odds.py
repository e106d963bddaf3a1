"""Turns the local readers' scores into a probability for each label, with weights fitted to other writers' mail."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

from handlers.kit.checking import NOTHING, UNCLEAR
from handlers.kit.sentences import Sentence
from pipeline.meaning.support import Support

#: No score counts for more than this either way. A claim that was not worth checking has the least.
_BOUND = 8.0
#: The labelled mail has no parties or typed documents, so these weights are set and not fitted.
_TEMPLATE, _WRONG_ROLE, _UNASKED, _DOCUMENT = 0.5, -2.0, -4.0, 8.0

Features = dict[str, float]


@dataclass(frozen=True)
class Opinion:
    """What the local readers make of a mail."""

    #: The logarithm of each label's probability: by the mail's words alone, and by the tuned model if it was run.
    words: Mapping[str, float]
    meaning: Mapping[str, float] = field(default_factory=dict)
    #: For the likeliest actions, the logit of the mail's stating that action's meaning.
    claims: Mapping[str, float] = field(default_factory=dict)
    #: The sentence that holds the news.
    sentence: Sentence | None = None
    #: False if a long mail was read in parts, of which some were left out or say something else.
    is_whole: bool = True

    @property
    def kind(self) -> str:
        return "meaning" if self.meaning else "words"

    def features(self, label: str) -> Features:
        row = {"words": max(self.words[label], -_BOUND), NOTHING: label == NOTHING, UNCLEAR: label == UNCLEAR}
        if self.meaning:
            claim = 0 if label in (NOTHING, UNCLEAR) else self.claims.get(label, -_BOUND)
            row |= {"meaning": max(self.meaning[label], -_BOUND), "claim": min(max(claim, -_BOUND), _BOUND)}
        return row


def context_of(supports: Mapping[str, Support]) -> dict[str, float]:
    """How far the thread, the sender and the attachments favour each action, whatever the words."""
    return {
        name: _TEMPLATE * one.template
        + _WRONG_ROLE * (one.role is False)
        + _UNASKED * one.unasked
        + _DOCUMENT * (one.document and not one.outranked)
        for name, one in supports.items()
    }


def probabilities(
    opinion: Opinion, fitted: Mapping[str, Mapping[str, float]], context: Mapping[str, float]
) -> dict[str, float]:
    """Best first."""
    weights = fitted[opinion.kind]
    scores = {
        label: context.get(label, 0) + sum(weights[name] * value for name, value in opinion.features(label).items())
        for label in opinion.words
    }
    top = max(scores.values())
    total = sum(math.exp(score - top) for score in scores.values())
    return {label: math.exp(scores[label] - top) / total for label in sorted(scores, key=lambda label: -scores[label])}
