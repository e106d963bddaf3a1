"""Keeps a purged mail that arrives again from leaving anything behind."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, select

from models.items import items
from pipeline.core.blobs import BlobStore, loose
from pipeline.core.database import among


def worth_keeping(connection: Connection, blobs: BlobStore, receipts: Sequence[dict[str, Any]]) -> list[dict[str, Any]]:
    """The receipts of items that are not purged, with their blobs secured."""
    known = select(items.c.id, items.c.purged_at).where(among(items.c.id, {each["item_id"] for each in receipts}))
    locked = known.order_by(items.c.id).with_for_update(read=True, key_share=True)
    purged = {row.id for row in connection.execute(locked) if row.purged_at}
    kept = [each for each in receipts if each["item_id"] not in purged]
    loose.secure(connection, blobs, {each["blob"] for each in kept})
    loose.loosen(connection, (each["blob"] for each in receipts if each["item_id"] in purged))
    return kept
