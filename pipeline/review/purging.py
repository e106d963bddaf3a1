"""Deletes discarded items once they can no longer be restored."""

from datetime import UTC, datetime, timedelta

from sqlalchemy import delete, exists, func, select, union

from models.items import documents, items, receipts
from models.review import verdicts
from pipeline import progress
from pipeline.accounts import audit
from pipeline.database import among
from pipeline.review.states import Kind, Standing, stands
from pipeline.runtime import Runtime
from pipeline.triage.tasks import DISCARD_LASTS

PAGE = 500
#: Intake stores a file before it commits the row that names it, so a file that was just stored again stays.
GRACE = timedelta(days=1)

_OWNERS = ((items.c.id, items.c.blob), (receipts.c.item_id, receipts.c.blob), (documents.c.item_id, documents.c.sha256))
_LATER = verdicts.alias()
_EXPIRED = select(verdicts.c.item_id).where(
    stands(Standing.APPLIED),
    verdicts.c.kind == Kind.DISCARD.value,
    verdicts.c.decided_at < func.now() - DISCARD_LASTS,
    ~exists().where(
        _LATER.c.item_id == verdicts.c.item_id,
        _LATER.c.id > verdicts.c.id,
        _LATER.c.state.in_([Standing.PENDING, Standing.APPLIED]),
    ),
)


def purge_discards(runtime: Runtime) -> int:
    with runtime.engine.begin() as connection:
        locked = progress.lock_items(connection, items.c.id.in_(_EXPIRED.limit(PAGE)))
        # Asked again, because one may have been restored while we waited for its lock.
        due = connection.scalars(_EXPIRED.where(among(verdicts.c.item_id, locked))).all()
        if not due:
            return 0
        digests = set(connection.scalars(union(*(select(blob).where(among(owner, due)) for owner, blob in _OWNERS))))
        connection.execute(delete(items).where(among(items.c.id, due)))
        for item_id in due:
            audit.record(connection, audit.SYSTEM, "item.purged", item_id)
        digests -= set(connection.scalars(union(*(select(blob).where(among(blob, digests)) for _, blob in _OWNERS))))
    for digest in digests:
        runtime.blobs.delete(digest, stored_before=datetime.now(UTC) - GRACE)
    return len(due)
