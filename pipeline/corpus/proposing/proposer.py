"""Gives each capture its one task."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any

from pipeline.corpus.captures.capture import Capture
from pipeline.corpus.proposing.likeness import CaptureLikeness
from pipeline.corpus.proposing.routing import CaptureRouter, Destination
from pipeline.corpus.roster import Funder
from pipeline.corpus.storage.audit import lessons_in
from pipeline.corpus.storage.folder import TOPICS, CorpusFolder
from pipeline.corpus.storage.journal import read_audit
from pipeline.review.triage import discard_rules
from pipeline.review.triage.noise import THIN, Noise, NoiseFilter
from pipeline.review.triage.suggestion import MatchKind, TaskSuggestion
from pipeline.review.triage.tasks import SUGGESTED_AT, Task

NAME = "auto-router-v1"


class Proposer:
    def __init__(self, folder: CorpusFolder, roster: Sequence[Funder], inbox: Sequence[Capture], now: datetime) -> None:
        name = discard_rules.FILE_NAME
        rules = discard_rules.read_rules(folder.read(name) if folder.exists(name) else b"", str(folder.root / name))
        self._noise = NoiseFilter(rules, lessons_in(read_audit(folder)))
        self._router = CaptureRouter(roster, folder.folders(TOPICS))
        self._likeness = CaptureLikeness(folder, inbox, {funder.slug for funder in roster})
        self._now = now

    def tasks_for(self, capture: Capture) -> list[TaskSuggestion]:
        """Every task that fits, the most pressing first."""
        found = self._consider(capture)
        return [each for each in found if each.confidence >= SUGGESTED_AT and each.task not in capture.dismissed]

    def _consider(self, capture: Capture) -> Iterator[TaskSuggestion]:
        copies, shelves = self._likeness.compare(capture)
        route = self._router.route(capture, shelves)
        noise = self._judge(capture, route)
        if capture.is_flagged(self._now):
            yield self._suggest(Task.FLAG, 1.0, "A person marked it for follow-up")
        if copies and copies[0].match is MatchKind.HASH:
            why = f"Its asset is the same file as that of {copies[0].key}"
            yield self._suggest(Task.DEDUPE, 1.0, why, signals={"asset_hash": "same"}, similar=tuple(copies))
        if capture.is_empty and capture.pdf:
            yield self._suggest(Task.EXTRACT, 0.99, "The body is empty, beside a PDF", signals={"body": "empty"})
        if noise:
            yield self._suggest(Task.DISCARD, noise.confidence, noise.rationale, signals={"discard_rule": noise.rule})
        if copies and copies[0].match is not MatchKind.HASH:
            shared = copies[0].similarity
            why = f"{shared:.0%} of its text is that of {copies[0].key}"
            yield self._suggest(Task.DEDUPE, shared, why, signals={"similarity": shared}, similar=tuple(copies))
        if lack := _lack_of(capture):
            yield self._suggest(Task.ENRICH, 0.9, lack[0].upper() + lack[1:])
        if route:
            best = route.candidates[0]
            yield self._suggest(
                Task.TRIAGE,
                route.confidence,
                route.rationale,
                targets=tuple(candidate.target for candidate in route.candidates),
                signals=best.signals,
                similar=best.shelf.nearest if best.shelf and best.lead else (),
            )

    def _judge(self, capture: Capture, route: Destination | None) -> Noise | None:
        noise = self._noise.judge(capture.title, capture.prose, capture.host, has_file=capture.asset is not None)
        if not noise or not route or not (best := route.candidates[0]).is_named:
            return noise
        # One full sentence about a funder is a note. And a funder's site is never learnt as noise.
        text = capture.prose.strip()
        is_note = noise.rule == THIN and len(capture.words) > 1 and text.endswith((".", "!")) and text[-2] != "."
        return None if is_note or (noise.rule == "learnt domain" and best.domain) else noise

    def _suggest(self, task: Task, confidence: float, rationale: str, **more: Any) -> TaskSuggestion:
        return TaskSuggestion(task, confidence, rationale, NAME, self._now, **more)


def _lack_of(capture: Capture) -> str | None:
    """What only a person can supply."""
    if capture.asset and capture.asset.fault:
        return capture.asset.fault
    if capture.asset and capture.is_empty and not capture.pdf:
        return "it has no text, and its asset is not a PDF"
    return None if capture.title else "it has no title"
