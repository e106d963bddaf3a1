"""A record's standing events, as a handler's check sees them."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from functools import partial
from types import MappingProxyType
from typing import Any, NamedTuple

from sqlalchemy import (
    ARRAY,
    BigInteger,
    ColumnElement,
    Connection,
    Table,
    any_,
    bindparam,
    exists,
    func,
    literal,
    select,
)

from handlers import kit
from models.base import AnyRow
from models.bills import bills
from models.decisions import decisions, events
from models.records import records
from models.states import DecisionState
from pipeline.core.database import among, any_of
from pipeline.decisions.keyed import key_in
from pipeline.records.anchoring.family import Families

_TOP = select(records.c.id).where(records.c.id == bindparam("record")).cte(recursive=True)
_BELOW = select(_TOP.union(select(records.c.id).join(_TOP, records.c.parent_id == _TOP.c.id)))
_TREE = func.array(_BELOW.scalar_subquery())


def _is_in_tree(table: Table) -> ColumnElement[bool]:
    return (table.c.record_id == any_(_TREE)) | table.c.shared_with.bool_op("&&")(_TREE)


_LATER = events.alias("later")
_PUBLISHED = (
    select(
        *decisions.c["event_id", "earlier_event_id", "name", "state", "payload", "record_id", "author", "decided_at"],
        func.coalesce(decisions.c.written_at, decisions.c.decided_at).label("written_at"),
        decisions.c.shared_with,
        events.c.documents,
        exists().where(_LATER.c.supersedes == decisions.c.event_id).label("is_superseded"),
    )
    .select_from(decisions.outerjoin(events, events.c.id == decisions.c.event_id))
    .where(decisions.c.event_id.is_not(None), _is_in_tree(decisions))
    .order_by(decisions.c.id)
)
_CLAIMED = select(bills).where(bills.c.charged_to.is_not(None), _is_in_tree(bills))
_TAKEN = select(*bills.c["action", "number", "event_id"]).where(any_of(bills.c.number))


class View(NamedTuple):
    """An action as one of its records sees it, and that record's line."""

    event: kit.Event
    line: Sequence[int]


def views_of(
    name: str,
    payload: Mapping[str, Any],
    record_ids: Sequence[int],
    families: Families,
    *,
    author: str | None,
    written_at: datetime,
    documents: Sequence[Mapping[str, Any]],
    key: AnyRow | None = None,
) -> list[View]:
    """Its anchor comes first. `documents` are as an event has them, and its `key` tells of an author who is purged."""
    shared = tuple(map(families.view, record_ids)) if len(record_ids) > 1 else ()
    event = partial(kit.Event, name, _read_only(payload), documents=tuple(map(_document, documents)), records=shared)
    writer = author or (key and (key.issuer if "@" in key.issuer else f"someone@{key.issuer}")) or None
    views = []
    for record_id in record_ids:
        line, roles = families.line(record_id), families.standing(record_id, writer).roles
        party_to = (key and record_id == record_ids[0] and key.party_to) or families.party_to(record_id, author)
        above = tuple(families.view(each) for each in line if each in (record_id, *party_to))
        views.append(View(event(above[0], written_at.date(), author, party_to=above, roles=roles), line))
    return views


def is_on(record_ids: Iterable[int]) -> ColumnElement[bool]:
    """Whether a decision is anchored to one of these, or shared with one."""
    ids = list(record_ids)
    return among(decisions.c.record_id, ids) | decisions.c.shared_with.bool_op("&&")(literal(ids, ARRAY(BigInteger)))


def standing(connection: Connection, record_id: int, specs: Mapping[str, kit.ActionSpec]) -> dict[str, kit.Event]:
    """Those of a record and of the records below it, by id, in the order of publishing.

    A business key outlives its mail and its event, and then stands in for them.
    """
    claimed = {row.event_id: row for row in connection.execute(_CLAIMED, {"record": record_id})}
    published = _not_taken_back(connection, connection.execute(_PUBLISHED, {"record": record_id}).all(), claimed, specs)
    families = Families.load(
        connection, [one for row in (*claimed.values(), *published.values()) for one in records_of(row)]
    )
    dated = {key: row.claimed_at for key, row in claimed.items()} | {
        key: row.decided_at for key, row in published.items()
    }
    found = {}
    for event_id in sorted(dated, key=dated.__getitem__):
        row, key = published.get(event_id), claimed.get(event_id)
        name, on = (row.name, records_of(row)) if row else (claimed[event_id].action, records_of(claimed[event_id]))
        views = views_of(
            name,
            (row and row.payload) or (_payload_left(key, specs.get(name)) if key else {}),
            on,
            families,
            author=row.author if row else None,
            written_at=row.written_at if row else dated[event_id],
            documents=(row and row.documents) or (_documents_left(key) if key else []),
            key=key,
        )
        found[event_id] = next((view for view in views if record_id in view.line), views[0]).event
    return found


def records_of(row: AnyRow) -> list[int]:
    return [row.record_id, *(row.shared_with or ())]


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


def remains_of(key: AnyRow, spec: kit.ActionSpec | None) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    """What a business key still tells of its event's payload and documents."""
    return _payload_left(key, spec), _documents_left(key)


def _payload_left(key: AnyRow, spec: kit.ActionSpec | None) -> dict[str, Any]:
    names = spec.key if spec else ()
    values: dict[str, Any] = dict(zip(names, (key.written or key.number).split(" / ", len(names) - 1), strict=False))
    sums = {"total": key.total, "amount_due": None if key.amount_due == key.total else key.amount_due}
    values |= {name: f"{value:f}" for name, value in sums.items() if value is not None}
    values |= {spec.shares: list(map(dict, key.shares))} if spec and key.shares else {}
    return values | {name: value for name in ("currency", "due_date") if (value := getattr(key, name))}


def _documents_left(key: AnyRow) -> list[dict[str, Any]]:
    fields = {name: f"{value:f}" for name in ("prepaid", "net") if (value := getattr(key, name))}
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
