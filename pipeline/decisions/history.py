"""A record's standing events, as a handler's check sees them."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from types import MappingProxyType
from typing import Any

from sqlalchemy import Connection, bindparam, exists, func, select

from handlers import kit
from models.base import AnyRow
from models.bills import bills
from models.decisions import decisions, events
from models.records import records
from models.states import DecisionState
from pipeline.core.database import any_of
from pipeline.decisions.keyed import key_in
from pipeline.records.anchoring.family import Families

_TOP = select(records.c.id).where(records.c.id == bindparam("record")).cte(recursive=True)
_TREE = select(_TOP.union(select(records.c.id).join(_TOP, records.c.parent_id == _TOP.c.id)))
_LATER = events.alias("later")
_PUBLISHED = (
    select(
        *decisions.c["event_id", "earlier_event_id", "name", "state", "payload", "record_id", "author", "decided_at"],
        func.coalesce(decisions.c.written_at, decisions.c.decided_at).label("written_at"),
        events.c.documents,
        exists().where(_LATER.c.supersedes == decisions.c.event_id).label("is_superseded"),
    )
    .select_from(decisions.outerjoin(events, events.c.id == decisions.c.event_id))
    .where(decisions.c.event_id.is_not(None), decisions.c.record_id.in_(_TREE))
    .order_by(decisions.c.id)
)
_CLAIMED = select(bills).where(bills.c.charged_to.is_not(None), bills.c.record_id.in_(_TREE))
_TAKEN = select(*bills.c["action", "number", "event_id"]).where(any_of(bills.c.number))


def event_of(
    name: str,
    payload: Mapping[str, Any],
    record_id: int,
    families: Families,
    *,
    author: str | None,
    written_at: datetime,
    documents: Sequence[Mapping[str, Any]],
    party_to: Sequence[int] | None = None,
) -> kit.Event:
    """`documents` are as an event has them."""
    party_to = party_to or families.party_to(record_id, author)
    return kit.Event(
        name=name,
        payload=_read_only(payload),
        record=families.view(record_id),
        sent_on=written_at.date(),
        sender=author,
        documents=tuple(map(_document, documents)),
        party_to=tuple(families.view(each) for each in families.line(record_id) if each in (record_id, *party_to)),
    )


def standing(connection: Connection, record_id: int, specs: Mapping[str, kit.ActionSpec]) -> dict[str, kit.Event]:
    """Those of a record and of the records below it, by id, in the order of publishing.

    A business key outlives its mail and its event, and then stands in for them.
    """
    claimed = {row.event_id: row for row in connection.execute(_CLAIMED, {"record": record_id})}
    published = _not_taken_back(connection, connection.execute(_PUBLISHED, {"record": record_id}).all(), claimed, specs)
    families = Families.load(connection, [row.record_id for row in (*claimed.values(), *published.values())])
    dated = {key: row.claimed_at for key, row in claimed.items()} | {
        key: row.decided_at for key, row in published.items()
    }
    found = {}
    for event_id in sorted(dated, key=dated.__getitem__):
        row, key = published.get(event_id), claimed.get(event_id)
        name, on = (row.name, row.record_id) if row else (claimed[event_id].action, claimed[event_id].record_id)
        found[event_id] = event_of(
            name,
            (row and row.payload) or (_payload_left(key, specs.get(name)) if key else {}),
            on,
            families,
            author=row.author if row else None,
            written_at=row.written_at if row else dated[event_id],
            documents=(row and row.documents) or (_documents_left(key) if key else []),
            party_to=key.party_to if key else None,
        )
    return found


def _not_taken_back(
    connection: Connection, rows: Sequence[AnyRow], claimed: Mapping[str, AnyRow], specs: Mapping[str, kit.ActionSpec]
) -> dict[str, AnyRow]:
    """The event of a correction may be gone. Its decision still tells of it, or else the key that it took over."""
    corrected = {row.earlier_event_id for row in rows}
    rows = [row for row in rows if row.state == DecisionState.PUBLISHED and not row.is_superseded]
    found = {row.event_id: row for row in rows if row.event_id not in corrected}
    unclaimed = {
        event_id: (row.name, key_in(row.payload, spec))
        for event_id, row in found.items()
        if event_id not in claimed and (spec := specs.get(row.name)) and spec.key
    }
    numbers = [number for _, number in unclaimed.values()]
    holders = connection.execute(_TAKEN, {"ids": numbers}).all() if numbers else []
    taken, holding = {(row.action, row.number) for row in holders}, {row.event_id for row in holders}
    return {key: row for key, row in found.items() if key in holding or unclaimed.get(key) not in taken}


def _payload_left(key: AnyRow, spec: kit.ActionSpec | None) -> dict[str, str]:
    names = spec.key if spec else ()
    values = dict(zip(names, (key.written or key.number).split(" / ", len(names) - 1), strict=False))
    sums = {"total": key.total, "amount_due": None if key.amount_due == key.total else key.amount_due}
    values |= {name: f"{value:f}" for name, value in sums.items() if value is not None}
    return values | {name: value for name in ("currency", "due_date") if (value := getattr(key, name))}


def _documents_left(key: AnyRow) -> list[dict[str, Any]]:
    fields = {"prepaid": f"{key.prepaid:f}"} if key.prepaid else {}
    return [{"id": "", "filename": None, "media_type": None, "type": None, "fields": fields}] if fields else []


def _document(sent: Mapping[str, Any]) -> kit.Document:
    fields = dict(sent["fields"])
    lines = _read_only(fields.pop("lines", []))
    media_type = sent["media_type"] or "application/octet-stream"
    type, notice = sent.get("form") or sent["type"], bool(sent.get("form"))
    return kit.Document(
        sent["id"], sent["filename"], media_type, type=type, fields=_read_only(fields), lines=lines, notice=notice
    )


def _read_only(value: Any) -> Any:
    if isinstance(value, Mapping):
        return MappingProxyType({name: _read_only(each) for name, each in value.items()})
    return tuple(map(_read_only, value)) if isinstance(value, list | tuple) else value
