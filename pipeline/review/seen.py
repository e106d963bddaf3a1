"""What a form carries of the item on its page, so that nobody decides on something other than what they saw."""

import hashlib
from dataclasses import dataclass
from datetime import datetime

from pipeline.review.triage.suggestion import TaskSuggestion


@dataclass(frozen=True)
class Seen:
    item: str
    #: A suggestion can change while its item does not, as when the original of a copy is discarded.
    suggestion: str

    @classmethod
    def of(cls, changed_at: datetime, suggestion: TaskSuggestion | None) -> "Seen":
        shown = suggestion and (suggestion.task, suggestion.target, *map(suggestion.signals.get, ("record", "values")))
        return cls(f"{changed_at.timestamp():.6f}", fingerprint(shown))


def fingerprint(shown: object) -> str:
    return hashlib.sha256(repr(shown).encode()).hexdigest()[:16]
