"""Takes a batch back, to the byte. What has been changed since is left as it is."""

from dataclasses import replace

from pipeline.corpus.captures import stamp
from pipeline.corpus.captures.markdown import Markdown
from pipeline.corpus.deciding.decision import Outcome
from pipeline.corpus.errors import Refused, noting
from pipeline.corpus.storage.audit import Action, standing
from pipeline.corpus.storage.edits import KEPT, Edit, remove_if_empty
from pipeline.corpus.storage.folder import Folder, is_markdown
from pipeline.corpus.storage.journal import Journal
from pipeline.triage.suggestion import Provenance
from pipeline.triage.tasks import DISCARD_LASTS


def undo(journal: Journal, batch: str | None, by: str) -> Outcome:
    open_entries = [entry for entry in standing(journal.entries) if entry.action is not Action.PURGE]
    if batch is None and not open_entries:
        raise Refused("there is nothing to undo")
    batch = batch or open_entries[-1].batch
    if not (entries := [entry for entry in open_entries if entry.batch == batch]):
        raise Refused(f"there is no batch {batch} that can be undone")
    if journal.now - entries[0].at > DISCARD_LASTS:
        raise Refused(f"batch {batch} is more than {DISCARD_LASTS.days} days old, and can no longer be undone")
    outcome = Outcome()
    for entry in reversed(entries):
        with noting(outcome.problems, entry.path):
            reversal = journal.entry(
                Action.UNDO,
                entry.path,
                by=by,
                provenance=Provenance.PERSON,
                title=entry.title,
                now_at=() if entry.action is Action.ADD else (entry.path,),
                undoes=entry.id,
                edits=tuple(_reverse(journal.folder, edit) for edit in entry.edits),
            )
            outcome.entries.append(journal.commit(reversal))
            remove_if_empty(journal.folder, entry.made_folders)
    return outcome


def _reverse(folder: Folder, edit: Edit) -> Edit:
    now = folder.digest(edit.path)
    if now == edit.after:
        return edit.reversed()
    if now is None and edit.before == edit.after:
        # A shared asset, which has since left with its other capture.
        return replace(edit, before=None)
    if edit.after is None and now == edit.before and not is_markdown(edit.path):
        # A shared asset, which has since come back with its other capture.
        return replace(edit, after=now)
    if now and edit.after and is_markdown(edit.path):
        written, found = (_unstamped(folder.read(path)) for path in (f"{KEPT}/{edit.after}", edit.path))
        if written == found:
            return replace(edit.reversed(), before=now)
    cause = "has gone" if now is None else "has been edited since" if edit.after else "is now another file's name"
    raise Refused(f"{edit.path} {cause}")


def _unstamped(data: bytes) -> bytes:
    """A suggestion stamped since is nobody's work, and does not stand in the way."""
    return Markdown.parse(data).with_values(**{stamp.KEY: None}).to_bytes()
