"""The confidence at which each action publishes. Overrides raise it, and only an admin lowers it."""

from dataclasses import asdict, dataclass
from datetime import datetime

from sqlalchemy import Connection, delete, func, select
from sqlalchemy.dialects.postgresql import insert

from models.base import AnyRow
from models.review import thresholds
from models.states import Band
from pipeline.core import audit
from pipeline.core.settings.fleet import DecidingSettings
from pipeline.meaning.resemblance import EXAMPLES
from pipeline.review.learning import editions
from pipeline.review.states import Refused
from pipeline.review.triage.threshold import HIGHEST, OVERRIDES_TO_RAISE, Threshold


@dataclass(frozen=True)
class Learnt:
    action: str
    configured: float
    threshold: Threshold
    notice: str | None = None
    noticed_at: datetime | None = None

    @property
    def earned(self) -> float | None:
        """An action that settings always send to a person is never offered a lower threshold."""
        return self.threshold.earned if self.configured <= HIGHEST else None


def learnt(connection: Connection, settings: DecidingSettings) -> dict[str, Learnt]:
    return {
        row.action: Learnt(
            row.action,
            row.configured,
            Threshold(row.value, row.overrides, row.confirmations),
            row.notice,
            row.noticed_at,
        )
        for row in connection.execute(select(thresholds).order_by(thresholds.c.action))
        if row.configured == _configured(settings, row.action)
    }


def learn(connection: Connection, settings: DecidingSettings, verdict: AnyRow) -> None:
    """The caller has advanced the edition, whose lock keeps two verdicts from counting at once."""
    # A reading that was too unsure to be proposed has no bearing on what is published.
    if not (action := verdict.judged_action) or verdict.judged_band == Band.LOW:
        return
    # Examples propose only what they doubt. Turning that down teaches them, and says nothing of what they publish.
    by_examples = any(EXAMPLES in offer["version"].split() for offer in verdict.original["offers"])
    if by_examples and verdict.judged_band == Band.MIDDLE and not verdict.agreed:
        return
    before = _of(connection, settings, action).threshold
    after = before.confirmed() if verdict.agreed else before.overridden()
    notice = None
    if after.value > before.value:
        change = f"now publishes at {after.value:g}, up from {before.value:g}"
        notice = f"After {OVERRIDES_TO_RAISE} overrides in a row, {action} {change}."
        audit.record(
            connection, audit.SYSTEM, "threshold.raised", action=action, before=before.value, after=after.value
        )
    _store(connection, settings, action, after, notice)


def lower(connection: Connection, settings: DecidingSettings, by: str, action: str) -> None:
    editions.advance(connection)
    before = _of(connection, settings, action)
    if before.earned is None:
        raise Refused(f"{action} has not earned a lower threshold.")
    _store(
        connection,
        settings,
        action,
        before.threshold.lowered(),
        f"{by} lowered the threshold of {action} to {before.earned:g}.",
    )
    audit.record(connection, by, "threshold.lowered", action=action, before=before.threshold.value, after=before.earned)


def reset(connection: Connection, by: str, action: str) -> None:
    editions.advance(connection)
    if connection.execute(delete(thresholds).filter_by(action=action)).rowcount:
        audit.record(connection, by, "threshold.reset", action=action)


def _configured(settings: DecidingSettings, action: str) -> float:
    return settings.thresholds.get(action, settings.publish_at)


def _of(connection: Connection, settings: DecidingSettings, action: str) -> Learnt:
    configured = _configured(settings, action)
    return learnt(connection, settings).get(action, Learnt(action, configured, Threshold(configured)))


def _store(
    connection: Connection, settings: DecidingSettings, action: str, threshold: Threshold, notice: str | None
) -> None:
    values = {**asdict(threshold), "configured": _configured(settings, action)}
    values |= {"notice": notice, "noticed_at": func.now()} if notice else {}
    row = insert(thresholds).values(action=action, **values)
    connection.execute(row.on_conflict_do_update(index_elements=["action"], set_=values))
