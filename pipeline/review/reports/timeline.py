"""A record's mail, documents and actions in order of time, with what has come of each mail of ours."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection, exists, select

from handlers.kit import Handler
from models.base import AnyRow
from models.decisions import classifications, decisions, events, learnt_aliases
from models.items import DATED, documents, items, messages
from models.records import records, sent_mails
from models.review import verdicts
from models.states import DecisionState, DocumentState
from pipeline.core.database import among
from pipeline.decisions.delivery.events import WITHDRAWN
from pipeline.decisions.history import is_on
from pipeline.item.parties import Party
from pipeline.records.anchoring.family import Families
from pipeline.records.anchoring.learnt import PROPOSED
from pipeline.review.book.replies import replies_to
from pipeline.review.book.requests import Answer, Requests
from pipeline.review.states import SETTLED, VerdictKind

PAGE = 200


@dataclass(frozen=True)
class Publication:
    event: AnyRow
    is_withdrawn: bool
    #: The event that took its place.
    correction: AnyRow | None

    @property
    def stands(self) -> bool:
        return not (self.is_withdrawn or self.correction)

    @property
    def moved_to(self) -> str | None:
        """The other record onto which it was corrected."""
        theirs: str | None = self.correction.anchor["reference"] if self.correction else None
        return theirs if theirs != self.event.anchor["reference"] else None


@dataclass(frozen=True)
class Moment:
    at: datetime
    #: One of the two is set.
    received: AnyRow | None = None
    sent: AnyRow | None = None
    documents: Sequence[AnyRow] = ()
    #: Those on this record and the ones under it.
    actions: Sequence[Publication] = ()
    answers: Sequence[Answer] = ()

    @property
    def awaited(self) -> list[Answer]:
        return [answer for answer in self.answers if answer.progress.is_open]


@dataclass(frozen=True)
class Timeline:
    record: AnyRow
    parent: AnyRow | None
    #: All below it, whose mail is shown too.
    descendants: Sequence[AnyRow]
    #: Newest first.
    moments: Sequence[Moment]
    #: The aliases that its published actions have taught.
    learnt: Sequence[str]


def timeline_of(connection: Connection, record_id: int, handlers: Mapping[str, Handler]) -> Timeline:
    top = select(records.c.id).filter_by(id=record_id).cte(recursive=True)
    family = top.union(select(records.c.id).join(top, records.c.parent_id == top.c.id))
    listed = select(records).where(records.c.id.in_(select(family.c.id))).order_by(records.c.id)
    members = {row.id: row for row in connection.execute(listed)}
    mails = _mails(connection, members)
    ids = [mail.id for mail in mails]
    files, actions = _files(connection, ids), _actions(connection, ids, members)
    moments = [Moment(mail.dated, mail, None, files[mail.id], actions[mail.id]) for mail in mails]
    sent = connection.execute(select(sent_mails).where(among(sent_mails.c.record_id, members))).all()
    parent = connection.execute(select(records).filter_by(id=members[record_id].parent_id)).first()
    parties = {each for row in (*members.values(), parent) if row for each in row.parties}
    received = replies_to(connection, members, Families.load(connection, members), lambda _: record_id)[record_id]
    requests = Requests(sent, received, handlers, [*map(Party.parse, parties)])
    moments += [Moment(requests.date_of(each), sent=each, answers=requests.answers_to(each)) for each in sent]
    record = members.pop(record_id)
    learnt = connection.scalars(
        select(learnt_aliases.c.spelling)
        .where(learnt_aliases.c.event_id != PROPOSED)
        .filter_by(record_id=record_id)
        .distinct()
    ).all()
    moments.sort(key=lambda moment: moment.at, reverse=True)
    return Timeline(record, parent, list(members.values()), moments, sorted(learnt))


def _mails(connection: Connection, members: Mapping[int, AnyRow]) -> Sequence[AnyRow]:
    anchored = select(classifications.c.item_id).where(among(classifications.c.record_id, members))
    about = anchored.union(select(decisions.c.item_id).where(is_on(members)))
    handled = exists().where(verdicts.c.item_id == items.c.id, SETTLED, verdicts.c.kind == VerdictKind.HANDLED.value)
    return connection.execute(
        select(*items.c["id", "subject", "filename", "sender", "received_at", "state", "disposition", "category"])
        .add_columns(DATED, handled.label("is_handled"))
        .select_from(items.join(messages))
        .where(items.c.id.in_(about))
        .order_by(items.c.received_at.desc())
    ).all()


def _files(connection: Connection, item_ids: Sequence[str]) -> dict[str, list[AnyRow]]:
    files = defaultdict(list)
    listed = select(documents.c.item_id, documents.c.filename, documents.c.typing["type"].astext.label("type"))
    wanted = listed.where(among(documents.c.item_id, item_ids), documents.c.state != DocumentState.IGNORED.value)
    for row in connection.execute(wanted.order_by(documents.c.position)):
        files[row.item_id].append(row)
    return files


def _actions(
    connection: Connection, item_ids: Sequence[str], members: Mapping[int, AnyRow]
) -> dict[str, list[Publication]]:
    decided = select(events, decisions.c.state).join_from(events, decisions, decisions.c.event_id == events.c.id)
    own = decided.where(among(events.c.item_id, item_ids), is_on(members))
    rows = connection.execute(own.order_by(events.c.sequence)).all()
    later = select(events).where(among(events.c.supersedes, [row.id for row in rows]), events.c.name != WITHDRAWN)
    corrections = {row.supersedes: row for row in connection.execute(later)}
    actions = defaultdict(list)
    for row in rows:
        actions[row.item_id].append(Publication(row, row.state == DecisionState.WITHDRAWN, corrections.get(row.id)))
    return actions
