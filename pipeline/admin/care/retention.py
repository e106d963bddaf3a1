"""Removes what has been kept for its time, a small batch to a transaction."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import structlog
from sqlalchemy import ColumnElement, Connection, Engine, Select, delete, exists, func, select

from models.accounts import audit_log
from models.calls import model_calls
from models.decisions import decisions, events
from models.items import items
from models.jobs import attempts, jobs
from models.review import verdicts
from models.states import Stage
from pipeline.admin.care import collector, purging
from pipeline.core import audit
from pipeline.core.blobs import BlobStore
from pipeline.core.database import among, autocommit
from pipeline.core.settings.retention import RetentionSettings
from pipeline.review.states import SETTLED, VerdictKind, VerdictState

log = structlog.get_logger()

BATCH = 100
REST_SECONDS = 300

_SETTLED_ITEMS = select(items.c.id).where(items.c.purged_at.is_(None), purging.FINISHED)
_ACTED = exists().where(decisions.c.item_id == items.c.id, decisions.c.event_id.is_not(None))
_DISCARDS = select(verdicts.c.item_id).where(SETTLED, verdicts.c.kind == VerdictKind.DISCARD.value)
_LATER = verdicts.alias("later")
_IS_OVERRULED = exists().where(
    _LATER.c.item_id == verdicts.c.item_id, _LATER.c.id > verdicts.c.id, _LATER.c.state == VerdictState.APPLIED.value
)
_STANDING_DISCARDS = _DISCARDS.where(~_IS_OVERRULED)
_IS_DISCARDED = _STANDING_DISCARDS.where(verdicts.c.item_id == items.c.id).correlate(items).exists() & ~_ACTED

Cutoff = ColumnElement[Any]


@dataclass(frozen=True)
class RetentionRule:
    #: As its setting names it.
    kind: str
    noun: str
    #: The ids of what is due. If it is `of_items`, each row ends with its item's id.
    due: Callable[[Cutoff], Select[Any]]
    remove: Callable[[Connection, Sequence[Any]], object]
    of_items: bool = True
    #: Whether it purges the items themselves, which the audit log records.
    purges: bool = False


def _discarded(cutoff: Cutoff) -> Select[Any]:
    return _SETTLED_ITEMS.where(items.c.id.in_(_STANDING_DISCARDS.where(verdicts.c.decided_at < cutoff)), ~_ACTED)


def _mail(cutoff: Cutoff) -> Select[Any]:
    """A discard can be restored for as long as the console said, whatever the other periods are."""
    return _SETTLED_ITEMS.where(items.c.changed_at < cutoff, ~_IS_DISCARDED)


def _events(cutoff: Cutoff) -> Select[Any]:
    return select(events.c.id, events.c.item_id).join(items).where(events.c.occurred_at < cutoff, purging.FINISHED)


def _histories(cutoff: Cutoff) -> Select[Any]:
    finished = select(items.c.id).where(purging.FINISHED).correlate(None)
    old = select(attempts.c.job_id).group_by(attempts.c.job_id).having(func.max(attempts.c.ended_at) < cutoff)
    return select(jobs.c.id, jobs.c.item_id).where(jobs.c.id.in_(old), jobs.c.item_id.in_(finished))


def _remove_events(connection: Connection, event_ids: Sequence[str]) -> None:
    removed = delete(events).where(among(events.c.id, event_ids)).returning(events.c.item_id)
    item_ids = set(connection.scalars(removed))
    deliveries = delete(jobs).where(among(jobs.c.item_id, item_ids), jobs.c.stage == Stage.DELIVERY.value)
    connection.execute(deliveries.where(func.split_part(jobs.c.unit, "/", 1).in_(event_ids)))
    purging.drop_payloads(connection, item_ids)


def _remove_by(column: Any) -> Callable[[Connection, Sequence[Any]], object]:
    return lambda connection, ids: connection.execute(delete(column.table).where(among(column, ids)))


def _rows_rule(kind: str, noun: str, stamp: Any) -> RetentionRule:
    key = stamp.table.c.id
    return RetentionRule(kind, noun, lambda cutoff: select(key).where(stamp < cutoff), _remove_by(key), of_items=False)


def _purge_rule(
    kind: str, due: Callable[[Cutoff], Select[Any]], reason: str = "Purged after its retention period"
) -> RetentionRule:
    return RetentionRule(kind, "item", due, partial(purging.purge, reason=reason), purges=True)


RULES = (
    _purge_rule("discarded", _discarded, "Discarded, and purged"),
    _purge_rule("mail", _mail),
    _purge_rule("no_action", lambda cutoff: _mail(cutoff).where(~_ACTED)),
    RetentionRule("events", "event", _events, _remove_events),
    RetentionRule("attempts", "job", _histories, _remove_by(attempts.c.job_id)),
    _rows_rule("model_calls", "call", model_calls.c.called_at),
    _rows_rule("audit", "record", audit_log.c.at),
)


def count_due(engine: Engine, settings: RetentionSettings) -> dict[str, int]:
    """By kind, for those that have a period."""
    with autocommit(engine) as connection:
        return {
            rule.kind: connection.scalar(select(func.count()).select_from(due.subquery())) or 0
            for rule, due in _in_force(settings)
        }


def remove_due(engine: Engine, settings: RetentionSettings, *, by: str) -> dict[str, int]:
    removed = {}
    for rule, due in _in_force(settings):
        removed[rule.kind] = 0
        while size := _remove_batch(engine, rule, due, by):
            removed[rule.kind] += size
    return removed


class Caretaker:
    """The sweeper's chore. A turn is one batch, so that no other chore waits. With nothing to do it rests."""

    def __init__(self, engine: Engine, blobs: BlobStore, settings: RetentionSettings) -> None:
        self._engine, self._blobs, self._settings = engine, blobs, settings
        self._rests_until = 0.0

    def take_turn(self) -> None:
        if time.monotonic() < self._rests_until:
            return
        engine, blobs, settings = self._engine, self._blobs, self._settings
        removed = any(_remove_batch(engine, rule, due, audit.SYSTEM) for rule, due in _in_force(settings))
        # Also if the store is out of order, since waiting for it holds up the other chores.
        self._rests_until = time.monotonic() + REST_SECONDS
        if collector.collect(engine, blobs, seconds=0.5) or removed:
            self._rests_until = 0
        else:
            with engine.begin() as connection:
                collector.forget_removed(connection)


def _in_force(settings: RetentionSettings) -> Iterator[tuple[RetentionRule, Select[Any]]]:
    for rule in RULES:
        if period := settings.period(rule.kind):
            yield rule, rule.due(func.now() - period)


def _remove_batch(engine: Engine, rule: RetentionRule, due: Select[Any], by: str) -> int:
    columns = list(due.selected_columns)
    key, item = columns[0], columns[-1]
    with engine.begin() as connection:
        rows = connection.execute(due.limit(BATCH if rule.of_items else 20 * BATCH)).all()
        if rows and rule.of_items:
            locked = purging.lock(connection, {row[-1] for row in rows}, wait=False)
            # Asked again, since one may have been restored or replayed before we had its lock.
            rows = connection.execute(due.where(among(item, locked), among(key, [row[0] for row in rows]))).all()
        if not rows:
            return 0
        ids = [row[0] for row in rows]
        rule.remove(connection, ids)
        if rule.purges:
            for item_id in ids:
                audit.record(connection, by, "item.purged", item_id, rule=rule.kind)
    log.info("data was removed after its retention period", kind=rule.kind, count=len(ids))
    return len(ids)
