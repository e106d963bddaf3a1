"""An event, as subscribers and `postroom events` get it."""

import re
from collections.abc import Iterable, Iterator, Mapping
from datetime import UTC, datetime
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, field_serializer
from sqlalchemy import ColumnElement, Connection, case, or_, select

from models.base import AnyRow
from models.decisions import events
from models.states import Authentication

SCHEMA_VERSION = 1
#: The event that takes another back. Its payload's `action` is that one's name.
WITHDRAWN = "action.withdrawn"


class Part(BaseModel):
    model_config = ConfigDict(frozen=True)


class EventAnchor(Part):
    kind: str
    reference: str
    method: str = Field(description="How the mail was tied to the record")


class EventDocument(Part):
    id: str = Field(description="The document's processing key")
    filename: str | None
    sha256: str
    media_type: str | None
    type: str | None
    form: str | None = Field(None, description="For the type `other`, which declared notice it is")
    pages: list[int] | None = Field(description="Its first and last page, where the file holds several documents")
    fields: dict[str, str | list[dict[str, str]]]


class Event(Part):
    """An action for the system that owns it. Delivery is at least once, so act once for each `id`."""

    id: str = Field(description="The same each time that the event is sent, also after a restore")
    schema_version: int = Field(description="Rises only when a key is removed or changes its meaning")
    sequence: int = Field(description="Rises in commit order, and may have gaps")
    occurred_at: datetime = Field(
        description="When it was published, in UTC", json_schema_extra={"format": "date-time"}
    )
    name: str = Field(description="The action, as its handler names it")
    item: str = Field(description="The id of the mail or file that it came from")
    anchor: EventAnchor
    payload: dict[str, str | list[dict[str, str]]] = Field(
        description="The action's values. Dates are ISO 8601, and amounts plain decimals"
    )
    documents: list[EventDocument]
    authentication: Authentication
    supersedes: str | None = Field(description="The id of the event that this one corrects or withdraws")
    sent_at: datetime | None = Field(
        description="The mail's own date, in UTC. A bare file has none", json_schema_extra={"format": "date-time"}
    )
    mailbox: str | None = Field(description="Where it was received. Null if it was handed in, or has been purged")
    sender: str | None = Field(description="The mail's From address. Null for a bare file, or once it has been purged")
    bank_account: Literal["on_record", "seen_before", "first_seen"] | None = Field(
        None, description="For a bill that gives an account: whether a record gives it, an earlier bill did, or neither"
    )

    @classmethod
    def of(cls, row: AnyRow) -> "Event":
        return cls(item=row.item_id, **row._asdict())

    @field_serializer("sent_at")
    def _in_utc_if_known(self, moment: datetime | None) -> str | None:
        return self._in_utc(moment) if moment else None

    @field_serializer("occurred_at")
    def _in_utc(self, moment: datetime) -> str:
        return f"{moment.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"


def json_schema() -> dict[str, Any]:
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **Event.model_json_schema(mode="serialization")}


def names_of(name: str, payload: Mapping[str, str]) -> list[str]:
    """The names by which an event is subscribed to. Whoever takes an action must hear of its withdrawal."""
    return [name, payload["action"]] if name == WITHDRAWN else [name]


def named_like(patterns: Iterable[str]) -> ColumnElement[bool]:
    """Whether one of `names_of` fits a pattern, in which `*` stands for any text."""
    names = (events.c.name, case((events.c.name == WITHDRAWN, events.c.payload["action"].astext)))
    return or_(*(name.like(as_like(pattern)) for pattern in patterns for name in names))


def as_like(pattern: str) -> str:
    return re.sub(r"[_%\\]", r"\\\g<0>", pattern).replace("*", "%")


def read_events(connection: Connection, *, after: int = 0, limit: int | None = None) -> Iterator[Event]:
    chosen = select(events).where(events.c.sequence > after).order_by(events.c.sequence).limit(limit)
    return map(Event.of, connection.execute(chosen, execution_options={"yield_per": 500}))
