"""The `extraction` queue: reads the documents' fields, lets the handler resolve the mail, and decides."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from sqlalchemy import Connection, select

from models.decisions import classifications
from pipeline.core.database import any_of
from pipeline.core.settings.bindings import Bindings
from pipeline.core.settings.documents import DocumentSettings
from pipeline.core.settings.load import Settings
from pipeline.core.settings.subscribers import Subscription
from pipeline.decisions.policy import Policy
from pipeline.decisions.ruling import Case, decide
from pipeline.decisions.settling import Ruled, settle
from pipeline.documents.fields import Context, lines_in_text
from pipeline.documents.readings import store_readings, with_reading
from pipeline.item.anchors import Anchoring
from pipeline.item.decision import Ruling
from pipeline.item.dossier import Dossier, Rows, read_rows
from pipeline.ledger import turns
from pipeline.ledger.job import Job
from pipeline.ledger.ledger import Ledger
from pipeline.ledger.result import Result, read_together
from pipeline.ledger.transaction import Transaction
from pipeline.meaning import Choice, Reader
from pipeline.meaning.handler_view import mail_of
from pipeline.meaning.hosted.panel import panel_for
from pipeline.meaning.part_views import several_of
from pipeline.meaning.router import Models
from pipeline.records.anchoring.family import Families
from pipeline.records.anchoring.known import is_record

_CLASSIFICATIONS = select(*classifications.c["item_id", "anchoring", "choice"]).where(any_of(classifications.c.item_id))


@dataclass(frozen=True)
class Extraction:
    ledger: Ledger
    models: Models
    reader: Reader
    policy: Policy
    subscribers: Mapping[str, Subscription]
    documents: DocumentSettings
    bindings: Bindings
    #: The settings, with the thresholds that have been learnt so far.
    settings: Callable[[], Settings]
    #: Corrects a ruling's confidences by how often people have agreed.
    recalibrated: Callable[[Ruling], Ruling]

    def run(self, job: Job) -> Result[Ruled]:
        with turns.in_turn(job, self.ledger):
            return self._rule(job)

    def _rule(self, job: Job) -> Result[Ruled]:
        router = self.models.router(job.item_id)
        rows, classified, families = read_together(job, self.ledger.engine, _read_batch)
        families.shared = self.policy.shared
        dossier, (anchoring, choice) = Dossier.of(rows[job.item_id]), classified[job.item_id]
        unread = frozenset(each.id for each in dossier.documents if each.is_readable and each.reading is None)
        sent_on = None if dossier.is_bare_file else dossier.sent_on
        cover = f"{dossier.message.subject}\n{dossier.new_text}"
        context = Context(sent_on, dossier.author, partial(is_record, self.ledger.engine, families), cover=cover)
        declared = self.policy.document_types
        read = (
            with_reading(each, context, declared, self.documents, router.about([each])) for each in dossier.documents
        )
        # Its thread is followed again before it is settled, and must lead where it led when it was anchored.
        binding = self.bindings.now(dossier.binding, dossier.mailbox)
        dossier = replace(dossier, documents=tuple(read), binding=binding)
        meaning = None
        if choice:
            lines = lines_in_text(dossier.new_text, context, self.documents.habits_of(dossier.author))
            mail = mail_of(dossier, anchoring, families, lines)
            panel = panel_for(self.ledger.engine, router, dossier, anchoring.anchor)
            several = several_of(mail, dossier, anchoring, families, self.ledger.engine, router)
            meaning = self.reader.interpret(mail, Choice(**choice), router.about(dossier.documents), panel, several)
        case = Case(dossier, anchoring, families, meaning, self.policy.actions, self.settings())
        ruling = self.recalibrated(decide(case))
        readers = {each.reading.version for each in dossier.documents if each.reading and each.reading.version}
        versions = {"rules": meaning.version if meaning else "", "fields": ", ".join(sorted(readers))}
        return Result(Ruled(case, ruling, unread), self._store, {**versions, **router.versions})

    def _store(self, transaction: Transaction, ruled: Sequence[Ruled]) -> None:
        store_readings(transaction.connection, (each for item in ruled for each in item.case.dossier.documents))
        settle(transaction, self.ledger, self.policy, self.subscribers, ruled)


def _read_batch(
    connection: Connection, jobs: Sequence[Job]
) -> tuple[dict[str, Rows], dict[str, tuple[Anchoring, Any]], Families]:
    ids = [job.item_id for job in jobs]
    stored = connection.execute(_CLASSIFICATIONS, {"ids": ids})
    classified = {row.item_id: (Anchoring(**row.anchoring), row.choice) for row in stored}
    record_ids = [record_id for anchoring, _ in classified.values() for record_id in anchoring.all_record_ids()]
    return read_rows(connection, ids), classified, Families.load(connection, record_ids)
