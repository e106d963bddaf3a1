"""The `ingestion` queue: opens an item, and stores its message and its files."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from sqlalchemy import Connection, Engine, select, true

from models.base import AnyRow
from models.items import items
from models.states import Authentication, Format, MailProvider
from pipeline.core.blobs import BlobStore
from pipeline.core.database import any_of
from pipeline.core.settings.ingestion import IngestionSettings
from pipeline.core.settings.source import SourceSettings
from pipeline.documents import adding
from pipeline.documents.openings import Opened, store
from pipeline.item import codec
from pipeline.item.controls import Control
from pipeline.item.dossier import FIRST_RECEIPT
from pipeline.item.findings import Finding, Grade
from pipeline.ledger.job import Job
from pipeline.ledger.result import Result, read_together
from pipeline.mail.losses import describe_losses
from pipeline.mail.opening import open_file, open_mail
from pipeline.mail.senders import check_source

_ITEMS = (
    select(items, *FIRST_RECEIPT.c["mailbox", "provider"])
    .select_from(items.join(FIRST_RECEIPT, true()))
    .where(any_of(items.c.id))
)


@dataclass(frozen=True)
class Ingestion:
    engine: Engine
    blobs: BlobStore
    settings: IngestionSettings
    source: SourceSettings

    def run(self, job: Job) -> Result[Opened]:
        item = read_together(job, self.engine, _read)[job.item_id]
        raw = self.blobs.get(item.blob)
        findings: tuple[Finding, ...] = ()
        if item.format == Format.FILE:
            message, authentication = open_file(item.filename, raw, self.settings), Authentication.UNCHECKED
        else:
            message = open_mail(raw, Format(item.format), self.settings)
            provider = MailProvider(item.provider) if item.provider else None
            source = check_source(message, mailbox=item.mailbox, settings=self.source, provider=provider)
            authentication, findings = source.authentication, source.findings
        if losses := describe_losses(message.defects, self.settings):
            findings += (Control.STRUCTURE.found(Grade.DOUBTED, losses),)
        rows = adding.keep_files(self.blobs, adding.Container(item.id, item.key), message.files)
        stored = {
            "item_id": item.id,
            "automatic": message.automatic and message.automatic.value,
            "authentication": authentication.value,
            "findings": codec.dump(findings),
            "message": codec.dump(replace(message, files=())),
        }
        labels = {name: getattr(message, name) for name in ("message_id", "subject", "sender", "sent_at")}
        is_mislabelled = item.format != Format.FILE and any(
            getattr(item, name) != label for name, label in labels.items()
        )
        return Result(
            Opened(item.id, stored, rows, labels if is_mislabelled else None), partial(store, blobs=self.blobs)
        )


def _read(connection: Connection, jobs: Sequence[Job]) -> dict[str, AnyRow]:
    return {row.id: row for row in connection.execute(_ITEMS, {"ids": [job.item_id for job in jobs]})}
