"""Stores rulings: their decisions, their events, and where the items then stand. It needs their row locks."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy import Boolean, Connection, bindparam, delete, insert, select, update

from models.base import AnyRow
from models.decisions import decisions
from models.items import items
from models.jobs import jobs
from models.states import DecisionState, Disposition, DocumentState, JobState, Stage
from pipeline.core.database import Lock, any_of, lock
from pipeline.core.settings.subscribers import Subscription
from pipeline.core.text import storable
from pipeline.decisions import accepted_accounts, aliases, opening, repeats, unnamed
from pipeline.decisions.book import Book
from pipeline.decisions.checks import Checks
from pipeline.decisions.chronicle import Chronicle
from pipeline.decisions.delivery import outbox
from pipeline.decisions.policy import Policy
from pipeline.decisions.ruling import Case, band_of
from pipeline.decisions.stored import row_of
from pipeline.item import codec
from pipeline.item.decision import Cause, Decision, Hold, Ruling
from pipeline.ledger import progress, turns
from pipeline.ledger.ledger import Ledger
from pipeline.ledger.people import IS_DECIDED
from pipeline.ledger.transaction import Transaction
from pipeline.records.anchoring import rematch

_OF_ITEM = decisions.c.item_id == bindparam("item")
_EARLIER = select(decisions).where(any_of(decisions.c.item_id)).order_by(decisions.c.id)
_OVERTAKEN = select(jobs.c.item_id).where(
    any_of(jobs.c.item_id),
    (jobs.c.stage != Stage.EXTRACTION.value) & (jobs.c.stage != Stage.DELIVERY.value),
    (jobs.c.state == JobState.QUEUED.value) | (jobs.c.state == JobState.RUNNING.value),
)
_DECIDED = select(items.c.id).where(any_of(items.c.id), IS_DECIDED)
_FORGET = delete(decisions).where(_OF_ITEM, decisions.c.state != DecisionState.PUBLISHED.value)
_ADD = insert(decisions)
_CONCLUDE = (
    update(items)
    .where(items.c.id == bindparam("item"))
    .values(state=progress.state_given(bindparam("waits", type_=Boolean)))
)


@dataclass(frozen=True)
class Ruled:
    case: Case
    ruling: Ruling
    #: The documents that were read for the first time.
    newly_read: frozenset[str]

    @property
    def item_id(self) -> str:
        return self.case.dossier.id


def settle(
    transaction: Transaction,
    ledger: Ledger,
    policy: Policy,
    subscribers: Mapping[str, Subscription],
    ruled: Sequence[Ruled],
) -> None:
    connection = transaction.connection
    lines = turns.leave(connection, [each.item_id for each in ruled])
    ruled, published = _clear_the_way(connection, ruled)
    ruled = _with_accounts_checked(connection, ruled)
    if may_open := any(spec.opens for spec in policy.actions.values()):
        ruled = _with_records_placed(connection, ruled)
    fresh = [repeats.new_or_changed(each.ruling.decisions, published[each.item_id]) for each in ruled]
    placed = [(decision, each.case.families) for each in ruled for decision in each.ruling.decisions]
    chronicle = Chronicle(connection, policy.actions, placed)
    book = Book(connection, zip((each.case for each in ruled), fresh, strict=True))
    checks = Checks(connection, policy.handlers)
    conclusions, events, awaited, sent_back = [], [], [], set[str | None]()
    for each, found in zip(ruled, fresh, strict=True):
        case, dossier = each.case, each.case.dossier
        is_early = aliases.is_outdated(connection, dossier.id, case.anchoring) or _may_follow(case, sent_back)
        if is_early or (may_open and opening.is_outdated(connection, dossier, case.anchoring)):
            opening.anchor_again(transaction, dossier)
            sent_back |= {dossier.author} if is_early else set()
            continue
        final = [_final(connection, decision, book, chronicle, checks, case) for decision in found]
        awaited += opening.lead_thread(connection, policy.actions, final, dossier, case.families)
        awaited += aliases.learn(connection, policy.actions, final, dossier, case.families)
        due = [decision for decision in final if decision.state is DecisionState.PUBLISHED]
        chronicle.add([row_of(decision, dossier) for decision in final])
        conclusions.append(_conclusion(case, each.ruling, final, published[dossier.id]))
        events += [outbox.draft(decision, dossier, case.families) for decision in due]
    book.close()
    chronicle.flush()
    if conclusions:
        connection.execute(_CONCLUDE, conclusions)
    if awaited:
        rematch.reopen(transaction, awaited, only_idle=True)
    turns.call_next(transaction, lines, ledger)
    outbox.publish(transaction, subscribers, events)


def _may_follow(case: Case, senders: Collection[str | None]) -> bool:
    """Whether earlier mail of its batch, which is anchored again, may turn out to be about its record."""
    return any(case.families.standing(one, each).is_party for each in senders for one in case.anchoring.record_ids())


def _clear_the_way(connection: Connection, ruled: Sequence[Ruled]) -> tuple[list[Ruled], dict[str, list[AnyRow]]]:
    """Returns the rulings to store, and what each of their items has published. Their other decisions are deleted."""
    # An item that has gone back to an earlier stage was ruled on from stale facts, and will come here again.
    overtaken = set(connection.scalars(_OVERTAKEN, {"ids": [each.item_id for each in ruled]}))
    current = [each for each in ruled if each.item_id not in overtaken]
    stored: dict[str, list[AnyRow]] = defaultdict(list)
    for row in connection.execute(_EARLIER, {"ids": [each.item_id for each in current]}):
        stored[row.item_id].append(row)
    decided = set(connection.scalars(_DECIDED, {"ids": [each.item_id for each in current]}))
    to_store, published = [], {}
    for each in current:
        earlier = stored[each.item_id]
        if each.item_id in decided:
            _offer_what_was_unread(connection, each, earlier)
            continue
        if earlier:
            connection.execute(_FORGET, {"item": each.item_id})
        to_store.append(each)
        published[each.item_id] = [row for row in earlier if row.state == DecisionState.PUBLISHED]
    return to_store, published


def _offer_what_was_unread(connection: Connection, ruled: Ruled, earlier: Sequence[AnyRow]) -> None:
    """What a person decided stands. But they could not decide on a document that had not been read."""
    dossier = ruled.case.dossier
    if unseen := ruled.newly_read - {row.topic for row in earlier}:
        late = Hold(Cause.DOCUMENT, "A document was read after a person had decided its mail")
        for decision in ruled.ruling.decisions:
            if unseen & {decision.topic, *decision.documents}:
                alike = (row.revision for row in earlier if (row.topic, row.name) == (decision.topic, decision.name))
                offer = replace(decision, revision=1 + max(alike, default=0)).held(late)
                connection.execute(_ADD, row_of(offer, dossier))
        connection.execute(update(items).filter_by(id=dossier.id).values(needs_person=True, reason=late.detail))
    progress.refresh(connection, [dossier.id])


def _with_accounts_checked(connection: Connection, ruled: Sequence[Ruled]) -> list[Ruled]:
    """A bill's account is checked with the bill. Any other mail may name a new one too."""
    others = [one.case for one in ruled if not any(one.case.specs[each.name].payable for each in one.ruling.decisions)]
    known = accepted_accounts.accepted_for(
        connection, [accepted_accounts.writer_of(case.dossier, case.families) for case in others]
    )
    holds = {
        case.dossier.id: tuple(accepted_accounts.holds_of_mail(case.dossier, case.families, known)) for case in others
    }
    return [replace(each, ruling=each.ruling.held(*holds.get(each.item_id, ()))) for each in ruled]


