"""Publishes a notice for each mail that waits, each suspected fraud, each point that opens, and each day."""

import time
from collections.abc import Mapping, Sequence
from datetime import UTC, date, datetime, timedelta
from typing import Any

from sqlalchemy import ColumnElement, Connection, Engine, Select, exists, func, select, text, update
from sqlalchemy.dialects.postgresql import insert

from models.base import AnyRow
from models.book import points
from models.decisions import classifications, decisions
from models.items import items, messages
from models.records import records
from models.review import tasks
from models.states import Authentication, DecisionState, ItemState, JobState
from models.telling import notice_deliveries, notices, restores
from pipeline.core.database import among, autocommit
from pipeline.core.settings.attention import AttentionSettings
from pipeline.core.settings.subscribers import ATTENTION, DIGEST, FRAUD, WAITING, Subscription
from pipeline.decisions.accepted_accounts import MISTYPED
from pipeline.decisions.delivery.courier import is_in
from pipeline.decisions.delivery.notices import draft, publish
from pipeline.decisions.holds import LOOKS_LIKE
from pipeline.item.decision import Cause
from pipeline.review import inbox
from pipeline.review.book.attention import Wanted, count_points, is_open, is_set_aside
from pipeline.review.book.keeping import Keeper
from pipeline.review.states import WAITS
from pipeline.review.triage.tasks import Group

#: Each page holds the outbox's lock, which publishing waits for.
PAGE = 100
#: A transaction may commit this long after it stamped an item. `start_over` covers a longer one.
_SLACK = timedelta(seconds=30)
_LONG_AGO = datetime(1970, 1, 2, tzinfo=UTC)
#: For so long, mail that is still being read holds back the points, since it may be what clears them.
PATIENCE_SECONDS = 600
RECHECK_SECONDS = 300

_WAITING_OFFER = (decisions.c.item_id == items.c.id) & decisions.c.state.in_(
    [DecisionState.PROPOSED.value, DecisionState.ISOLATED.value]
)
_RECORD_ID = func.coalesce(
    classifications.c.record_id,
    select(func.min(decisions.c.record_id)).where(_WAITING_OFFER).correlate(items).scalar_subquery(),
)
_WAITING_MAIL = (
    select(*items.c["id", "state", "holds"], messages.c.authentication, *tasks.c["conflicts", "group"])
    .add_columns(*records.c["kind", "reference"])
    .add_columns(select(func.jsonb_agg(decisions.c.holds)).where(_WAITING_OFFER).scalar_subquery().label("offered"))
    .select_from(
        items.outerjoin(messages)
        .outerjoin(classifications)
        .outerjoin(tasks)
        .outerjoin(records, records.c.id == _RECORD_ID)
    )
)
_CHANGES_SO_FAR = text("SELECT pg_sequence_last_value(CAST(pg_get_serial_sequence('book_changes', 'id') AS regclass))")


def _untold(name: str) -> ColumnElement[bool]:
    return ~exists().where(notices.c.item_id == items.c.id, notices.c.name == name)


