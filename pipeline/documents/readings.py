"""Reads a typed document's fields, settles whether it is in doubt, and stores both."""

from collections.abc import Iterable
from dataclasses import replace

from sqlalchemy import Connection, bindparam, update

from handlers.kit import Router
from models.items import documents
from models.states import DocumentState
from pipeline.core.settings.documents import DocumentSettings
from pipeline.documents.declared import DocumentTypes
from pipeline.documents.doctypes import SURE_TYPE, if_declared
from pipeline.documents.fields import Context, read_fields, read_lines_only, retyped
from pipeline.item import codec
from pipeline.item.dossier import Document
from pipeline.item.fields import Reading
from pipeline.item.findings import Grade

_STORE = update(documents).where(documents.c.id == bindparam("document"))


def with_reading(
    document: Document, context: Context, declared: DocumentTypes, settings: DocumentSettings, router: Router
) -> Document:
    if document.is_by_hand or not (document.is_readable and document.content and document.typing):
        return document
    # The handlers may have changed since it was typed.
    reading, typing = Reading(), if_declared(document.typing, declared)
    if typing.type:
        context = replace(context, cover=f"{document.filename or ''}\n{context.cover}")
        reading = read_fields(
            document.content, typing.form or typing.type, declared, context=context, settings=settings, router=router
        )
        typing = if_declared(retyped(typing, reading), declared)
    elif document.content.sheets:
        reading = read_lines_only(document.content, context, settings)
    findings = (*document.findings, *reading.findings)
    doubts = [finding.control for finding in findings if finding.verdict in (Grade.DOUBTED, Grade.STOPPED)]
    if not typing.type or typing.confidence < SURE_TYPE:
        doubts.append("document_type")
    state = DocumentState.REVIEW if doubts else DocumentState.DONE
    return replace(document, typing=typing, reading=reading, state=state, reason=next(iter(doubts), None))


def store_readings(connection: Connection, read: Iterable[Document]) -> None:
    rows = [
        {"document": each.id, "state": each.state.value, "reason": each.reason}
        | {"reading": codec.dump(each.reading), "typing": codec.dump(each.typing)}
        for each in read
        if each.is_readable
    ]
    if rows:
        connection.execute(_STORE, rows)
