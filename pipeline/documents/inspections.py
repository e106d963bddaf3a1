"""Stores what was found in a file: its documents, and the files inside it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy import Connection, bindparam, delete, func, select, update
from sqlalchemy.dialects.postgresql import insert

from models.base import AnyRow
from models.items import documents as table
from models.states import DocumentState
from pipeline.core.blobs import BlobStore
from pipeline.core.settings.validation import ValidationSettings
from pipeline.documents import adding
from pipeline.documents.declared import DocumentTypes
from pipeline.documents.doctypes import pages_of, split_pages
from pipeline.documents.limits import Expansion, over_limits
from pipeline.item import codec
from pipeline.item.findings import Finding, Inspection
from pipeline.ledger import progress
from pipeline.ledger.transaction import Transaction

_USED = select(func.count(), func.coalesce(func.sum(table.c.size), 0)).where(
    table.c.item_id == bindparam("item"),
    table.c.parent_id != bindparam("document"),
    table.c.pages.is_(None) | (table.c.pages[1] == 1),
)
_START = bindparam("start", type_=table.c.position.type)
_DROP_PARTS = delete(table).where(
    table.c.item_id == bindparam("item"), table.c.position[1 : func.cardinality(_START)] == _START
)
_SETTLE = update(table).where(table.c.id == bindparam("document"))


@dataclass(frozen=True)
class Inspected:
    row: AnyRow
    inspection: Inspection
    #: The columns of each document that the file holds, and the rows of the files inside it.
    parts: list[dict[str, Any]]
    children: list[dict[str, Any]]
    is_repeat: bool


def store(
    transaction: Transaction, inspected: Sequence[Inspected], *, blobs: BlobStore, limits: ValidationSettings
) -> None:
    connection, settled = transaction.connection, []
    for each in inspected:
        row, (first, *later) = each.row, each.parts
        if each.children and (excess := _excess(connection, row, each.inspection, limits)):
            first = _columns(stopped(each.inspection, excess))
        else:
            adding.add(transaction, blobs, each.children)
        if each.is_repeat:
            connection.execute(_DROP_PARTS, {"item": row.item_id, "start": [*row.position, 0]})
        if later:
            connection.execute(insert(table).on_conflict_do_nothing(), [_later_part(row, part) for part in later])
        settled.append({"document": row.id, **first})
    connection.execute(_SETTLE, settled)
    progress.classify_when_settled(transaction, *(each.row.item_id for each in inspected))


def _excess(connection: Connection, row: AnyRow, inspection: Inspection, limits: ValidationSettings) -> Finding | None:
    """An item's archives share one allowance, and another worker may have spent some of it meanwhile."""
    used, children = expansion_beside(connection, row), inspection.children
    total = Expansion(used.members + len(children), used.expanded_bytes + sum(len(child.data) for child in children))
    return over_limits(total, limits)


def expansion_beside(connection: Connection, row: AnyRow) -> Expansion:
    """What has come out of the item's archives, apart from this document's own files."""
    members, size = connection.execute(_USED, {"item": row.item_id, "document": row.id}).one()
    return Expansion(members, int(size))


def stopped(inspection: Inspection, finding: Finding) -> Inspection:
    return Inspection(
        DocumentState.QUARANTINED, inspection.media_type, (*inspection.findings, finding), finding.control
    )


def parts_of(inspection: Inspection, declared: DocumentTypes) -> list[dict[str, Any]]:
    """The columns of each document that the file holds: one, unless it is a scan of several."""
    content = inspection.content
    ranges = split_pages(content, declared) if content and len(content.pages) > 1 and not inspection.container else []
    if not content or len(ranges) < 2:
        return [_columns(inspection)]
    return [
        {**_columns(replace(inspection, content=pages_of(content, pages))), "pages": [pages.start + 1, pages.stop]}
        for pages in ranges
    ]


def _columns(inspection: Inspection) -> dict[str, Any]:
    return {
        "state": inspection.state.value,
        "reason": inspection.reason,
        "pages": None,
        "typing": None,
        "reading": None,
        "media_type": inspection.media_type,
        "findings": codec.dump(inspection.findings),
        "sensitive": list(inspection.sensitive),
        "container": inspection.container,
        "forward": codec.dump(inspection.forward),
        "content": inspection.content and codec.pack(inspection.content),
    }


def _later_part(row: AnyRow, columns: dict[str, Any]) -> dict[str, Any]:
    first, last = columns["pages"]
    label = f"page {first}" if first == last else f"pages {first}-{last}"
    path = f"{row.path}/p{first}"
    # The name is no path: in `INV/2026/0042.pdf` the slashes are part of a number.
    filename = re.sub(r"(\.\w{1,5})?$", rf" ({label})\1", row.filename or "document.pdf", count=1)
    return {
        **{column: row._mapping[column] for column in ("item_id", "parent_id", "sha256", "size", "declared_type")},
        **columns,
        "id": adding.processing_key(row.key, path, row.sha256),
        "path": path,
        "position": [*row.position, 0, first],
        "filename": filename,
    }
