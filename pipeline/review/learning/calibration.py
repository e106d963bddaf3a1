"""Moves each confidence towards the share of like readings that people confirmed."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from sqlalchemy import Connection, func, select

from models.review import verdicts
from models.states import Band
from pipeline.core.settings.fleet import DecidingSettings
from pipeline.item.decision import Cause, Decision, Hold, Ruling
from pipeline.review.states import VerdictState, stands
from pipeline.review.triage.tasks import AUTO_ROUTABLE_AT

#: How many of the latest verdicts count.
WINDOW = 2000
#: The reader's own confidence weighs as much as this many verdicts, and fewer than `FEWEST` change nothing.
PRIOR_WEIGHT, FEWEST = 20, 5


@dataclass(frozen=True)
class Agreement:
    agreed: int
    total: int


#: By action, and by the band in which the reader put it.
Tallies = Mapping[tuple[str, str], Agreement]


def tallies(connection: Connection) -> Tallies:
    latest = (
        select(*verdicts.c["judged_action", "judged_band", "agreed"])
        .where(
            stands(VerdictState.APPLIED), verdicts.c.judged_action.is_not(None), verdicts.c.judged_band.in_(list(Band))
        )
        .order_by(verdicts.c.id.desc())
        .limit(WINDOW)
        .subquery()
    )
    kind = (latest.c.judged_action, latest.c.judged_band)
    rows = connection.execute(select(*kind, func.count().filter(latest.c.agreed), func.count()).group_by(*kind))
    return {(action, band): Agreement(agreed, total) for action, band, agreed, total in rows}


def recalibrated(ruling: Ruling, known: Tallies, settings: DecidingSettings) -> Ruling:
    """It may hold an action back. It never publishes one, withdraws a proposal or puts a runner-up in front."""
    if not known or not ruling.decisions:
        return ruling
    firsts = [_moved(each, known, settings) for each in ruling.decisions if not each.is_runner_up]
    ceiling = min((each.confidence for each in firsts), default=1.0)
    others = [replace(each, confidence=min(each.confidence, ceiling)) for each in ruling.decisions if each.is_runner_up]
    return replace(ruling, decisions=(*firsts, *others))


def _moved(decision: Decision, known: Tallies, settings: DecidingSettings) -> Decision:
    tally, read = known.get((decision.name, decision.band)), decision.confidence
    if tally is None or tally.total < FEWEST:
        return decision
    threshold = settings.thresholds.get(decision.name, settings.publish_at)
    seen = (tally.agreed + PRIOR_WEIGHT * read) / (tally.total + PRIOR_WEIGHT)
    highest = max(read, min(threshold, AUTO_ROUTABLE_AT) - 0.01)
    confidence = round(min(max(seen, min(read, settings.propose_at)), highest), 3)
    decision = replace(decision, confidence=confidence)
    if confidence < threshold <= read:
        return decision.held(
            Hold(Cause.CONFIDENCE, f"People confirmed {tally.agreed} of the last {tally.total} such readings")
        )
    return decision
