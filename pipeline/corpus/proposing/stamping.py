"""Stamps suggestions into the inbox, and keeps a log of those that were too weak to replace another."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

from pipeline.corpus.captures import stamp
from pipeline.corpus.captures.capture import Capture, captures_in
from pipeline.corpus.errors import FileProblem, Stale, noting
from pipeline.corpus.holds import HOLDS, HeldCapture
from pipeline.corpus.proposing.proposer import NAME, Proposer
from pipeline.corpus.roster import Funder
from pipeline.corpus.storage import notes
from pipeline.corpus.storage.folder import INBOX, STATE, TOPICS, CorpusFolder
from pipeline.corpus.storage.journal import UNDER_WAY, writing
from pipeline.review.triage.suggestion import TaskSuggestion
from pipeline.review.triage.tasks import Task

WEAKER = "weaker.jsonl"


@dataclass(frozen=True)
class Weaker:
    path: str
    standing_confidence: float
    suggestion: TaskSuggestion

    @property
    def gist(self) -> object:
        return self.path, self.suggestion.task, self.suggestion.targets, self.suggestion.confidence


@dataclass
class Stamped:
    stamped: list[str] = field(default_factory=list)
    #: Those whose suggestion no longer applied, with none to take its place.
    withdrawn: list[str] = field(default_factory=list)
    weaker: list[Weaker] = field(default_factory=list)
    problems: list[FileProblem] = field(default_factory=list)


def propose(
    folder: CorpusFolder, roster: Sequence[Funder], now: datetime, only: Collection[str] | None = None
) -> Stamped:
    if folder.exists(f"{STATE}/{UNDER_WAY}"):
        # A capture that a kill left in two places would be taken for its own duplicate.
        with writing(folder, now):
            pass
    result = Stamped()
    inbox = list(captures_in(folder, INBOX, result.problems))
    proposer = Proposer(folder, roster, inbox, now)
    # The thinking is done before the lock is taken, so that the console does not wait for it.
    found = [(each, proposer.tasks_for(each)) for each in inbox if only is None or each.path in only]
    slugs = {funder.slug for funder in roster}
    with writing(folder, now):
        unseen = {each.path for each in inbox} - {each.path for each, _ in found}
        holds = [hold for hold in notes.read(folder, HOLDS, HeldCapture) if hold.path in unseen]
        for capture, tasks in found:
            fresh, standing = next(iter(tasks), None), capture.suggestion
            if standing and not _has_lapsed(folder, standing, tasks, slugs) and not _gives_way(standing, fresh):
                if fresh and (fresh.confidence < standing.confidence or not fresh.agrees_with(standing)):
                    result.weaker.append(Weaker(capture.path, standing.confidence, fresh))
                if doubt := _doubt(standing, fresh, slugs):
                    holds.append(HeldCapture(capture.path, standing.proposed_at, doubt))
            elif fresh or standing:
                with noting(result.problems, capture.path):
                    if _stamp(folder, capture, fresh):
                        (result.stamped if fresh else result.withdrawn).append(capture.path)
        notes.write(folder, HOLDS, sorted(holds, key=lambda hold: hold.path))
        logged = {each.gist for each in notes.read(folder, WEAKER, Weaker)}
        notes.append(folder, WEAKER, [each for each in result.weaker if each.gist not in logged])
    return replace(result, problems=[each for each in result.problems if only is None or each.path in only])


def _stamp(folder: CorpusFolder, capture: Capture, suggestion: TaskSuggestion | None) -> bool:
    edited = capture.markdown.with_values(**{stamp.KEY: suggestion and stamp.write_stamp(suggestion)})
    try:
        folder.replace(capture.path, edited.to_bytes(), expected=capture.version)
    except Stale:
        # Someone has decided or edited it meanwhile, and their word is the later one.
        return False
    return True


def _gives_way(standing: TaskSuggestion, fresh: TaskSuggestion | None) -> bool:
    return fresh is not None and fresh.replaces(standing)


def _has_lapsed(
    folder: CorpusFolder, standing: TaskSuggestion, tasks: Sequence[TaskSuggestion], slugs: Collection[str]
) -> bool:
    """Whether what it asked for has been done, or can no longer be. Then its confidence protects nothing."""
    if standing.task is Task.TRIAGE:
        target = standing.target or ""
        return bool(tasks) and _is_off_roster(target, slugs) and target.split("/")[0] not in folder.folders()
    if standing.proposed_by != NAME and standing.task not in (Task.EXTRACT, Task.FLAG):
        return False
    same = next((each for each in tasks if each.task is standing.task), None)
    if same and standing.task is Task.DEDUPE and standing.similar:
        return standing.similar[0].key not in [each.key for each in same.similar]
    return same is None


def _is_off_roster(target: str, slugs: Collection[str]) -> bool:
    return target.split("/")[0] not in (*slugs, TOPICS)


def _doubt(standing: TaskSuggestion, fresh: TaskSuggestion | None, slugs: Collection[str]) -> str | None:
    """A stamp stays, but is not applied unseen once the facts are against it."""
    if standing.task is not Task.TRIAGE:
        return None
    if _is_off_roster(standing.target or "", slugs):
        return f"{standing.target} is not on the roster"
    if standing.proposed_by != NAME or (fresh and fresh.agrees_with(standing)):
        return None
    return f"A later look disagrees. {fresh.rationale}" if fresh else "A later look finds nothing to support it"
