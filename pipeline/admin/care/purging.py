"""Removes items' content. Each item's row stays, so that its mail is a duplicate if it arrives again."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from sqlalchemy import ColumnElement, Connection, delete, exists, func, insert, select, update

from models.care import purged_authors
from models.decisions import classifications, decisions, events
from models.items import documents, items, messages, receipts
from models.jobs import jobs
from models.pairings import pairings
from models.review import handling, verdicts
from models.states import DecisionState, Disposition, ItemState, JobState, Stage
from pipeline.admin.care import inventory
from pipeline.admin.care.senders import marks_of
from pipeline.core.blobs import loose
from pipeline.core.database import among
from pipeline.item import codec
from pipeline.item.anchors import Anchoring
from pipeline.review.learning import editions
from pipeline.review.states import BEING_DECIDED

_OPEN_JOB = exists().where(
    jobs.c.item_id == items.c.id, jobs.c.state != JobState.DONE.value, jobs.c.state != JobState.SKIPPED.value
)
_FLAGGED = exists().where(handling.c.item_id == items.c.id, handling.c.flagged_until > func.now())
#: Nothing about the item is pending, failed, undelivered or waiting for a person.
FINISHED = (items.c.state == ItemState.DONE.value) & ~_OPEN_JOB & ~BEING_DECIDED & ~_FLAGGED


def lock(connection: Connection, item_ids: Collection[str], *, wait: bool) -> list[str]:
    """Stronger than the usual lock on an item: it also keeps out whoever would add a row that belongs to it."""
    chosen = select(items.c.id).where(among(items.c.id, item_ids)).order_by(items.c.id)
    return list(connection.scalars(chosen.with_for_update(skip_locked=not wait)))


def purge(connection: Connection, item_ids: Sequence[str], reason: str) -> None:
    """Keeps the items' events, and what a reply needs to find its record. The caller holds `lock`."""
    _remember_authors(connection, item_ids)
    spared = (purged_authors, receipts, classifications, decisions, events, jobs, pairings)
    _remove(connection, item_ids, reason, spared=spared)
    blank: dict[str, object] = {"source": "purged", "blob": "", "envelope_to": []}
    blank |= dict.fromkeys(("mailbox", "envelope_from", "binding"))
    connection.execute(update(receipts).where(among(receipts.c.item_id, item_ids)).values(blank))
    connection.execute(update(events).where(among(events.c.item_id, item_ids)).values(mailbox=None, sender=None))
    connection.execute(delete(jobs).where(among(jobs.c.item_id, item_ids), jobs.c.stage != Stage.DELIVERY.value))
    own = among(decisions.c.item_id, item_ids)
    connection.execute(delete(decisions).where(own, decisions.c.event_id.is_(None)))
    connection.execute(update(decisions).where(own).values(evidence="", holds=[], documents=[], author=None))
    drop_payloads(connection, item_ids)
    _keep_only_anchors(connection, item_ids)


def erase(connection: Connection, item_ids: Sequence[str]) -> None:
    """Keeps nothing but the items' keys. The caller holds `lock`."""
    _remove(connection, item_ids, "Erased", spared=())
    connection.execute(update(items).where(among(items.c.id, item_ids)).values(message_id=None))


def drop_payloads(connection: Connection, item_ids: Collection[str]) -> None:
    """A purged item's actions keep their values only for as long as their events do."""
    is_purged = exists().where(items.c.id == decisions.c.item_id, items.c.purged_at.is_not(None))
    has_event = exists().where(events.c.id == decisions.c.event_id)
    chosen = update(decisions).where(among(decisions.c.item_id, item_ids), is_purged, ~has_event)
    connection.execute(chosen.values(payload={}))


def blobs_of(connection: Connection, item_ids: Collection[str]) -> set[str]:
    found: set[str] = set()
    for column in inventory.BLOB_COLUMNS:
        owner = items.c.id if column.table is items else column.table.c.item_id
        found.update(connection.scalars(select(column).where(among(owner, item_ids))))
    return found - {""}


def _remove(connection: Connection, item_ids: Sequence[str], reason: str, *, spared: Sequence[object]) -> None:
    loose.loosen(connection, blobs_of(connection, item_ids))
    decided = exists().where(among(verdicts.c.item_id, item_ids), verdicts.c.example.is_not(None))
    withdrawn = exists().where(among(decisions.c.item_id, item_ids), decisions.c.state == DecisionState.WITHDRAWN.value)
    taught = connection.scalar(select(decided | withdrawn))
    for table in inventory.owned_by(items):
        if table not in spared:
            connection.execute(delete(table).where(among(table.c.item_id, item_ids)))
    closed: ColumnElement[str] = func.coalesce(items.c.disposition, Disposition.NO_ACTION_NEEDED.value)
    blank = update(items).where(among(items.c.id, item_ids)).values(inventory.ITEM_BLANKS)
    connection.execute(blank.values(reason=reason, disposition=closed, purged_at=func.now()))
    if taught:
        # Workers hold examples in memory.
        editions.advance(connection, forgetting=True)


def _remember_authors(connection: Connection, item_ids: Sequence[str]) -> None:
    authors: dict[str, list[str | None]] = defaultdict(list)
    forwards = func.jsonb_array_elements(messages.c.message["forwards"]).op("->>")("sender")
    for owner, address in (
        (items.c.id, items.c.sender),
        (messages.c.item_id, forwards),
        (documents.c.item_id, documents.c.forward["sender"].astext),
        (documents.c.item_id, func.jsonb_array_elements(documents.c.forward["forwards"]).op("->>")("sender")),
    ):
        for item_id, found in connection.execute(select(owner, address).where(among(owner, item_ids))):
            authors[item_id].append(found)
    rows = [{"item_id": item_id, "marks": marks} for item_id, found in authors.items() if (marks := marks_of(found))]
    if rows:
        connection.execute(insert(purged_authors), rows)


def _keep_only_anchors(connection: Connection, item_ids: Sequence[str]) -> None:
    own = select(*classifications.c["item_id", "anchoring"]).where(among(classifications.c.item_id, item_ids))
    for item_id, stored in connection.execute(own).all():
        anchor = Anchoring(**stored).anchor
        bare = anchor and anchor.model_copy(update={"evidence": "", "doubt": anchor.doubt and "it was in doubt"})
        blank = {"anchoring": codec.dump(Anchoring(anchor=bare)), "choice": None}
        connection.execute(update(classifications).filter_by(item_id=item_id).values(blank))
