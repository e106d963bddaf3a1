"""What a verdict says about the suggestion and the reading before it."""

from collections.abc import Sequence
from typing import Any

from pipeline.item import codec
from pipeline.item.decision import Decision
from pipeline.meaning.outcome import EXAMPLE_LENGTH, Example
from pipeline.review.deciding import values
from pipeline.review.deciding.verdict import Verdict
from pipeline.review.matter import Matter
from pipeline.review.states import NOTHING, VerdictKind
from pipeline.review.triage.suggestion import Provenance
from pipeline.review.triage.tasks import Task

#: The band under which an override of what was published by itself is filed. Nobody confirms those, so they
#: move a threshold, and would only skew a calibration.
AUTOMATIC = "automatic"


def judgement(matter: Matter, verdict: Verdict, *, bulk: bool) -> dict[str, Any]:
    """The columns of its row."""
    agreed = _agrees(matter, verdict)
    # Turning down a forged mail, a copy, or news of a record that is not ours says nothing of how it was read.
    is_sound = not matter.warnings and all(offer.record_id for offer in matter.leading)
    is_on_meaning = verdict.kind is VerdictKind.APPROVE or (
        verdict.kind in (VerdictKind.SKIP, VerdictKind.DISCARD) and is_sound
    )
    is_copy = (
        matter.suggestion is not None
        and matter.suggestion.task is Task.DEDUPE
        and verdict.kind is not VerdictKind.APPROVE
    )
    teaches = is_on_meaning and not bulk and not is_copy
    corrected = [
        offer for offer in matter.published if any(act.earlier_event_id == offer.event_id for act in verdict.acts)
    ]
    read = [offer for offer in matter.leading or corrected if offer.record_id and not offer.decided_by]
    judged = read[0] if teaches and read else None
    return {
        "provenance": (Provenance.CONFIRMED if agreed else Provenance.PERSON).value,
        "agreed": _confirms(verdict, read) if agreed is None and judged else agreed,
        "judged_action": judged.name if judged and agreed in (None, _confirms(verdict, read)) else None,
        "judged_band": judged and (AUTOMATIC if judged.event_id else judged.band),
        "example": codec.dump(_example(matter, verdict)) if teaches else None,
    }


def _agrees(matter: Matter, verdict: Verdict) -> bool | None:
    suggestion = matter.suggestion
    if suggestion is None or verdict.kind is VerdictKind.HANDLED:
        return None
    if suggestion.task is Task.DEDUPE:
        return verdict.kind is VerdictKind.MERGE
    if suggestion.task is Task.DISCARD or suggestion.target == NOTHING:
        return verdict.kind in (VerdictKind.DISCARD, VerdictKind.SKIP)
    if suggestion.task is not Task.TRIAGE:
        return None
    if any(offer.name == suggestion.target for offer in matter.leading):
        return _confirms(verdict, matter.leading)
    return [act.name for act in verdict.acts] == [suggestion.target]


def _confirms(verdict: Verdict, offers: Sequence[Decision]) -> bool:
    return bool(verdict.acts) and all(any(_keeps(act, offer) for act in verdict.acts) for offer in offers)


def _keeps(act: Decision, offer: Decision) -> bool:
    """Adding a value that was not read overrides nothing."""
    is_kept = all(values.is_same(name, text, act.payload.get(name)) for name, text in offer.payload.items())
    return is_kept and (act.name, act.record_id) == (offer.name, offer.record_id)


def _example(matter: Matter, verdict: Verdict) -> Example | None:
    dossier = matter.dossier
    labels = {act.name for act in verdict.acts} if verdict.kind is VerdictKind.APPROVE else {NOTHING}
    # One record's news is not the meaning of a mail about several.
    if matter.has_parts:
        return None
    if dossier is None or len(labels) != 1 or not dossier.new_text.strip() or (matter.published and not verdict.acts):
        return None
    return Example(dossier.message.subject, dossier.new_text[:EXAMPLE_LENGTH], labels.pop())
