"""Turns decisions into edits, and commits each with its audit entry."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

from pipeline.corpus.captures import stamp
from pipeline.corpus.captures.capture import DISMISSED, Capture, read_capture
from pipeline.corpus.captures.markdown import Markdown
from pipeline.corpus.errors import Refused, Stale
from pipeline.corpus.filing.decision import Decision
from pipeline.corpus.filing.judging import judge, resolve
from pipeline.corpus.filing.merging import MERGED_INTO, find_original, forget_merge, note_merge, repoint_copies
from pipeline.corpus.filing.moving import Mover, rewrite
from pipeline.corpus.storage.audit import Action, Entry
from pipeline.corpus.storage.edits import Edit
from pipeline.corpus.storage.folder import DISCARDED, INBOX, MERGED, TOPICS, CorpusFolder, is_in, is_markdown, shelf_of
from pipeline.corpus.storage.journal import Journal
from pipeline.review.triage.suggestion import Provenance
from pipeline.review.triage.tasks import FLAG_LASTS, Task

_TRIAGED = ("triaged_at", "triaged_to", "triaged_by", "triaged_note", MERGED_INTO)
_NO_STAMP = {stamp.KEY: None}


def open_capture(folder: CorpusFolder, decision: Decision) -> Capture:
    places = (DISCARDED, MERGED) if decision.action is Action.RESTORE else (INBOX,)
    if not is_markdown(decision.path) or not any(is_in(decision.path, place) for place in places):
        raise Refused(f"{decision.path}: a capture is a .md file in {' or '.join(places)}")
    capture = read_capture(folder, decision.path)
    if decision.version not in (None, capture.version):
        raise Stale(f"{decision.path}: it has changed since it was shown")
    return capture


class Decider:
    """One person's batch."""

    def __init__(self, journal: Journal, slugs: Collection[str] | None, by: str, *, bulk: bool = False) -> None:
        """With no roster, `slugs` is None. An empty `by` is the machine."""
        self._journal, self._folder = journal, journal.folder
        self._slugs, self._by, self._bulk = slugs, by, bulk
        self._mover = Mover(journal.folder)

    def decide(self, decision: Decision, *, text: str = "") -> Entry:
        """`text` is what an extraction found."""
        capture = open_capture(self._folder, decision)
        action, targets = resolve(decision, capture)
        provenance, override = judge(action, targets, capture.suggestion)
        entry = self._journal.entry(
            action,
            capture.path,
            by=self._by,
            provenance=provenance if self._by else Provenance.AUTOMATIC,
            title=capture.title,
            host=capture.host,
            suggestion=capture.suggestion,
            override=override,
            bulk=self._bulk,
            note=decision.note,
        )
        edits, paths = self._plan(entry, capture, targets, text)
        return self._journal.commit(replace(entry, edits=tuple(edits), now_at=tuple(paths)))

    def _plan(self, entry: Entry, capture: Capture, targets: Sequence[str], text: str) -> tuple[list[Edit], list[str]]:
        markdown, task = capture.markdown, capture.suggestion.task if capture.suggestion else None
        match entry.action:
            case Action.FILE:
                for target in targets:
                    self._check(capture, target)
                return self._settle(entry, capture, targets)
            case Action.DISCARD:
                return self._settle(entry, capture, [DISCARDED])
            case Action.MERGE:
                original = find_original(self._journal, capture, targets[0])
                edits, paths = self._settle(entry, capture, [MERGED], merged_into=original)
                return [*edits, *note_merge(self._folder, original, capture, paths[0])], paths
            case Action.RESTORE:
                dismissed = capture.dismissing(Task.DEDUPE if is_in(capture.path, MERGED) else Task.DISCARD)
                markdown = markdown.with_values(**dict.fromkeys(_TRIAGED), **{DISMISSED: dismissed})
                edits, paths = self._move(capture, markdown, [INBOX])
                return [*edits, *(forget_merge(self._folder, capture) if is_in(capture.path, MERGED) else ())], paths
            case Action.KEEP | Action.KEEP_SEPARATE:
                turned_down = Task.DISCARD if entry.action is Action.KEEP else Task.DEDUPE
                markdown = markdown.with_values(**{DISMISSED: capture.dismissing(turned_down)})
                markdown = markdown.with_values(**_NO_STAMP) if task is turned_down else markdown
            case Action.FLAG:
                note = entry.note or capture.text("flag_note") or None
                markdown = markdown.with_values(flagged_until=entry.at + FLAG_LASTS, flag_note=note)
            case Action.UNFLAG:
                markdown = markdown.with_values(flagged_until=None, flag_note=None)
                markdown = markdown.with_values(**_NO_STAMP) if task is Task.FLAG else markdown
            case Action.EXTRACT if text:
                markdown = markdown.with_text(text).with_values(inbox_status="ready-for-triage")
                markdown = markdown.with_values(**_NO_STAMP) if task is Task.EXTRACT else markdown
            case _:
                raise Refused(f"{capture.path}: {entry.action} cannot be done to a capture")
        return [rewrite(self._folder, capture, markdown)], [capture.path]

    def _settle(
        self, entry: Entry, capture: Capture, places: Sequence[str], merged_into: str | None = None
    ) -> tuple[list[Edit], list[str]]:
        folders, suggestion = [f"{place}/" for place in places], capture.suggestion
        note = "Decided by hand"
        if suggestion and entry.override:
            note = f"Overrode {suggestion.target or suggestion.task} at {suggestion.confidence:g}"
        elif suggestion and entry.provenance is not Provenance.PERSON:
            note = f"{suggestion.rationale} ({suggestion.proposed_by} at {suggestion.confidence:g})"
        markdown = capture.markdown.with_values(
            **_NO_STAMP,
            triaged_at=entry.at,
            triaged_to=folders if len(folders) > 1 else folders[0],
            triaged_by=f"{entry.provenance}:{entry.by}" if entry.by else entry.provenance.value,
            triaged_note=f"{entry.note} ({note})" if entry.note and entry.override else entry.note or note,
            merged_into=merged_into,
        )
        return self._move(capture, markdown, places)

    def _move(self, capture: Capture, markdown: Markdown, places: Sequence[str]) -> tuple[list[Edit], list[str]]:
        edits, paths = self._mover.plan(capture, markdown, places)
        return [*edits, *repoint_copies(self._folder, markdown, paths[0])], paths

    def _check(self, capture: Capture, target: str) -> None:
        shelf = shelf_of(f"{target}/name")
        if not shelf or re.search(r"(^|/)(\.|/|$)|[\\\x00-\x1f]", target):
            raise Refused(f"{capture.path}: {target} is neither a funder's folder nor one under {TOPICS}/")
        self._folder.locate(target)
        is_known = self._slugs is None or shelf in self._slugs or shelf in self._folder.folders()
        if not is_known and not shelf.startswith(TOPICS):
            raise Refused(f"{capture.path}: {shelf} is not on the roster. For a topic, give {TOPICS}/{shelf}")
