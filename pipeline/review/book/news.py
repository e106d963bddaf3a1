"""What has been published about some records, with the days for which each event stood."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime
from typing import Any

from sqlalchemy import ColumnElement, Connection, case, func, select, true

from handlers.kit import ActionSpec, Event
from models.bills import bills
from models.decisions import decisions, events
from models.items import documents, items, messages
from models.states import DecisionState
from pipeline.core.database import among
from pipeline.core.settings.attention import AttentionSettings
from pipeline.decisions.chronicle import FAR_AHEAD
from pipeline.decisions.history import is_on, remains_of, views_of
from pipeline.item import codec
from pipeline.records.anchoring.family import Families

_LONG_AGO = datetime(1990, 1, 1, tzinfo=UTC)


def believed(moment: ColumnElement[Any]) -> ColumnElement[datetime]:
    """A mail's own date, unless it has none or a wrong clock gave it. The query must join `items`."""
    return case((moment.between(_LONG_AGO, items.c.received_at + FAR_AHEAD), moment), else_=items.c.received_at)


_LATER = decisions.alias("later")
_CORRECTION = (
    select(_LATER.c.item_id, believed(_LATER.c.written_at).label("at"))
    .join_from(_LATER, items)
    .where(_LATER.c.earlier_event_id == decisions.c.event_id, _LATER.c.event_id.is_not(None))
    .correlate(decisions)
    .limit(1)
    .lateral()
)
_PUBLISHED = (
    select(*decisions.c["event_id", "item_id", "name", "payload", "record_id", "shared_with", "author"])
    .add_columns(events.c.documents)
    .add_columns(believed(decisions.c.written_at).label("at"), _CORRECTION.c.at.label("corrected_at"))
    .select_from(decisions.join(items).outerjoin(events, events.c.id == decisions.c.event_id))
    .outerjoin(_CORRECTION, true())
    .where(decisions.c.event_id.is_not(None), decisions.c.state == DecisionState.PUBLISHED.value)
    # What a person corrected in the same mail was never true. What a later mail corrected was, until then.
    .where(_CORRECTION.c.item_id.is_distinct_from(decisions.c.item_id))
)


@dataclass(frozen=True)
class News:
    event: Event
    record_id: int
    item_id: str
    #: The day on which a later mail corrected it.
    corrected_on: date | None
    #: Its place among all that were read together, by date. The records that share an event give it one place.
    place: int


def news_of(
    connection: Connection,
    record_ids: Collection[int],
    families: Families,
    specs: Mapping[str, ActionSpec],
    days: AttentionSettings,
) -> Mapping[int, Sequence[News]]:
    """By record, oldest first. Once a bill's mail or event is gone, its business key stands in for it."""
    rows = connection.execute(_PUBLISHED.where(is_on(record_ids)).order_by("at", decisions.c.id)).all()
    families.include(connection, *(each for row in rows for each in (row.record_id, *(row.shared_with or ()))))
    keys = {}
    if bare := {row.record_id for row in rows if not (row.author and row.documents is not None)}:
        claimed = select(bills).where(among(bills.c.record_id, bare), bills.c.charged_to.is_not(None))
        keys = {key.event_id: key for key in connection.execute(claimed)}
    found = defaultdict(list)
    for place, row in enumerate(rows):
        key, on = keys.get(row.event_id), [row.record_id, *(row.shared_with or ())]
        payload, papers = remains_of(key, specs.get(row.name)) if key else ({}, [])
        written = {"author": row.author, "written_at": row.at.astimezone(days.zone), "key": key}
        views = views_of(row.name, row.payload or payload, on, families, documents=row.documents or papers, **written)
        corrected_on = row.corrected_at and days.day_of(row.corrected_at)
        for record_id, view in zip(on, views, strict=True):
            found[record_id].append(News(view.event, record_id, row.item_id, corrected_on, place))
    return found


def text_of(connection: Connection, news: News) -> str:
    own = among(documents.c.id, [each.id for each in news.event.documents]) & documents.c.content.is_not(None)
    packed = select(func.array_agg(documents.c.content)).where(own).scalar_subquery()
    row = connection.execute(select(packed, messages.c.message["text"]).filter_by(item_id=news.item_id)).first()
    return "\n\n".join([*(codec.unpack(each).text for each in row[0] or ()), row[1] or ""]) if row else ""
