"""What is proposed for an item, as the entries that a person would otherwise type."""

from pipeline.item.decision import Decision
from pipeline.review.deciding.verdict import Entry, Submission
from pipeline.review.matter import Matter
from pipeline.review.states import NOTHING, Refused, VerdictKind
from pipeline.review.triage.tasks import SUGGESTED_AT, Task


def as_suggested(matter: Matter) -> Submission:
    suggestion = matter.suggestion
    if suggestion is None or suggestion.task not in (Task.TRIAGE, Task.DISCARD, Task.DEDUPE):
        raise Refused("It has no suggestion that can be accepted as it is.")
    if suggestion.task is not Task.TRIAGE:
        return Submission(VerdictKind.DISCARD if suggestion.task is Task.DISCARD else VerdictKind.MERGE)
    if suggestion.target == NOTHING:
        return Submission(VerdictKind.SKIP)
    return Submission(VerdictKind.APPROVE, tuple(entries_of(matter)))


def entries_of(matter: Matter) -> list[Entry]:
    """What the item's form starts from. A reading that is too weak to suggest is never among them."""
    suggestion = matter.suggestion
    if matter.has_parts:
        # One weak row leaves the mail with no suggestion, and says nothing against the others.
        return [entry_of(matter, offer) for offer in matter.leading if offer.confidence >= SUGGESTED_AT]
    if suggestion is None or suggestion.task is Task.DISCARD or suggestion.target == NOTHING:
        return []
    target = suggestion.target if suggestion.task is Task.TRIAGE else None
    if target and all(offer.name != target for offer in matter.leading):
        return [Entry(target, matter.reference(matter.record_id) or "")]
    sure = (offer for offer in matter.leading if offer.confidence >= SUGGESTED_AT or offer.name == target)
    return [entry_of(matter, offer) for offer in sure]


def entry_of(matter: Matter, offer: Decision) -> Entry:
    return Entry(offer.name, matter.reference(offer.record_id) or "", offer.payload, offer.id)
