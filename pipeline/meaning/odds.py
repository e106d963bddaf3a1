"""Turns the signals into a probability for each label, with weights that were fitted to labelled mail."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from handlers.kit.checking import BULK, NOTHING, UNCLEAR
from pipeline.meaning.courtesy import Manner
from pipeline.meaning.support import Support

#: A score below this is noise.
_FAINT = 0.12

Features = dict[str, float]

#: The training mail has no threads, parties or files, so these weights are set and not fitted.
CONTEXT = {
    "template": 2.0,
    "role": 1.0,
    "wrong_role": -1.0,
    "unasked": -3.0,
    "document": 5.0,
    "documents": 3.0,
    "despite_document": -2.5,
    "off_template": -1.5,
    "related_document": 1.5,
}
#: Where no folder brings weights, these tell small talk, absence and bulk mail from mail that is for a person.
UNFITTED = {
    "nothing": 2.0,
    "nothing_asking": -2.0,
    "nothing_weighty": -2.0,
    "thanks": 4.0,
    "later": 4.0,
    "absent": 8.0,
    "bulk": 2.0,
    "bulk_marked": 6.5,
    "unsure": 4.0,
    "unsure_asking": 2.0,
}
#: There is a set of weights for each half of the local model that may be missing.
LEFT_OUT = {"meaning": (), "words": ("meaning",), "cues": ("meaning", "words")}


@dataclass(frozen=True)
class Opinion:
    """What each half of the local model gives each label. A half that was not run is empty."""

    words: Mapping[str, float] = field(default_factory=dict)
    meaning: Mapping[str, float] = field(default_factory=dict)

    @property
    def kind(self) -> str:
        return "meaning" if self.meaning else "words" if self.words else "cues"

    def score(self, label: str) -> float:
        halves = [half.get(label, 0.0) for half in (self.words, self.meaning) if half]
        return sum(halves) / len(halves) if halves else 0.0

    def finds_news(self, actions: Iterable[str]) -> bool:
        return max(map(self.score, actions)) > max(self.score(NOTHING), _FAINT)

    def favourite(self, actions: Iterable[str]) -> str | None:
        """The action that it likes best, unless it much prefers no action."""
        best = max(actions, key=self.score)
        return best if self.score(best) > max(0, *map(self.score, (NOTHING, UNCLEAR, BULK))) / 2 else None


def features(
    supports: Mapping[str, Support], topics: Mapping[str, list[str]], opinion: Opinion, manner: Manner
) -> dict[str, Features]:
    rows = {name: _of_action(one, len(topics.get(one.handler.category, ()))) for name, one in supports.items()}
    if expected := [one for one in supports.values() if one.template]:
        # A quotation is for goods or for freight, and only what we asked for tells which.
        alike = {kind for one in expected for kind in one.spec.documents}
        for name, one in supports.items():
            rows[name]["off_template"] = 0 if one.template else 1 if alike.isdisjoint(one.spec.documents) else 3
    rows[NOTHING] = {"nothing": 1, "nothing_asking": manner.asking, "nothing_weighty": manner.weighty}
    rows[NOTHING] |= {"thanks": bool(manner.thanks), "later": bool(manner.later), "absent": bool(manner.absent)}
    rows[UNCLEAR] = {"unsure": 1, "unsure_asking": manner.asking}
    rows[BULK] = {"bulk": 1, "bulk_marked": manner.bulk}
    # "See attached" means nothing to a model that cannot see the attachment.
    for label in (NOTHING, UNCLEAR, BULK):
        rows[label]["despite_document"] = any(one.document for one in supports.values())
    for label, row in rows.items():
        row |= {"words": opinion.words.get(label, 0.0), "meaning": opinion.meaning.get(label, 0.0)}
    return rows


def _of_action(support: Support, topics: int) -> Features:
    strong = support.strong
    return {
        "cue": bool(strong),
        "cues": len({cue.match.sentence for cue in strong}) > 1,
        "hint": support.hinted and not strong,
        "hints": len({cue.match.places[0] + cue.match.sentence.start for cue in support.cues if cue.counts}) > 1,
        "unstated": bool(support.cues) and not support.hinted,
        "outranked": support.outranked and (support.hinted or support.document),
        "topic": topics > 0,
        "topics": topics > 1,
        "template": support.template,
        "unasked": support.unasked,
        "role": support.role is True,
        "wrong_role": support.role is False,
        "document": support.document,
        "documents": support.announcing > 1,
        "related_document": support.related_document,
    }


def probabilities(
    rows: Mapping[str, Features], fitted: Mapping[str, float], *, in_context: bool = True
) -> dict[str, float]:
    """Best first. Out of context, only the mail's own words count."""
    weights = {**fitted, **(CONTEXT if in_context else {})}
    scores = {label: sum(weights.get(name, 0) * value for name, value in row.items()) for label, row in rows.items()}
    top = max(scores.values())
    total = sum(math.exp(score - top) for score in scores.values())
    return {label: math.exp(scores[label] - top) / total for label in sorted(scores, key=lambda label: -scores[label])}
