"""An item's result, as `run`, `export` and the API give it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from sqlalchemy import Connection, Select, select, tuple_

from models.base import AnyRow
from models.decisions import classifications, decisions, events
from models.items import documents, items, messages, receipts
from models.records import records
from models.review import verdicts
from models.states import DecisionState
from pipeline.core.database import among
from pipeline.core.errors import SetupError
from pipeline.item import codec
from pipeline.item.dossier import fields_and_lines
from pipeline.item.fields import Reading
from pipeline.review.states import AGREED, VerdictKind, VerdictState, stands

Json = dict[str, Any]
PAGE = 500
SHORTEST_PREFIX = 4

_SOURCE = select(receipts.c.source).where(receipts.c.item_id == items.c.id).order_by(receipts.c.id).limit(1)
_ITEMS = select(
    items,
    _SOURCE.scalar_subquery().label("source"),
    *messages.c["automatic", "authentication"],
    *records.c["kind", "reference"],
    classifications.c.anchoring["anchor"]["method"].astext.label("anchor_method"),
).select_from(items.outerjoin(messages).outerjoin(classifications).outerjoin(records))
_CORRECTION = select(events.c.id).where(events.c.supersedes == decisions.c.event_id).limit(1)
_DECISIONS = (
    select(decisions, _CORRECTION.scalar_subquery().label("superseded_by"), *records.c["kind", "reference"])
    .select_from(decisions.outerjoin(records))
    .order_by(decisions.c.confidence.desc(), decisions.c.id)
)
_DOCUMENTS = select(*(column for column in documents.c if column.name != "content")).order_by(documents.c.position)
_REVIEWS = (
    select(*verdicts.c["item_id", "decided_by", "decided_at", "kind", "bulk"], AGREED)
    .where(stands(VerdictState.APPLIED))
    .order_by(verdicts.c.id)
)


def find_item(connection: Connection, prefix: str) -> str:
    """The id of the one item whose id starts so."""
    start = prefix.strip().lower()
    found: Sequence[str] = ()
    if len(start) >= SHORTEST_PREFIX and start.isascii() and start.isalnum():
        following = select(items.c.id).where(items.c.id >= start).order_by(items.c.id).limit(2)
        found = [item_id for item_id in connection.scalars(following) if item_id.startswith(start)]
    if len(found) != 1:
        raise SetupError(
            f"several items have an id that starts with {prefix}" if found else f"no item has the id {prefix}"
        )
    return found[0]


def all_results(connection: Connection) -> Iterator[Json]:
    """In order of arrival."""
    order = (items.c.received_at, items.c.id)
    page = select(*order).order_by(*order).limit(PAGE)
    rows = connection.execute(page).all()
    while rows:
        yield from results_of(connection, [row.id for row in rows])
        rows = connection.execute(page.where(tuple_(*order) > tuple_(*rows[-1]))).all()


def results_of(connection: Connection, item_ids: Sequence[str]) -> Iterator[Json]:
    for start in range(0, len(item_ids), PAGE):
        ids = item_ids[start : start + PAGE]
        found = {row.id: row for row in connection.execute(_ITEMS.where(among(items.c.id, ids)))}
        decided = _by_item(connection, _DECISIONS.where(among(decisions.c.item_id, ids)))
        files = _by_item(connection, _DOCUMENTS.where(among(documents.c.item_id, ids)))
        reviews = _by_item(connection, _REVIEWS.where(among(verdicts.c.item_id, ids)))
        yield from (_result(found[each], decided[each], files[each], reviews[each]) for each in ids if each in found)


def _by_item(connection: Connection, statement: Select[Any]) -> dict[str, list[AnyRow]]:
    grouped = defaultdict(list)
    for row in connection.execute(statement):
        grouped[row.item_id].append(row)
    return grouped


def _result(item: AnyRow, decided: Sequence[AnyRow], files: Sequence[AnyRow], reviews: Sequence[AnyRow]) -> Json:
    anchored = [row for row in decided if row.reference and row.state != DecisionState.ISOLATED]
    is_one = len({row.reference for row in anchored}) <= 1
    published = sorted((row for row in decided if row.state == DecisionState.PUBLISHED), key=lambda row: row.id)
    people = [row.decided_by for row in decided if row.state == DecisionState.WITHDRAWN]
    people += [row.decided_by for row in reviews if VerdictKind(row.kind).settles]
    return {
        "id": item.id,
        "source": item.source,
        "duplicate": False,
        "sent_at": item.sent_at and item.sent_at.isoformat(timespec="seconds"),
        "received_at": item.received_at.isoformat(timespec="seconds"),
        "subject": item.subject,
        "from": item.sender,
        "automatic": item.automatic,
        "authentication": item.authentication,
        "state": item.state,
        "disposition": item.disposition,
        "reason": item.reason,
        "anchor": _anchor(anchored[0] if anchored else item) if is_one else None,
        "category": item.category,
        "confidence": item.confidence,
        "band": item.band,
        "actions": [_published(row) for row in published],
        "proposed": [{**_action(row), "holds": row.holds} for row in decided if row.state == DecisionState.PROPOSED],
        "documents": [_document(row) for row in files],
        "decided_by": people[-1] if people else None,
        "reviews": [_review(row) for row in reviews],
    }


def _review(row: AnyRow) -> Json:
    at = row.decided_at.isoformat(timespec="seconds")
    return {
        "by": row.decided_by,
        "at": at,
        "kind": row.kind,
        "bulk": row.bulk,
        "agreed": None if row.bulk else row.agreed,
    }


def _anchor(row: AnyRow) -> Json | None:
    return {"kind": row.kind, "reference": row.reference, "method": row.anchor_method} if row.reference else None


def _action(row: AnyRow) -> Json:
    return {"name": row.name, "payload": row.payload, "anchor": _anchor(row), "confidence": row.confidence}


def _published(row: AnyRow) -> Json:
    return {"id": row.event_id, **_action(row), "decided_by": row.decided_by, "superseded_by": row.superseded_by}


def _document(row: AnyRow) -> Json:
    malware = next((finding["verdict"] for finding in row.findings if finding["control"] == "malware"), None)
    return {
        "processing_key": row.id,
        "filename": row.filename,
        "sha256": row.sha256,
        "media_type": row.media_type,
        "pages": row.pages,
        "state": row.state,
        "reason": row.reason,
        "malware": malware,
        "sensitive": row.sensitive,
        "type": row.typing and row.typing["type"],
        "form": row.typing and row.typing.get("form"),
        "fields": fields_and_lines(row.reading and codec.load(Reading, row.reading)),
    }
