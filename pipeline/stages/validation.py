"""The `validation` queue: checks and reads one document, and adds the files inside it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from sqlalchemy import Connection, Engine, select

from models.base import AnyRow
from models.items import documents as table
from models.items import items, messages
from models.review import clearances
from models.states import DocumentState
from pipeline.core.blobs import BlobStore
from pipeline.core.database import any_of, autocommit
from pipeline.core.settings.ingestion import IngestionSettings
from pipeline.documents import adding, clearance, inspections
from pipeline.documents.declared import DocumentTypes
from pipeline.documents.inspections import Inspected
from pipeline.documents.inspector import Inspector
from pipeline.documents.limits import Expansion
from pipeline.documents.sealing import Sealer
from pipeline.item import codec
from pipeline.item.findings import Finding, Grade, Inspection
from pipeline.item.message import File
from pipeline.ledger.job import Job
from pipeline.ledger.result import Result, read_together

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
                used = inspections.expansion_beside(connection, row)
        inspection = self._inspect(job, row, used)
        container = adding.Container(row.item_id, row.key, row.id, row.path, row.position)
        children = adding.keep_files(self.blobs, container, inspection.children)
        parts = inspections.parts_of(inspection, self.document_types)
        store = partial(inspections.store, blobs=self.blobs, limits=self.inspector.settings)
        return Result(Inspected(row, inspection, parts, children, job.attempt > 1), store)

    def _inspect(self, job: Job, row: AnyRow, used: Expansion) -> Inspection:
        source = (codec.load(Finding, finding) for finding in row.source_findings)
        if not row.released and (refusal := next((each for each in source if each.verdict is Grade.STOPPED), None)):
            return inspections.stopped(Inspection(DocumentState.PENDING, "application/octet-stream", ()), refusal)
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


def _read(connection: Connection, jobs: Sequence[Job]) -> dict[str, AnyRow]:
    return {row.id: row for row in connection.execute(_DOCUMENTS, {"ids": [job.unit for job in jobs]})}
