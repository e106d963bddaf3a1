"""Checks the blob store, and that it is the one in which the database's mail lies."""

import secrets
import shutil
from collections.abc import Iterator

from sqlalchemy import select

from models.items import items
from ops.doctor.diagnosis import Diagnosis, Level
from pipeline.core.errors import Retryable
from workers.runtime import Runtime

LEAST_FREE_BYTES = 1024**3
#: So many of the newest items are looked for, and as many of the oldest.
SAMPLE = 20


def round_trip(runtime: Runtime) -> Iterator[Diagnosis]:
    blobs, settings = runtime.blobs, runtime.settings
    digest = blobs.put(b"postroom doctor " + secrets.token_bytes(16))
    try:
        blobs.get(digest)
        yield Diagnosis("storage", Level.OK, f"{blobs.place} can be written and read")
    finally:
        leftover = _tidy(runtime, digest)
    yield from leftover
    if not settings.storage.bucket:
        free = shutil.disk_usage(settings.storage.folder(settings.home)).free
        if free < LEAST_FREE_BYTES:
            yield Diagnosis(
                "disk", Level.WARN, f"{blobs.place} has {free // 1024**2} MB free. Once full, mail is refused"
            )


def _tidy(runtime: Runtime, digest: str) -> list[Diagnosis]:
    try:
        runtime.blobs.delete(digest)
        next(runtime.blobs.listing(), None)
    except Retryable as error:
        return [Diagnosis("retention", Level.WARN, f"old mail could not be removed: {error}")]
    return []


def holds_the_mail(runtime: Runtime) -> Iterator[Diagnosis]:
    # A purged item names no blob.
    sample = select(items.c.blob).where(items.c.blob != "").limit(SAMPLE)
    with runtime.reading() as connection:
        digests = {
            digest
            for order in (items.c.received_at.desc(), items.c.received_at.asc())
            for digest in connection.scalars(sample.order_by(order))
        }
    if missing := sum(not runtime.blobs.has(digest) for digest in digests):
        yield Diagnosis(
            "stored mail",
            Level.FAIL,
            f"{missing} of {len(digests)} items that were looked for are not in {runtime.blobs.place}."
            " Hosts that share a database must share a store: give each the same storage.url, and copy the old files",
        )
    elif digests:
        yield Diagnosis("stored mail", Level.OK, "the newest and the oldest items are in this store")
