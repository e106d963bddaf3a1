"""The `validation` queue: checks and reads one document, and adds the files inside it."""

from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any

from sqlalchemy import Connection, bindparam, delete, func, select, update
from sqlalchemy.dialects.postgresql import insert

from models.base import AnyRow
from models.items import documents as table
from models.items import items, messages
from models.review import clearances
from models.states import DocumentState
from pipeline import codec, documents, progress
from pipeline.classification.doctypes import pages_of, split_pages
from pipeline.ingestion.message import File
from pipeline.ledger.job import Job
from pipeline.ledger.transaction import Result, Transaction
from pipeline.review import clearance
from pipeline.runtime import Runtime
from pipeline.validation.findings import Finding, Inspection, Verdict
from pipeline.validation.inspector import Usage, over_limits

_DOCUMENT = (
    select(
        *table.c["id", "item_id", "parent_id", "path", "position", "filename", "sha256", "size"],
        *table.c["declared_type", "ignored"],
        items.c.key,
        messages.c.findings.label("source_findings"),
        *clearances.c["released", "sealed_password"],
    )
    .select_from(table.join(items).join(messages).outerjoin(clearances))
    .where(table.c.id == bindparam("document"))
)
_USED = select(func.count(), func.coalesce(func.sum(table.c.size), 0)).where(
    table.c.item_id == bindparam("item"),
    table.c.parent_id != bindparam("document"),
    table.c.pages.is_(None) | (table.c.pages[1] == 1),
)
_START = bindparam("start", type_=table.c.position.type)
_DROP_PARTS = delete(table).where(
    table.c.item_id == bindparam("item"), table.c.position[1 : func.cardinality(_START)] == _START
)
_SETTLE = update(table).where(table.c.id == bindparam("document"))


def run(job: Job, runtime: Runtime) -> Result:
    with runtime.reading() as connection:
        row = connection.execute(_DOCUMENT, {"document": job.unit}).one()
        used = _used(connection, row) if row.parent_id else Usage()
    inspection = _inspect(job, runtime, row, used)
    container = documents.Container(row.item_id, row.key, row.id, row.path, row.position)
    children = documents.keep_files(runtime.blobs, container, inspection.children)
    first, *later = _parts(inspection)

    def commit(transaction: Transaction) -> None:
        connection = transaction.connection
        excess = _excess(connection, runtime, row, inspection) if children else None
        connection.execute(
            _SETTLE, {"document": row.id, **(_columns(_stopped(inspection, excess)) if excess else first)}
        )
        if job.attempt > 1:
            connection.execute(_DROP_PARTS, {"item": row.item_id, "start": [*row.position, 0]})
        if later:
            connection.execute(insert(table).on_conflict_do_nothing(), [_later_part(row, part) for part in later])
        if excess or not documents.add(transaction, children):
            progress.classify_when_settled(transaction, row.item_id)

    return Result(commit)


def _inspect(job: Job, runtime: Runtime, row: AnyRow, used: Usage) -> Inspection:
    source = (codec.load(Finding, finding) for finding in row.source_findings)
    if not row.released and (refusal := next((each for each in source if each.verdict is Verdict.STOPPED), None)):
        return _stopped(Inspection(DocumentState.PENDING, "application/octet-stream", ()), refusal)
    file = File(row.path, row.filename, runtime.blobs.get(row.sha256), row.declared_type, row.ignored)
    inspector = clearance.lenient_inspector(runtime) if row.released else runtime.inspector
    password = clearance.password_of(runtime, row.sealed_password)
    found = inspector.inspect(
        file, depth=len(row.position) - 1, used=used, may_ocr=job.lane == "ocr", password=password
    )
    return clearance.as_released(found) if row.released else found


def _used(connection: Connection, row: AnyRow) -> Usage:
    members, size = connection.execute(_USED, {"item": row.item_id, "document": row.id}).one()
    return Usage(members, int(size))


def _excess(connection: Connection, runtime: Runtime, row: AnyRow, inspection: Inspection) -> Finding | None:
    """An item's archives share one allowance, and another worker may have spent some of it meanwhile."""
    used, children = _used(connection, row), inspection.children
    total = Usage(used.members + len(children), used.expanded_bytes + sum(len(child.data) for child in children))
    return over_limits(total, runtime.settings.validation)


def _stopped(inspection: Inspection, finding: Finding) -> Inspection:
    return Inspection(
        DocumentState.QUARANTINED, inspection.media_type, (*inspection.findings, finding), finding.control
    )


def _parts(inspection: Inspection) -> list[dict[str, Any]]:
    """The columns of each document that the file holds: one, unless it is a scan of several."""
    content = inspection.content
    ranges = split_pages(content) if content and len(content.pages) > 1 and not inspection.container else []
    if not content or len(ranges) < 2:
        return [_columns(inspection)]
    return [
        {**_columns(replace(inspection, content=pages_of(content, pages))), "pages": [pages.start + 1, pages.stop]}
        for pages in ranges
    ]


def _columns(inspection: Inspection) -> dict[str, Any]:
    return {
        "state": inspection.state.value,
        "reason": inspection.reason,
        "pages": None,
        "typing": None,
        "reading": None,
        "media_type": inspection.media_type,
        "findings": codec.dump(inspection.findings),
        "sensitive": list(inspection.sensitive),
        "container": inspection.container,
        "forward": codec.dump(inspection.forward),
        "content": inspection.content and codec.pack(inspection.content),
    }


def _later_part(row: AnyRow, columns: dict[str, Any]) -> dict[str, Any]:
    first, last = columns["pages"]
    label = f"page {first}" if first == last else f"pages {first}-{last}"
    name, path = PurePosixPath(row.filename or "document.pdf"), f"{row.path}/p{first}"
    return {
        **{column: row._mapping[column] for column in ("item_id", "parent_id", "sha256", "size", "declared_type")},
        **columns,
        "id": documents.processing_key(row.key, path, row.sha256),
        "path": path,
        "position": [*row.position, 0, first],
        "filename": f"{name.stem} ({label}){name.suffix}",
    }
