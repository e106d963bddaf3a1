"""Opens failed jobs again, or skips them. Stages that were completed are repeated only on request."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import ColumnElement, Connection, exists, func, insert, select, update

from models.controls import replays
from models.items import documents, items
from models.jobs import attempts, jobs
from models.states import Disposition, DocumentState, ItemState, JobState, Stage
from pipeline.core import audit
from pipeline.core.database import among
from pipeline.core.errors import SetupError
from pipeline.core.text import storable
from pipeline.ledger import outages, progress
from pipeline.ledger.job import Due, is_in, subscriber_lane
from pipeline.ledger.ledger import Ledger
from pipeline.ledger.transaction import AFRESH, Transaction, Work

_AUDITED = {"replay": "item.replayed", "skip": "item.jobs_skipped"}


@dataclass(frozen=True)
class Selection:
    """Which failed jobs. With nothing set, all of them."""

    #: Jobs of these items are taken also if they were skipped or wait for a person.
    item_ids: Sequence[str] | None = None
    job_ids: Sequence[int] | None = None
    #: The Celery task in which they failed.
    task_id: str | None = None
    stage: Stage | None = None
    error_type: str | None = None
    since: datetime | None = None
    until: datetime | None = None
    subscriber: str | None = None

    @property
    def lane(self) -> str | None:
        return None if self.subscriber is None else subscriber_lane(self.subscriber)

    def conditions(self) -> list[ColumnElement[bool]]:
        found = [is_in(JobState.FAILED)]
        if self.item_ids is not None:
            stopped = is_in(JobState.FAILED) | is_in(JobState.REVIEW) | is_in(JobState.SKIPPED)
            found = [stopped, among(jobs.c.item_id, self.item_ids)]
        if self.job_ids is not None:
            found.append(among(jobs.c.id, self.job_ids))
        named = {"claim": self.task_id, "stage": self.stage and self.stage.value, "error_type": self.error_type}
        named["lane"] = self.lane
        found += [jobs.c[name] == value for name, value in named.items() if value is not None]
        # A job that has failed is due at the moment when it failed.
        found += [jobs.c.due_at >= self.since] if self.since else []
        return found + ([jobs.c.due_at < self.until] if self.until else [])


@dataclass(frozen=True)
class Replayed:
    item_id: str
    stage: Stage
    error_type: str | None = None


def find(connection: Connection, selection: Selection) -> list[Replayed]:
    chosen = select(*jobs.c["item_id", "stage", "error_type"]).where(*selection.conditions()).order_by(jobs.c.id)
    return [Replayed(row.item_id, Stage(row.stage), row.error_type) for row in connection.execute(chosen)]


def replay(ledger: Ledger, selection: Selection, *, by: str, note: str | None = None) -> list[Replayed]:
    with ledger.transaction() as transaction:
        connection = transaction.connection
        locked, chosen = _take(connection, selection)
        found = _record(connection, find(connection, selection), locked, "replay", by, note)
        reopen = update(jobs).where(*chosen).values(AFRESH).returning(jobs)
        rows = connection.execute(reopen, {"waking": transaction.waking}).all()
        _unsettle(connection, among(documents.c.id, [row.unit for row in rows if row.stage == Stage.VALIDATION]))
        progress.refresh(connection, locked)
        outages.forget(connection, {row.stage for row in rows}, selection.lane)
        transaction.due += (Due(row.id, row.stage, row.lane, row.solo) for row in rows)
    return found


def skip(ledger: Ledger, selection: Selection, *, by: str, note: str) -> list[Replayed]:
    """Gives up on failed jobs. Their items stay stored, and can still be replayed by id."""
    if not note.strip():
        raise SetupError("skipping a job needs a note that says why")
    with ledger.transaction() as transaction:
        connection = transaction.connection
        locked, chosen = _take(connection, selection)
        found = _record(connection, find(connection, selection), locked, "skip", by, note)
        connection.execute(update(jobs).where(*chosen).values(state=JobState.SKIPPED.value))
        undecided = [each.item_id for each in found if each.stage not in (Stage.VALIDATION, Stage.DELIVERY)]
        closed = {"disposition": Disposition.NO_ACTION_NEEDED.value, "reason": storable(f"Skipped by {by}: {note}")}
        no_outcome = (among(items.c.id, undecided), items.c.disposition.is_(None), ~items.c.needs_person)
        connection.execute(update(items).where(*no_outcome).values(closed))
        progress.refresh(connection, locked)
    return found


def repeat(ledger: Ledger, item_ids: Sequence[str], stage: Stage, *, by: str, note: str | None) -> list[Replayed]:
    """Runs settled items again from `stage`, or from the stage that they never passed if that is earlier."""
    with ledger.transaction() as transaction:
        connection = transaction.connection
        kept = items.c.purged_at.is_(None)
        locked = progress.lock_items(connection, among(items.c.id, item_ids), kept, ~progress.LIVE)
        starts = [Replayed(item_id, _start(connection, item_id, stage)) for item_id in locked]
        _record(connection, starts, locked, "replay", by, note)
        decided = exists().where(jobs.c.item_id == items.c.id, jobs.c.stage == Stage.EXTRACTION.value)
        again = {"replayed": items.c.replayed | decided.where(is_in(JobState.DONE)), "state": ItemState.PENDING.value}
        connection.execute(update(items).where(among(items.c.id, locked)).values(again))
        for each in starts:
            _open(transaction, each)
    return starts


def _start(connection: Connection, item_id: str, stage: Stage) -> Stage:
    unpassed = connection.scalars(select(jobs.c.stage).where(jobs.c.item_id == item_id, ~is_in(JobState.DONE)))
    return min([stage, *map(Stage, unpassed)], key=list(Stage).index)


def _open(transaction: Transaction, start: Replayed) -> None:
    if start.stage in (Stage.INGESTION, Stage.VALIDATION):
        files = select(jobs.c.unit).filter_by(item_id=start.item_id, stage=Stage.VALIDATION.value)
        _unsettle(transaction.connection, documents.c.id.in_(files))
    if start.stage is Stage.VALIDATION:
        progress.validate_unsettled(transaction, start.item_id)
    else:
        transaction.enqueue(start.stage, [Work(start.item_id)])


def _take(connection: Connection, selection: Selection) -> tuple[list[str], list[ColumnElement[bool]]]:
    conditions = selection.conditions()
    locked = progress.lock_items(connection, items.c.id.in_(select(jobs.c.item_id).where(*conditions)))
    return locked, [*conditions, among(jobs.c.item_id, locked)]


def _unsettle(connection: Connection, which: ColumnElement[bool]) -> None:
    connection.execute(update(documents).where(which).values(state=DocumentState.PENDING.value, reason=None))


def _record(
    connection: Connection, found: Sequence[Replayed], locked: Sequence[str], action: str, by: str, note: str | None
) -> list[Replayed]:
    versions: dict[str, dict[str, str]] = {item_id: {} for item_id in locked}
    history = select(jobs.c.item_id, attempts.c.versions).join_from(jobs, attempts).order_by(attempts.c.ended_at)
    for item_id, used in connection.execute(history.where(among(jobs.c.item_id, locked))):
        versions[item_id] |= used
    found = [each for each in found if each.item_id in versions]
    asked = {"action": action, "asked_by": storable(by), "note": storable(note) if note else None}
    steps = dict.fromkeys((each.item_id, each.stage.value) for each in found)
    rows = [{"item_id": item_id, "stage": stage, "versions": versions[item_id], **asked} for item_id, stage in steps]
    if rows:
        connection.execute(insert(replays).values(asked_at=func.clock_timestamp()), rows)
    stages: dict[str, dict[str, list[str]]] = {}
    for item_id, stage in steps:
        stages.setdefault(item_id, {"stages": []})["stages"].append(stage)
    audit.record_each(connection, storable(by), _AUDITED[action], stages)
    return found
