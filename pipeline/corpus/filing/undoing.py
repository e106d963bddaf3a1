"""Takes a batch back. What postroom has written since is carried along, and what a person has changed is left."""

from collections.abc import Sequence
from dataclasses import replace

from pipeline.corpus.captures.markdown import Markdown
from pipeline.corpus.errors import Refused, noting
from pipeline.corpus.filing.carrying import carry, is_same, kept, trace
from pipeline.corpus.filing.decision import Outcome
from pipeline.corpus.filing.merging import repoint_copies
from pipeline.corpus.storage.audit import Action, Entry, standing
from pipeline.corpus.storage.edits import Edit, keep, remove_if_empty
from pipeline.corpus.storage.folder import CorpusFolder, is_markdown
from pipeline.corpus.storage.journal import Journal
from pipeline.review.triage.suggestion import Provenance
from pipeline.review.triage.tasks import DISCARD_LASTS


def undo(journal: Journal, batch: str | None, by: str) -> Outcome:
    open_entries = [entry for entry in standing(journal.entries) if entry.action is not Action.PURGE]
    if batch is None and not open_entries:
        raise Refused("there is nothing to undo")
    batch = batch or open_entries[-1].batch
    if not (entries := [entry for entry in open_entries if entry.batch == batch]):
        raise Refused(f"there is no batch {batch} that can be undone")
    if journal.now - entries[0].at > DISCARD_LASTS:
        raise Refused(f"batch {batch} is more than {DISCARD_LASTS.days} days old, and can no longer be undone")
    outcome, places = Outcome(), {entry.id: place for place, entry in enumerate(journal.entries)}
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
                edits=tuple(_plan(journal.folder, entry, journal.entries[places[entry.id] + 1 :])),
            )
            outcome.entries.append(journal.commit(reversal))
            remove_if_empty(journal.folder, entry.made_folders)
    return outcome


def _plan(folder: CorpusFolder, entry: Entry, later: Sequence[Entry]) -> list[Edit]:
    own = [edit for edit in entry.edits if edit.path in (entry.path, *entry.now_at)]
    edits = _reverse_capture(folder, entry, own, later)
    for edit in entry.edits:
        if not is_markdown(edit.path):
            edits.append(_reverse_asset(folder, edit))
        elif edit not in own:
            edits += _reverse_mention(folder, edit, later)
    # A copy that was merged in since is pointed back too, unless the reversal already does that.
    return list({edit.path: edit for edit in [*_repointed(folder, entry, edits), *edits]}.values())


def _reverse_capture(folder: CorpusFolder, entry: Entry, edits: Sequence[Edit], later: Sequence[Entry]) -> list[Edit]:
    """The capture leaves each place that the entry put it in, and is what it was, with what it has gained since."""
    was = next((edit for edit in edits if edit.before), None)
    restored: Markdown | None = None
    present: dict[str, Edit] = {}
    for edit in (each for each in edits if each.after):
        now = folder.digest(edit.path)
        if not is_same(folder, edit.path, edit.after):
            if edit.path not in (places := trace(folder, edit, later)):
                raise Refused(f"{edit.path} has {f'been moved to {places[0]} since' if places else 'gone'}")
            written, found = kept(folder, edit.after), Markdown.parse(folder.read(edit.path))
            if was:
                restored = (
                    carry(restored, written, found) if restored else carry(found, written, kept(folder, was.before))
                )
        present[edit.path] = Edit(edit.path, now, None, edit.mode)
    if was:
        if was.after is None and folder.exists(was.path):
            raise Refused(f"{was.path} is now another file's name")
        content = keep(folder, restored.to_bytes(), was.mode) if restored else was.before
        present[was.path] = Edit(was.path, folder.digest(was.path), content, was.mode)
    return list(present.values())


def _reverse_mention(folder: CorpusFolder, edit: Edit, later: Sequence[Entry]) -> list[Edit]:
    """What the entry wrote about its capture in another, wherever that other has been moved since."""
    if is_same(folder, edit.path, edit.after):
        return [replace(edit.reversed(), before=folder.digest(edit.path))]
    edits = []
    for path in trace(folder, edit, later):
        found = carry(Markdown.parse(folder.read(path)), kept(folder, edit.after), kept(folder, edit.before))
        edits.append(Edit(path, folder.digest(path), keep(folder, found.to_bytes(), edit.mode), edit.mode))
    return edits


def _reverse_asset(folder: CorpusFolder, edit: Edit) -> Edit:
    now = folder.digest(edit.path)
    if now == edit.after:
        return edit.reversed()
    if now is None and edit.before == edit.after:
        # A shared asset, which has since left with its other capture.
        return replace(edit, before=None)
    if edit.after is None and now == edit.before:
        # A shared asset, which has since come back with its other capture.
        return replace(edit, after=now)
    cause = "has gone" if now is None else "has been edited since" if edit.after else "is now another file's name"
    raise Refused(f"{edit.path} {cause}")


def _repointed(folder: CorpusFolder, entry: Entry, edits: Sequence[Edit]) -> list[Edit]:
    back = next(edit for edit in edits if edit.path == entry.path)
    return repoint_copies(folder, kept(folder, back.after), back.path) if back.after else []
