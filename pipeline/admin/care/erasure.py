"""Erases one sender: their mail, the mail that passes it on, and their address where postroom noted it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlalchemy import Connection, Engine, Text, cast, func, select, text, union

from models.care import purged_authors
from models.items import documents, items, messages, receipts
from models.jobs import jobs
from models.states import JobState
from pipeline.admin.care import collector, purging, traces
from pipeline.admin.care.senders import Correspondent
from pipeline.core import audit
from pipeline.core.blobs import BlobStore
from pipeline.core.database import among
from pipeline.review.book import keeping

BATCH = 100
_FORWARDED_SENDERS = text("'$.forwards[*].sender'")


@dataclass(frozen=True)
class Findings:
    #: What they wrote, and others' mail that forwards it.
    written: Sequence[str]
    forwarded: Sequence[str]
    #: Others' mail that names their address, as a reply does that quotes them.
    mentions: Sequence[str]
    #: Those of all three that are pending, failed, undelivered or waiting for a person.
    unfinished: frozenset[str]
    #: The records that list them as a party. Those are the business's to change.
    records: Sequence[str]

    def chosen(self, *, mentions: bool) -> list[str]:
        return [*self.written, *self.forwarded, *(self.mentions if mentions else ())]


@dataclass(frozen=True)
class Erased:
    items: int
    #: Items that are unfinished, or on which a worker is at work.
    left: Sequence[str]
    #: Files that stay because other items have the same bytes, and those that the sweeper is yet to remove.
    shared_files: int = 0
    waiting_files: int = 0


def find(connection: Connection, sender: Correspondent) -> Findings:
    by_envelope = select(receipts.c.item_id).where(sender.is_in(receipts.c.envelope_from))
    written = union(
        select(items.c.id).where(sender.is_in(items.c.sender)),
        # Beside a From, the envelope may name a relay that carries many people's mail.
        select(items.c.id).where(items.c.sender.is_(None), items.c.id.in_(by_envelope)),
        select(purged_authors.c.item_id).where(purged_authors.c.marks.bool_op("@>")([sender.mark])),
    )
    inline = func.jsonb_path_query_array(messages.c.message, _FORWARDED_SENDERS)
    within_attached = func.jsonb_path_query_array(documents.c.forward, _FORWARDED_SENDERS)
    forwarded = union(
        select(messages.c.item_id).where(sender.is_named_in(cast(inline, Text))),
        select(documents.c.item_id).where(sender.is_in(documents.c.forward["sender"].astext)),
        select(documents.c.item_id).where(sender.is_named_in(cast(within_attached, Text))),
    )
    mentions = union(
        select(messages.c.item_id).where(sender.is_named_in(cast(messages.c.message, Text))),
        select(documents.c.item_id).where(sender.is_named_in(cast(documents.c.forward, Text))),
        by_envelope,
    )
    own, passed_on, named = (set(connection.scalars(each)) for each in (written, forwarded, mentions))
    unfinished = select(items.c.id).where(among(items.c.id, own | passed_on | named), ~purging.FINISHED)
    return Findings(
        written=sorted(own),
        forwarded=sorted(passed_on - own),
        mentions=sorted(named - passed_on - own),
        unfinished=frozenset(connection.scalars(unfinished)),
        records=traces.records_naming(connection, sender),
    )


def erase(
    engine: Engine,
    blobs: BlobStore,
    sender: Correspondent,
    item_ids: Sequence[str],
    *,
    by: str,
    unfinished: bool,
    case: str | None = None,
) -> Erased:
    """If it is cut short, another call finishes it. `case` is the operator's own reference, for the audit log."""
    erased: set[str] = set()
    files: set[str] = set()
    for start in range(0, len(item_ids), BATCH):
        with engine.begin() as connection:
            free = _take(connection, item_ids[start : start + BATCH], unfinished=unfinished)
            files |= purging.blobs_of(connection, free)
            traces.forget_accounts(connection, free)
            purging.erase(connection, free)
            for item_id in free:
                audit.record(connection, by, "item.erased", item_id, case=case)
        erased.update(free)
    outcome = Erased(len(erased), [item_id for item_id in item_ids if item_id not in erased])
    with engine.begin() as connection:
        traces.forget_address(connection, sender)
        keeping.forget_changed(connection)
        audit.record(connection, by, "sender.erased", items=outcome.items, left=len(outcome.left), case=case)
        shared = collector.referenced(connection, files)
    return replace(outcome, shared_files=len(shared), waiting_files=collector.collect_all(engine, blobs))


def _take(connection: Connection, item_ids: Sequence[str], *, unfinished: bool) -> list[str]:
    locked = purging.lock(connection, item_ids, wait=True)
    if not unfinished:
        return list(connection.scalars(select(items.c.id).where(among(items.c.id, locked), purging.FINISHED)))
    # A worker that is at it would store files and send events after we had gone.
    is_live = (jobs.c.state == JobState.RUNNING.value) & (jobs.c.lease_until > func.now())
    own = select(jobs.c.item_id, is_live).where(among(jobs.c.item_id, locked)).order_by(jobs.c.id)
    busy = {item_id for item_id, live in connection.execute(own.with_for_update()) if live}
    return [item_id for item_id in locked if item_id not in busy]
