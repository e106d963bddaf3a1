"""Follows the items as they settle: indexes each, and sorts those that wait."""

import time
from collections.abc import Callable, Sequence
from datetime import UTC, datetime, timedelta
from functools import cached_property, partial
from typing import TYPE_CHECKING

import structlog
from sqlalchemy import ColumnElement, Connection, Engine, func, select, update
from sqlalchemy.exc import IntegrityError

from models.items import items
from models.jobs import jobs
from models.records import imports
from models.review import search_entries, tasks, verdicts
from models.states import ItemState, JobState, Stage
from pipeline.core.database import autocommit
from pipeline.ledger.job import is_in
from pipeline.ledger.retry import is_database_outage
from pipeline.review.lexemes import EDITION
from pipeline.review.sorting.indexing import index, renew
from pipeline.review.states import WAITS, Refused
from pipeline.review.triage.tasks import Group

if TYPE_CHECKING:
    from pipeline.review.sorting.sorter import Sorter

log = structlog.get_logger()

PAGE = 100
#: With this many jobs due, the fleet needs the processor more than search does.
BUSY = 32
#: A transaction may commit this long after it stamped an item. The daily look at everything covers a longer one.
_SLACK = timedelta(seconds=30)
_LONG_AGO = datetime(1970, 1, 2, tzinfo=UTC)
_MOST_RECONSIDERED = 300

_DUE_JOBS = select(jobs.c.id).where(
    is_in(JobState.QUEUED), jobs.c.stage != Stage.DELIVERY.value, jobs.c.due_at <= func.now()
)
_WAS_DECIDED = select(verdicts.c.id).where(verdicts.c.item_id == items.c.id).exists()
_ANY_TASK = select(tasks.c.item_id).limit(1)
_HAS_TASK = select(tasks.c.item_id).where(tasks.c.item_id == items.c.id).exists()
#: The latest items that have been settled for long enough that a clerk should have come to them.
_OVERDUE = (
    select(items.c.id, items.c.changed_at)
    .where(items.c.changed_at < func.now() - timedelta(minutes=5), items.c.state != ItemState.PENDING.value)
    .order_by(items.c.changed_at.desc())
    .limit(PAGE)
    .subquery()
)
_UNINDEXED = (
    select(_OVERDUE.c.id)
    .outerjoin(search_entries, search_entries.c.item_id == _OVERDUE.c.id)
    .where(search_entries.c.changed_at.is_distinct_from(_OVERDUE.c.changed_at))
)


def is_behind(connection: Connection) -> bool:
    """Whether no clerk is running, or it is minutes behind the mail."""
    return bool(connection.scalar(select(_UNINDEXED.exists())))


