"""One subscriber's deliveries: how they stand, sending it past events, and giving up on it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Connection,
    Engine,
    Select,
    Subquery,
    case,
    exists,
    func,
    literal,
    select,
    union_all,
    update,
)
from sqlalchemy.dialects.postgresql import aggregate_order_by, insert

from models.decisions import events
from models.items import items
from models.jobs import jobs
from models.states import JobState, Stage
from models.telling import notice_deliveries, notices
from pipeline.core import audit
from pipeline.core.database import among, autocommit
from pipeline.core.errors import SetupError
from pipeline.core.settings.subscribers import DIGEST, Subscription
from pipeline.decisions.delivery import courier
from pipeline.decisions.delivery.events import named_like
from pipeline.decisions.delivery.notices import asked_for
from pipeline.decisions.delivery.outbox import delivery
from pipeline.ledger import outages, progress
from pipeline.ledger.job import IS_LIVE, is_in, subscriber_lane
from pipeline.ledger.transaction import Transaction

PAGE = 500
_UNSENT = courier.is_in(JobState.QUEUED) | courier.is_in(JobState.FAILED)
_OF_NOTICES = select(
    notice_deliveries.c.subscriber,
    courier.is_in(JobState.FAILED).label("failed"),
    *notice_deliveries.c["summary", "due_at"],
).where(_UNSENT)
_AFRESH = {"state": JobState.QUEUED.value, "tries": 0, "due_at": func.now(), "summary": None}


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
    name = func.substr(jobs.c.lane, func.strpos(jobs.c.lane, ":") + 1).label("name")
    trouble = case((jobs.c.error_type.is_not(None), jobs.c.summary)).label("trouble")
    of_actions = select(name, is_in(JobState.FAILED).label("failed"), trouble, jobs.c.started_at.label("at"))
    of_actions = of_actions.where(jobs.c.stage == Stage.DELIVERY.value, IS_LIVE | is_in(JobState.FAILED))
    return _backlogs(connection, union_all(of_actions, _OF_NOTICES).subquery())


def notice_backlogs(connection: Connection) -> dict[str, Backlog]:
    return _backlogs(connection, _OF_NOTICES.subquery())


def retry_notices(engine: Engine, name: str | None, *, by: str) -> int:
    """Opens the failed deliveries of notices again: one subscriber's, or all."""
    failed = update(notice_deliveries).where(courier.is_in(JobState.FAILED))
    with engine.begin() as connection:
        retried = connection.execute((failed.filter_by(subscriber=name) if name else failed).values(_AFRESH)).rowcount
        if retried:
            audit.record(connection, by, "notices.replayed", subscriber=name, notices=retried)
    return retried


def _backlogs(connection: Connection, undelivered: Subquery) -> dict[str, Backlog]:
    name, failed, trouble, at = undelivered.c
    latest = func.array_agg(aggregate_order_by(trouble, at.desc())).filter(trouble.is_not(None))[1]
    counts = select(name, func.count().filter(~failed), func.count().filter(failed), latest).group_by(name)
    return {row[0]: Backlog(*row[1:]) for row in connection.execute(counts)}


def count_past(engine: Engine, subscribers: Mapping[str, Subscription], name: str, past: Past) -> int:
    with autocommit(engine) as connection:
        actions = select(events.c.id).where(*_chosen(subscribers, name, past))
        both = union_all(actions, _past_notices(subscribers[name], name, past)).subquery()
        return connection.scalar(select(func.count()).select_from(both)) or 0


def send_past(engine: Engine, subscribers: Mapping[str, Subscription], name: str, past: Past, *, by: str) -> int:
    """Opens the deliveries, oldest first, and says how many. If it is cut short, another call opens the rest."""
    opened = sum(_open_pages(engine, subscribers, name, past))
    with engine.begin() as connection:
        wanted = _past_notices(subscribers[name], name, past).add_columns(literal(name))
        again = insert(notice_deliveries).from_select(["notice_id", "subscriber"], wanted)
        again = again.on_conflict_do_update(constraint=notice_deliveries.primary_key, set_=_AFRESH)
        opened += len(connection.execute(again.returning(notice_deliveries.c.notice_id)).all())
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
        unsent = update(notice_deliveries).filter_by(subscriber=name).where(_UNSENT)
        dropped += connection.execute(unsent.values(state=JobState.SKIPPED.value)).rowcount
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


def _past_notices(subscription: Subscription, name: str, past: Past) -> Select[Any]:
    """A past digest is no use to anyone."""
    own = exists().where(notice_deliveries.c.notice_id == notices.c.id, notice_deliveries.c.subscriber == name)
    return select(notices.c.id).where(
        notices.c.sequence > past.after,
        notices.c.name != DIGEST,
        asked_for(subscription.actions),
        ~(own.where(courier.is_in(JobState.QUEUED)) if past.again else own),
        *([notices.c.occurred_at >= past.since] if past.since else []),
        *([notices.c.occurred_at < past.until] if past.until else []),
    )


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
