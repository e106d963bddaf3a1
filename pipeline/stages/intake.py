"""Stores arrivals: the bytes first, then the item, its receipt and its first job in one transaction."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import structlog
from sqlalchemy.dialects.postgresql import insert

from models.items import items, receipts
from models.states import Format, MailProvider, Stage
from pipeline.core.blobs import BlobStore
from pipeline.core.blobs.arrivals import worth_keeping
from pipeline.core.blobs.loose import is_loose
from pipeline.core.settings.bindings import Binding
from pipeline.core.text import storable
from pipeline.item import codec
from pipeline.ledger import turns
from pipeline.ledger.ledger import Ledger
from pipeline.ledger.transaction import Work
from pipeline.mail.identity import identify
from pipeline.mail.paths import FoundFile, read_arrivals

log = structlog.get_logger()

ID_LENGTH = 24
PER_TRANSACTION = 128

_ADD = insert(items).on_conflict_do_nothing().returning(items.c.id, is_loose(items.c.blob))


@dataclass(frozen=True)
class Arrival:
    source: str
    format: Format
    data: bytes
    filename: str | None = None
    #: Handed in by an operator, and not taken from a network.
    trusted: bool = False
    mailbox: str | None = None
    envelope_from: str | None = None
    envelope_to: tuple[str, ...] = ()
    thread_id: str | None = None
    #: The service from which it was fetched, if that is one whose word on a sender is believed.
    provider: MailProvider | None = None
    binding: Binding | None = None


@dataclass(frozen=True)
class Stored:
    item_id: str
    source: str
    duplicate: bool


def store(ledger: Ledger, blobs: BlobStore, arrivals: Iterable[Arrival]) -> Iterator[Stored]:
    """Yields each arrival's outcome, in order, once it cannot be lost. Only then may its source acknowledge it."""
    rows = []
    for arrival in arrivals:
        rows.append(_rows(arrival, blobs.put(arrival.data)))
        if len(rows) == PER_TRANSACTION:
            yield from _commit(ledger, blobs, rows)
            rows = []
    if rows:
        yield from _commit(ledger, blobs, rows)


def store_files(
    ledger: Ledger, blobs: BlobStore, files: Sequence[FoundFile], binding: Binding | None = None
) -> Iterator[Stored]:
    """Files that an operator hands in."""
    found = read_arrivals(files)
    return store(
        ledger,
        blobs,
        (Arrival(each.source, each.format, each.data, each.filename, trusted=True, binding=binding) for each in found),
    )


def _rows(arrival: Arrival, blob: str) -> tuple[dict[str, Any], dict[str, Any]]:
    identity = identify(arrival.data, arrival.format)
    item = {
        "id": identity.key[:ID_LENGTH],
        "key": identity.key,
        "format": arrival.format.value,
        "blob": blob,
        "filename": arrival.filename and storable(arrival.filename),
        "message_id": identity.message_id,
        "subject": None if arrival.format is Format.FILE else identity.subject,
        "sender": identity.sender,
        "sent_at": identity.sent_at,
    }
    receipt = {
        "item_id": item["id"],
        "source": storable(arrival.source),
        "blob": blob,
        "trusted": arrival.trusted,
        "mailbox": arrival.mailbox and storable(arrival.mailbox),
        "envelope_from": arrival.envelope_from and storable(arrival.envelope_from),
        "envelope_to": [storable(address) for address in arrival.envelope_to],
        "thread_id": arrival.thread_id and storable(arrival.thread_id),
        "provider": arrival.provider and arrival.provider.value,
        "binding": codec.dump(arrival.binding),
    }
    return item, receipt


def _commit(ledger: Ledger, blobs: BlobStore, rows: Sequence[tuple[dict[str, Any], dict[str, Any]]]) -> list[Stored]:
    firsts = {item["id"]: item for item, _ in reversed(rows)}
    with ledger.transaction() as transaction:
        # In order of id, so that two intakes of the same mails wait for each other and do not deadlock.
        in_order = [firsts[item_id] for item_id in sorted(firsts)]
        added = transaction.connection.execute(_ADD, in_order).all()
        new = {row.id for row in added}
        places = [turns.of_arrival(each, firsts[each]["sender"], firsts[each]["sent_at"]) for each in new]
        turns.join(transaction.connection, list(chain(*places)))
        kept = [receipt for _, receipt in rows]
        # Only a duplicate can be of a purged item, and only the new items were asked whether their blobs are loose.
        if len(new) < len(rows) or any(loose for _, loose in added):
            kept = worth_keeping(transaction.connection, blobs, kept)
        if kept:
            transaction.connection.execute(insert(receipts), kept)
        outcomes = []
        for item, receipt in rows:
            outcomes.append(Stored(item["id"], receipt["source"], duplicate=item["id"] not in new))
            new.discard(item["id"])
        transaction.enqueue(Stage.INGESTION, [Work(each.item_id) for each in outcomes if not each.duplicate])
    for each in outcomes:
        log.debug("item stored", correlation_id=each.item_id, duplicate=each.duplicate)
    return outcomes
