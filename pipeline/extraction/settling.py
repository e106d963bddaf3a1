"""Stores rulings: their decisions, their events, and where the items then stand. It needs their row locks."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from sqlalchemy import Boolean, Connection, bindparam, delete, insert, select, update

from models.base import AnyRow
from models.decisions import decisions
from models.items import items
from models.jobs import jobs
from models.states import DecisionState, Disposition, DocumentState, JobState, Stage
from pipeline import codec, progress
from pipeline.database import any_of
from pipeline.delivery import outbox
from pipeline.extraction import bills
from pipeline.extraction.bill import differences
from pipeline.extraction.deciding import Case, band_of
from pipeline.extraction.decision import Cause, Decision, Hold, Ruling
from pipeline.ledger.transaction import Transaction
from pipeline.runtime import Runtime
from pipeline.text import storable

_OF_ITEM = decisions.c.item_id == bindparam("item")
_EARLIER = select(decisions).where(any_of(decisions.c.item_id)).order_by(decisions.c.id)
_OVERTAKEN = select(jobs.c.item_id).where(
    any_of(jobs.c.item_id),
    (jobs.c.stage != Stage.EXTRACTION.value) & (jobs.c.stage != Stage.DELIVERY.value),
    (jobs.c.state == JobState.QUEUED.value) | (jobs.c.state == JobState.RUNNING.value),
)
_FORGET = delete(decisions).where(_OF_ITEM, decisions.c.state != DecisionState.PUBLISHED.value)
_ADD = insert(decisions)
_CONCLUDE = (
    update(items)
    .where(items.c.id == bindparam("item"))
    .values(state=progress.state_given(bindparam("waits", type_=Boolean)))
)
_WAITING = (DecisionState.PROPOSED, DecisionState.ISOLATED)


class Ruled(NamedTuple):
    case: Case
    ruling: Ruling
    #: The documents that were read for the first time.
    newly_read: frozenset[str] = frozenset()


def settle(transaction: Transaction, runtime: Runtime, ruled: Sequence[Ruled]) -> None:
    connection = transaction.connection
    # An item that has gone back to an earlier stage was ruled on from stale facts, and will come here again.
    overtaken = set(connection.scalars(_OVERTAKEN, {"ids": [each.case.dossier.id for each in ruled]}))
    ruled = [each for each in ruled if each.case.dossier.id not in overtaken]
    earlier = connection.execute(_EARLIER, {"ids": [each.case.dossier.id for each in ruled]}).all()
    by_hand = {row.item_id for row in earlier if row.decided_by}
    for each in ruled:
        if each.case.dossier.id in by_hand:
            _offer_what_was_unread(connection, each, {row.topic for row in earlier})
    ruled = [each for each in ruled if each.case.dossier.id not in by_hand]
    for item_id in {row.item_id for row in earlier} - by_hand:
        connection.execute(_FORGET, {"item": item_id})
    published = [row for row in earlier if row.state == DecisionState.PUBLISHED]
    fresh = [_drafted(case, ruling, published) for case, ruling, _ in ruled]
    book = bills.Book(connection, [bill for found in fresh for _, bill in found if bill])
    rows, conclusions, events = [], [], []
    for (case, ruling, _), found in zip(ruled, fresh, strict=True):
        dossier = case.dossier
        final = [_final(decision, bill, book, case) for decision, bill in found]
        acted = [row for row in published if row.item_id == dossier.id]
        if acted and not ruling.decisions:
            gone = Hold(Cause.CORRECTION, f"This mail published {acted[0].name} before, and now gives no action")
            ruling = replace(ruling, holds=(*ruling.holds, gone))
        rows += [row_of(decision, dossier.id, dossier.key) for decision in final]
        conclusions.append({"item": dossier.id, **_conclusion(case, ruling, final, acted=bool(acted))})
        events += [
            outbox.draft(each, dossier, case.families) for each in final if each.state is DecisionState.PUBLISHED
        ]
    book.close()
    for statement, values in ((_ADD, rows), (_CONCLUDE, conclusions)):
        if values:
            connection.execute(statement, values)
    outbox.publish(transaction, runtime.subscribers, events)


def _drafted(case: Case, ruling: Ruling, published: Sequence[AnyRow]) -> list[tuple[Decision, bills.Bill | None]]:
    own = [row for row in published if row.item_id == case.dossier.id]
    found = [(each, bills.bill_of(each, case.dossier, case.families)) for each in _beside(own, ruling.decisions)]
    return [_beside_versions(decision, bill, [other for _, other in found if other]) for decision, bill in found]


def _beside_versions(
    decision: Decision, bill: bills.Bill | None, others: Sequence[bills.Bill]
) -> tuple[Decision, bills.Bill | None]:
    """One mail may hold a bill twice, as PDF and XML. They must agree, and what either says of accounts counts."""
    if bill is None:
        return decision, bill
    versions = [each for each in others if (each.action, each.number) == (bill.action, bill.number)]
    if unlike := [label for each in versions for label in differences(each, bill)]:
        decision = decision.held(Hold(Cause.DOCUMENT, f"The mail holds {bill.written} twice, with another {unlike[0]}"))
    accounts = {account for each in versions if each.account for account in each.account.split(",")}
    return decision, replace(bill, account=",".join(sorted(accounts)) or None)


def _offer_what_was_unread(connection: Connection, ruled: Ruled, decided: set[str]) -> None:
    """What a person decided stands. But they could not decide on a document that had not been read."""
    dossier = ruled.case.dossier
    if unseen := ruled.newly_read - decided:
        late = Hold(Cause.DOCUMENT, "A document was read after a person had decided its mail")
        for decision in ruled.ruling.decisions:
            if decision.topic in unseen:
                connection.execute(_ADD, row_of(decision.held(late), dossier.id, dossier.key))
        connection.execute(update(items).filter_by(id=dossier.id).values(needs_person=True, reason=late.detail))
    progress.refresh(connection, [dossier.id])


def _final(decision: Decision, bill: bills.Bill | None, book: bills.Book, case: Case) -> Decision:
    decision = book.checked(decision, bill, case.families) if bill else decision
    if case.settings.deciding.shadow and decision.state is DecisionState.PUBLISHED:
        decision = decision.held(Hold(Cause.SHADOW, "Shadow mode publishes nothing"))
    if case.dossier.replayed and decision.state is DecisionState.PUBLISHED:
        decision = decision.held(Hold(Cause.REPLAY, "It was decided differently before it was replayed"))
    if bill and decision.state is DecisionState.PUBLISHED:
        book.claim(bill, outbox.event_id(case.dossier.key, decision))
    return decision


def row_of(decision: Decision, item_id: str, item_key: str) -> dict[str, Any]:
    anchor = decision.anchor
    return {
        "item_id": item_id,
        "topic": decision.topic,
        "name": decision.name,
        "revision": decision.revision,
        "state": decision.state.value,
        "payload": dict(decision.payload),
        "record_id": anchor and anchor.record_id,
        "anchor_method": anchor and anchor.method.value,
        "documents": list(decision.documents),
        "confidence": decision.confidence,
        "band": decision.band.value,
        "evidence": storable(decision.evidence),
        "holds": codec.dump(decision.holds),
        "version": decision.version,
        "event_id": outbox.event_id(item_key, decision) if decision.state is DecisionState.PUBLISHED else None,
        "earlier_event_id": decision.earlier_event_id,
    }


def _beside(published: Sequence[AnyRow], found: Sequence[Decision]) -> list[Decision]:
    """What is new when an item is decided again. It never acts twice, and a changed decision goes to a person."""
    latest = {(row.topic, row.name): row for row in published}
    withdrawn = [row for key, row in latest.items() if key not in {(each.topic, each.name) for each in found}]
    fresh = []
    for decision in found:
        same = latest.get((decision.topic, decision.name))
        record_id = decision.anchor and decision.anchor.record_id
        if same and (same.payload, same.record_id) == (decision.payload, record_id):
            continue
        if old := same or next(iter(withdrawn), None):
            changed = Hold(Cause.CORRECTION, f"This mail published {old.name} before, and now reads differently")
            revision = same.revision + 1 if same else 1
            decision = replace(decision, revision=revision, earlier_event_id=old.event_id).held(changed)
        fresh.append(decision)
    return fresh


def _conclusion(case: Case, ruling: Ruling, final: Sequence[Decision], *, acted: bool) -> dict[str, Any]:
    waiting = [decision for decision in final if decision.state in _WAITING]
    disposition, reason = ruling.disposition, ruling.reason
    if acted or any(decision.state is DecisionState.PUBLISHED for decision in final):
        disposition, reason = Disposition.ACTIONED, None
    elif final and not waiting:
        disposition, reason = Disposition.NO_ACTION_NEEDED, final[0].holds[0].detail
    causes = [*ruling.holds, *(hold for decision in waiting for hold in decision.holds)]
    stopped = any(each.is_stopped or each.state is DocumentState.REVIEW for each in case.dossier.documents)
    is_noise = disposition is Disposition.NO_ACTION_NEEDED and not final
    waits = disposition not in (Disposition.ACTIONED, Disposition.NO_ACTION_NEEDED) or bool(causes) or stopped
    confidence = max((decision.confidence for decision in ruling.decisions), default=None)
    return {
        "waits": waits and not is_noise,
        "needs_person": waits and not is_noise,
        "disposition": disposition and disposition.value,
        "reason": storable(reason or next((hold.detail for hold in causes), "")) or None,
        "replayed": case.dossier.replayed and any(each.state is DecisionState.PROPOSED for each in final),
        "holds": codec.dump(ruling.holds),
        "category": case.meaning and case.meaning.category,
        "confidence": confidence,
        "band": None if confidence is None else band_of(confidence, case.settings.deciding).value,
    }
