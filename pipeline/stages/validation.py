"""The `validation` queue: checks and reads one document, and adds the files inside it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy import Connection, Engine, bindparam, delete, func, select, update
from sqlalchemy.dialects.postgresql import insert

from models.base import AnyRow
from models.items import documents as table
from models.items import items, messages
from models.review import clearances
from models.states import DocumentState
from pipeline.core.blobs import BlobStore
from pipeline.core.database import any_of, autocommit
from pipeline.core.settings.ingestion import IngestionSettings
from pipeline.documents import adding, clearance
from pipeline.documents.declared import DocumentTypes
from pipeline.documents.doctypes import pages_of, split_pages
from pipeline.documents.inspector import Inspector
from pipeline.documents.limits import Expansion, over_limits
from pipeline.documents.sealing import Sealer
from pipeline.item import codec
from pipeline.item.findings import Finding, Grade, Inspection
from pipeline.item.message import File
from pipeline.ledger import progress
from pipeline.ledger.job import Job
from pipeline.ledger.result import Result, read_together
from pipeline.ledger.transaction import Transaction

_DOCUMENTS = (
    select(
        *table.c["id", "item_id", "parent_id", "path", "position", "filename", "sha256", "size"],
        *table.c["declared_type", "ignored"],
        items.c.key,
        messages.c.findings.label("source_findings"),
        *clearances.c["released", "sealed_password"],
    )
    .select_from(table.join(items).join(messages).outerjoin(clearances))
    .where(any_of(table.c.id))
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


@dataclass(frozen=True)
class Inspected:
    row: AnyRow
    inspection: Inspection
    #: The columns of each document that the file holds, and the rows of the files inside it.
    parts: list[dict[str, Any]]
    children: list[dict[str, Any]]
    is_repeat: bool


@dataclass(frozen=True)
class Validation:
    engine: Engine
    blobs: BlobStore
    inspector: Inspector
    sealer: Sealer
    mail_limits: IngestionSettings
    document_types: DocumentTypes

    def run(self, job: Job) -> Result[Inspected]:
        row, used = read_together(job, self.engine, _read)[job.unit], Expansion()
        if row.parent_id:
            with autocommit(self.engine) as connection:
                used = _used(connection, row)
        inspection = self._inspect(job, row, used)
        container = adding.Container(row.item_id, row.key, row.id, row.path, row.position)
        children = adding.keep_files(self.blobs, container, inspection.children)
        parts = _parts(inspection, self.document_types)
        return Result(Inspected(row, inspection, parts, children, job.attempt > 1), self._store)

    def _store(self, transaction: Transaction, inspected: Sequence[Inspected]) -> None:
        connection, settled = transaction.connection, []
        for each in inspected:
            row, (first, *later) = each.row, each.parts
            if each.children and (excess := self._excess(connection, row, each.inspection)):
                first = _columns(_stopped(each.inspection, excess))
            else:
                adding.add(transaction, self.blobs, each.children)
            if each.is_repeat:
                connection.execute(_DROP_PARTS, {"item": row.item_id, "start": [*row.position, 0]})
            if later:
                connection.execute(insert(table).on_conflict_do_nothing(), [_later_part(row, part) for part in later])
            settled.append({"document": row.id, **first})
        connection.execute(_SETTLE, settled)
        progress.classify_when_settled(transaction, *(each.row.item_id for each in inspected))

    def _inspect(self, job: Job, row: AnyRow, used: Expansion) -> Inspection:
        source = (codec.load(Finding, finding) for finding in row.source_findings)
        if not row.released and (refusal := next((each for each in source if each.verdict is Grade.STOPPED), None)):
            return _stopped(Inspection(DocumentState.PENDING, "application/octet-stream", ()), refusal)
        file = File(row.path, row.filename, self.blobs.get(row.sha256), row.declared_type, row.ignored)
        inspector = clearance.lenient_inspector(self.inspector) if row.released else self.inspector
        password = clearance.password_of(self.sealer, row.sealed_password)
        found = inspector.inspect(
            file,
            depth=len(row.position) - 1,
            used=used,
            may_ocr=job.lane == "ocr",
            password=password,
            mail_limits=self.mail_limits,
        )
        return clearance.as_released(found) if row.released else found

    def _excess(self, connection: Connection, row: AnyRow, inspection: Inspection) -> Finding | None:
        """An item's archives share one allowance, and another worker may have spent some of it meanwhile."""
        used, children = _used(connection, row), inspection.children
        total = Expansion(
            used.members + len(children), used.expanded_bytes + sum(len(child.data) for child in children)
        )
        return over_limits(total, self.inspector.settings)


def _read(connection: Connection, jobs: Sequence[Job]) -> dict[str, AnyRow]:
    return {row.id: row for row in connection.execute(_DOCUMENTS, {"ids": [job.unit for job in jobs]})}


def _used(connection: Connection, row: AnyRow) -> Expansion:
    members, size = connection.execute(_USED, {"item": row.item_id, "document": row.id}).one()
    return Expansion(members, int(size))


def _stopped(inspection: Inspection, finding: Finding) -> Inspection:
    return Inspection(
        DocumentState.QUARANTINED, inspection.media_type, (*inspection.findings, finding), finding.control
    )


def _parts(inspection: Inspection, declared: DocumentTypes) -> list[dict[str, Any]]:
    """The columns of each document that the file holds: one, unless it is a scan of several."""
    content = inspection.content
    ranges = split_pages(content, declared) if content and len(content.pages) > 1 and not inspection.container else []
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
    path = f"{row.path}/p{first}"
    # The name is no path: in `INV/2026/0042.pdf` the slashes are part of a number.
    filename = re.sub(r"(\.\w{1,5})?$", rf" ({label})\1", row.filename or "document.pdf", count=1)
    return {
        **{column: row._mapping[column] for column in ("item_id", "parent_id", "sha256", "size", "declared_type")},
        **columns,
        "id": adding.processing_key(row.key, path, row.sha256),
        "path": path,
        "position": [*row.position, 0, first],
        "filename": filename,
    }
