"""Sends a document, or a whole item, through the queues again on a person's word."""

from enum import StrEnum

from sqlalchemy import Connection, select, update
from sqlalchemy.dialects.postgresql import insert

from models.items import documents, items
from models.review import clearances
from models.states import DocumentState, ItemState, Stage
from pipeline.core import audit
from pipeline.decisions.policy import Policy
from pipeline.documents.malware import Unscannable
from pipeline.documents.sealing import Sealer
from pipeline.item.controls import Control
from pipeline.item.dossier import Document
from pipeline.ledger import progress
from pipeline.ledger.ledger import Ledger
from pipeline.ledger.transaction import Work
from pipeline.review.matter import Matter
from pipeline.review.states import Refused, VerdictKind, VerdictState

LONGEST_PASSWORD = 1024
#: No policy lifts these, and no second try would end otherwise.
_FINAL = (
    Control.EXECUTABLE,
    Control.ARCHIVE_DEPTH,
    Control.ARCHIVE_MEMBERS,
    Control.ARCHIVE_SIZE,
    Control.TYPE,
    Control.STRUCTURE,
)


class Remedy(StrEnum):
    PASSWORD = "password"
    EXTRACT = "extract"
    RELEASE = "release"


def remedy_for(document: Document) -> Remedy | None:
    if document.reason == Control.ENCRYPTION:
        return Remedy.PASSWORD
    if document.reason in _FINAL or _has_malware(document):
        return None
    if document.state is DocumentState.FAILED or document.reason in (Control.PARSER_TIME, Control.PARSER_MEMORY):
        return Remedy.EXTRACT
    if document.state is DocumentState.QUARANTINED:
        return Remedy.RELEASE
    has_no_text = document.state is DocumentState.REVIEW and not document.container and not document.text.strip()
    return Remedy.EXTRACT if has_no_text else None


def _has_malware(document: Document) -> bool:
    details = (each.detail for each in document.findings if each.control == Control.MALWARE)
    return document.reason == Control.MALWARE and not any(each.startswith(Unscannable.OPENING) for each in details)


def may_check_again(matter: Matter) -> bool:
    """An approval cannot be taken back, so it must not bury the files that it left out. Other decisions can be."""
    verdict = matter.verdict
    return verdict is None or (verdict.kind, verdict.state) == (VerdictKind.APPROVE, VerdictState.APPLIED)


def check_again(
    ledger: Ledger,
    policy: Policy,
    sealer: Sealer,
    by: str,
    item_id: str,
    document_id: str | None,
    remedy: Remedy,
    password: str = "",
) -> None:
    """With no document named, each of the item's for which this is the remedy."""
    if remedy is Remedy.PASSWORD and not 0 < len(password) <= LONGEST_PASSWORD:
        raise Refused(f"Enter the file's password, of up to {LONGEST_PASSWORD} characters.")
    leave: dict[str, object] = {"released": True} if remedy is Remedy.RELEASE else {}
    if remedy is Remedy.PASSWORD:
        leave = {"sealed_password": sealer.seal(password)}
    with ledger.transaction() as transaction:
        connection = transaction.connection
        matter = _locked(connection, policy, by, item_id, after_approval=True)
        chosen = [each for each in matter.documents if document_id in (None, each.id) and remedy_for(each) is remedy]
        if not chosen:
            raise Refused("That would not help with this document.")
        for document in chosen:
            if leave:
                row = insert(clearances).values(document_id=document.id, **leave)
                connection.execute(row.on_conflict_do_update(index_elements=["document_id"], set_=leave))
            connection.execute(
                update(documents).filter_by(id=document.id).values(state=DocumentState.PENDING.value, reason=None)
            )
            audit.record(connection, by, f"document.{remedy}", item_id, document=document.id)
        transaction.enqueue(Stage.VALIDATION, [Work(item_id, document.id) for document in chosen])
        progress.refresh(connection, [item_id])


def read_again(ledger: Ledger, policy: Policy, by: str, item_id: str) -> None:
    """With today's records, rules and lessons. What is then sure enough is published, as on arrival."""
    with ledger.transaction() as transaction:
        connection = transaction.connection
        if _locked(connection, policy, by, item_id).dossier is None:
            raise Refused("It could not be opened. Replay it instead.")
        progress.classify_when_settled(transaction, item_id)
        progress.refresh(connection, [item_id])
        audit.record(connection, by, "item.read_again", item_id)


def sealed_password(connection: Connection, document_id: str) -> bytes | None:
    sealed: bytes | None = connection.scalar(select(clearances.c.sealed_password).filter_by(document_id=document_id))
    return sealed


def _locked(connection: Connection, policy: Policy, by: str, item_id: str, *, after_approval: bool = False) -> Matter:
    progress.lock_items(connection, items.c.id == item_id)
    matter = Matter.load(connection, policy, item_id)
    if matter.verdict and not (after_approval and may_check_again(matter)):
        raise Refused(f"{matter.verdict.decided_by} has decided it already.")
    if matter.item.state == ItemState.PENDING:
        raise Refused("It is being read already.")
    if matter.item.assignee not in (None, by):
        raise Refused(f"{matter.item.assignee} has claimed it. Take it over first.")
    return matter
