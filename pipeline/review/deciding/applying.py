"""Carries out a verdict whose undo window has ended, in one transaction with its events."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import structlog
from sqlalchemy import Connection, delete, func, insert, select, update

from models.base import AnyRow
from models.decisions import classifications, decisions
from models.items import documents, items
from models.jobs import jobs
from models.review import handling, tasks, verdicts
from models.states import DecisionState, Disposition, JobState, Stage
from pipeline.core import audit
from pipeline.core.database import among
from pipeline.core.settings.fleet import DecidingSettings
from pipeline.core.settings.subscribers import Subscription
from pipeline.decisions import aliases, opening, pairings
from pipeline.decisions.checks import Checks
from pipeline.decisions.delivery import outbox
from pipeline.decisions.policy import Policy
from pipeline.decisions.stored import row_of
from pipeline.item import codec
from pipeline.ledger import progress
from pipeline.ledger.ledger import Ledger
from pipeline.ledger.retry import is_database_outage
from pipeline.ledger.transaction import Transaction
from pipeline.records.anchoring import rematch
from pipeline.review.deciding import publishing, releasing
from pipeline.review.deciding.verdict import Verdict
from pipeline.review.learning import editions, thresholds
from pipeline.review.matter import Matter
from pipeline.review.states import Refused, VerdictKind, VerdictState, stands

log = structlog.get_logger()

_REASONS = {
    VerdictKind.APPROVE: "Checked by {by}",
    VerdictKind.SKIP: "{by} found that nothing follows from it",
    VerdictKind.HANDLED: "Handled by {by}",
    VerdictKind.DISCARD: "Discarded by {by}",
    VerdictKind.MERGE: "Merged by {by} into {other}, of which it is a copy",
}


@dataclass(frozen=True)
class Applier:
    """What it takes to carry out a verdict."""

    ledger: Ledger
    policy: Policy
    subscribers: Mapping[str, Subscription]
    settings: DecidingSettings


def apply(applier: Applier, verdict_id: int, item_id: str) -> None:
    with applier.ledger.transaction() as transaction:
        connection = transaction.connection
        # A worker that froze with this lock must not stop the sweeper.
        free = select(items.c.id).filter_by(id=item_id).with_for_update(skip_locked=True, key_share=True)
        due = select(verdicts).where(verdicts.c.id == verdict_id, stands(VerdictState.PENDING))
        if not connection.scalar(free) or not (row := connection.execute(due).first()):
            return
        try:
            with connection.begin_nested():
                drafts, awaited = _carry_out(connection, applier, row)
        except Refused as cause:
            _send_back(transaction, row, str(cause))
        except Exception as error:
            if is_database_outage(error):
                raise
            log.exception("a decision could not be applied", correlation_id=item_id)
            _send_back(transaction, row, f"It could not be applied ({type(error).__name__}). The log has the cause.")
        else:
            if awaited:
                rematch.reopen(transaction, awaited, only_idle=True)
            outbox.publish(transaction, applier.subscribers, drafts)


def _carry_out(connection: Connection, applier: Applier, row: AnyRow) -> tuple[list[dict[str, Any]], list[str]]:
    """Returns its events, and the keys of the records that it has opened and the aliases that it has taught."""
    matter, verdict = Matter.load(connection, applier.policy, row.item_id), codec.load(Verdict, row.final)
    _refuse_if_read_since(matter, row)
    outcome = (
        publishing.prepare(connection, applier.policy, matter, verdict) if verdict.kind is VerdictKind.APPROVE else None
    )
    if verdict.kind is VerdictKind.HANDLED:
        publishing.mark_handled(connection, matter)
    decided = outcome.decisions if outcome else ()
    taken = {(each.topic, each.name, each.revision) for each in decided}
    dropped = [each.id for each in matter.offers if each.waits or (each.topic, each.name, each.revision) in taken]
    connection.execute(delete(decisions).where(among(decisions.c.id, dropped)))
    for decision in decided:
        assert matter.dossier
        connection.execute(insert(decisions), {**row_of(decision, matter.dossier), "decided_by": row.decided_by})
    awaited = []
    if outcome:
        _store_corrections(connection, matter, verdict, outcome)
        _remember_pairings(connection, applier.policy, outcome, row.decided_by)
        awaited = opening.lead_thread(connection, applier.policy.actions, decided, outcome.dossier, outcome.families)
        awaited += aliases.learn(connection, applier.policy.actions, decided, outcome.dossier, outcome.families)
    drafts = list(outcome.drafts) if outcome else []
    remark = outcome.remark if outcome else None
    reason = _REASONS[verdict.kind].format(by=row.decided_by, other=verdict.copy_of)
    names = {act.name for act in verdict.acts}
    owners = (
        name for name, handler in applier.policy.handlers.items() if any(spec.name in names for spec in handler.actions)
    )
    conclusion = {
        "needs_person": False,
        "disposition": (Disposition.ACTIONED if drafts or matter.published else Disposition.NO_ACTION_NEEDED).value,
        "reason": None if drafts else remark or reason,
        "category": next(owners, matter.item.category),
    }
    given_up = _conclude(connection, matter.id, conclusion)
    edition = editions.advance(connection)
    thresholds.learn(connection, applier.settings, row)
    applied = {"state": VerdictState.APPLIED.value, "remark": remark, "original": {**row.original, "jobs": given_up}}
    connection.execute(update(verdicts).filter_by(id=row.id).values(**applied, edition=edition, due_at=func.now()))
    return drafts, awaited


def _refuse_if_read_since(matter: Matter, row: AnyRow) -> None:
    """A replay may have read a file in the undo window. Settling the item now would bury what it found."""
    shown = {offer["id"] for offer in row.original["offers"]}
    has_new_offer = any(offer.waits and offer.id not in shown for offer in matter.offers)
    if has_new_offer or matter.item.reason != row.original["item"]["reason"]:
        raise Refused("A document was read during the undo window. Look at it again.")


def _store_corrections(connection: Connection, matter: Matter, verdict: Verdict, outcome: publishing.Prepared) -> None:
    assert matter.dossier
    for before, after in zip(matter.dossier.documents, outcome.dossier.documents, strict=True):
        if after is not before:
            read = {"typing": codec.dump(after.typing), "reading": codec.dump(after.reading)}
            connection.execute(
                update(documents).filter_by(id=after.id).values(state=after.state.value, reason=after.reason, **read)
            )
    anchors = {act.anchor.record_id: act.anchor for act in verdict.acts if act.anchor}
    if len(anchors) == 1 and not (matter.has_parts or any(act.is_part for act in verdict.acts)):
        # Replies find their record through this one's.
        [(record_id, anchor)] = anchors.items()
        if not matter.anchoring.anchor or matter.anchoring.anchor.doubt or anchor.method == "person":
            anchoring = codec.dump(matter.anchoring.model_copy(update={"anchor": anchor, "reason": None}))
            connection.execute(
                update(classifications).filter_by(item_id=matter.id).values(record_id=record_id, anchoring=anchoring)
            )


def _remember_pairings(connection: Connection, policy: Policy, outcome: publishing.Prepared, by: str) -> None:
    dossier, families = outcome.dossier, outcome.families
    published = [each for each in outcome.decisions if each.state is DecisionState.PUBLISHED]
    pairings.take_back(connection, [each.earlier_event_id for each in published if each.earlier_event_id])
    chosen = {each.id for each in dossier.documents if any("order_line" in line for line in each.lines)}
    for decision in (each for each in published if chosen.intersection(each.documents)):
        compared = Checks(connection, policy.handlers).comparisons(decision, dossier, families)
        parties = [party for record_id in compared for party in families.listed(record_id)]
        if party := pairings.party_of(dossier.author, parties):
            event_id = outbox.event_id(dossier.key, decision)
            pairings.learn(connection, compared.values(), party, event_id=event_id, item_id=dossier.id, by=by)


def _conclude(connection: Connection, item_id: str, conclusion: dict[str, Any]) -> list[tuple[int, str]]:
    """Returns the stopped jobs that it skips, and how each stood."""
    stopped = (
        jobs.c.item_id == item_id,
        jobs.c.stage != Stage.DELIVERY.value,
        jobs.c.state.in_([JobState.FAILED.value, JobState.REVIEW.value]),
    )
    given_up = [(job.id, job.state) for job in connection.execute(select(jobs.c.id, jobs.c.state).where(*stopped))]
    connection.execute(update(jobs).where(*stopped).values(state=JobState.SKIPPED.value))
    connection.execute(update(items).filter_by(id=item_id).values(conclusion))
    progress.refresh(connection, [item_id])
    for table in (tasks, handling):
        connection.execute(delete(table).filter_by(item_id=item_id))
    return given_up


def _send_back(transaction: Transaction, row: AnyRow, remark: str) -> None:
    connection = transaction.connection
    connection.execute(update(verdicts).filter_by(id=row.id).values(state=VerdictState.RETURNED.value, remark=remark))
    # A correction of an item that was done must not fail where nobody looks.
    connection.execute(update(items).filter_by(id=row.item_id).values(needs_person=True))
    progress.refresh(connection, [row.item_id])
    releasing.release(transaction, row)
    audit.record(connection, audit.SYSTEM, "decision.returned", row.item_id, batch=row.batch)
