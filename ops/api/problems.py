"""The API's errors. Each has one shape, and names its cause."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

import structlog
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, Field
from sqlalchemy.exc import DBAPIError, SQLAlchemyError
from sqlalchemy.exc import TimeoutError as PoolTimeout
from starlette.exceptions import HTTPException

from pipeline.core.errors import Retryable
from pipeline.ledger.retry import is_database_outage

log = structlog.get_logger()

RETRY_SECONDS = 5
FAULTS_SHOWN = 50
_MEANINGS = {
    400: "The body cannot be read",
    401: "The token is missing, unknown, expired or revoked",
    403: "The token lacks the scope",
    404: "There is no such thing",
    409: "It cannot be done as things stand",
    413: "The body is larger than `api.max_size_mb`",
    422: "The request is wrong, and nothing was stored",
    503: "The database or the storage is out of reach. Try again",
}


class Fault(BaseModel):
    at: str = Field(description="Where in the request, such as `body.records.2.parent`")
    message: str


class Problem(BaseModel):
    detail: str
    faults: list[Fault] = []


class Refusal(HTTPException):
    def __init__(self, faults: Sequence[tuple[str, str]]) -> None:
        super().__init__(422, "{}: {}".format(*faults[0]))
        self.faults = [{"at": at, "message": message} for at, message in faults[:FAULTS_SHOWN]]


def described(*statuses: int) -> dict[int | str, dict[str, Any]]:
    """Written out, or FastAPI would give a file's errors the file's media type."""
    content = {"application/json": {"schema": {"$ref": "#/components/schemas/Problem"}}}
    return {
        status: {"description": _MEANINGS[status], **({"model": Problem} if status == 400 else {"content": content})}
        for status in statuses
    }


def problem(status: int, detail: str, headers: Mapping[str, str] | None = None, faults: Sequence[Any] = ()) -> Response:
    # As ASCII, since a caller's own words may hold half a surrogate pair.
    return Response(json.dumps({"detail": detail, "faults": faults}), status, headers, "application/json")


def answer_to(error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        error = Refusal([(".".join(map(str, each["loc"])), _message(each)) for each in error.errors()])
    if isinstance(error, HTTPException):
        return problem(error.status_code, error.detail, error.headers, getattr(error, "faults", ()))
    if isinstance(error, Retryable | PoolTimeout) or is_database_outage(error):
        # The caller is not told of our paths and hosts.
        log.warning("a request met an outage", summary=getattr(error, "summary", type(error).__name__))
        what = "database" if isinstance(error, SQLAlchemyError) else "storage"
        return problem(503, f"The {what} is out of reach. Try again", {"retry-after": str(RETRY_SECONDS)})
    log.error("a request failed", exc_info=error)
    return problem(500, "postroom failed. Its log shows where")


def handle_in(api: FastAPI) -> None:
    async def handle(_request: Request, error: Exception) -> Response:
        return answer_to(error)

    for kind in (HTTPException, RequestValidationError, Retryable, PoolTimeout, DBAPIError):
        api.add_exception_handler(kind, handle)


def _message(fault: Mapping[str, Any]) -> str:
    if tuple(fault["loc"]) == ("body",) and isinstance(fault.get("input"), bytes):
        return "must be JSON, sent with Content-Type: application/json"
    if fault["type"] == "json_invalid":
        return f"is not JSON at this character: {fault['ctx']['error']}"
    return str(fault["msg"]).removeprefix("Value error, ")
