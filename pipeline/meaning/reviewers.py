"""What reviewers' decisions may do: propose an action, or stop one. They never publish or close a mail."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from pipeline.meaning.outcome import LIKELY, UNSURE, Candidate, Method
from pipeline.meaning.support import Support

if TYPE_CHECKING:
    from pipeline.meaning.local.memory import Recollection


def with_recollection(
    recalled: "Recollection", ours: Sequence[Candidate], supports: Mapping[str, Support]
) -> list[Candidate]:
    confidence = round(min(UNSURE, max(LIKELY, recalled.agreement * (recalled.count + 2) / (recalled.count + 3))), 3)
    same = next((one for one in ours if one.action == recalled.label), None)
    if same and same is ours[0] and same.confidence >= confidence:
        return list(ours)
    reason = f"Reviewers decided on {recalled.label} for a mail like this"
    rest = [one.doubted(reason) for one in ours if one is not same]
    if recalled.label not in supports:
        return rest
    theirs = Candidate(
        category=supports[recalled.label].handler.category,
        action=recalled.label,
        confidence=confidence,
        method=Method.REVIEWERS,
        evidence=same.evidence if same else "",
        doubt=reason,
    )
    # Two mails can differ by one "not", so a reading that the words themselves support stays in front.
    stated = rest and rest[0].action and supports[rest[0].action].stands and rest[0].confidence > confidence
    return [rest[0], theirs, *rest[1:]] if stated else [theirs, *rest]
