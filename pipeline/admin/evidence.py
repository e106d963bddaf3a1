"""What an auditor is shown of a record and those under it, read one mail at a time."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, select
from sqlalchemy.dialects.postgresql import distinct_on

from models.accounts import audit_log
from models.base import AnyRow
from models.book import point_marks, points
from models.controls import replays
from models.decisions import classifications, decisions, events
from models.items import DATED, documents, items, messages, receipts
from models.records import records, sent_mails
from models.review import notes, verdicts
from models.states import DocumentState, ReminderState
from models.telling import reminders
from pipeline.core.database import among
from pipeline.core.errors import SetupError
from pipeline.decisions.delivery.events import Event
from pipeline.decisions.history import is_on
from pipeline.records.rows import fold
from pipeline.review.chasing.reminders import of_records
from pipeline.review.originals import is_dangerous, is_unchecked

_DOCUMENT = documents.c["id", "position", "filename", "sha256", "size", "state", "reason", "findings", "pages"]
_DECISION = decisions.c[
    "name", "state", "payload", "confidence", "evidence", "holds", "version", "event_id", "decided_by", "decided_at"
]
_VERDICT = verdicts.c["kind", "state", "bulk", "decided_by", "decided_at", "original", "final", "remark"]


@dataclass(frozen=True)
class Scope:
    record: AnyRow
    #: By id: the record and all under it.
    members: Mapping[int, AnyRow]
    sent: Sequence[AnyRow]
    #: Those that have left postroom.
    reminders: Sequence[AnyRow]
    #: The points that a person has closed or snoozed.
    marks: Sequence[AnyRow]
    #: Oldest first.
    item_ids: Sequence[str]


@dataclass(frozen=True)
class Original:
    name: str | None
    sha256: str
    #: Why its bytes stay in postroom.
    withheld: str | None


@dataclass(frozen=True)
class Exhibit:
    """One mail, and all that came of it."""

    item: AnyRow
    #: None once it is purged.
    raw: Original | None
    files: Sequence[Original]
    events: Sequence[Event]
    #: By kind, the rows that say who did what, and why.
    history: Mapping[str, Sequence[AnyRow]]


def scope_of(connection: Connection, reference: str) -> Scope:
    record = connection.execute(select(records).filter_by(folded=fold(reference))).first()
    if record is None:
        raise SetupError(f"no record has the reference {reference!r}")
    top = select(records.c.id).filter_by(id=record.id).cte(recursive=True)
    family = top.union(select(records.c.id).join(top, records.c.parent_id == top.c.id))
    listed = select(records).where(records.c.id.in_(select(family.c.id))).order_by(records.c.id)
    members = {row.id: row for row in connection.execute(listed)}
    is_listed_apart = sent_mails.c.message_id.in_(select(reminders.c.message_id))
    ours = select(sent_mails).where(among(sent_mails.c.record_id, members), ~is_listed_apart)
    sent = connection.execute(ours.order_by(sent_mails.c.sent_at, sent_mails.c.recorded_at)).all()
    anchored = select(classifications.c.item_id).where(among(classifications.c.record_id, members))
    about = anchored.union(select(decisions.c.item_id).where(is_on(members)))
    mails = select(items.c.id).where(items.c.id.in_(about)).order_by(DATED, items.c.id)
    chased = [each for each in of_records(connection, members) if each.state != ReminderState.DRAFT]
    marked = select(*points.c["record_id", "kind", "party", "summary"], point_marks).ext(distinct_on(points.c.id))
    marked = marked.join(point_marks, point_marks.c.point_id == points.c.id).where(among(points.c.record_id, members))
    return Scope(record, members, sent, chased, connection.execute(marked).all(), connection.scalars(mails).all())


def exhibit_of(connection: Connection, item_id: str, record_ids: Collection[int], *, log: bool) -> Exhibit:
    """`log` adds its lines of the audit log."""

    def rows(*columns: Any) -> Sequence[AnyRow]:
        table = columns[0].table
        return connection.execute(select(*columns).where(table.c.item_id == item_id).order_by(table.c.id)).all()

    chosen = select(items, DATED, messages.c.authentication).select_from(items.outerjoin(messages))
    item = connection.execute(chosen.where(items.c.id == item_id)).one()
    found = sorted(rows(*_DOCUMENT), key=lambda row: row.position)
    own = (decisions.c.item_id == item_id, decisions.c.record_id.is_(None) | is_on(record_ids))
    decided = select(*_DECISION, records.c.reference).select_from(decisions.outerjoin(records)).where(*own)
    readings = connection.execute(decided.where(~decisions.c.is_runner_up).order_by(decisions.c.id)).all()
    published = select(decisions.c.event_id).where(*own)
    # A withdrawal has no decision of its own, and a correction may have moved the action to another record.
    elsewhere = ~select(decisions.c.id).filter_by(event_id=events.c.id).where(is_on(record_ids)).exists()
    wanted = select(events.c.id).where(events.c.supersedes.in_(published), elsewhere).union(published)
    sent = connection.execute(select(events).where(events.c.id.in_(wanted)).order_by(events.c.sequence))
    history = {
        "received": rows(*receipts.c["source", "mailbox", "received_at"]),
        "decisions": readings,
        "verdicts": rows(*_VERDICT),
        "notes": rows(*notes.c["author", "text", "written_at"]),
        "replays": rows(*replays.c["action", "stage", "asked_by", "asked_at", "note"]),
        "audit_log": rows(*audit_log.c["at", "actor", "act", "detail"]) if log else (),
    }
    stops = {tuple(row.position): stop for row in found if (stop := _stop_of(row))}
    files = [
        Original(row.filename, row.sha256, _withheld(tuple(row.position), stops))
        for row in found
        # Each of several documents in one file has that file's bytes.
        if not row.pages and (row.state != DocumentState.IGNORED or tuple(row.position) in stops)
    ]
    unopened = None if item.authentication else "it has not been checked"
    raw = None if item.purged_at else Original(item.filename, item.blob, unopened or _withheld((), stops))
    return Exhibit(item, raw, files, [Event.of(row) for row in sent], history)


def _stop_of(document: AnyRow) -> str | None:
    """Stricter than a single download, since a bundle is made to be passed on."""
    if document.state == DocumentState.QUARANTINED:
        return f"is quarantined ({document.reason})"
    return (
        "is malware or a program"
        if is_dangerous(document)
        else "has not been checked"
        if is_unchecked(document)
        else None
    )


def _withheld(position: tuple[int, ...], stops: Mapping[tuple[int, ...], str]) -> str | None:
    if position in stops:
        return f"it {stops[position]}"
    return next((f"a file in it {stop}" for inner, stop in stops.items() if inner[: len(position)] == position), None)
