"""Records people's decisions. Each then waits out its undo window, during which nothing else may decide its item."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import Connection, Engine, func, insert, select, update

from models.decisions import decisions
from models.items import items
from models.review import handling, tasks, verdicts
from models.states import ItemState
from pipeline.core import audit
from pipeline.core.database import among
from pipeline.core.settings.review import ReviewSettings
from pipeline.decisions.policy import Policy
from pipeline.decisions.stored import columns_of
from pipeline.item import codec
from pipeline.ledger import progress
from pipeline.review.deciding import checking, prefilling, publishing
from pipeline.review.deciding.judging import judgement
from pipeline.review.deciding.verdict import Submission, Verdict
from pipeline.review.inbox import may_take_in_bulk
from pipeline.review.matter import Matter
from pipeline.review.seen import Seen
from pipeline.review.sorting.suggesting import ease_of
from pipeline.review.states import BEING_DECIDED, WAITS, Ease, Refused, Stale, VerdictKind, VerdictState
from pipeline.review.triage.tasks import Group

#: The most that one click decides, so that its transaction stays short.
MOST_AT_ONCE = 2000
#: The columns of an item that a verdict changes.
_CONCLUSION = ("needs_person", "disposition", "reason", "category")
_ON_A_SUGGESTION = (VerdictKind.MERGE, VerdictKind.KEEP, VerdictKind.SEPARATE)


@dataclass(frozen=True)
class Recorded:
    id: str
    size: int


@dataclass(frozen=True)
class Recorder:
    """What it takes to check a verdict and record it."""

    engine: Engine
    policy: Policy
    settings: ReviewSettings


def decide(recorder: Recorder, by: str, item_id: str, submission: Submission | None, *, seen: Seen) -> Recorded:
    """With no submission, the item's suggestion is accepted as it is."""
    batch = Recorded(secrets.token_hex(8), 1)
    with recorder.engine.begin() as connection:
        progress.lock_items(connection, items.c.id == item_id)
        matter = Matter.load(connection, recorder.policy, item_id)
        check_free(matter, by, seen)
        if (submission is None or submission.kind in _ON_A_SUGGESTION) and seen.suggestion != matter.seen.suggestion:
            raise Stale("Its suggestion has changed since you saw it. Look at it again.")
        if submission is None:
            shown = connection.scalar(select(tasks.c.ease).filter_by(item_id=item_id))
            if shown in (None, Ease.OPEN) or ease_of(matter, matter.suggestion, recorder.policy.actions) is Ease.OPEN:
                raise Refused("It needs a look first. Open it.")
            submission = prefilling.as_suggested(matter)
        if not matter.waits and submission.kind is not VerdictKind.APPROVE:
            raise Refused("It no longer waits for a person.")
        verdict = checking.checked(connection, matter, submission, recorder.policy)
        remark = None
        if verdict.kind is VerdictKind.APPROVE:
            # A rehearsal, so that the person hears of a clash now and not after the undo window.
            with connection.begin_nested() as rehearsal:
                remark = publishing.prepare(connection, recorder.policy, matter, verdict).remark
                rehearsal.rollback()
        _store(connection, matter, verdict, by, batch.id, bulk=False, remark=remark)
        _open_window(connection, recorder.settings, batch.id)
    return batch


