"""The `ingestion` queue: opens an item, and stores its message and its files."""

from dataclasses import replace

from sqlalchemy import bindparam, select, true, update
from sqlalchemy.dialects.postgresql import insert

from models.items import items, messages
from models.states import Authentication, Format
from pipeline import codec, documents, progress
from pipeline.dossier import FIRST_RECEIPT
from pipeline.ingestion.message import File, Message
from pipeline.ingestion.opening import open_mail
from pipeline.ledger.job import Job
from pipeline.ledger.transaction import Result, Transaction
from pipeline.runtime import Runtime
from pipeline.validation.findings import Finding
from pipeline.validation.source import check_source

_ITEM = (
    select(items, FIRST_RECEIPT.c.mailbox)
    .select_from(items.join(FIRST_RECEIPT, true()))
    .where(items.c.id == bindparam("item"))
)
_INSERT = insert(messages)
_STORE = _INSERT.on_conflict_do_update(
    index_elements=["item_id"], set_={column.name: column for column in _INSERT.excluded if column.name != "item_id"}
)
_LABEL = update(items).where(items.c.id == bindparam("item"))


def run(job: Job, runtime: Runtime) -> Result:
    with runtime.reading() as connection:
        item = connection.execute(_ITEM, {"item": job.item_id}).one()
    raw = runtime.blobs.get(item.blob)
    findings: tuple[Finding, ...] = ()
    if item.format == Format.FILE:
        message, authentication = Message(files=(File("1", item.filename, raw),)), Authentication.UNCHECKED
    else:
        message = open_mail(raw, Format(item.format))
        source = check_source(message, mailbox=item.mailbox, settings=runtime.settings.source)
        authentication, findings = source.authentication, source.findings
    rows = documents.keep_files(runtime.blobs, documents.Container(item.id, item.key), message.files)
    stored = {
        "item_id": item.id,
        "automatic": message.automatic and message.automatic.value,
        "authentication": authentication.value,
        "findings": codec.dump(findings),
        "message": codec.dump(replace(message, files=())),
    }
    labels = {"message_id": message.message_id, "subject": message.subject, "sender": message.sender}

    def commit(transaction: Transaction) -> None:
        transaction.connection.execute(_STORE, stored)
        # Intake took these from a glance at the headers.
        if item.format != Format.FILE and any(item._mapping[name] != value for name, value in labels.items()):
            transaction.connection.execute(_LABEL, {"item": item.id, **labels})
        if documents.add(transaction, rows) < len(rows) or not rows:
            progress.validate_unsettled(transaction, item.id)

    return Result(commit)
