"""The mail that may answer what we sent about some records."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence

from sqlalchemy import Connection, exists, select

from models.base import AnyRow
from models.care import purged_authors
from models.decisions import classifications, decisions
from models.items import items, messages
from models.review import verdicts
from models.states import DecisionState
from pipeline.core.database import among
from pipeline.decisions.history import is_on
from pipeline.records.anchoring.family import Families
from pipeline.review.book.news import believed
from pipeline.review.book.requests import Received
from pipeline.review.states import SETTLED, VerdictKind

_LATER = decisions.alias("later")
# An answer that a later mail brought up to date was an answer all the same.
_IS_TAKEN_BACK = exists().where(
    _LATER.c.earlier_event_id == decisions.c.event_id,
    _LATER.c.event_id.is_not(None),
    (_LATER.c.item_id == decisions.c.item_id) | (_LATER.c.record_id != decisions.c.record_id),
)
_IS_SAID = ((decisions.c.state == DecisionState.PUBLISHED.value) & ~_IS_TAKEN_BACK) | (
    (decisions.c.state == DecisionState.CLOSED.value) & decisions.c.earlier_event_id.is_not(None)
)
_IS_OFFERED = (decisions.c.state == DecisionState.PROPOSED.value) & ~decisions.c.is_runner_up
_DECIDED = select(
    *decisions.c["item_id", "record_id", "shared_with", "name", "author"], _IS_SAID.label("is_said")
).where(_IS_SAID | _IS_OFFERED)
_IS_HANDLED = exists().where(verdicts.c.item_id == items.c.id, SETTLED, verdicts.c.kind == VerdictKind.HANDLED.value)
_THREAD = ("in_reply_to", "references", "bounced_message_id")
_MAILS = (
    select(*items.c["id", "sender", "received_at", "state", "category"], messages.c.automatic, purged_authors.c.marks)
    .add_columns(believed(items.c.sent_at).label("dated"), _IS_HANDLED.label("is_handled"))
    .add_columns(*(messages.c.message[name].label(name) for name in _THREAD))
    .select_from(items.outerjoin(messages).outerjoin(purged_authors))
)


def replies_to(
    connection: Connection, record_ids: Collection[int], families: Families, top_of: Callable[[int], int]
) -> Mapping[int, Sequence[Received]]:
    """By the top record of each tree. A mail about several trees says to each only what it says of that one."""
    anchored = select(*classifications.c["item_id", "record_id"]).where(among(classifications.c.record_id, record_ids))
    places: dict[tuple[int, str], set[int]] = defaultdict(set)
    said: dict[tuple[int, str], list[AnyRow]] = defaultdict(list)
    for row in connection.execute(anchored):
        places[top_of(row.record_id), row.item_id].update(families.line(row.record_id))
    for row in connection.execute(_DECIDED.where(is_on(record_ids))):
        for record_id in filter(record_ids.__contains__, (row.record_id, *(row.shared_with or ()))):
            places[top_of(record_id), row.item_id].update(families.line(record_id))
            said[top_of(record_id), row.item_id].append(row)
    mails = {row.id: row for row in connection.execute(_MAILS.where(among(items.c.id, {key[1] for key in places})))}
    found = defaultdict(list)
    for (top, item_id), about in places.items():
        found[top].append(_received(mails[item_id], about, said[top, item_id]))
    return found


def _received(mail: AnyRow, about: Collection[int], decided: Sequence[AnyRow]) -> Received:
    ancestors = (mail.bounced_message_id, mail.in_reply_to, *reversed(mail.references or ()))
    return Received(
        id=mail.id,
        sender=next((each.author for each in decided if each.author), mail.sender or ""),
        dated=mail.dated,
        received_at=mail.received_at,
        state=mail.state,
        category=mail.category,
        automatic=mail.automatic,
        ancestors=[each for each in ancestors if each],
        record_ids=about,
        actions={each.name for each in decided if each.is_said},
        offers={each.name for each in decided if not each.is_said},
        is_handled=mail.is_handled,
        marks=mail.marks or (),
    )
