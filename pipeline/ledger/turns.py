"""Makes mail that is in the queues together take its turn on a record, so that events are published in order of date.

A mail waits for earlier mail on its record, and for earlier mail whose record is not yet known if the sender could
write about it. It sleeps until it is called, and whoever finishes a turn calls the next.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import Connection, Interval, bindparam, delete, exists, func, select, true, update
from sqlalchemy.dialects.postgresql import insert

from models.decisions import turns
from models.items import items
from models.jobs import jobs
from models.states import ItemState, JobState, Stage
from pipeline.core.database import any_of, autocommit
from pipeline.core.errors import Postpone
from pipeline.core.settings.source import SourceSettings
from pipeline.item.parties import Party, ascii_domain
from pipeline.ledger.job import DUE_COLUMNS, Due, Job, is_in, unlocked
from pipeline.ledger.ledger import Ledger
from pipeline.ledger.transaction import PUBLISHED_AT, Transaction

#: What a sleeping job's summary says, and how it is known.
WAITING = "waits for earlier mail on its record"
#: The line of all mail whose record is not yet known. With a domain after it, that of the domain's mail.
ANYONE = "@"
#: The line of mail that may teach an alias.
TEACHERS = "aliases"

_PATIENCE = bindparam("patience", type_=Interval)
_earlier, _its_job = turns.alias("earlier"), jobs.alias("its_job")
_OWN_JOB = (jobs.c.item_id == turns.c.item_id) & (jobs.c.stage == Stage.EXTRACTION.value)
ASLEEP = is_in(JobState.QUEUED) & (jobs.c.summary == WAITING) & jobs.c.published_at.is_(None)
_IS_PATIENT = jobs.c.opened_at > func.now() - _PATIENCE
# Once patience has run out, it still lets by the mail that is only a step from being published.
_IS_NEARLY_THERE = exists().where(
    _its_job.c.item_id == _earlier.c.item_id,
    _its_job.c.stage == Stage.EXTRACTION.value,
    _its_job.c.error_type.is_(None),
    _its_job.c.opened_at < jobs.c.opened_at + _PATIENCE,
    (_its_job.c.state == JobState.QUEUED.value)
    | ((_its_job.c.state == JobState.RUNNING.value) & (_its_job.c.started_at > func.now() - _PATIENCE)),
)
_BEHIND = func.unnest(turns.c.behind).table_valued("line").render_derived("behind").lateral()
# Line by line and in order, or Postgres would read the whole table in the hope of an early match.
_BEFORE_IT = (
    select(_earlier.c.item_id)
    .where(
        _earlier.c.line == _BEHIND.c.line,
        _earlier.c.dated < turns.c.dated,
        exists().where(items.c.id == _earlier.c.item_id, items.c.state == ItemState.PENDING.value),
        _IS_PATIENT | ~_BEHIND.c.line.like(f"{ANYONE}%"),
        _IS_PATIENT | _IS_NEARLY_THERE.correlate(_earlier, jobs),
    )
    .order_by(_earlier.c.dated.desc())
    .limit(bindparam("most"))
    .correlate(turns, jobs, _BEHIND)
    .lateral("before_it")
)
_AHEAD = select(_BEFORE_IT).select_from(_BEHIND.join(_BEFORE_IT, true())).correlate(turns, jobs)
_WHO_IS_AHEAD = (
    select(turns.c.item_id, _BEFORE_IT.c.item_id)
    .select_from(turns.join(jobs, _OWN_JOB).join(_BEHIND, true()).join(_BEFORE_IT, true()))
    .where(any_of(turns.c.item_id))
)
_FREE_LINES = select(turns.c.line).join(jobs, _OWN_JOB).where(ASLEEP, ~_AHEAD.exists()).distinct()
_LINES = func.unnest(bindparam("lines", type_=turns.c.behind.type)).table_valued("line").render_derived()
_FRONT = (
    select(turns.c.item_id, turns.c.dated, jobs.c.id.label("job"))
    .join(jobs, _OWN_JOB)
    .where(turns.c.line == _LINES.c.line, ASLEEP)
    .order_by(turns.c.dated)
    .limit(bindparam("most"))
    .lateral("front")
)
_SLEEPERS = select(_FRONT).select_from(_LINES.join(_FRONT, true())).order_by(_LINES.c.line, _FRONT.c.dated)
_CALL = (
    update(jobs)
    .where(unlocked(select(jobs.c.id).where(any_of(jobs.c.id), ASLEEP)))
    .values(due_at=func.now(), published_at=PUBLISHED_AT, summary=None)
    .returning(*DUE_COLUMNS)
)
_JOIN = insert(turns)
_LEAVE = delete(turns).where(any_of(turns.c.item_id)).returning(turns.c.line)


def of_arrival(item_id: str, sender: str | None, sent_at: datetime | None) -> list[dict[str, Any]]:
    """Mail with no date counts as written now, so nothing waits for it."""
    labels = ascii_domain((sender or "").rpartition("@")[2]).split(".")[-6:]
    lines = [ANYONE, *(ANYONE + ".".join(labels[start:]) for start in range(len(labels) - 1))]
    return [{"item_id": item_id, "line": line[:300], "dated": sent_at, "behind": None} for line in lines if sent_at]


def on_record(
    item_id: str, dated: datetime, record_id: int, parties: Sequence[Party], source: SourceSettings
) -> dict[str, Any]:
    forwarders = [ascii_domain(entry.rpartition("@")[2]) for entry in source.trusted_forwarders]
    domains = {*(party.domain for party in parties), *forwarders} if parties else {""}
    behind = [str(record_id), *(ANYONE + domain for domain in sorted(domains))]
    return {"item_id": item_id, "line": str(record_id), "dated": dated, "behind": behind}


def as_teacher(item_id: str, dated: datetime) -> dict[str, Any]:
    return {"item_id": item_id, "line": TEACHERS, "dated": dated, "behind": None}


def behind_teachers(item_id: str, sender: str | None, dated: datetime, *, teaches: bool) -> list[dict[str, Any]]:
    """For mail whose record an alias may yet change. It lets by what may teach one, and keeps its sender's places."""
    first, *others = of_arrival(item_id, sender, dated)
    return [{**first, "behind": [TEACHERS, ANYONE]}, *others, *([as_teacher(item_id, dated)] if teaches else [])]