def decide_all(
    recorder: Recorder,
    by: str,
    *,
    as_of: datetime,
    group: Group | None = None,
    item_ids: Sequence[str] = (),
    spared: Sequence[str] = (),
    counted: int = MOST_AT_ONCE,
) -> Recorded:
    """Accepts the suggestions of a group, or of the items named, that need nobody's eyes and stood at `as_of`.

    `counted` is how many the person's page offered. An undo or a lapsed snooze adds an item without changing it.
    `spared` are those that the person has begun to correct.
    """
    eligible = (
        select(tasks.c.item_id)
        .select_from(tasks.join(items).outerjoin(handling))
        .where(WAITS, ~BEING_DECIDED, may_take_in_bulk(by), tasks.c.sorted_at <= as_of, items.c.changed_at <= as_of)
        .where(tasks.c.group == group.value if group else among(tasks.c.item_id, item_ids))
        .where(~among(tasks.c.item_id, spared))
        .order_by(tasks.c.confidence.desc(), items.c.received_at)
    )
    batch_id = secrets.token_hex(8)
    with recorder.engine.begin() as connection:
        wanted = connection.scalars(eligible.limit(MOST_AT_ONCE)).all()
        locked = progress.lock_items(connection, among(items.c.id, wanted))
        # Asked again, because another person may have decided some while we waited for their locks.
        chosen = connection.scalars(eligible.where(among(tasks.c.item_id, locked))).all()
        if len(chosen) > counted:
            raise Stale("More have joined them since the page was drawn, so none was applied. Look at them again.")
        # News is published in the order in which it was written, or the older would be held as overtaken.
        dated = select(decisions.c.item_id, func.min(decisions.c.written_at)).where(among(decisions.c.item_id, chosen))
        written = dict(connection.execute(dated.group_by(decisions.c.item_id)).all())
        in_order = sorted(chosen, key=lambda item_id: written.get(item_id) or as_of)
        size = sum(_accept(connection, recorder.policy, by, item_id, batch_id) for item_id in in_order)
        if not size:
            raise Refused("None of them can be applied in bulk. They may be decided, claimed, or in need of a look.")
        audit.record(connection, by, "batch.applied", batch=batch_id, items=size)
        _open_window(connection, recorder.settings, batch_id)
    return Recorded(batch_id, size)


def _accept(connection: Connection, policy: Policy, by: str, item_id: str, batch: str) -> bool:
    """One that cannot be accepted, say because its handler is gone, stays in the inbox and stops no other."""
    matter = Matter.load(connection, policy, item_id)
    # Its row in the inbox may be older than its last reading.
    if ease_of(matter, matter.suggestion, policy.actions) is not Ease.BULK:
        return False
    try:
        verdict = checking.checked(connection, matter, prefilling.as_suggested(matter), policy)
    except Refused:
        return False
    _store(connection, matter, verdict, by, batch, bulk=True)
    return True


def check_free(matter: Matter, by: str, seen: Seen) -> None:
    earlier = matter.verdict
    if earlier and (earlier.state == VerdictState.PENDING or seen.item != matter.seen.item):
        raise Stale(f"{earlier.decided_by} has decided it already.")
    if matter.item.state == ItemState.PENDING:
        raise Stale("It is being read again. Look at it once that is done.")
    if seen.item != matter.seen.item:
        raise Stale("It has changed since you opened it. Look at it again.")
    if matter.item.assignee not in (None, by):
        raise Stale(f"{matter.item.assignee} has claimed it. Take it over first.")


def _store(
    connection: Connection,
    matter: Matter,
    verdict: Verdict,
    by: str,
    batch: str,
    *,
    bulk: bool,
    remark: str | None = None,
) -> None:
    amended = {each.document_id for each in verdict.amendments}
    original = {
        "item": {name: matter.item._mapping[name] for name in _CONCLUSION},
        "offers": [
            {**columns_of(each), "id": each.id, "reference": matter.reference(each.record_id)} for each in matter.offers
        ],
        "documents": {each.id: {"type": each.type, **each.fields} for each in matter.documents if each.id in amended},
    }
    row = {
        "item_id": matter.id,
        "batch": batch,
        "bulk": bulk,
        "kind": verdict.kind.value,
        "state": (VerdictState.PENDING if verdict.kind.settles else VerdictState.APPLIED).value,
        "decided_by": by,
        "suggestion": codec.dump(matter.suggestion),
        "original": original,
        "final": codec.dump(verdict),
        "remark": remark,
        **judgement(matter, verdict, bulk=bulk),
    }
    connection.execute(insert(verdicts), row)
    if not verdict.kind.settles:
        connection.execute(update(tasks).filter_by(item_id=matter.id).values(changed_at=None))
    actions = [act.name for act in verdict.acts] or None
    audit.record(connection, by, f"decision.{verdict.kind}", matter.id, batch=batch, actions=actions)


def _open_window(connection: Connection, settings: ReviewSettings, batch: str) -> None:
    ends = func.clock_timestamp() + timedelta(seconds=settings.undo_seconds)
    connection.execute(update(verdicts).filter_by(batch=batch).values(due_at=ends))
