"""The items that wait, an item's result, and its files."""

from datetime import datetime
from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Path, Query, Response
from pydantic import BaseModel, ConfigDict, Field

from models.scopes import Scope
from models.states import Authentication, Automatic, Band, Disposition, DocumentState, ItemState
from ops.api.book import Typed
from ops.api.downloads import AS_FILE, DocumentId, download
from ops.api.gate import AppRuntime, Caller, needs
from ops.api.problems import described
from pipeline.admin.item_results import results_of
from pipeline.review import inbox

router = APIRouter(tags=["Items"], dependencies=[needs(Scope.ITEMS_READ)], responses=described(404))

ItemId = Annotated[str, Path(pattern=r"^[0-9a-f]{24}$")]


class Shown(BaseModel):
    model_config = ConfigDict(extra="allow")


class Anchor(Shown):
    kind: str
    reference: str
    method: str | None


class Action(Shown):
    name: str
    payload: dict[str, str | list[dict[str, str]]]
    anchor: Anchor | None
    confidence: float


class Published(Action):
    id: str = Field(description="The event's id")
    decided_by: str | None = Field(description="The person who approved it. Null if it was published by itself")
    superseded_by: str | None = Field(description="The event that has corrected it since")


class Proposed(Action):
    holds: list[dict[str, Any]] = Field(description="Why it was not published")


class Document(Shown):
    processing_key: str
    filename: str | None
    sha256: str
    media_type: str | None
    pages: list[int] | None
    state: DocumentState
    reason: str | None = Field(description="The control that stopped it")
    malware: str | None
    sensitive: list[str]
    type: str | None
    form: str | None = Field(description="For the type `other`, which declared notice it is")
    fields: dict[str, str | list[dict[str, str]]]


class Review(Shown):
    by: str
    at: datetime
    kind: str
    bulk: bool
    agreed: bool | None = Field(description="With the suggestion. Null in bulk, and where none was shown")


class Item(Shown):
    """A mail or a bare file, as `postroom export` gives it."""

    id: str
    source: str | None
    sent_at: datetime | None = Field(description="The mail's own date")
    received_at: datetime
    subject: str | None
    sender: str | None = Field(alias="from")
    automatic: Automatic | None
    authentication: Authentication | None
    state: ItemState
    disposition: Disposition | None
    reason: str | None
    anchor: Anchor | None
    category: str | None
    confidence: float | None
    band: Band | None
    actions: list[Published]
    proposed: list[Proposed]
    documents: list[Document]
    decided_by: str | None = Field(description="The person who settled it, if one did")
    reviews: list[Review]


class ItemPage(BaseModel):
    items: list[Item]
    next: str = Field(description="The `after` of the next page")
    more: bool


@router.get("/waiting", response_model=None, responses={200: {"model": ItemPage}})
def list_waiting(
    runtime: AppRuntime,
    after: Annotated[str, Query(pattern=r"^([0-9a-f]{24})?$", description="The `next` of the page before")] = "",
    limit: Annotated[int, Query(ge=1, le=200)] = 100,
    mailbox: Typed = "",
    party: Typed = "",
) -> dict[str, Any]:
    """The items that wait for a person, in order of arrival."""
    with runtime.engine.connect().execution_options(isolation_level="REPEATABLE READ") as connection:
        ids = inbox.waiting_after(connection, inbox.Narrowing(mailbox, party), after, limit + 1)
        found = {each["id"]: each for each in results_of(connection, ids[:limit])}
    return {"items": [found[each] for each in ids[:limit]], "next": [after, *ids[:limit]][-1], "more": len(ids) > limit}


@router.get("/items/{item_id}", response_model=None, responses={200: {"model": Item}})
def get_item(item_id: ItemId, runtime: AppRuntime) -> dict[str, Any]:
    """What was made of an item so far. Its `state` is `pending` until it has settled."""
    with runtime.engine.connect().execution_options(isolation_level="REPEATABLE READ") as connection:
        result = next(results_of(connection, [item_id]), None)
    if result is None:
        raise HTTPException(404, f"No item has the id {item_id}")
    return result


@router.get("/items/{item_id}/documents/{document_id}", **AS_FILE)
def get_item_file(item_id: ItemId, document_id: DocumentId, runtime: AppRuntime, token: Caller) -> Response:
    """A document's exact bytes. Only a file that passed its controls is handed out."""
    return download(runtime, token, item_id, document_id)
