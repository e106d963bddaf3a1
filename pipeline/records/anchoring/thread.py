"""What a mail's thread says that it is about."""

from collections import defaultdict
from dataclasses import dataclass

from sqlalchemy import ColumnElement, Connection, exists, func, select

from models.base import AnyRow
from models.decisions import classifications
from models.items import items, receipts
from models.jobs import jobs
from models.records import records, sent_mails
from models.states import AnchorMethod, ItemState, JobState, Stage
from pipeline.core.database import among
from pipeline.item.anchors import Anchor, Anchoring
from pipeline.item.dossier import Dossier
from pipeline.records.anchoring.rematch import mail_key, thread_key

#: The most ancestors that are looked up: the nearest ones, and the mail that began the thread.
ANCESTORS = 50

_UNANCHORED_YET = (items.c.state == ItemState.PENDING.value) & (
    classifications.c.item_id.is_(None)
    | exists().where(
        jobs.c.item_id == items.c.id, jobs.c.stage == Stage.CLASSIFICATION.value, jobs.c.state != JobState.DONE.value
    )
)
_INBOUND = select(items.c.message_id, classifications.c.anchoring, _UNANCHORED_YET.label("pending")).outerjoin(
    classifications
)


@dataclass(frozen=True)
class Thread:
    anchor: Anchor | None = None
    template: str | None = None
    #: The record that the template's mail was about.
    template_record_id: int | None = None
    answers_template: bool = False
    #: A nearer ancestor is stored and has not been anchored yet.
    waiting: bool = False
    #: The nearer ancestors, which are unknown or have no anchor.
    unmatched: tuple[str, ...] = ()
    #: The ancestor that gave the anchor.
    link: str | None = None


def ancestors_of(dossier: Dossier) -> list[str]:
    """Nearest first."""
    message = dossier.message
    ids = [message.bounced_message_id, message.in_reply_to, *reversed(message.references)]
    distinct = [each for each in dict.fromkeys(ids) if each and each != message.message_id]
    return distinct if len(distinct) <= ANCESTORS else [*distinct[: ANCESTORS - 1], distinct[-1]]


def keys_of(dossier: Dossier) -> list[str]:
    """The keys by which later mail in its thread finds this one."""
    keys = [mail_key(dossier.message.message_id)] if dossier.message.message_id else []
    return [*keys, thread_key(dossier.thread_id)] if dossier.thread_id else keys


def follow(connection: Connection, dossier: Dossier) -> Thread:
    ancestors = ancestors_of(dossier)
    links = [mail_key(message_id) for message_id in ancestors]
    sent: dict[str, list[AnyRow]] = defaultdict(list)
    inbound: dict[str, list[AnyRow]] = defaultdict(list)
    if ancestors:
        for row in connection.execute(select(sent_mails).where(among(sent_mails.c.message_id, ancestors))):
            sent[mail_key(row.message_id)].append(row)
        for row in connection.execute(_INBOUND.where(among(items.c.message_id, ancestors))):
            inbound[mail_key(row.message_id)].append(row)
    if dossier.thread_id:
        links.append(link := thread_key(dossier.thread_id))
        ours = select(sent_mails).where(sent_mails.c.thread_id == dossier.thread_id)
        sent[link] += connection.execute(ours.order_by(sent_mails.c.recorded_at.desc()).limit(ANCESTORS))
        theirs = _INBOUND.where(_is_earlier_in_thread(dossier))
        inbound[link] += connection.execute(theirs.order_by(items.c.received_at.desc(), items.c.id).limit(ANCESTORS))

    if dossier.binding.kinds:
        _drop_other_kinds(connection, dossier, sent, inbound)
    anchor, waiting, unmatched = None, False, []
    for link in links:
        waiting = waiting or (not sent[link] and any(row.pending for row in inbound[link]))
        if anchor := _anchor_of(link, sent[link], inbound[link], dossier):
            break
        unmatched.append(link)
    first_sent = next((rows[0] for link in links if (rows := sent[link])), None)
    return Thread(
        anchor,
        template=first_sent.template if first_sent else None,
        template_record_id=first_sent.record_id if first_sent else None,
        answers_template=bool(anchor and first_sent and anchor.evidence == first_sent.message_id),
        waiting=waiting,
        unmatched=tuple(unmatched),
        link=links[len(unmatched)] if anchor else None,
    )


def _drop_other_kinds(connection: Connection, dossier: Dossier, *found: dict[str, list[AnyRow]]) -> None:
    """People start a new matter by replying to any mail of ours, from whichever mailbox."""

    def record_of(row: AnyRow) -> int | None:
        values = row._asdict()
        return values.get("record_id") or ((values.get("anchoring") or {}).get("anchor") or {}).get("record_id")

    ids = {record_of(row) for by_link in found for rows in by_link.values() for row in rows} - {None}
    kinds = connection.execute(select(records.c.id, records.c.kind).where(among(records.c.id, ids))) if ids else ()
    foreign = {record_id for record_id, kind in kinds if not dossier.binding.admits(kind)}
    for rows in (rows for by_link in found for rows in by_link.values()):
        rows[:] = [row for row in rows if record_of(row) not in foreign]


def _anchor_of(link: str, sent: list[AnyRow], inbound: list[AnyRow], dossier: Dossier) -> Anchor | None:
    if sent:
        message_id, message = sent[0].message_id, dossier.message
        methods = {message.in_reply_to: AnchorMethod.IN_REPLY_TO, message.bounced_message_id: AnchorMethod.BOUNCE}
        method = methods.get(message_id, AnchorMethod.THREAD)
        latest = Anchor(record_id=sent[0].record_id, method=method, evidence=message_id)
        # A provider may put mails in one thread for their subject alone.
        is_mixed = any(row.record_id != latest.record_id for row in sent)
        return latest.doubted("our mails in its thread are about several records") if is_mixed else latest
    anchors = [
        anchor for row in inbound if row.anchoring and (anchor := Anchoring.model_validate(row.anchoring).anchor)
    ]
    # Mails that share an id, and are about different records, say nothing of a reply to that id.
    if len({anchor.record_id for anchor in anchors}) != 1:
        return None
    doubt = "the earlier mail in its thread is in doubt" if all(anchor.doubt for anchor in anchors) else None
    return Anchor(
        record_id=anchors[0].record_id, method=AnchorMethod.THREAD, evidence=link.partition(":")[2], doubt=doubt
    )


def _is_earlier_in_thread(dossier: Dossier) -> ColumnElement[bool]:
    first_receipt = select(func.min(receipts.c.id)).where(receipts.c.item_id == dossier.id).scalar_subquery()
    earlier = select(receipts.c.item_id).where(receipts.c.thread_id == dossier.thread_id, receipts.c.id < first_receipt)
    return items.c.id.in_(earlier)
