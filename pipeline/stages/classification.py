"""The `classification` queue: types an item's documents, anchors it, and picks its category."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta

from sqlalchemy import Connection, Engine, select

from models.base import AnyRow
from models.decisions import classifications
from models.states import AnchorMethod
from pipeline.core.database import any_of, autocommit
from pipeline.core.errors import Postpone
from pipeline.core.settings.bindings import Bindings
from pipeline.core.settings.fleet import AnchoringSettings
from pipeline.core.settings.source import SourceSettings
from pipeline.decisions.classifications import Classified, guard, store
from pipeline.documents.declared import DocumentTypes
from pipeline.documents.doctypes import type_document
from pipeline.item.anchors import Anchoring
from pipeline.item.dossier import Document, Dossier, Rows, read_rows
from pipeline.item.fields import Typing
from pipeline.item.findings import Grade
from pipeline.ledger.job import Job
from pipeline.ledger.result import Result, read_together
from pipeline.ledger.transaction import Transaction
from pipeline.meaning import Reader, guessing
from pipeline.meaning.handler_view import mail_of
from pipeline.meaning.hosted.panel import panel_for
from pipeline.meaning.part_views import several_of
from pipeline.meaning.registry import Packs, categories_of
from pipeline.meaning.router import ModelRouter, Models
from pipeline.records.anchoring import index
from pipeline.records.anchoring.search import Search, search

_EARLIER = select(*classifications.c["item_id", "anchoring", "first_classified_at"]).where(
    any_of(classifications.c.item_id)
)


@dataclass(frozen=True)
class Classification:
    engine: Engine
    models: Models
    shapes: index.ShapeCache
    document_types: DocumentTypes
    #: The reader, with what people have taught it so far.
    reader: Callable[[], Reader]
    settings: AnchoringSettings
    source: SourceSettings
    bindings: Bindings
    packs: Packs
    #: The categories whose actions teach aliases.
    teachers: frozenset[str]

    def run(self, job: Job) -> Result[Classified]:
        rows, classified, edition = read_together(job, self.engine, _read)
        dossier, earlier = Dossier.of(rows[job.item_id]), classified.get(job.item_id)
        dossier = replace(dossier, binding=self.bindings.now(dossier.binding, dossier.mailbox))
        # An attached mail's words are part of the text that every step here sees.
        router = self.models.router(job.item_id).about(document for document in dossier.documents if document.forward)
        typed = (_typed(document, dossier, self.document_types, router) for document in dossier.documents)
        dossier = replace(dossier, documents=tuple(typed))
        with autocommit(self.engine) as connection:
            found = search(connection, dossier, self.shapes, edition)
        self._wait_for_ancestors(job, found)
        anchoring, families, choice = found.anchoring, found.families, None
        before = Anchoring(**earlier.anchoring) if earlier else None
        is_by_hand = bool(before and before.anchor and before.anchor.method is AnchorMethod.PERSON)
        if _is_worth_reading(dossier):
            anchoring, families = guessing.with_guess(found, dossier, self.engine, self.shapes, router)
            categories = categories_of(self.packs, dossier.binding.packs)
            mail, panel = (
                mail_of(dossier, anchoring, families),
                panel_for(self.engine, router, dossier, anchoring.anchor),
            )
            several = None if is_by_hand else several_of(mail, dossier, anchoring, families, self.engine, router)
            choice = self.reader().categorise(mail, router, categories, panel, several)
            dossier = _with_listings_typed(dossier, anchoring) if choice.parts else dossier
        if earlier:
            anchoring = self._doubt_if_late(anchoring, earlier, job)
        if before and before.anchor and is_by_hand:
            anchoring = anchoring.model_copy(update={"anchor": before.anchor, "reason": None})
            with autocommit(self.engine) as connection:
                families.include(connection, before.anchor.record_id)
        typers = {each.typing.version for each in dossier.documents if each.typing}
        versions = {"category": choice.version if choice else "", "document_type": ", ".join(sorted(typers))}
        may_teach = bool(choice and any(each.category in self.teachers for each in choice.candidates[:1]))
        value = Classified(dossier, found, anchoring, choice, before, families, may_teach)
        return Result(value, self._store, {**versions, **router.versions}, guard)

    def _store(self, transaction: Transaction, classified: Sequence[Classified]) -> None:
        store(transaction, self.shapes, self.source, classified)

    def _wait_for_ancestors(self, job: Job, found: Search) -> None:
        waited = (job.started_at - job.opened_at).total_seconds()
        if found.waiting and waited < self.settings.ancestor_wait_seconds:
            raise Postpone("waits for an earlier mail in its thread", seconds=min(max(waited / 4, 0.25), 5))

    def _doubt_if_late(self, anchoring: Anchoring, earlier: AnyRow, job: Job) -> Anchoring:
        """By now a person has probably dealt with the mail in some other way."""
        if job.started_at - earlier.first_classified_at < timedelta(hours=self.settings.late_match_hours):
            return anchoring
        return anchoring.doubting_all_but(
            Anchoring(**earlier.anchoring), "its record became known days after it arrived"
        )


def _read(connection: Connection, jobs: Sequence[Job]) -> tuple[dict[str, Rows], dict[str, AnyRow], int]:
    ids = [job.item_id for job in jobs]
    earlier = {row.item_id: row for row in connection.execute(_EARLIER, {"ids": ids})}
    return read_rows(connection, ids), earlier, index.edition(connection)


def _typed(document: Document, dossier: Dossier, declared: DocumentTypes, router: ModelRouter) -> Document:
    if document.is_by_hand or not document.is_readable or document.content is None:
        return document
    mail_text = f"{dossier.message.subject}\n{dossier.new_text}"
    typing = type_document(
        document.content, declared, filename=document.filename, mail_text=mail_text, router=router.about([document])
    )
    return replace(document, typing=typing)


def _with_listings_typed(dossier: Dossier, anchoring: Anchoring) -> Dossier:
    """A file with a row for each of several records needs no title to be recognised."""
    read, typing = {part.document for part in anchoring.parts}, Typing("other", 1.0, "It lists several records", "rows")
    found = (replace(one, typing=typing) if one.id in read and not one.is_by_hand else one for one in dossier.documents)
    return replace(dossier, documents=tuple(found))


def _is_worth_reading(dossier: Dossier) -> bool:
    return not dossier.message.automatic and all(each.verdict is not Grade.STOPPED for each in dossier.findings)
