"""Originals, as page images or as downloads. Nothing that a sender wrote is ever served as a page."""

import re
from urllib.parse import quote

from sqlalchemy import Connection, exists, select
from starlette.responses import Response

from models.base import AnyRow
from models.items import documents, items, messages
from models.states import Format
from ops.console.routing import Pages
from ops.console.visit import Missing, Visit
from pipeline.core import audit
from pipeline.documents.clearance import password_of
from pipeline.item.dossier import Document
from pipeline.review.accounts import Role
from pipeline.review.originals import is_dangerous, is_unchecked
from pipeline.review.rereading import sealed_password
from pipeline.review.states import Refused

pages = Pages()


@pages.get("/documents/{document}/pages/{number}", Role.REVIEWER)
def page_image(visit: Visit) -> Response:
    runtime = visit.runtime
    if not re.fullmatch("[0-9]{1,6}", visit.part("number")):
        raise Missing
    number = int(visit.part("number"))
    with runtime.reading() as connection:
        row = _document(connection, visit)
        document = Document.of(row)
        if document.is_stopped or not document.content or not 1 <= number <= len(document.content.pages):
            raise Missing
        password = password_of(runtime.sealer, sealed_password(connection, row.id))
        audit.record(connection, visit.name, "file.viewed", row.item_id, document=row.id, page=number)
    in_file = number + (document.pages[0] - 1 if document.pages else 0)
    picture = runtime.inspector.render_page(
        runtime.blobs.get(row.sha256), in_file, password=password, page=document.content.pages[number - 1]
    )
    return Response(picture, media_type="image/png")


@pages.get("/documents/{document}/download", Role.REVIEWER)
def document_download(visit: Visit) -> Response:
    with visit.runtime.reading() as connection:
        row = _document(connection, visit)
        _check_safe(connection, visit, row.item_id, row.path)
        audit.record(connection, visit.name, "file.downloaded", row.item_id, document=row.id)
    return _download(visit.runtime.blobs.get(row.sha256), row.filename or "document")


@pages.get("/items/{item}/download", Role.REVIEWER)
def item_download(visit: Visit) -> Response:
    with visit.runtime.reading() as connection:
        if not (row := connection.execute(select(items).filter_by(id=visit.part("item"), purged_at=None)).first()):
            raise Missing
        _check_safe(connection, visit, row.id, None)
        audit.record(connection, visit.name, "file.downloaded", row.id)
    name = row.filename or "file" if row.format == Format.FILE else f"{row.id}.{row.format}"
    return _download(visit.runtime.blobs.get(row.blob), name)


def _document(connection: Connection, visit: Visit) -> AnyRow:
    if not (row := connection.execute(select(documents).filter_by(id=visit.part("document"))).first()):
        raise Missing
    return row


def _check_safe(connection: Connection, visit: Visit, item_id: str, path: str | None) -> None:
    if visit.has(Role.ADMIN):
        return
    within = [(documents.c.path == path) | documents.c.path.startswith(f"{path}/", autoescape=True)] if path else []
    chosen = select(*documents.c["state", "reason", "findings"]).where(documents.c.item_id == item_id, *within)
    rows = connection.execute(chosen).all()
    if any(map(is_dangerous, rows)):
        raise Refused("It holds malware or a program, so only an admin can download it.")
    is_opened = connection.scalar(select(exists().where(messages.c.item_id == item_id)))
    if not is_opened or any(map(is_unchecked, rows)):
        raise Refused("It has not been checked for malware, so only an admin can download it.")


def as_download(filename: str) -> dict[str, str]:
    safe = "".join(each if each.isprintable() and each not in '/\\"' else "_" for each in filename)[-150:]
    return {
        "content-disposition": f"attachment; filename*=UTF-8''{quote(safe, safe='')}",
        "content-security-policy": "default-src 'none'; sandbox",
    }


def _download(data: bytes, filename: str) -> Response:
    return Response(data, media_type="application/octet-stream", headers=as_download(filename))