def join(connection: Connection, rows: Sequence[dict[str, Any]]) -> None:
    if rows:
        connection.execute(_JOIN, rows)


def leave(connection: Connection, item_ids: Iterable[str]) -> set[str]:
    """Returns the lines that they stood in."""
    return set(connection.scalars(_LEAVE, {"ids": list(item_ids)}))


@contextmanager
def in_turn(job: Job, ledger: Ledger) -> Iterator[None]:
    """Puts the job to sleep unless all that is ahead of it has been worked in its own batch, and so commits first."""
    if _ahead_of not in job.batch.read:
        with autocommit(ledger.engine) as connection:
            ids = [each.item_id for each in job.batch.jobs or [job]]
            job.batch.read[_ahead_of] = _ahead_of(connection, ids, ledger), set()
    ahead, worked = job.batch.read[_ahead_of]
    if ahead.get(job.item_id, set()) - worked:
        raise Postpone(WAITING, seconds=max(1, ledger.order_wait_seconds))
    yield
    worked.add(job.item_id)


def _ahead_of(connection: Connection, item_ids: Collection[str], ledger: Ledger) -> Mapping[str, set[str]]:
    """The mails that each must let by. Of a long line, only more than a batch are named."""
    ahead = defaultdict(set)
    wanted = {"ids": list(item_ids), "most": ledger.settings.batch_size + 1, "patience": _patience(ledger)}
    for item_id, earlier in connection.execute(_WHO_IS_AHEAD, wanted):
        ahead[item_id].add(earlier)
    return ahead


def call_next(transaction: Transaction, lines: Collection[str], ledger: Ledger) -> None:
    """Wakes the front of each line, a batch at a time, since one worker takes a batch in order of date."""
    connection = transaction.connection
    wanted = {"lines": list(lines), "most": ledger.settings.batch_size}
    sleepers = connection.execute(_SLEEPERS, wanted).all() if lines else []
    if not sleepers:
        return
    ahead, called = _ahead_of(connection, {row.item_id for row in sleepers}, ledger), set[str]()
    for row in sorted(sleepers, key=lambda row: row.dated):
        if ahead.get(row.item_id, set()) <= called:
            called.add(row.item_id)
    places = {row.job: place for place, row in enumerate(sleepers) if row.item_id in called}
    woken = connection.execute(_CALL, {"ids": list(places), "waking": transaction.waking})
    transaction.due += sorted((Due(*row) for row in woken), key=lambda due: places[due.id])


def call_free(ledger: Ledger) -> None:
    """For the sweeper: the mail ahead has turned out to be about another record, has failed, or takes too long."""
    with ledger.transaction() as transaction:
        lines = transaction.connection.scalars(_FREE_LINES, {"most": 1, "patience": _patience(ledger)}).all()
        call_next(transaction, lines, ledger)


def _patience(ledger: Ledger) -> timedelta:
    return timedelta(seconds=ledger.order_wait_seconds)