def _with_records_placed(connection: Connection, ruled: Sequence[Ruled]) -> list[Ruled]:
    """Locks the families in which a record may be opened, with all others whose news is about to be told."""
    tops = []
    for each in ruled:
        standing = each.case.anchoring.standing
        told = [record_id for decision in each.ruling.decisions for record_id in decision.record_ids]
        tops += [each.case.families.line(one)[-1] for one in (standing and standing.record_id, *told) if one]
    lock(connection, Lock.NEWS, list(map(str, tops)))

    def placed(case: Case, ruling: Ruling) -> Ruling:
        found = (opening.placed(connection, case.specs[each.name], each, case.families) for each in ruling.decisions)
        return replace(ruling, decisions=tuple(found))

    return [replace(each, ruling=placed(each.case, each.ruling)) for each in ruled]


def _final(
    connection: Connection,
    decision: Decision,
    book: Book,
    chronicle: Chronicle,
    checks: Checks,
    case: Case,
) -> Decision:
    decision = decision.held(*opening.holds(connection, case.specs, decision, case.dossier, case.families))
    if case.specs[decision.name].key:
        decision = book.checked(case.dossier.id, decision)
    else:
        decision = chronicle.checked(decision, case.dossier, case.families)
    decision = decision.held(
        *unnamed.holds(connection, case.specs[decision.name], decision, case.dossier, case.families)
    )
    decision = decision.held(*checks.holds(decision, case.dossier, case.families))
    if case.settings.deciding.shadow and decision.state is DecisionState.PUBLISHED:
        decision = decision.held(Hold(Cause.SHADOW, "Shadow mode publishes nothing"))
    if case.dossier.replayed and decision.state is DecisionState.PUBLISHED:
        decision = decision.held(Hold(Cause.REPLAY, "It was decided differently before it was replayed"))
    decision = opening.opened(connection, case.specs[decision.name], decision, case.families)
    if decision.state is DecisionState.PUBLISHED:
        decision = book.claimed(case.dossier.id, decision)
        checks.published(decision, case.dossier, case.families)
    return decision


def _conclusion(case: Case, ruling: Ruling, final: Sequence[Decision], published: Sequence[AnyRow]) -> dict[str, Any]:
    """Where the item stands, as values for its row."""
    for row in repeats.vanished(ruling.decisions, published):
        named = " ".join(filter(None, [row.name, row.payload.get("number")]))
        gone = Hold(Cause.CORRECTION, f"This mail published {named} before, and no longer gives that action")
        ruling = replace(ruling, holds=(*ruling.holds, gone))
    waiting = [decision for decision in final if decision.waits]
    disposition, reason = ruling.disposition, ruling.reason
    if published or any(decision.state is DecisionState.PUBLISHED for decision in final):
        disposition, reason = Disposition.ACTIONED, None
    elif final and not waiting:
        disposition, reason = Disposition.NO_ACTION_NEEDED, final[0].holds[0].detail
    causes = [*ruling.holds, *(hold for decision in waiting for hold in decision.holds)]
    stopped = any(each.is_stopped or each.state is DocumentState.REVIEW for each in case.dossier.documents)
    is_noise = disposition is Disposition.NO_ACTION_NEEDED and not final
    waits = disposition not in (Disposition.ACTIONED, Disposition.NO_ACTION_NEEDED) or bool(causes) or stopped
    confidence = max((decision.confidence for decision in ruling.decisions), default=None)
    return {
        "item": case.dossier.id,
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
