"""One subscriber's deliveries: how they stand, sending it past events, and giving up on it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import ColumnElement, Connection, Engine, exists, func, select, update
from sqlalchemy.dialects.postgresql import aggregate_order_by

from models.decisions import events
from models.items import items
from models.jobs import jobs
from models.states import JobState, Stage
from pipeline.core import audit
from pipeline.core.database import among, autocommit
from pipeline.core.errors import SetupError
from pipeline.core.settings.subscribers import Subscription
from pipeline.decisions.delivery.events import named_like
from pipeline.decisions.delivery.outbox import delivery
from pipeline.ledger import outages, progress
from pipeline.ledger.job import IS_LIVE, is_in, subscriber_lane
from pipeline.ledger.transaction import Transaction

PAGE = 500


@dataclass(frozen=True)
class Backlog:
    waiting: int = 0
    failed: int = 0
    #: The latest error among them.
    trouble: str | None = None


@dataclass(frozen=True)
class Past:
    """Which past events, of those that a subscriber wants."""

    after: int = 0
    since: datetime | None = None
    until: datetime | None = None
    #: Also those that it has had, or that failed or were skipped.
    again: bool = False


def backlogs(connection: Connection) -> dict[str, Backlog]:
    """By subscriber, also for one that the settings no longer name."""
    failed = is_in(JobState.FAILED)
    errors = func.array_agg(aggregate_order_by(jobs.c.summary, jobs.c.started_at.desc()))
    latest = errors.filter(jobs.c.error_type.is_not(None))[1]
    counts = select(jobs.c.lane, func.count().filter(IS_LIVE), func.count().filter(failed), latest)
    undelivered = (jobs.c.stage == Stage.DELIVERY.value, IS_LIVE | failed)
    rows = connection.execute(counts.where(*undelivered).group_by(jobs.c.lane))
    return {lane.partition(":")[2]: Backlog(waiting, failures, trouble) for lane, waiting, failures, trouble in rows}


def count_past(engine: Engine, subscribers: Mapping[str, Subscription], name: str, past: Past) -> int:
    with autocommit(engine) as connection:
        return connection.scalar(select(func.count()).select_from(events).where(*_chosen(subscribers, name, past))) or 0


def send_past(engine: Engine, subscribers: Mapping[str, Subscription], name: str, past: Past, *, by: str) -> int:
    """Opens the deliveries, oldest first, and says how many. If it is cut short, another call opens the rest."""
    opened = sum(_open_pages(engine, subscribers, name, past))
    with engine.begin() as connection:
        audit.record(connection, by, "subscriber.sent_past", subscriber=name, events=opened)
    return opened


def drop(engine: Engine, name: str, *, by: str) -> int:
    """Skips what waits for a subscriber, and what has failed. The events stay, and can be sent again."""
    lane = subscriber_lane(name)
    undelivered = (jobs.c.lane == lane, is_in(JobState.QUEUED) | is_in(JobState.FAILED))
    with engine.begin() as connection:
        locked = progress.lock_items(connection, items.c.id.in_(select(jobs.c.item_id).where(*undelivered)))
        skip = update(jobs).where(*undelivered, among(jobs.c.item_id, locked)).values(state=JobState.SKIPPED.value)
        dropped = connection.execute(skip).rowcount
        outages.forget(connection, {Stage.DELIVERY.value}, lane)
        audit.record(connection, by, "subscriber.dropped", subscriber=name, events=dropped)
    return dropped


def _open_pages(engine: Engine, subscribers: Mapping[str, Subscription], name: str, past: Past) -> Iterator[int]:
    page = select(*events.c["sequence", "id", "item_id"]).where(*_chosen(subscribers, name, past))
    after = past.after
    while True:
        with engine.begin() as connection:
            following = page.where(events.c.sequence > after).order_by(events.c.sequence).limit(PAGE)
            if not (rows := connection.execute(following).all()):
                return
            locked = set(progress.lock_items(connection, among(items.c.id, {row.item_id for row in rows})))
            work = [delivery(row.item_id, row.id, name) for row in rows if row.item_id in locked]
            # With no message: the sweeper feeds the lane as it has room, so other subscribers never queue behind these.
            Transaction(connection, waking=False).enqueue(Stage.DELIVERY, work)
        after = rows[-1].sequence
        yield len(work)


def _chosen(subscribers: Mapping[str, Subscription], name: str, past: Past) -> list[ColumnElement[bool]]:
    if name not in subscribers:
        known = ", ".join(subscribers) or "none"
        raise SetupError(f"no subscriber is named {name}. The settings have: {known}")
    own_job = exists().where(
        jobs.c.item_id == events.c.item_id,
        jobs.c.stage == Stage.DELIVERY.value,
        jobs.c.unit == events.c.id + f"/{name}",
    )
    return [
        events.c.sequence > past.after,
        named_like(subscribers[name].actions),
        ~(own_job.where(IS_LIVE) if past.again else own_job),
        *([events.c.occurred_at >= past.since] if past.since else []),
        *([events.c.occurred_at < past.until] if past.until else []),
    ]
