"""A suggestion, as it is written under `triage_suggestion`."""

from datetime import UTC, datetime
from typing import Any

from pipeline.corpus.captures.values import dict_in, list_in, number_in, text_in, time_in
from pipeline.corpus.errors import Refused
from pipeline.corpus.storage.folder import DISCARDED, TOPICS
from pipeline.review.triage.suggestion import MatchKind, Similar, TaskSuggestion
from pipeline.review.triage.tasks import Task

KEY = "triage_suggestion"
_UNDATED = datetime.fromtimestamp(0, UTC)


def write_stamp(suggestion: TaskSuggestion) -> dict[str, Any]:
    stamp: dict[str, Any] = {"action": suggestion.task.value}
    if target := suggestion.target:
        if not target.startswith(TOPICS):
            stamp["proposed_funder_slug"] = target
        stamp["proposed_destination_path"] = f"{target}/"
    elif suggestion.task is Task.DISCARD:
        stamp["proposed_destination_path"] = f"{DISCARDED}/"
    if len(suggestion.targets) > 1:
        stamp["candidates"] = list(suggestion.targets)
    return stamp | {
        "confidence": suggestion.confidence,
        "rationale": suggestion.rationale,
        "proposed_by": suggestion.proposed_by,
        "proposed_at": suggestion.proposed_at,
        "signals": dict(suggestion.signals),
        "similar_existing_files": [
            {"corpus_path": each.key, "match_kind": each.match.value, "similarity": each.similarity}
            for each in suggestion.similar
        ],
    }


def read_stamp(value: object) -> TaskSuggestion | None:
    if not value:
        return None
    stamp = dict_in(value)
    action, confidence = text_in(stamp.get("action")).lower(), number_in(stamp.get("confidence"))
    if action not in list(Task):
        raise Refused(f"its {KEY} needs an action, one of {', '.join(Task)}")
    if confidence is None or not 0 <= confidence <= 1:
        raise Refused(f"its {KEY} needs a confidence from 0 to 1")
    signals = {name: (number_in(each), text_in(each)) for name, each in dict_in(stamp.get("signals")).items()}
    return TaskSuggestion(
        Task(action),
        confidence,
        text_in(stamp.get("rationale")),
        text_in(stamp.get("proposed_by")),
        time_in(stamp.get("proposed_at")) or _UNDATED,
        _targets(stamp) if action == Task.TRIAGE else (),
        {name: text if number is None else number for name, (number, text) in signals.items()},
        tuple(_similar(dict_in(each)) for each in list_in(stamp.get("similar_existing_files"))),
    )


def _targets(stamp: dict[str, Any]) -> tuple[str, ...]:
    slug = text_in(stamp.get("proposed_funder_slug"))
    destination = text_in(stamp.get("proposed_destination_path")).rstrip("/")
    if slug and destination and not f"{destination}/".startswith(f"{slug}/"):
        raise Refused(f"in its {KEY}, proposed_funder_slug and proposed_destination_path disagree")
    named = [destination or slug, *map(text_in, list_in(stamp.get("candidates")))]
    return tuple(dict.fromkeys(filter(None, named)))


def _similar(found: dict[str, Any]) -> Similar:
    kind, path = text_in(found.get("match_kind")), found.get("corpus_path")
    match = MatchKind(kind) if kind in list(MatchKind) else MatchKind.LIKENESS
    return Similar(path if isinstance(path, str) else "", match, number_in(found.get("similarity")) or 0)
