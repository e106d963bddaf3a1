"""The one place where files are deleted: discards, and the copies kept for undo, once their time is up."""

from dataclasses import dataclass
from datetime import datetime

from pipeline.corpus.captures.capture import Capture, captures_in
from pipeline.corpus.captures.sharing import AssetUsers
from pipeline.corpus.errors import FileProblem, noting
from pipeline.corpus.filing.decision import Outcome
from pipeline.corpus.storage.audit import Action
from pipeline.corpus.storage.edits import KEPT, Edit
from pipeline.corpus.storage.folder import DISCARDED, MERGED, CorpusFolder, is_in
from pipeline.corpus.storage.journal import Journal
from pipeline.review.triage.suggestion import Provenance
from pipeline.review.triage.tasks import DISCARD_LASTS


@dataclass(frozen=True)
class SetAside:
    """A capture that can be restored."""

    path: str
    version: str
    title: str
    note: str
    #: None for a merged copy, and for a file that was put there by hand.
    purged_at: datetime | None


def set_aside(folder: CorpusFolder) -> list[SetAside]:
    captures = [*captures_in(folder, DISCARDED, []), *captures_in(folder, MERGED, [])]
    return [SetAside(each.path, each.version, each.title, each.text("triaged_note"), _due(each)) for each in captures]


def purge(journal: Journal) -> Outcome:
    folder, outcome = journal.folder, Outcome()
    captures = list(captures_in(folder, DISCARDED, []))
    due = {each.path: each for each in captures if (time := _due(each)) and time < journal.now}
    users = AssetUsers(folder) if any(each.asset for each in due.values()) else None
    for capture in due.values():
        with noting(outcome.problems, capture.path):
            edits = [Edit(capture.path, capture.version, None)]
            asset = capture.asset and capture.asset.path
            if asset and users and is_in(asset, DISCARDED) and not users.is_used(asset, besides=due):
                edits.append(Edit(asset, folder.digest(asset), None))
            entry = journal.entry(
                Action.PURGE, capture.path, by="", provenance=Provenance.AUTOMATIC, edits=tuple(edits)
            )
            outcome.entries.append(journal.commit(entry))
    _drop_old_copies(journal, outcome.problems)
    return outcome


def _drop_old_copies(journal: Journal, problems: list[FileProblem]) -> None:
    """Those that no undo can need any longer."""
    recent = (each for each in journal.entries if journal.now - each.at <= DISCARD_LASTS)
    edits = [edit for entry in recent if entry.action is not Action.PURGE for edit in entry.edits]
    needed = {f"{KEPT}/{digest}" for edit in edits for digest in (edit.before, edit.after)}
    for path, _ in journal.folder.walk(KEPT):
        if path not in needed:
            with noting(problems, path):
                journal.folder.locate(path).unlink()


def _due(capture: Capture) -> datetime | None:
    """A filed capture that was dragged here has an old `triaged_at` that is not the time of its discard."""
    time = capture.time("triaged_at")
    is_ours = is_in(capture.path, DISCARDED) and capture.text("triaged_to") == f"{DISCARDED}/"
    return time + DISCARD_LASTS if time and is_ours and time.year < 9999 else None
