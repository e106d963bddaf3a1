"""Hands out a document's bytes."""

from typing import Annotated, Any
from urllib.parse import quote

from fastapi import HTTPException, Path, Response

from ops.api.problems import described
from pipeline.core import audit
from pipeline.decisions.delivery.files import files_of, safe_name
from pipeline.review.accounts.tokens import Token
from workers.runtime import Runtime

DocumentId = Annotated[str, Path(pattern=r"^[0-9a-f]{64}$", description="The document's processing key")]
AS_FILE: dict[str, Any] = {
    "response_class": Response,
    "responses": {200: {"content": {"*/*": {"schema": {"type": "string", "format": "binary"}}}}, **described(409)},
}


def download(runtime: Runtime, token: Token, item_id: str, document_id: str) -> Response:
    with runtime.reading() as connection:
        file = files_of(connection, item_id).get(document_id)
    if file is None:
        raise HTTPException(404, "There is no such document")
    if file.withheld:
        raise HTTPException(409, f"The file is not handed out, since it or a file inside it is {file.withheld}")
    headers = {
        "content-type": file.media_type or "application/octet-stream",
        "content-disposition": f"attachment; filename*=UTF-8''{quote(safe_name(file.filename))}",
        "etag": f'"{file.sha256}"',
    }
    data = runtime.blobs.get(file.sha256)
    with runtime.engine.begin() as connection:
        # The space keeps it apart from every user's name.
        audit.record(connection, f"token {token.name}", "file.downloaded", item_id, document=document_id)
    return Response(data, headers=headers)