class Lookout:
    """Any number may run. What it remembers only spares it work."""

    def __init__(
        self, engine: Engine, subscribers: Mapping[str, Subscription], settings: AttentionSettings, keeper: Keeper
    ) -> None:
        self._engine, self._subscribers, self._settings, self._keeper = engine, subscribers, settings, keeper
        self._held_since: float | None = None
        self._digested: date | None = None
        self.start_over()

    def start_over(self) -> None:
        self._since = _LONG_AGO
        self._book: object = None

    def look_at_mail(self) -> None:
        changed = select(items.c.id).where(WAITS, items.c.changed_at > self._since - _SLACK, _untold(FRAUD))
        # Another mail can cast doubt on this one's account without changing it.
        rivalled = select(tasks.c.item_id).join(items).where(WAITS, _untold(FRAUD))
        rivalled = rivalled.where(tasks.c.conflicts.contains([{"cause": Cause.BANK_DETAILS.value}]))
        with autocommit(self._engine) as connection:
            now = connection.execute(select(func.now())).scalar_one()
            item_ids = connection.scalars(changed.union(rivalled)).all()
        for start in range(0, len(item_ids), PAGE):
            page = _WAITING_MAIL.add_columns(_untold(WAITING).label("is_new"))
            with self._engine.begin() as connection:
                rows = connection.execute(page.where(among(items.c.id, item_ids[start : start + PAGE]), WAITS))
                publish(connection, self._subscribers, [notice for row in rows for notice in _of_mail(row)])
        self._since = now

    def look_at_book(self, now: datetime | None = None) -> None:
        now = now or datetime.now(UTC)
        today = self._settings.day_of(now)
        with autocommit(self._engine) as connection:
            if self._is_held_back(connection):
                return
            # A change is counted before it commits, so now and then it looks though the count has not moved.
            book = (today, connection.scalar(_CHANGES_SO_FAR), time.monotonic() // RECHECK_SECONDS)
        self._keeper.catch_up()
        if book != self._book:
            self._tell_of_points(today)
            self._book = book
        hour = datetime(today.year, today.month, today.day, self._settings.digest_hour, tzinfo=self._settings.zone)
        if self._digested != today and now >= hour:
            with self._engine.begin() as connection:
                self._digest(connection, today, hour)
            self._digested = today

    def _is_held_back(self, connection: Connection) -> bool:
        if not connection.scalar(select(exists().where(items.c.state == ItemState.PENDING.value))):
            self._held_since = None
            return False
        self._held_since = self._held_since or time.monotonic()
        return time.monotonic() - self._held_since < PATIENCE_SECONDS

    def _tell_of_points(self, today: date) -> None:
        with autocommit(self._engine) as connection:
            point_ids = connection.scalars(_new_points(today).with_only_columns(points.c.id)).all()
        for start in range(0, len(point_ids), PAGE):
            with self._engine.begin() as connection:
                rows = connection.execute(_new_points(today).where(among(points.c.id, point_ids[start : start + PAGE])))
                publish(connection, self._subscribers, [_of_point(row) for row in rows])

    def _digest(self, connection: Connection, today: date, hour: datetime) -> None:
        counts = {"waiting": inbox.count_needing_a_person(connection), **count_points(connection, Wanted(today))}
        payload = {"date": today.isoformat(), **{name: str(count) for name, count in counts.items()}}
        digest = draft(DIGEST, today.isoformat(), payload)
        # The home that was backed up may have sent today's. Tomorrow's says all that it would.
        is_restored = connection.scalar(select(exists().where(restores.c.restored_at >= hour)))
        overtaken = select(notices.c.id).where(notices.c.name == DIGEST, notices.c.id != digest["id"])
        unsent = update(notice_deliveries).where(is_in(JobState.QUEUED) | is_in(JobState.FAILED))
        connection.execute(
            unsent.where(notice_deliveries.c.notice_id.in_(overtaken)).values(state=JobState.SKIPPED.value)
        )
        if any(counts.values()) and not is_restored:
            publish(connection, {}, [digest])
            # Unlike other notices, it also goes to whoever has subscribed since it was published.
            for name in (name for name, each in self._subscribers.items() if each.wants_notice(DIGEST)):
                delivery = insert(notice_deliveries).values(notice_id=digest["id"], subscriber=name)
                connection.execute(delivery.on_conflict_do_nothing())


def _new_points(today: date) -> Select[Any]:
    chosen = select(*points.c["id", "party", "date"], points.c.kind.label("trouble"), *records.c["kind", "reference"])
    untold = ~exists().where(notices.c.point_id == points.c.id)
    return chosen.join_from(points, records).where(is_open(today), ~is_set_aside(today), untold).order_by(points.c.date)


def _anchor_of(row: AnyRow) -> dict[str, str] | None:
    return {"kind": row.kind, "reference": row.reference} if row.reference else None


def _of_point(row: AnyRow) -> dict[str, Any]:
    payload = {"point": row.id, "kind": row.trouble, "party": row.party, "date": row.date.isoformat()}
    return draft(ATTENTION + row.trouble, row.id, payload, point_id=row.id, anchor=_anchor_of(row))


def _of_mail(row: AnyRow) -> list[dict[str, Any]]:
    """Causes and signs are codes, so that no word of the mail goes with them."""
    holds = [*row.holds, *(row.conflicts or ()), *(hold for held in row.offered or () for hold in held)]
    about = {"item_id": row.id, "anchor": _anchor_of(row)}
    causes = sorted({hold["cause"] for hold in holds})
    # It goes on by itself once the goods are booked in. Its one notice is kept for when it does need a person.
    waits_for_goods = row.state == ItemState.REVIEW and causes == [Cause.GOODS] and row.group in (None, Group.GOODS)
    payload = {"state": row.state, "causes": ",".join(causes)}
    found = [draft(WAITING, row.id, payload, **about)] if row.is_new and not waits_for_goods else []
    if signs := _signs_of_fraud(row, holds):
        found.append(draft(FRAUD, row.id, {"signs": ",".join(signs)}, **about))
    return found


def _signs_of_fraud(row: AnyRow, holds: Sequence[Mapping[str, str]]) -> list[str]:
    def details(cause: Cause) -> list[str]:
        return [hold["detail"] for hold in holds if hold["cause"] == cause]

    signs = {
        "bank_details": any(not detail.endswith(MISTYPED) for detail in details(Cause.BANK_DETAILS)),
        "look_alike": any(LOOKS_LIKE in detail for detail in details(Cause.SENDER)),
        # Forged mail that is about no record of ours is everyday spam.
        "authentication": row.authentication == Authentication.FAIL and row.reference is not None,
    }
    return [sign for sign, is_seen in signs.items() if is_seen]
