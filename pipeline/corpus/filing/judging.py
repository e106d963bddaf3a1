"""How a decision stands to what was suggested."""

from collections.abc import Sequence

from pipeline.corpus.captures.capture import Capture
from pipeline.corpus.errors import Refused
from pipeline.corpus.filing.decision import Decision
from pipeline.corpus.storage.audit import Action
from pipeline.review.triage.suggestion import Provenance, TaskSuggestion
from pipeline.review.triage.tasks import Task

_ACCEPTING = {
    Task.TRIAGE: Action.FILE,
    Task.EXTRACT: Action.EXTRACT,
    Task.DEDUPE: Action.MERGE,
    Task.DISCARD: Action.DISCARD,
}
_TURNING_DOWN = {Action.KEEP: Task.DISCARD, Action.KEEP_SEPARATE: Task.DEDUPE}


def resolve(decision: Decision, capture: Capture) -> tuple[Action, tuple[str, ...]]:
    """Fills in from the suggestion what the decision leaves out."""
    suggestion = capture.suggestion
    action = decision.action or (Action.FILE if decision.targets else suggestion and _ACCEPTING.get(suggestion.task))
    if not action:
        raise Refused(f"{capture.path}: it has no suggestion to apply. Say where it goes")
    targets = tuple(dict.fromkeys(target.strip().rstrip("/") for target in decision.targets))
    if not targets and suggestion and _ACCEPTING.get(suggestion.task) is action:
        originals = tuple(each.key for each in suggestion.similar)
        targets = (originals if action is Action.MERGE else suggestion.targets)[:1]
    if not targets and action in (Action.FILE, Action.MERGE):
        raise Refused(f"{capture.path}: say {'where it goes' if action is Action.FILE else 'what it is a copy of'}")
    return action, targets


def judge(action: Action, targets: Sequence[str], suggestion: TaskSuggestion | None) -> tuple[Provenance, bool]:
    """The provenance, and whether it is an override."""
    if suggestion is None or suggestion.task not in _ACCEPTING:
        return Provenance.PERSON, False
    if action is _ACCEPTING[suggestion.task]:
        # Either of two candidates, or both, is what was put to the person.
        agrees = action is not Action.FILE or set(targets) <= set(suggestion.targets)
        return (Provenance.CONFIRMED, False) if agrees else (Provenance.PERSON, True)
    settles = action in (Action.FILE, Action.MERGE, Action.DISCARD)
    return Provenance.PERSON, settles or _TURNING_DOWN.get(action) is suggestion.task
