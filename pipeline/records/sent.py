"""Records the mail in a Sent folder against its record, so that the replies to it anchor."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path

import structlog
from sqlalchemy import Connection, delete, exists, func, select, update
from sqlalchemy.dialects.postgresql import insert

from models.records import imports, records, sent_mails
from models.sources import waiting_sent_mails as waiting
from models.states import AnchorMethod, Format, ReminderState
from models.telling import reminders
from pipeline.core.database import Lock, among, autocommit, lock
from pipeline.core.errors import Permanent, SetupError
from pipeline.core.references import key_of
from pipeline.core.settings.ingestion import IngestionSettings
from pipeline.core.settings.sources import SentSettings
from pipeline.item import codec
from pipeline.item.anchors import Anchor
from pipeline.ledger.ledger import Ledger
from pipeline.ledger.transaction import Transaction
from pipeline.mail.paths import FoundFile, find_files, read_arrivals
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
CLOCKS_DIFFER = timedelta(minutes=10)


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


@dataclass(frozen=True)
class SavedMail:
    added: int
    known: int
    #: Each as its file and the reason. Those that wait are recorded when their record arrives.
    waiting: list[tuple[str, str]]
    left_out: list[tuple[str, str]]


def record_sent(book: SentBook, raw: bytes, thread_id: str | None = None) -> None:
    """Returns once the mail is recorded, or is stored to wait for its record."""
    if mail := _described(book, raw, Format.EML, thread_id):
        _take(book, mail)
    else:
        log.warning("a sent mail has no Message-ID, so no reply can name it, and it is not recorded")


def saved_mail(path: Path) -> list[FoundFile] | None:
    """None if the path is not mail, and so may be a table."""
    files = find_files([str(path)]) if path.is_dir() or path.is_file() else []
    if any(each.format is not Format.FILE for each in files):
        return files
    if path.is_dir():
        raise SetupError(f"{path} holds no .eml, .msg or mbox file")
    return None


def import_saved(book: SentBook, files: Sequence[FoundFile]) -> SavedMail:
    """Each mail is recorded as if from a watched Sent folder, so an import that is cut short can be run again."""
    left_out, names, known = [], {}, 0
    for entry in files:
        if entry.format is Format.FILE:
            left_out.append((entry.source, "it is not a mail"))
            continue
        for place, found in enumerate(read_arrivals([entry]), 1):
            name = f"{entry.source}, mail {place}" if entry.is_mbox else entry.source
            if not (mail := _described(book, found.data, found.format)):
                left_out.append((name, "it has no Message-ID that can be read, so no reply can name it"))
            elif mail.message_id not in names:
                names[mail.message_id] = name
                known += _take(book, mail)
    # A mail that names no record may have come before the one that it follows.
    while settle_due(book):
        pass
    with autocommit(book.ledger.engine) as connection:
        unplaced = select(waiting.c.message_id, waiting.c.reason).where(among(waiting.c.message_id, names))
        waits = sorted((names[row.message_id], row.reason) for row in connection.execute(unplaced))
    return SavedMail(len(names) - known - len(waits), known, waits, left_out)


def _described(book: SentBook, raw: bytes, format: Format, thread_id: str | None = None) -> Outgoing | None:
    from pipeline.mail.opening import open_mail

    try:
        message = open_mail(raw, format, book.limits)
    except Permanent:
        return None
    return describe(message, message.message_id, thread_id, book.settings) if message.message_id else None


def _take(book: SentBook, mail: Outgoing) -> bool:
    """Returns whether it was recorded before."""
    with book.ledger.transaction() as transaction:
        lock(transaction.connection, Lock.RECORDS)
        return _settle(transaction, book.shapes, mail)


def settle_due(book: SentBook) -> bool:
    """Looks again at some of the sent mail whose record or parent has arrived. Returns whether there was any."""
    with autocommit(book.ledger.engine) as connection:
        if not connection.scalar(select(exists().where(waiting.c.due))):
            return False
    with book.ledger.transaction() as transaction:
        lock(transaction.connection, Lock.RECORDS)
        due = select(waiting.c.mail).where(waiting.c.due).order_by(waiting.c.recorded_at).limit(PER_TRANSACTION)
        for stored in transaction.connection.scalars(due).all():
            _settle(transaction, book.shapes, codec.load(Outgoing, stored))
    return True


def _settle(transaction: Transaction, shapes: index.ShapeCache, mail: Outgoing) -> bool:
    connection = transaction.connection
    known = connection.execute(select(sent_mails).where(sent_mails.c.message_id == mail.message_id)).first()
    # What a table or the API has said of it stands.
    found = known.record_id if known else _find_record(connection, shapes, mail)
    if isinstance(found, _Unmatched):
        state = {"reason": found.reason, "keys": [*found.keys, rematch.mail_key(mail.message_id)], "due": False}
        statement = insert(waiting).values(message_id=mail.message_id, mail=codec.dump(mail), **state)
        connection.execute(statement.on_conflict_do_update(index_elements=["message_id"], set_=state))
        return False
    connection.execute(delete(waiting).where(waiting.c.message_id == mail.message_id))
    reminds = _confirm_reminder(connection, mail, found)
    if not known or (mail.thread_id and not known.thread_id):
        _record(transaction, mail, found, reminds)
    if known and not known.subject and known.recipients:
        connection.execute(update(sent_mails).filter_by(message_id=mail.message_id).values(subject=mail.subject))
    return known is not None


def _confirm_reminder(connection: Connection, mail: Outgoing, record_id: int) -> str | None:
    """If it is a reminder of which we did not know that it went: the mail that it follows up."""
    unsettled = select(reminders).filter_by(record_id=record_id).where(reminders.c.state != ReminderState.SENT.value)
    for reminder in connection.execute(unsettled.with_for_update()).all():
        # A mail program gives a draft a new id.
        is_taken = (
            reminder.state == ReminderState.TAKEN
            and mail.subject == reminder.subject
            and not {each.lower() for each in reminder.recipients}.isdisjoint((mail.recipients or "").split(";"))
            and (mail.sent_at or reminder.sent_at) > reminder.sent_at - CLOCKS_DIFFER
        )
        if is_taken or mail.message_id == reminder.message_id:
            gone = {
                "state": ReminderState.SENT.value,
                "remark": "It is in the Sent folder.",
                "sent_at": mail.sent_at or func.now(),
            }
            connection.execute(update(reminders).filter_by(id=reminder.id).values(**gone, version=reminder.version + 1))
            reminds = select(sent_mails.c.reminds).filter_by(message_id=reminder.message_id)
            return connection.scalar(reminds) or mail.message_id
    return None


def _record(transaction: Transaction, mail: Outgoing, record_id: int, reminds: str | None) -> None:
    connection = transaction.connection
    statement = insert(sent_mails).values(
        message_id=mail.message_id,
        record_id=record_id,
        template=mail.template,
        recipients=mail.recipients,
        thread_id=mail.thread_id,
        sent_at=mail.sent_at,
        subject=mail.subject,
        reminds=reminds,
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
