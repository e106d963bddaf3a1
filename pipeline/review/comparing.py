"""An item's actions beside the lines of their records."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import Connection

from handlers.kit import Comparison
from pipeline.decisions.checks import Checks
from pipeline.decisions.policy import Policy
from pipeline.item.decision import Decision, Hold
from pipeline.records.anchoring.family import Families
from pipeline.review.deciding.publishing import as_amended
from pipeline.review.deciding.verdict import Verdict
from pipeline.review.matter import Matter

_MOST = 50


@dataclass(frozen=True)
class Beside:
    action: Decision
    #: One for each of its records that has lines.
    comparisons: Sequence[Comparison]
    #: For an action as a person has typed it, what its handler's check says now.
    holds: Sequence[Hold] | None = None


def beside_records(connection: Connection, policy: Policy, matter: Matter, typed: Verdict | None) -> list[Beside]:
    """As they were read, or else as a person has typed them. Nothing is stored."""
    if matter.dossier is None:
        return []
    dossier, families, actions = matter.dossier, matter.families, [*matter.leading, *matter.published]
    if typed:
        corrected = {act.earlier_event_id for act in typed.acts}
        actions = [*typed.acts, *(each for each in matter.published if each.event_id not in corrected)]
        dossier = as_amended(dossier, typed)
        families = Families.load(connection, [one for each in actions for one in each.record_ids])
    checks, found = Checks(connection, policy.handlers), []
    for action in actions[:_MOST]:
        if compared := checks.comparisons(action, dossier, families):
            holds = checks.holds(action, dossier, families) if typed and not action.event_id else None
            found.append(Beside(action, list(compared.values()), holds))
    return found
