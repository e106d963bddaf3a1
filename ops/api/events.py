"""The events, and their files."""

from typing import Annotated

from fastapi import APIRouter, HTTPException, Path, Query, Response
from pydantic import StringConstraints

from models.scopes import Scope
from ops.api.downloads import AS_FILE, DocumentId, download
from ops.api.gate import AppRuntime, Caller, needs
from ops.api.problems import described
from pipeline.admin.feed import CursorAhead, EventPage, find_event, read_page
from pipeline.core.settings.subscribers import ACTION_PATTERN
from pipeline.decisions.delivery.events import Event

router = APIRouter(tags=["Events"], dependencies=[needs(Scope.EVENTS_READ)])

EventId = Annotated[str, Path(pattern=r"^evt_[0-9a-f]{32}$")]
Pattern = Annotated[str, StringConstraints(pattern=ACTION_PATTERN)]
_WHICH = "Only these, such as `goods.*`. Notices come only for a pattern that starts with `postroom.`"


@router.get("/events", responses=described(409))
def list_events(
    runtime: AppRuntime,
    after: Annotated[int, Query(ge=0, le=2**53, description="The `next` of the page before")] = 0,
    limit: Annotated[int, Query(ge=1, le=1000)] = 100,
    action: Annotated[tuple[Pattern, ...], Query(max_length=100, description=_WHICH)] = (),
) -> EventPage:
    """Events in order of `sequence`. Following `next` skips none, whatever order they were decided in."""
    try:
        with runtime.reading() as connection:
            return read_page(connection, after=after, limit=limit, actions=action)
    except CursorAhead:
        advice = "It may have been restored. Read again from after=0, and skip the ids that you have"
        raise HTTPException(409, f"This database has not reached the sequence {after}. {advice}") from None


@router.get("/events/{event_id}", responses=described(404))
def get_event(event_id: EventId, runtime: AppRuntime) -> Event:
    """One event, as its subscribers get it."""
    with runtime.reading() as connection:
        event = find_event(connection, event_id)
    if event is None:
        raise HTTPException(404, f"No event has the id {event_id}")
    return event


@router.get(
    "/events/{event_id}/documents/{document_id}",
    response_class=Response,
    responses=AS_FILE["responses"] | described(404),
)
def get_event_file(event_id: EventId, document_id: DocumentId, runtime: AppRuntime, token: Caller) -> Response:
    """The exact bytes of one of the event's `documents`. The mail's other files are not reached this way."""
    event = get_event(event_id, runtime)
    if not any(document.id == document_id for document in event.documents):
        raise HTTPException(404, "The event has no such document")
    return download(runtime, token, event.item, document_id)
