"""Records with their states, and the points that need attention."""

import datetime
from decimal import Decimal
from typing import Annotated, Literal

from fastapi import APIRouter, HTTPException, Path, Query
from pydantic import BaseModel, Field
from sqlalchemy import select

from handlers.kit import Extent
from models.records import records
from models.scopes import Scope
from ops.api.gate import AppRuntime, Caller, needs
from ops.api.problems import described
from ops.api.tables import Given
from pipeline.core.errors import SetupError
from pipeline.records.rows import fold
from pipeline.review.book import attention, listing
from workers.runtime import Runtime

router = APIRouter(tags=["The order book"])

#: For how long a request works changes in before it gives up.
PATIENCE = 10.0
_STORABLE = r"^[^\x00]*$"
Typed = Annotated[str, Query(max_length=510, pattern=_STORABLE)]
Limit = Annotated[int, Query(ge=1, le=1000)]
PointId = Annotated[str, Path(pattern=r"^pt_[0-9a-f]{24}$")]
Kind = Literal["unanswered", "late", "due", "missing"]


class State(BaseModel):
    stage: str | None
    promised: datetime.date | None
    currency: str | None
    ordered: Decimal | None
    dispatched: Extent | None
    received: Extent | None
    billed: Extent | None
    billed_amount: Decimal | None
    last_news: datetime.date | None
    fault: str | None = Field(description="Set if a handler failed on the record, so that the rest may be incomplete")


class StoredRecord(BaseModel):
    kind: str
    reference: str
    parent: str | None
    aliases: list[str]
    parties: list[str]
    attributes: dict[str, str]
    state: State
    lines: list[dict[str, str]] = Field(description="As imported, with `dispatched` and `billed` where they are known")


class RecordPage(BaseModel):
    records: list[StoredRecord]
    next: int = Field(description="The `after` of the next page")
    more: bool


class Point(BaseModel):
    id: str
    kind: Kind
    reference: str
    party: str
    date: datetime.date
    summary: str
    opens_on: datetime.date
    lines: list[dict[str, str]] = Field(description="The outstanding lines, each with its `open` quantity")
    message_id: str | None = Field(description="The mail of ours that it follows up")
    item: str | None = Field(description="The mail that gave its date")
    waiting: str | None = Field(description="A mail about its record that waits for a person, and may clear it")


class PointPage(BaseModel):
    points: list[Point]
    next: str = Field(description="The `after` of the next page")
    more: bool


class Mark(Given):
    until: datetime.date | None = Field(default=None, description="The day on which it returns. Left out, it is closed")


@router.get("/records", dependencies=[needs(Scope.RECORDS_READ)])
def list_records(
    runtime: AppRuntime,
    after: Annotated[int, Query(ge=0, le=2**53, description="The `next` of the page before")] = 0,
    limit: Limit = 100,
    kind: Typed = "",
    stage: Typed = "",
    party: Typed = "",
    dispatched: Extent | None = None,
    received: Extent | None = None,
    billed: Extent | None = None,
    promised_from: datetime.date | None = None,
    promised_to: datetime.date | None = None,
    attribute: Typed = "",
    value: Typed = "",
) -> RecordPage:
    """Records with their states, oldest first. `value` is that of the `attribute`."""
    choice = listing.Choice(
        "", kind, stage, party, dispatched, received, billed, promised_from, promised_to, attribute, value
    )
    _catch_up(runtime)
    with runtime.reading() as connection:
        ids = listing.ids_after(connection, choice, after, limit + 1)
        found = [StoredRecord(**each) for each in listing.described(connection, ids[:limit])]
    return RecordPage(records=found, next=max(ids[:limit], default=after), more=len(ids) > limit)


@router.get("/records/{reference:path}", dependencies=[needs(Scope.RECORDS_READ)], responses=described(404))
def get_record(reference: Annotated[str, Path(max_length=510, pattern=_STORABLE)], runtime: AppRuntime) -> StoredRecord:
    """One record, by its reference in any letter case."""
    _catch_up(runtime)
    with runtime.reading() as connection:
        ids = connection.scalars(select(records.c.id).filter_by(folded=fold(reference))).all()
        if not ids:
            raise HTTPException(404, "No record has that reference")
        return StoredRecord(**listing.described(connection, ids)[0])


@router.get("/attention", dependencies=[needs(Scope.RECORDS_READ)])
def list_points(
    runtime: AppRuntime,
    on: Annotated[datetime.date | None, Query(description="As of this day. By default, today")] = None,
    kind: Kind | None = None,
    party: Typed = "",
    set_aside: Annotated[bool, Query(description="Those that are closed or snoozed, in place of the others")] = False,
    after: Annotated[str, Query(pattern=r"^([0-9-]{10}\.pt_[0-9a-f]{24})?$", description="The last `next`")] = "",
    limit: Limit = 100,
) -> PointPage:
    """What is unanswered, late, due or missing, by date."""
    day, _, point_id = after.partition(".")
    try:
        place = (datetime.date.fromisoformat(day), point_id) if after else None
    except ValueError:
        raise HTTPException(422, "after is not the `next` of a page") from None
    wanted = attention.Wanted(on or runtime.settings.attention.today(), kind or "", party, set_aside=set_aside)
    _catch_up(runtime)
    with runtime.reading() as connection:
        found = attention.open_points(connection, wanted, limit=limit + 1, after=place)
    shown = [Point(**each.told()) for each in found[:limit]]
    return PointPage(points=shown, next=f"{shown[-1].date}.{shown[-1].id}" if shown else after, more=len(found) > limit)


@router.put(
    "/attention/{point_id}/mark",
    dependencies=[needs(Scope.RECORDS_WRITE)],
    status_code=204,
    responses=described(400, 409),
)
def mark_point(point_id: PointId, body: Mark, runtime: AppRuntime, token: Caller) -> None:
    """Closes a point, or snoozes it."""
    today = runtime.settings.attention.today()
    try:
        with runtime.engine.begin() as connection:
            attention.set_aside(connection, point_id, by=f"token {token.name}", today=today, back_on=body.until)
    except SetupError as cause:
        raise HTTPException(409, str(cause)) from None


@router.delete("/attention/{point_id}/mark", dependencies=[needs(Scope.RECORDS_WRITE)], status_code=204)
def reopen_point(point_id: PointId, runtime: AppRuntime, token: Caller) -> None:
    """Takes back a closing or a snooze."""
    with runtime.engine.begin() as connection:
        attention.reopen(connection, point_id, by=f"token {token.name}")


def _catch_up(runtime: Runtime) -> None:
    if not runtime.keeper.catch_up(PATIENCE):
        raise HTTPException(503, "The order book is being brought up to date", {"retry-after": "5"})
