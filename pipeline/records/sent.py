"""Records the mail in a Sent folder against its record, so that the replies to it anchor."""

from collections.abc import Sequence
from dataclasses import dataclass

import structlog
from sqlalchemy import Connection, delete, exists, func, select
from sqlalchemy.dialects.postgresql import insert

from models.records import imports, records, sent_mails
from models.sources import waiting_sent_mails as waiting
from models.states import AnchorMethod, Format
from pipeline.core.database import Lock, among, autocommit, lock
from pipeline.core.errors import Permanent
from pipeline.core.references import key_of
from pipeline.core.settings.ingestion import IngestionSettings
from pipeline.core.settings.sources import SentSettings
from pipeline.item import codec
from pipeline.item.anchors import Anchor
from pipeline.ledger.ledger import Ledger
from pipeline.ledger.transaction import Transaction
from pipeline.records.anchoring import index, rematch
from pipeline.records.anchoring.choosing import Clues, choose
from pipeline.records.anchoring.family import Families
from pipeline.records.outgoing import Outgoing, describe
from pipeline.records.rows import fold
from pipeline.records.waiting import nudge

log = structlog.get_logger()

KEYS_KEPT = 200
#: How many are looked at again under one hold of the records' lock, which classification waits for.
PER_TRANSACTION = 50


@dataclass(frozen=True)
class _Unmatched:
    reason: str
    #: What might give it a record, if it arrived.
    keys: Sequence[str]


@dataclass(frozen=True)
class SentBook:
    """Where sent mail is recorded, and how it is read."""

    ledger: Ledger
    shapes: index.ShapeCache
    settings: SentSettings
    limits: IngestionSettings


def record_sent(book: SentBook, raw: bytes, thread_id: str | None = None) -> None:
    """Returns once the mail is recorded, or is stored to wait for its record."""
    from pipeline.mail.opening import open_mail

    try:
        message = open_mail(raw, Format.EML, book.limits)
    except Permanent:
        message = None
    if not (message and message.message_id):
        log.warning("a sent mail has no Message-ID, so no reply can name it, and it is not recorded")
        return
    with book.ledger.transaction() as transaction:
        lock(transaction.connection, Lock.RECORDS)
        _settle(transaction, book.shapes, describe(message, message.message_id, thread_id, book.settings))


def settle_due(book: SentBook) -> None:
    """Looks again at some of the sent mail whose record or parent has arrived."""
    with autocommit(book.ledger.engine) as connection:
        if not connection.scalar(select(exists().where(waiting.c.due))):
            return
    with book.ledger.transaction() as transaction:
        lock(transaction.connection, Lock.RECORDS)
        due = select(waiting.c.mail).where(waiting.c.due).order_by(waiting.c.recorded_at).limit(PER_TRANSACTION)
        for stored in transaction.connection.scalars(due).all():
            _settle(transaction, book.shapes, codec.load(Outgoing, stored))


def _settle(transaction: Transaction, shapes: index.ShapeCache, mail: Outgoing) -> None:
    connection = transaction.connection
    known = connection.execute(select(sent_mails).where(sent_mails.c.message_id == mail.message_id)).first()
    # What a table or the API has said of it stands.
    found = known.record_id if known else _find_record(connection, shapes, mail)
    if isinstance(found, _Unmatched):
        state = {"reason": found.reason, "keys": [*found.keys, rematch.mail_key(mail.message_id)], "due": False}
        statement = insert(waiting).values(message_id=mail.message_id, mail=codec.dump(mail), **state)
        connection.execute(statement.on_conflict_do_update(index_elements=["message_id"], set_=state))
        return
    connection.execute(delete(waiting).where(waiting.c.message_id == mail.message_id))
    if not known or (mail.thread_id and not known.thread_id):
        _record(transaction, mail, found)


def _record(transaction: Transaction, mail: Outgoing, record_id: int) -> None:
    connection = transaction.connection
    statement = insert(sent_mails).values(
        message_id=mail.message_id,
        record_id=record_id,
        template=mail.template,
        recipients=mail.recipients,
        thread_id=mail.thread_id,
        sent_at=mail.sent_at,
        # A thread is known by its latest mail, and a backlog is read in any order.
        recorded_at=func.least(func.now(), mail.sent_at) if mail.sent_at else func.now(),
    )
    connection.execute(
        statement.on_conflict_do_update(index_elements=["message_id"], set_={"thread_id": mail.thread_id})
    )
    connection.execute(insert(imports).values(what="sent", changed=1))
    keys = [rematch.mail_key(mail.message_id), *([rematch.thread_key(mail.thread_id)] if mail.thread_id else [])]
    nudge(connection, keys)
    rematch.reopen(transaction, keys)


def _find_by_reference(connection: Connection, mail: Outgoing) -> int | _Unmatched:
    record_id = connection.scalar(select(records.c.id).where(records.c.folded == fold(mail.reference)))
    key = rematch.reference_key(key_of(mail.reference))
    return record_id or _Unmatched(f"no record has the reference {mail.reference}", [key])


def _find_record(connection: Connection, shapes: index.ShapeCache, mail: Outgoing) -> int | _Unmatched:
    """Its record's id. An anchor in doubt is none."""
    if mail.reference:
        return _find_by_reference(connection, mail)
    texts = {"subject": mail.subject, "body": mail.text, "files": mail.filenames}
    lookup = index.look_up(connection, texts, shapes.at(connection, index.edition(connection)))
    named, parent = lookup.named, _parent(connection, mail)
    clues = Clues(thread=parent, subject=named["subject"], body=named["body"], documents={"files": named["files"]})
    record_ids = [mention.record_id for each in named.values() for mention in each.mentions]
    anchoring = choose(clues, Families.load(connection, [*record_ids, *([parent.record_id] if parent else [])]))
    anchor = anchoring.anchor
    if anchor and not anchor.doubt:
        return anchor.record_id
    keys = [*map(rematch.reference_key, lookup.keys[:KEYS_KEPT]), *map(rematch.mail_key, mail.ancestors)]
    reason = anchor.doubt if anchor else anchoring.reason
    return _Unmatched(reason or "", [rematch.ANY_NEW_SHAPE, *keys])


def _parent(connection: Connection, mail: Outgoing) -> Anchor | None:
    rows = connection.execute(select(sent_mails).where(among(sent_mails.c.message_id, mail.ancestors)))
    nearest = min(rows, key=lambda row: mail.ancestors.index(row.message_id), default=None)
    if nearest is None:
        return None
    return Anchor(record_id=nearest.record_id, method=AnchorMethod.THREAD, evidence=nearest.message_id)
