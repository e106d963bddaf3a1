"""Everything that waits has one task, and is shown in one group."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from enum import StrEnum
from typing import Protocol, TypeVar

AUTO_ROUTABLE_AT = 0.95
SUGGESTED_AT = 0.6
DUPLICATE_ABOVE = 0.92
FLAG_LASTS = timedelta(days=14)
DISCARD_LASTS = timedelta(days=30)


class Task(StrEnum):
    TRIAGE = "triage"
    EXTRACT = "extract"
    DEDUPE = "dedupe"
    DISCARD = "discard"
    ENRICH = "enrich"
    FLAG = "flag"


class Group(StrEnum):
    """In the order shown."""

    FLAG = "flag"
    AUTO_ROUTABLE = "auto_routable"
    SUGGESTED = "suggested"
    EXTRACT = "extract"
    DEDUPE = "dedupe"
    DISCARD = "discard"
    #: Mail with a suggestion that cannot be taken without opening it. A corpus has none.
    CHECK = "check"
    ENRICH = "enrich"
    UNCERTAIN = "uncertain"
    #: Mail that goes on by itself when goods are received. A corpus has none.
    GOODS = "goods"

    @property
    def label(self) -> str:
        return self.replace("_", "-").capitalize()


def group_of(
    task: Task | None,
    confidence: float,
    *,
    flagged: bool = False,
    held: bool = False,
    auto_routable_at: float = AUTO_ROUTABLE_AT,
) -> Group:
    """`held` marks what must go to a person whatever its confidence, and so is never part of a bulk action."""
    if flagged:
        return Group.FLAG
    if task is None or task is Task.FLAG or confidence < SUGGESTED_AT:
        return Group.UNCERTAIN
    if task is Task.TRIAGE:
        return Group.AUTO_ROUTABLE if confidence >= auto_routable_at and not held else Group.SUGGESTED
    return Group(task.value)


class Waits(Protocol):
    @property
    def group(self) -> Group: ...
    @property
    def confidence(self) -> float: ...
    @property
    def since(self) -> datetime: ...


Waiting = TypeVar("Waiting", bound=Waits)


def grouped(waiting: Iterable[Waiting]) -> dict[Group, list[Waiting]]:
    """Every group in its order, empty ones too. Within one, the highest confidence comes first, then the oldest."""
    groups: dict[Group, list[Waiting]] = {group: [] for group in Group if group not in (Group.CHECK, Group.GOODS)}
    for each in sorted(waiting, key=lambda each: (-each.confidence, each.since)):
        groups[each.group].append(each)
    return groups
