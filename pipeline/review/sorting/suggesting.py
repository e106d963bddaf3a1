"""Picks a waiting item's one task, and what to suggest for it. No database is involved."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from handlers.kit import ActionSpec
from handlers.kit.payloads import in_brief
from models.states import Disposition, DocumentState, ItemState
from pipeline.item.decision import ROUTINE, Cause
from pipeline.review.matter import Matter, is_complete, missing_from
from pipeline.review.rereading import Remedy, may_check_again, remedy_for
from pipeline.review.sorting.noise import host_of
from pipeline.review.sorting.precedents import ALIKE, Precedent
from pipeline.review.states import NOTHING, Ease, VerdictKind
from pipeline.review.triage.noise import NoiseFilter
from pipeline.review.triage.suggestion import MatchKind, Similar, TaskSuggestion
from pipeline.review.triage.tasks import SUGGESTED_AT, Task

SORTER, PRECEDENT = "inbox-rules-v1", "past-decisions-v1"
#: How sure we are of a task that follows from the facts alone.
_EVIDENT = 0.9
#: A runner-up is shown beside the suggestion from this confidence up.
_CLOSE = 0.2


@dataclass(frozen=True)
class Grounds:
    matter: Matter
    specs: Mapping[str, ActionSpec]
    noise: NoiseFilter
    precedents: Sequence[Precedent]
    original: Similar | None
    now: datetime

    def suggest(
        self, task: Task, confidence: float, rationale: str, *targets: str, **signals: str | float
    ) -> TaskSuggestion:
        similar = tuple(Similar(each.item_id, MatchKind.LIKENESS, each.likeness) for each in self.precedents)
        return TaskSuggestion(task, confidence, rationale, SORTER, self.now, targets, signals, similar)


def suggestion_for(grounds: Grounds) -> TaskSuggestion | None:
    if grounds.matter.item.state == ItemState.FAILED:
        return _extract(grounds)
    steps = (_extract, _dedupe, _triage, _discard, _recalled, _enrich)
    return next(filter(None, (step(grounds) for step in steps)), None)


def ease_of(matter: Matter, suggestion: TaskSuggestion | None, specs: Mapping[str, ActionSpec]) -> Ease:
    if suggestion is None or suggestion.task in (Task.EXTRACT, Task.ENRICH):
        return Ease.OPEN
    causes = {hold.cause for hold in matter.holds}
    if suggestion.task is Task.DEDUPE:
        return Ease.SINGLY
    # A decision settles the whole item, and would bury a file that nobody has seen.
    is_whole = all(document.state is DocumentState.DONE for document in matter.documents)
    is_whole = is_whole and not matter.open_points
    if matter.warnings or not is_whole or matter.returned or _is_overtaken(matter, suggestion):
        return Ease.OPEN
    if suggestion.task is Task.DISCARD:
        return Ease.BULK
    if suggestion.proposed_by == PRECEDENT:
        spec = specs.get(suggestion.target or "")
        return Ease.OPEN if spec and (spec.fields or spec.sensitive) else Ease.SINGLY
    if causes <= ROUTINE:
        return Ease.BULK
    # A row has room for one doubt, about one action.
    return Ease.SINGLY if causes <= ROUTINE | {Cause.DOUBT} and len(matter.leading) == 1 else Ease.OPEN


def _is_overtaken(matter: Matter, suggestion: TaskSuggestion) -> bool:
    """The item has been read again since, and no longer bears it out."""
    if suggestion.task is Task.DISCARD:
        return not _may_be_noise(matter)
    if suggestion.target == NOTHING:
        return False
    if suggestion.signals.get("record") != matter.reference(matter.record_id):
        return True
    if suggestion.proposed_by == PRECEDENT:
        return False
    is_offered = any(offer.name == suggestion.target for offer in matter.leading)
    return not is_offered or suggestion.signals.get("values") != _values(matter)


def _values(matter: Matter) -> str:
    first, *others = matter.leading
    more = [
        " · ".join([each.name, matter.reference(each.record_id) or "", *map(in_brief, each.payload.values())])
        for each in others
    ]
    return "; and ".join([" · ".join(map(in_brief, first.payload.values())), *more]).removeprefix("; ")


def _extract(grounds: Grounds) -> TaskSuggestion | None:
    if not may_check_again(grounds.matter):
        return None
    for document in grounds.matter.documents:
        if (remedy := remedy_for(document)) in (Remedy.PASSWORD, Remedy.EXTRACT):
            need = "needs its password" if remedy is Remedy.PASSWORD else "has no text yet"
            rationale = f"{document.filename or 'A document'} {need}"
            return grounds.suggest(Task.EXTRACT, _EVIDENT, rationale, str(remedy), control=document.reason or "")
    return None


def _dedupe(grounds: Grounds) -> TaskSuggestion | None:
    original = grounds.original
    # The same invoice again with new bank details is how a fraud looks, and no mere copy.
    if (
        not original
        or grounds.matter.was(VerdictKind.SEPARATE)
        or any(hold.cause not in (Cause.COPY, Cause.DOUBT) for hold in grounds.matter.warnings)
    ):
        return None
    billed = next((hold.detail for hold in grounds.matter.warnings), None)
    alike = (
        "It carries the same file as another item"
        if original.match is MatchKind.HASH
        else f"It is {original.similarity:.0%} the same as another item"
    )
    found = grounds.suggest(Task.DEDUPE, original.similarity, billed or alike, original.key, match=original.match.value)
    return replace(found, similar=(original, *(each for each in found.similar if each.key != original.key)))


def _triage(grounds: Grounds) -> TaskSuggestion | None:
    matter = grounds.matter
    if not matter.leading or not all(is_complete(offer, grounds.specs) for offer in matter.leading):
        return None
    best, confidence = matter.leading[0], min(offer.confidence for offer in matter.leading)
    if confidence < SUGGESTED_AT:
        return None
    rivals = [offer.name for offer in matter.runners_up if offer.confidence >= _CLOSE][:1]
    signals: dict[str, str | float] = {
        "record": matter.reference(matter.record_id) or "",
        "values": _values(matter),
        "anchor": str(best.anchor and best.anchor.method),
        "held_for": ", ".join(sorted({hold.cause for hold in matter.holds})),
    }
    if labels := [each.label for each in grounds.precedents if each.label and each.likeness >= ALIKE]:
        signals["past_decisions"] = f"{labels.count(best.name)} of {len(labels)} agree"
    doubt = next(
        (hold.detail for hold in matter.holds if hold.cause in (Cause.DOUBT, Cause.ANCHOR, Cause.DOCUMENT)), None
    )
    quoted = best.evidence[:240] if best.documents else f"It says “{best.evidence[:240]}”"
    parts = [quoted if best.evidence else None, doubt]
    rationale = ". ".join(filter(None, parts)) or next((hold.detail for hold in matter.holds), "")
    found = grounds.suggest(Task.TRIAGE, confidence, rationale, best.name, *rivals, **signals)
    return replace(found, proposed_by=best.version or SORTER)


def _may_be_noise(matter: Matter) -> bool:
    is_business = any(document.is_stopped or document.type not in (None, "other") for document in matter.documents)
    is_tied = matter.record_id or matter.anchoring.names_references or matter.published
    return not (is_business or is_tied or matter.warnings or matter.was(VerdictKind.KEEP))


def _discard(grounds: Grounds) -> TaskSuggestion | None:
    matter, dossier = grounds.matter, grounds.matter.dossier
    if dossier is None or dossier.message.automatic or not _may_be_noise(matter):
        return None
    host = host_of(dossier.message.sender)
    noise = grounds.noise.judge(
        dossier.message.subject, dossier.new_text[:20_000], host, has_file=bool(matter.documents)
    )
    return grounds.suggest(Task.DISCARD, noise.confidence, noise.rationale, noise_rule=noise.rule) if noise else None


def _recalled(grounds: Grounds) -> TaskSuggestion | None:
    matter = grounds.matter
    alike = [each for each in grounds.precedents if each.label and each.likeness >= ALIKE]
    if not alike or matter.published or matter.warnings:
        return None
    [(label, votes)] = Counter(each.label or "" for each in alike).most_common(1)
    confidence = round(min(_EVIDENT, votes / len(alike) * (votes + 2) / (votes + 3)), 3)
    those = "a mail like this" if votes == 1 else f"{votes} mails like this"
    if confidence < SUGGESTED_AT or matter.was(VerdictKind.KEEP):
        return None
    if all(each.kind is VerdictKind.DISCARD for each in alike) and _may_be_noise(matter):
        found = grounds.suggest(Task.DISCARD, confidence, f"People discarded {those}", votes=str(votes))
    elif label == NOTHING:
        found = grounds.suggest(
            Task.TRIAGE, confidence, f"People found that nothing follows from {those}", label, votes=str(votes)
        )
    elif label in grounds.specs and (record := matter.reference(matter.record_id)) and len(matter.leading) <= 1:
        rationale = f"People chose {label} for {those}"
        found = grounds.suggest(Task.TRIAGE, confidence, rationale, label, record=record, votes=str(votes))
    else:
        return None
    return replace(found, proposed_by=PRECEDENT)


def _enrich(grounds: Grounds) -> TaskSuggestion | None:
    matter = grounds.matter
    for offer in matter.leading:
        if offer.confidence >= SUGGESTED_AT and (spec := grounds.specs.get(offer.name)):
            missing = missing_from(offer, spec)
            if missing:
                rationale = f"It reads as {offer.name}, but its {' and '.join(missing)} must come from you"
                rationale += f": {matter.anchoring.reason}" if matter.anchoring.reason and not offer.record_id else ""
                return grounds.suggest(Task.ENRICH, offer.confidence, rationale, offer.name, missing=", ".join(missing))
    if any(hold.cause is Cause.BOUNCE for hold in matter.holds):
        return grounds.suggest(
            Task.ENRICH, _EVIDENT, "Our mail came back, so it needs a working address", missing="address"
        )
    for document in matter.documents:
        if document.state is DocumentState.FAILED:
            rationale = f"{document.filename or 'A document'} cannot be read. Ask the sender for another copy"
            return grounds.suggest(Task.ENRICH, _EVIDENT, rationale, missing="document")
    if matter.item.disposition == Disposition.NO_ANCHOR and matter.anchoring.names_references:
        return grounds.suggest(
            Task.ENRICH, SUGGESTED_AT, f"Its record must come from you: {matter.anchoring.reason}", missing="record"
        )
    return None
