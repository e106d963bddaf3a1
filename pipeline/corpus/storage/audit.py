"""The audit log's entries, and what they teach."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from pipeline.corpus.storage.edits import Edit
from pipeline.review.triage.noise import Lesson
from pipeline.review.triage.suggestion import Provenance, TaskSuggestion
from pipeline.review.triage.tasks import Task
from pipeline.review.triage.threshold import Threshold


class Action(StrEnum):
    FILE = "file"
    EXTRACT = "extract"
    MERGE = "merge"
    KEEP_SEPARATE = "keep_separate"
    DISCARD = "discard"
    KEEP = "keep"
    RESTORE = "restore"
    FLAG = "flag"
    UNFLAG = "unflag"
    ADD = "add"
    UNDO = "undo"
    PURGE = "purge"


@dataclass(frozen=True)
class Entry:
    """One thing done to one capture."""

    id: str
    batch: str
    at: datetime
    action: Action
    by: str
    provenance: Provenance
    path: str
    title: str = ""
    host: str = ""
    #: Where the capture is afterwards: in two places when it was copied to both.
    now_at: tuple[str, ...] = ()
    #: What had been suggested, with its signals.
    suggestion: TaskSuggestion | None = None
    #: Whether the person went against the suggestion.
    override: bool = False
    bulk: bool = False
    note: str = ""
    undoes: str | None = None
    edits: tuple[Edit, ...] = ()
    made_folders: tuple[str, ...] = ()


def standing(entries: Sequence[Entry]) -> list[Entry]:
    """Without what was undone, which teaches nothing."""
    undone = {entry.undoes for entry in entries}
    return [entry for entry in entries if entry.id not in undone and entry.action is not Action.UNDO]


def threshold_after(entries: Sequence[Entry]) -> tuple[Threshold, str | None]:
    """The threshold, and the notice of its last move."""
    threshold, notice = Threshold(), None
    for entry in standing(entries):
        before = threshold
        if entry.suggestion is None or entry.suggestion.task is not Task.TRIAGE:
            continue
        if entry.override:
            threshold = threshold.overridden()
        elif entry.provenance is Provenance.CONFIRMED:
            threshold = threshold.confirmed(bulk=entry.bulk).lowered()
        notice = threshold.notice_since(before) or notice
    return threshold, notice


def lessons_in(entries: Sequence[Entry]) -> Iterable[Lesson]:
    for entry in standing(entries):
        if entry.action in (Action.DISCARD, Action.KEEP, Action.RESTORE, Action.FILE):
            rule = entry.suggestion.signals.get("discard_rule") if entry.suggestion else None
            yield Lesson(entry.host, entry.title, entry.action is Action.DISCARD, str(rule) if rule else None)
