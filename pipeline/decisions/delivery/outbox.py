"""Puts events in the outbox, with a delivery job for each subscriber, in the transaction that decides them."""

import hashlib
from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import insert

from models.decisions import events
from models.states import Stage
from pipeline.core.database import Lock, lock
from pipeline.core.settings.subscribers import Subscription
from pipeline.decisions.delivery.events import SCHEMA_VERSION, names_of
from pipeline.item.decision import Decision
from pipeline.item.dossier import Document, Dossier, fields_and_lines
from pipeline.ledger.job import subscriber_lane
from pipeline.ledger.transaction import Transaction, Work
from pipeline.records.anchoring.family import Families

_ADD = insert(events)


def event_id(item_key: str, decision: Decision) -> str:
    """Version 1. The same mail gives the same id in any database, so a receiver acts once even after a restore."""
    source = f"v1\n{item_key}\n{decision.topic}\n{decision.name}\n{decision.revision}"
    return decision.event_id or id_from(source)


def id_from(source: str) -> str:
    return f"evt_{hashlib.sha256(source.encode()).hexdigest()[:32]}"


def draft(decision: Decision, dossier: Dossier, families: Families) -> dict[str, Any]:
    if decision.anchor is None:
        raise ValueError("a decision with no anchor cannot be published")
    record = families[decision.anchor.record_id]
    return {
        "id": event_id(dossier.key, decision),
        "item_id": dossier.id,
        "name": decision.name,
        "schema_version": SCHEMA_VERSION,
        "anchor": {"kind": record.kind, "reference": record.reference, "method": decision.anchor.method.value},
        "payload": dict(decision.payload),
        "documents": documents_of(dossier, decision.documents),
        "authentication": dossier.authentication.value,
        "supersedes": decision.earlier_event_id,
        "sent_at": dossier.message.sent_at,
        "mailbox": dossier.mailbox or dossier.binding.name,
        "sender": dossier.message.sender,
        "bank_account": decision.bank_account,
    }


def publish(
    transaction: Transaction, subscribers: Mapping[str, Subscription], drafts: Sequence[dict[str, Any]]
) -> None:
    """Call it last. Its lock lasts until the commit, which is what makes `sequence` rise in commit order."""
    if not drafts:
        return
    deliveries = [
        delivery(event["item_id"], event["id"], name)
        for event in drafts
        for name, subscriber in subscribers.items()
        if any(map(subscriber.wants, names_of(event["name"], event["payload"])))
    ]
    transaction.enqueue(Stage.DELIVERY, deliveries)
    lock(transaction.connection, Lock.OUTBOX)
    transaction.connection.execute(_ADD, drafts)


def delivery(item_id: str, event: str, subscriber: str) -> Work:
    return Work(item_id, f"{event}/{subscriber}", subscriber_lane(subscriber))


def documents_of(dossier: Dossier, ids: Sequence[str]) -> list[dict[str, Any]]:
    return [_document(document) for document in dossier.documents if document.id in ids]


def _document(document: Document) -> dict[str, Any]:
    return {
        "id": document.id,
        "filename": document.filename,
        "sha256": document.sha256,
        "media_type": document.media_type,
        "type": document.type,
        "form": document.form,
        "pages": document.pages,
        "fields": fields_and_lines(document.reading),
    }
