"""What waits in an inbox, by group. Reading takes no lock and writes nothing."""

from dataclasses import dataclass
from datetime import datetime

from pipeline.corpus.captures.capture import Capture, captures_in
from pipeline.corpus.errors import FileProblem
from pipeline.corpus.holds import HOLDS, HeldCapture
from pipeline.corpus.storage import notes
from pipeline.corpus.storage.audit import threshold_after
from pipeline.corpus.storage.folder import INBOX, CorpusFolder
from pipeline.corpus.storage.journal import read_audit
from pipeline.review.triage.suggestion import TaskSuggestion
from pipeline.review.triage.tasks import Group, group_of, grouped

_EXCERPT = 280


@dataclass(frozen=True)
class Item:
    """Its text is other people's: escape it, and check the scheme of `url` before linking to it."""

    path: str
    #: Give it back with a decision, which is then refused if the file has changed.
    version: str
    title: str
    url: str
    excerpt: str
    asset: str | None
    since: datetime
    group: Group
    suggestion: TaskSuggestion | None
    flagged_until: datetime | None = None
    #: Why it is never part of a bulk action.
    held: str | None = None

    @property
    def confidence(self) -> float:
        return self.suggestion.confidence if self.suggestion else 0


@dataclass(frozen=True)
class Listing:
    groups: dict[Group, list[Item]]
    #: Files that cannot be read, and are left alone.
    problems: list[FileProblem]
    threshold: float
    #: Why the threshold last moved.
    notice: str | None


def list_inbox(folder: CorpusFolder, now: datetime) -> Listing:
    threshold, notice = threshold_after(read_audit(folder))
    holds = {(hold.path, hold.proposed_at): hold.reason for hold in notes.read(folder, HOLDS, HeldCapture)}
    problems: list[FileProblem] = []
    items = []
    for capture in captures_in(folder, INBOX, problems):
        held = None
        if suggestion := capture.suggestion:
            held = "It has two candidates" if len(suggestion.targets) > 1 else None
            held = holds.get((capture.path, suggestion.proposed_at), held)
        items.append(_item_of(capture, now, threshold.value, held))
    return Listing(grouped(items), problems, threshold.value, notice)


def _item_of(capture: Capture, now: datetime, threshold: float, held: str | None) -> Item:
    suggestion, flagged = capture.suggestion, capture.is_flagged(now)
    task, confidence = (suggestion.task, suggestion.confidence) if suggestion else (None, 0)
    return Item(
        capture.path,
        capture.version,
        capture.title,
        capture.url,
        " ".join(capture.prose[: 4 * _EXCERPT].split())[:_EXCERPT],
        capture.asset.path if capture.asset else None,
        capture.time("captured_at") or (suggestion.proposed_at if suggestion else capture.modified),
        group_of(task, confidence, flagged=flagged, held=held is not None, auto_routable_at=threshold),
        suggestion,
        capture.flagged_until if flagged else None,
        held,
    )