class Clerk:
    def __init__(self, engine: Engine, make_sorter: Callable[[], "Sorter"]) -> None:
        self._engine, self._make_sorter = engine, make_sorter
        self._since = _LONG_AGO
        self._import: int | None = None
        self._is_compared = False
        #: The id up to which the index is of this edition. None once all of it is.
        self._renewed: str | None = ""

    @cached_property
    def sorter(self) -> "Sorter":
        """Its libraries are dear, and a fleet at which nothing waits needs none of them."""
        return self._make_sorter()

    def follow(self, seconds: float = float("inf")) -> None:
        """Catches up, or stops after `seconds`. Under a backlog of mail it does one small step."""
        deadline, has_more = time.monotonic() + seconds, True
        while has_more and time.monotonic() < deadline:
            is_busy = self.is_fleet_busy()
            has_more = self._step(PAGE // 10 if is_busy else PAGE) and not is_busy
        if not self._is_compared:
            self.compare()
            self._is_compared = True

    def renew_index(self, seconds: float = float("inf")) -> None:
        """Indexes again what an earlier release indexed, for about `seconds` at a time, unless mail is backed up."""
        deadline, entries = time.monotonic() + seconds, search_entries.c
        while self._renewed is not None and time.monotonic() < deadline and not self.is_fleet_busy():
            old = select(entries.item_id).where(entries.edition < EDITION, entries.item_id > self._renewed)
            with autocommit(self._engine) as connection:
                item_ids = connection.scalars(old.order_by(entries.item_id).limit(PAGE)).all()
            self._index_all(renew, item_ids)
            self._renewed = item_ids[-1] if item_ids else None

    def reconsider(self) -> None:
        """Asks for new suggestions where the records, the discard rules or people's decisions have changed."""
        with autocommit(self._engine) as connection:
            if not connection.scalar(_ANY_TASK):
                return
            latest = connection.scalar(select(func.max(imports.c.id)))
        if latest != self._import:
            self._mark(func.jsonb_array_length(tasks.c.warnings) > 0, None)
            self._import = latest
        if self.sorter.refresh():
            self._mark(tasks.c.group.in_([Group.UNCERTAIN, Group.DISCARD, Group.DEDUPE]), _MOST_RECONSIDERED)

    def start_over(self) -> None:
        self._since = _LONG_AGO

    def sort_now(self, item_id: str) -> None:
        """On demand, for a person who is waiting."""
        self.sorter.refresh()
        self._guarded(item_id, partial(self._index, index, [item_id]))
        self._sort(item_id, embed=False)
        self.compare()

    def compare(self) -> None:
        """Sorts again each item that has come into conflict with others, or out of it."""
        with autocommit(self._engine) as connection:
            if not connection.scalar(_ANY_TASK):
                return
        changed: list[str] = []
        self._guarded(None, lambda: changed.extend(self.sorter.referee.compare()))
        for item_id in changed:
            self._sort(item_id, embed=False)

    def _step(self, size: int) -> bool:
        """Whether there may be more."""
        changed = (
            select(items.c.id, items.c.changed_at, WAITS | _HAS_TASK | _WAS_DECIDED)
            .select_from(items.outerjoin(search_entries))
            .where(items.c.changed_at > self._since - _SLACK, items.c.state != ItemState.PENDING.value)
            .where(search_entries.c.changed_at.is_distinct_from(items.c.changed_at))
            .order_by(items.c.changed_at)
        )
        with autocommit(self._engine) as connection:
            now = connection.execute(select(func.now())).scalar_one()
            found = connection.execute(changed.limit(size)).all()
            asked = connection.scalars(select(tasks.c.item_id).where(tasks.c.changed_at.is_(None)).limit(size)).all()
            if self._since == _LONG_AGO:
                # A killed clerk may have indexed an item and not sorted it. What it gave up on is tried again.
                is_outdated = tasks.c.changed_at.is_distinct_from(items.c.changed_at) | (tasks.c.basis == "")
                unsorted = select(items.c.id).select_from(items.join(search_entries).outerjoin(tasks))
                asked = [*asked, *connection.scalars(unsorted.where(WAITS, is_outdated))]
        self._index_all(index, [row.id for row in found])
        wanted = list(dict.fromkeys([*(item_id for item_id, _, matters in found if matters), *asked]))
        if wanted:
            self.sorter.refresh()
        for item_id in wanted:
            self._sort(item_id, embed=True)
        self._is_compared = self._is_compared and not (found or wanted)
        self._since = found[-1].changed_at if len(found) == size else now
        return size in (len(found), len(asked))

    def is_fleet_busy(self) -> bool:
        with autocommit(self._engine) as connection:
            return connection.scalar(_DUE_JOBS.offset(BUSY).limit(1)) is not None

    def _index_all(self, write: Callable[..., None], item_ids: Sequence[str]) -> None:
        if item_ids and not self._guarded(None, partial(self._index, write, item_ids)):
            for item_id in item_ids:
                if not self._guarded(item_id, partial(self._index, write, [item_id])):
                    self._guarded(item_id, partial(self._index, write, [item_id], bare=True))

    def _index(self, write: Callable[..., None], item_ids: Sequence[str], *, bare: bool = False) -> None:
        with self._engine.begin() as connection:
            write(connection, item_ids, bare=bare)

    def _sort(self, item_id: str, *, embed: bool) -> None:
        if not self._guarded(item_id, partial(self.sorter.sort, item_id, embed=embed)):
            self.sorter.give_up(item_id)

    def _mark(self, which: ColumnElement[bool], limit: int | None) -> None:
        chosen = select(tasks.c.item_id).where(which).order_by(tasks.c.sorted_at.desc()).limit(limit)
        with self._engine.begin() as connection:
            free = chosen.with_for_update(skip_locked=True)
            connection.execute(update(tasks).where(tasks.c.item_id.in_(free)).values(changed_at=None))

    def _guarded(self, item_id: str | None, work: Callable[[], None]) -> bool:
        """One item must not stop the rest. An outage is the caller's, which tries again."""
        try:
            work()
        except (Refused, IntegrityError):
            # It was erased meanwhile.
            return item_id is not None
        except Exception as error:
            if is_database_outage(error):
                self.start_over()
                raise
            log.exception("an item could not be indexed or sorted", correlation_id=item_id)
            return False
        return True
