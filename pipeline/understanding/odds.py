"""Turns the signals into a probability for each label, with weights that were fitted to labelled mail."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from handlers.kit.checking import BULK, NOTHING, UNCLEAR
from pipeline.understanding.courtesy import Manner
from pipeline.understanding.support import Support

WEIGHTS = Path(__file__).parent / "local" / "odds.json"

Features = dict[str, float]

#: The training mail has no threads, parties or files, so these weights are set and not fitted.
CONTEXT = {"template": 2.0, "role": 1.0, "wrong_role": -1.0, "unasked": -3.0, "document": 5.0, "related_document": 1.5}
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

    def best(self, labels: list[str]) -> str | None:
        return max(labels, key=self.score) if self.words else None


def features(
    supports: Mapping[str, Support], topics: Mapping[str, list[str]], opinion: Opinion, manner: Manner
) -> dict[str, Features]:
    rows = {name: _of_action(one, len(topics.get(one.handler.category, ()))) for name, one in supports.items()}
    rows[NOTHING] = {"nothing": 1, "nothing_asking": manner.asking, "nothing_weighty": manner.weighty}
    rows[NOTHING] |= {"thanks": bool(manner.thanks), "later": bool(manner.later), "absent": bool(manner.absent)}
    rows[UNCLEAR] = {"unsure": 1, "unsure_asking": manner.asking}
    rows[BULK] = {"bulk": 1, "bulk_marked": manner.bulk}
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
        "document": support.document and not support.outranked,
        "related_document": support.related_document,
    }


def probabilities(rows: Mapping[str, Features], kind: str) -> dict[str, float]:
    """Best first."""
    weights = _weights()[kind]
    scores = {label: sum(weights.get(name, 0) * value for name, value in row.items()) for label, row in rows.items()}
    top = max(scores.values())
    total = sum(math.exp(score - top) for score in scores.values())
    return {label: math.exp(scores[label] - top) / total for label in sorted(scores, key=lambda label: -scores[label])}


@cache
def _weights() -> dict[str, dict[str, float]]:
    return {kind: {**fitted, **CONTEXT} for kind, fitted in json.loads(WEIGHTS.read_text("utf-8")).items()}
