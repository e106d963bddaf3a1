"""Takes raw mail and bare files. An answer of 200 or 201 means that they cannot be lost."""

from dataclasses import replace
from typing import Annotated, Any

from fastapi import APIRouter, Depends, HTTPException, Query, Request, Response
from pydantic import BaseModel, Field
from starlette.requests import ClientDisconnect

from models.scopes import Scope
from models.states import Format
from ops.api.gate import AppRuntime, Caller, needs, require
from ops.api.problems import Refusal, described
from pipeline.mail.filenames import tidy_filename
from pipeline.mail.identity import identify
from pipeline.mail.mbox import holds_several
from pipeline.mail.mime.headers import looks_like_mail
from pipeline.records.sent import record_sent
from pipeline.review.accounts.tokens import Token
from pipeline.stages.intake import Arrival, store
from workers.runtime import Runtime

router = APIRouter(tags=["Mail"], responses=described(400, 413))

_COMPOUND_FILE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"


class Accepted(BaseModel):
    id: str = Field(description="The item's id")
    duplicate: bool = Field(description="It was stored before, and nothing new follows")


async def _raw_body(request: Request) -> bytes:
    if request.headers.get("content-type", "").lower().startswith("multipart/form-data"):
        raise Refusal([("body", "must be the bytes themselves and not a form, as with curl --data-binary @FILE")])
    if request.headers.get("content-encoding", "identity").lower() != "identity":
        raise Refusal([("header.content-encoding", "a compressed body is not read. Send it as it is")])
    try:
        data = await request.body()
    except ClientDisconnect:
        raise HTTPException(400, "The upload was cut short") from None
    if not data:
        raise Refusal([("body", "is empty")])
    return data


def taking(*media_types: str) -> dict[str, Any]:
    content = {name: {"schema": {"type": "string", "format": "binary"}} for name in media_types}
    return {"requestBody": {"required": True, "content": content}}


Raw = Annotated[bytes, Depends(_raw_body)]
Trusted = Annotated[bool, Query(description="Treat it as an operator's own file. Needs the scope `mail:vouch`")]
_INTAKE: dict[str, Any] = {
    "status_code": 201,
    "dependencies": [needs(Scope.MAIL_WRITE)],
    "responses": {200: {"model": Accepted, "description": "It was stored before"}},
}


@router.post("/mail", openapi_extra=taking("message/rfc822", "application/vnd.ms-outlook"), **_INTAKE)
def submit_mail(
    data: Raw,
    runtime: AppRuntime,
    token: Caller,
    response: Response,
    trusted: Trusted = False,
    mailbox: Annotated[str, Query(max_length=320, description="Where it was received. By default, `api`")] = "",
    envelope_from: Annotated[str, Query(max_length=320)] = "",
    envelope_to: Annotated[tuple[str, ...], Query(max_length=100)] = (),
    thread_id: Annotated[str, Query(max_length=500, description="The mail provider's id for its thread")] = "",
) -> Accepted:
    """Stores and queues one mail. The body is the `.eml` or `.msg` file."""
    arrival = Arrival(
        f"api:{token.name}",
        Format.MSG if data.startswith(_COMPOUND_FILE) else _internet_mail(data),
        data,
        trusted=trusted,
        mailbox=mailbox or (None if trusted else "api"),
        envelope_from=envelope_from or None,
        envelope_to=envelope_to,
        thread_id=thread_id or None,
    )
    return _accept(runtime, token, arrival, response)


@router.post("/files", openapi_extra=taking("application/octet-stream"), **_INTAKE)
def submit_file(
    data: Raw,
    runtime: AppRuntime,
    token: Caller,
    response: Response,
    filename: Annotated[str, Query(min_length=1, max_length=1000)],
    trusted: Trusted = False,
) -> Accepted:
    """Stores and queues one document that came with no mail, such as a scan."""
    name, mailbox = tidy_filename(filename), None if trusted else "api"
    return _accept(runtime, token, Arrival(f"api:{token.name}", Format.FILE, data, name, trusted, mailbox), response)


@router.post(
    "/sent/raw", status_code=204, dependencies=[needs(Scope.SENT_WRITE)], openapi_extra=taking("message/rfc822")
)
def register_raw_sent_mail(data: Raw, runtime: AppRuntime) -> None:
    """Takes a copy of a mail that we sent, and finds its record as a watched Sent folder would."""
    if not identify(data, _internet_mail(data)).message_id:
        raise Refusal([("body", "has no Message-ID, so no reply could name it")])
    record_sent(runtime.sent_book, data)


def _internet_mail(data: bytes) -> Format:
    if not looks_like_mail(data):
        advice = "Keep its line ends, as curl --data-binary does. A bare document goes to /api/files"
        raise Refusal([("body", f"does not start with a mail's headers. {advice}")])
    if holds_several(data):
        raise Refusal([("body", "is an mbox of several mails. Send each on its own, or use postroom ingest")])
    return Format.EML


def _accept(runtime: Runtime, token: Token, arrival: Arrival, response: Response) -> Accepted:
    if arrival.trusted:
        require(token, Scope.MAIL_VOUCH)
    arrival = replace(arrival, binding=runtime.settings.bindings().of("api", arrival.mailbox))
    [stored] = store(runtime.ledger, runtime.blobs, [arrival])
    response.status_code = 200 if stored.duplicate else 201
    return Accepted(id=stored.item_id, duplicate=stored.duplicate)
