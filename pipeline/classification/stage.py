"""The `classification` queue: types an item's documents, anchors it, and picks its category."""

from dataclasses import replace
from datetime import timedelta

from sqlalchemy import bindparam, func, select, update
from sqlalchemy.dialects.postgresql import insert

from models.base import AnyRow
from models.decisions import classifications
from models.items import documents
from models.states import Stage
from pipeline import codec
from pipeline.classification.anchoring import guessing, index, rematch, thread
from pipeline.classification.anchoring.anchors import Anchoring
from pipeline.classification.anchoring.search import Search, search
from pipeline.classification.doctypes import type_document
from pipeline.database import Lock, lock, lock_shared
from pipeline.dossier import Document, Dossier
from pipeline.errors import Postpone
from pipeline.ledger.job import Job
from pipeline.ledger.transaction import Result, Transaction, Work
from pipeline.router import ModelRouter
from pipeline.runtime import Runtime
from pipeline.validation.findings import Verdict
from pipeline.view import mail_of

_EARLIER = select(*classifications.c["anchoring", "first_classified_at"]).filter_by(item_id=bindparam("item"))
_INSERT = insert(classifications)
_STORE = _INSERT.on_conflict_do_update(
    index_elements=["item_id"],
    set_={
        **{name: _INSERT.excluded[name] for name in ("record_id", "anchoring", "choice")},
        "classified_at": func.now(),
    },
)
_TYPE = update(documents).where(documents.c.id == bindparam("document"))


def run(job: Job, runtime: Runtime) -> Result:
    with runtime.reading() as connection:
        dossier = Dossier.load(connection, job.item_id)
        earlier = connection.execute(_EARLIER, {"item": job.item_id}).first()
    # An attached mail's words are part of the text that every step here sees.
    router = runtime.router(job.item_id).about(document for document in dossier.documents if document.forward)
    dossier = replace(dossier, documents=tuple(_typed(document, dossier, router) for document in dossier.documents))
    with runtime.reading() as connection:
        found = search(connection, dossier, runtime.shapes)
    _wait_for_ancestors(job, found, runtime)
    anchoring, families, choice = found.anchoring, found.families, None
    if _is_worth_reading(dossier):
        anchoring, families = guessing.with_guess(found, dossier, runtime, router)
        choice = runtime.teaching.reader().categorise(mail_of(dossier, anchoring, families), router)
    if earlier:
        anchoring = _doubt_if_late(anchoring, earlier, job, runtime)

    def commit(transaction: Transaction) -> None:
        _check_still_true(transaction, dossier, found, runtime)
        connection = transaction.connection
        typings = [
            {"document": each.id, "typing": codec.dump(each.typing)} for each in dossier.documents if each.typing
        ]
        if typings:
            connection.execute(_TYPE, typings)
        record_id = anchoring.anchor and anchoring.anchor.record_id
        stored = {"record_id": record_id, "anchoring": codec.dump(anchoring), "choice": codec.dump(choice)}
        connection.execute(_STORE, {"item_id": dossier.id, **stored})
        rematch.remember(connection, dossier.id, set(found.unmatched), replace=earlier is not None)
        if anchoring.anchor and (not earlier or Anchoring(**earlier.anchoring).anchor != anchoring.anchor):
            rematch.reopen(transaction, thread.keys_of(dossier), except_item=dossier.id)
        transaction.enqueue(Stage.EXTRACTION, [Work(dossier.id)])

    typers = {each.typing.version for each in dossier.documents if each.typing}
    versions = {"category": choice.version if choice else "", "document_type": ", ".join(sorted(typers))}
    return Result(commit, {**versions, **router.versions})


def _typed(document: Document, dossier: Dossier, router: ModelRouter) -> Document:
    if not document.is_readable or document.content is None:
        return document
    mail_text = f"{dossier.message.subject}\n{dossier.new_text}"
    typing = type_document(
        document.content, filename=document.filename, mail_text=mail_text, router=router.about([document])
    )
    return replace(document, typing=typing)


def _is_worth_reading(dossier: Dossier) -> bool:
    return not dossier.message.automatic and all(each.verdict is not Verdict.STOPPED for each in dossier.findings)


def _wait_for_ancestors(job: Job, found: Search, runtime: Runtime) -> None:
    waited = (job.started_at - job.opened_at).total_seconds()
    if found.waiting and waited < runtime.settings.anchoring.ancestor_wait_seconds:
        raise Postpone("waits for an earlier mail in its thread", seconds=min(max(waited / 4, 0.25), 5))


def _doubt_if_late(anchoring: Anchoring, earlier: AnyRow, job: Job, runtime: Runtime) -> Anchoring:
    """By now a person has probably dealt with the mail in some other way."""
    if job.started_at - earlier.first_classified_at < timedelta(hours=runtime.settings.anchoring.late_match_hours):
        return anchoring
    return anchoring.doubting_all_but(Anchoring(**earlier.anchoring), "its record became known days after it arrived")


def _check_still_true(transaction: Transaction, dossier: Dossier, found: Search, runtime: Runtime) -> None:
    """A record or a parent that arrived since the search would not have seen our unmatched keys.

    Under these locks, either its commit is visible to us or ours will be to it.
    """
    connection = transaction.connection
    links = [key for key in found.unmatched if rematch.is_link(key)]
    lock_shared(connection, Lock.RECORDS)
    lock(connection, Lock.THREAD, [*thread.keys_of(dossier), *links])
    if links or index.edition(connection) != found.edition:
        again = search(connection, dossier, runtime.shapes)
        if (again.anchoring, again.unmatched) != (found.anchoring, found.unmatched):
            raise Postpone("its records or its thread changed while it was read")
