"""The audit log as batches, with where each capture is now and what can still be undone."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from pipeline.corpus.storage.audit import Action, Entry
from pipeline.corpus.storage.folder import CorpusFolder, is_markdown
from pipeline.review.triage.tasks import DISCARD_LASTS


@dataclass(frozen=True)
class Step:
    entry: Entry
    #: Where its capture lies today. Empty if it was purged, or moved by hand.
    places: tuple[str, ...]
    is_undone: bool
    can_be_undone: bool


def latest_batches(folder: CorpusFolder, entries: Sequence[Entry], now: datetime, most: int) -> list[list[Step]]:
    """Newest first."""
    undone = {entry.undoes for entry in entries}
    #: Where the capture that lay at each path, at the time of the entry in hand, has gone since.
    moved: dict[str, tuple[str, ...]] = {}
    batches: dict[str, list[Step]] = {}
    for entry in reversed(entries):
        if entry.batch not in batches and len(batches) == most:
            break
        places = tuple(place for path in entry.now_at for place in moved.pop(path, (path,)))
        left = (edit.path for edit in entry.edits if edit.after is None and is_markdown(edit.path))
        moved |= dict.fromkeys([*left, entry.path], places)
        places = tuple(filter(folder.exists, dict.fromkeys(places)))
        is_open = entry.id not in undone and entry.action not in (Action.UNDO, Action.PURGE)
        can_be_undone = is_open and places == entry.now_at and now - entry.at <= DISCARD_LASTS
        batches.setdefault(entry.batch, []).append(Step(entry, places, entry.id in undone, can_be_undone))
    return [steps[::-1] for steps in batches.values()]
