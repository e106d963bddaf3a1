"""A record's mail, documents and actions in order of time, with our requests that have no answer yet."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection, select

from handlers.kit import Handler
from models.base import AnyRow
from models.decisions import classifications, decisions, events
from models.items import documents, items, messages
from models.records import record_keys, records, sent_mails
from models.states import Disposition, DocumentState
from pipeline.database import among
from pipeline.records.keys import key_of

MOST_MAILS = 500


@dataclass(frozen=True)
class Moment:
    at: datetime
    #: One of the two is set.
    received: AnyRow | None = None
    sent: AnyRow | None = None
    documents: Sequence[AnyRow] = ()
    events: Sequence[AnyRow] = ()
    is_unanswered: bool = False


@dataclass(frozen=True)
class Timeline:
    record: AnyRow
    parent: AnyRow | None
    #: All below it, whose mail is shown too.
    descendants: Sequence[AnyRow]
    #: Newest first.
    moments: Sequence[Moment]


def find_records(connection: Connection, typed: str, limit: int = 100) -> Sequence[AnyRow]:
    """Those whose reference or alias has the typed text in it. With none, the latest."""
    chosen = select(records)
    if key := key_of(typed[:200]):
        chosen = chosen.where(
            records.c.id.in_(select(record_keys.c.record_id).where(record_keys.c.key.contains(key, autoescape=True)))
        )
    return connection.execute(chosen.order_by(records.c.updated_at.desc(), records.c.id).limit(limit)).all()


def timeline_of(connection: Connection, record_id: int, handlers: Mapping[str, Handler]) -> Timeline:
    top = select(records.c.id).filter_by(id=record_id).cte(recursive=True)
    family = top.union(select(records.c.id).join(top, records.c.parent_id == top.c.id))
    members = {
        row.id: row
        for row in connection.execute(
            select(records).where(records.c.id.in_(select(family.c.id))).order_by(records.c.id)
        )
    }
    about = [select(table.c.item_id).where(among(table.c.record_id, members)) for table in (classifications, decisions)]
    mails = connection.execute(
        select(*items.c["id", "subject", "filename", "sender", "received_at", "state", "disposition", "category"])
        .add_columns(messages.c.automatic, classifications.c.record_id)
        .add_columns(*(messages.c.message[name].label(name) for name in ("in_reply_to", "references")))
        .select_from(items.join(messages).outerjoin(classifications))
        .where(items.c.id.in_(about[0].union(about[1])))
        .order_by(items.c.received_at.desc())
        .limit(MOST_MAILS)
    ).all()
    ids = [mail.id for mail in mails]
    files = defaultdict(list)
    published: dict[str, list[AnyRow]] = defaultdict(list)
    listed = select(documents.c.item_id, documents.c.filename, documents.c.typing["type"].astext.label("type"))
    for row in connection.execute(
        listed.where(among(documents.c.item_id, ids), documents.c.state != DocumentState.IGNORED.value)
    ):
        files[row.item_id].append(row)
    references = {row.reference for row in members.values()}
    for row in connection.execute(select(events).where(among(events.c.item_id, ids)).order_by(events.c.sequence)):
        if row.anchor["reference"] in references:
            published[row.item_id].append(row)
    moments = [Moment(mail.received_at, mail, None, files[mail.id], published[mail.id]) for mail in mails]
    expects = {template: handler.category for handler in handlers.values() for template in handler.templates}
    for sent in connection.execute(select(sent_mails).where(among(sent_mails.c.record_id, members))):
        is_answered = any(_answers(mail, sent, expects.get(sent.template)) for mail in mails)
        moments.append(Moment(sent.recorded_at, sent=sent, is_unanswered=bool(sent.template) and not is_answered))
    record = members.pop(record_id)
    parent = connection.execute(select(records).filter_by(id=record.parent_id)).first()
    return Timeline(record, parent, list(members.values()), sorted(moments, key=lambda moment: moment.at, reverse=True))


def _answers(mail: AnyRow, sent: AnyRow, category: str | None) -> bool:
    """An out-of-office, a "will answer later" and next month's invoice are all replies, and none is the answer."""
    is_reply = sent.message_id in (mail.in_reply_to, *(mail.references or ())) and not mail.automatic
    if category is None:
        return is_reply
    is_later = mail.record_id == sent.record_id and mail.received_at >= sent.recorded_at
    return bool((is_reply or is_later) and mail.category == category and mail.disposition == Disposition.ACTIONED)
