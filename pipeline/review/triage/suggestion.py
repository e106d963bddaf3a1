"""What is proposed for a thing that waits, and on whose word it was settled."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum

from pipeline.review.triage.tasks import Task

Signals = Mapping[str, str | int | float]


class Provenance(StrEnum):
    #: A person's own choice: there was no suggestion, or it was overridden.
    PERSON = "person"
    #: Proposed, and confirmed by a person.
    CONFIRMED = "confirmed"
    AUTOMATIC = "automatic"


class MatchKind(StrEnum):
    HASH = "hash"
    NEAR_DUPLICATE = "near_duplicate"
    LIKENESS = "likeness"


@dataclass(frozen=True)
class Similar:
    #: A path or an id.
    key: str
    match: MatchKind
    similarity: float


@dataclass(frozen=True)
class TaskSuggestion:
    task: Task
    confidence: float
    rationale: str
    proposed_by: str
    proposed_at: datetime
    #: Where it should go, best first. There are two when it is a close call.
    targets: tuple[str, ...] = ()
    signals: Signals = field(default_factory=dict)
    similar: tuple[Similar, ...] = ()

    @property
    def target(self) -> str | None:
        return self.targets[0] if self.targets else None

    def agrees_with(self, other: "TaskSuggestion") -> bool:
        return (self.task, self.targets) == (other.task, other.targets)

    def replaces(self, standing: "TaskSuggestion | None") -> bool:
        """Only a more confident one does, so proposing twice changes nothing. The caller logs a weaker one."""
        return standing is None or self.confidence > standing.confidence
