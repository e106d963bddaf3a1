"""Removes the loose blobs that nothing refers to. `loose` has the writers' half of the agreement."""

import time
from collections.abc import Collection, Iterator
from datetime import UTC, datetime, timedelta
from itertools import islice

from sqlalchemy import Connection, Engine, delete, func, select, text, union, update

from models.care import loose_blobs
from pipeline.admin.care.inventory import BLOB_COLUMNS
from pipeline.core.blobs import BlobStore, loose
from pipeline.core.database import Lock, among, autocommit

BATCH = 500
#: For how long a writer that stalled between storing a blob and committing is still warned.
WARNING_LASTS = timedelta(days=30)
#: A younger blob with no reference is probably about to get one.
ORPHAN_AGE = timedelta(hours=1)
#: For how long a collector that stalls in a deletion keeps out the writers of the same bytes.
LONGEST_STALL = timedelta(hours=1)

_WAITING = select(loose_blobs.c.digest).where(loose_blobs.c.removed_at.is_(None))
_MY_TURN = select(func.pg_try_advisory_xact_lock(Lock.BLOBS.value, func.hashtext("")))
# Postgres soon ends a worker's stalled transaction. That would let new mail rely on a blob whose deletion is under way.
_KEEP_LOCKS = text(f"SET LOCAL idle_in_transaction_session_timeout = '{LONGEST_STALL.total_seconds():.0f}s'")
_READERS = text(
    "SELECT virtualtransaction FROM pg_locks WHERE relation = CAST('loose_blobs' AS regclass)"
    " AND database = (SELECT oid FROM pg_database WHERE datname = current_database()) AND pid <> pg_backend_pid()"
)


def collect(engine: Engine, blobs: BlobStore, *, seconds: float) -> int:
    """Deals with one batch, and says with how many blobs. It gives way to a backup, and to another collector.

    `seconds` bounds its wait for writers, and then its work.
    """
    with engine.begin() as connection:
        if not connection.scalar(_MY_TURN):
            return 0
        listed = connection.scalars(_WAITING.limit(BATCH)).all()
        if not listed or not _outwait_writers(connection, seconds):
            return 0
        free = _WAITING.where(among(loose_blobs.c.digest, listed)).with_for_update(skip_locked=True)
        locked = set(connection.scalars(free))
        used = referenced(connection, locked)
        done = connection.execute(delete(loose_blobs).where(among(loose_blobs.c.digest, used))).rowcount
        deadline = time.monotonic() + seconds
        if unused := locked - used:
            connection.execute(_KEEP_LOCKS)
        for digest in unused:
            blobs.delete(digest)
            connection.execute(update(loose_blobs).filter_by(digest=digest).values(removed_at=func.now()))
            done += 1
            if time.monotonic() > deadline:
                break
        return done


def collect_all(engine: Engine, blobs: BlobStore, *, seconds: float = 5) -> int:
    """Returns how many blobs still wait."""
    while collect(engine, blobs, seconds=seconds):
        pass
    with autocommit(engine) as connection:
        return connection.scalar(select(func.count()).select_from(_WAITING.subquery())) or 0


def forget_removed(connection: Connection) -> None:
    old = select(loose_blobs.c.digest).where(loose_blobs.c.removed_at < func.now() - WARNING_LASTS)
    chosen = old.limit(10 * BATCH).with_for_update(skip_locked=True)
    connection.execute(delete(loose_blobs).where(loose_blobs.c.digest.in_(chosen)))


def referenced(connection: Connection, digests: Collection[str]) -> set[str]:
    return set(connection.scalars(union(*(select(column).where(among(column, digests)) for column in BLOB_COLUMNS))))


def count_orphans(engine: Engine, blobs: BlobStore) -> int:
    return sum(map(len, _orphans(engine, blobs)))


def loosen_orphans(engine: Engine, blobs: BlobStore) -> int:
    """Returns how many it handed to `collect`. Files that were never finished are deleted at once."""
    total = 0
    for digests in _orphans(engine, blobs):
        with engine.begin() as connection:
            loose.loosen(connection, digests)
        total += len(digests)
    blobs.delete_drafts(datetime.now(UTC) - ORPHAN_AGE)
    return total


def _orphans(engine: Engine, blobs: BlobStore) -> Iterator[set[str]]:
    """Blobs that no row names, in batches. A process that dies between storing and committing leaves one."""
    before = datetime.now(UTC) - ORPHAN_AGE
    old = (blob.digest for blob in blobs.listing() if blob.stored_at < before)
    while digests := set(islice(old, 20 * BATCH)):
        with autocommit(engine) as connection:
            digests -= referenced(connection, digests)
        yield digests


def _outwait_writers(connection: Connection, seconds: float) -> bool:
    """A transaction that asked before a blob came loose was told no, and its reference is not visible until it ends."""
    deadline = time.monotonic() + seconds
    earlier = set(connection.scalars(_READERS))
    while earlier and time.monotonic() < deadline:
        time.sleep(0.02)
        earlier &= set(connection.scalars(_READERS))
    return not earlier
