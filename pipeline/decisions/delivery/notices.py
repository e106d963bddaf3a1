"""The events that are no action: mail that waits, suspected fraud, a point that has opened, and the day's digest."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime
from typing import Any

from pydantic import Field, field_serializer
from sqlalchemy import ColumnElement, Connection, false, func, or_, select
from sqlalchemy.dialects.postgresql import insert

from models.base import AnyRow
from models.items import items
from models.telling import notice_deliveries, notices
from pipeline.core.database import Lock, among, lock
from pipeline.core.settings.subscribers import NOTICES, Subscription
from pipeline.decisions.delivery.events import SCHEMA_VERSION, Part, as_like
from pipeline.decisions.delivery.outbox import id_from

_NEXT = func.nextval(func.pg_get_serial_sequence("events", "sequence"))
_ADD = insert(notices).values(sequence=_NEXT)


class NoticeAnchor(Part):
    kind: str
    reference: str


class Notice(Part):
    """News for people, and nothing to act on. Only a pattern that starts with `postroom.` takes it."""

    id: str = Field(description="The same each time that it is sent, also after a restore")
    schema_version: int
    sequence: int = Field(description="From the same counter as an action's")
    occurred_at: datetime = Field(json_schema_extra={"format": "date-time"})
    name: str
    item: str | None = Field(description="The id of the mail that it is about")
    anchor: NoticeAnchor | None
    payload: dict[str, str]

    @classmethod
    def of(cls, row: AnyRow) -> "Notice":
        return cls(item=row.item_id, schema_version=SCHEMA_VERSION, **row._asdict())

    @field_serializer("occurred_at")
    def _in_utc(self, moment: datetime) -> str:
        return f"{moment.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"


def draft(name: str, about: str, payload: Mapping[str, str], **columns: Any) -> dict[str, Any]:
    """`about` is the same in any database, so the id is too."""
    blank = dict.fromkeys(("item_id", "point_id", "anchor"))
    return {"id": id_from(f"notice v1\n{name}\n{about}"), "name": name, "payload": payload, **blank, **columns}


def publish(connection: Connection, subscribers: Mapping[str, Subscription], drafts: Sequence[dict[str, Any]]) -> None:
    """Leaves out those that have been published before, and those whose mail has just been purged."""
    if not drafts:
        return
    kept = select(items.c.id).where(
        among(items.c.id, {each["item_id"] for each in drafts}), items.c.purged_at.is_(None)
    )
    alive = {None, *connection.scalars(kept.order_by(items.c.id).with_for_update(read=True, key_share=True))}
    lock(connection, Lock.OUTBOX)
    known = set(connection.scalars(select(notices.c.id).where(among(notices.c.id, [each["id"] for each in drafts]))))
    new = {each["id"]: each for each in drafts if each["id"] not in known and each["item_id"] in alive}
    if new:
        connection.execute(_ADD, list(new.values()))
    deliveries = [
        {"notice_id": notice_id, "subscriber": name}
        for notice_id, notice in new.items()
        for name, subscriber in subscribers.items()
        if subscriber.wants_notice(notice["name"])
    ]
    if deliveries:
        connection.execute(insert(notice_deliveries), deliveries)


def asked_for(patterns: Iterable[str]) -> ColumnElement[bool]:
    """`Subscription.wants_notice`, for a query."""
    return or_(false(), *(notices.c.name.like(as_like(each)) for each in patterns if each.startswith(NOTICES)))
