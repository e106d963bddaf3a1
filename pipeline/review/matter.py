"""An item as a reviewer meets it: what was read, what is offered, and who has a hand on it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cached_property

from sqlalchemy import Connection, bindparam, select

from handlers.kit import ActionSpec
from models.base import AnyRow
from models.decisions import classifications, decisions
from models.items import items, messages
from models.review import handling, tasks, verdicts
from models.states import DecisionState, DocumentState
from pipeline.decisions import holds
from pipeline.decisions.policy import Policy
from pipeline.decisions.stored import decision_of
from pipeline.item import codec
from pipeline.item.anchors import Anchoring
from pipeline.item.decision import ROUTINE, Cause, Decision, Hold
from pipeline.item.dossier import Document, Dossier
from pipeline.records.anchoring.family import Families
from pipeline.review.seen import Seen
from pipeline.review.states import WAITING_STATES, Refused, VerdictKind, VerdictState
from pipeline.review.triage.suggestion import TaskSuggestion

#: These say that a reading may be wrong. Any other cause is about who sent the mail, or what acting on it would do.
OF_READING = ROUTINE | {Cause.DOUBT, Cause.ANCHOR, Cause.DOCUMENT}

_ITEM = (
    select(
        items,
        classifications.c.anchoring,
        messages.c.item_id.is_not(None).label("is_opened"),
        *handling.c["assignee", "flagged_until", "snoozed_until"],
        *tasks.c["suggestion", "conflicts"],
        tasks.c.changed_at.is_not_distinct_from(items.c.changed_at).label("is_sorted"),
    )
    .select_from(items.outerjoin(messages).outerjoin(classifications).outerjoin(handling).outerjoin(tasks))
    .where(items.c.id == bindparam("item"))
)
_DECISIONS = select(decisions).filter_by(item_id=bindparam("item")).order_by(decisions.c.id)
_VERDICTS = select(verdicts).filter_by(item_id=bindparam("item")).order_by(verdicts.c.id)


@dataclass(frozen=True)
class Matter:
    item: AnyRow
    #: None for an item that could not be opened.
    dossier: Dossier | None
    anchoring: Anchoring
    families: Families
    #: The actions that were read from it, whether they wait or were published.
    offers: tuple[Decision, ...]
    #: Oldest first.
    verdicts: Sequence[AnyRow]
    specs: Mapping[str, ActionSpec]

    @classmethod
    def load(cls, connection: Connection, policy: Policy, item_id: str) -> "Matter":
        named = {"item": item_id}
        item = connection.execute(_ITEM, named).first()
        if item is None or item.purged_at:
            raise Refused("There is no such item. It may have been purged.")
        dossier = Dossier.load(connection, item_id) if item.is_opened else None
        anchoring = Anchoring(**item.anchoring or {})
        offers = [decision_of(row) for row in connection.execute(_DECISIONS, named)]
        families = Families.load(
            connection, anchoring.all_record_ids() | {one for each in offers for one in each.record_ids}, policy.shared
        )
        if dossier:
            offers = [_as_records_stand(offer, dossier, families, policy) for offer in offers]
        decided = connection.execute(_VERDICTS, named).all()
        return cls(item, dossier, anchoring, families, tuple(offers), decided, policy.actions)

    @property
    def id(self) -> str:
        return str(self.item.id)

    @property
    def seen(self) -> Seen:
        return Seen.of(self.item.changed_at, self.suggestion)

    @property
    def waits(self) -> bool:
        return self.item.state in WAITING_STATES

    @property
    def is_flagged(self) -> bool:
        return bool(self.item.flagged_until and self.item.flagged_until > datetime.now(UTC))

    @property
    def is_snoozed(self) -> bool:
        return bool(self.item.snoozed_until and self.item.snoozed_until > datetime.now(UTC))

    @property
    def documents(self) -> tuple[Document, ...]:
        return self.dossier.attachments if self.dossier else ()

    @cached_property
    def suggestion(self) -> TaskSuggestion | None:
        return codec.load(TaskSuggestion, self.item.suggestion) if self.item.suggestion and self.waits else None

    @property
    def published(self) -> list[Decision]:
        """Without those that it has since corrected."""
        found = [offer for offer in self.offers if offer.state is DecisionState.PUBLISHED]
        corrected = {offer.earlier_event_id for offer in self.offers if offer.event_id}
        return [offer for offer in found if offer.event_id not in corrected]

    @property
    def withdrawn(self) -> list[Decision]:
        """Without those that it has since published again."""
        latest = {(offer.topic, offer.name): offer for offer in self.offers if offer.event_id or offer.waits}
        return [offer for offer in latest.values() if offer.state is DecisionState.WITHDRAWN]

    @property
    def leading(self) -> list[Decision]:
        """Its likeliest reading, however weak: one action, or one for each of several documents."""
        waiting = sorted((offer for offer in self.offers if offer.waits), key=lambda offer: -offer.confidence)
        firsts = [offer for offer in waiting if not offer.is_runner_up]
        return firsts or ([] if self.published else waiting[:1])

    @property
    def runners_up(self) -> list[Decision]:
        return [offer for offer in self.offers if offer.waits and offer not in self.leading]

    @property
    def holds(self) -> list[Hold]:
        own = (codec.load(Hold, hold) for hold in self.item.holds)
        return list(dict.fromkeys([*own, *(hold for offer in self.leading for hold in offer.holds)]))

    @property
    def conflicts(self) -> list[Hold]:
        """With other items that wait, or with what was published after it was read."""
        found = (codec.load(Hold, hold) for hold in self.item.conflicts or ()) if self.waits else ()
        return [hold for hold in dict.fromkeys(found) if hold not in self.holds]

    @property
    def warnings(self) -> list[Hold]:
        return [*(hold for hold in self.holds if hold.cause not in OF_READING), *self.conflicts]

    @property
    def waits_for_goods(self) -> bool:
        """Nobody need act on it: it is checked again when its records' lines change."""
        is_whole = all(document.state is DocumentState.DONE for document in self.documents) and not self.returned
        return self.waits and is_whole and {hold.cause for hold in (*self.holds, *self.conflicts)} == {Cause.GOODS}

    @property
    def has_parts(self) -> bool:
        return any(offer.is_part for offer in self.offers)

    @property
    def open_points(self) -> list[Hold]:
        """What in a mail about several records has no action, and would be buried by approving the rest."""
        own = (codec.load(Hold, hold) for hold in self.item.holds)
        return [hold for hold in own if hold.cause in (Cause.DOUBT, Cause.ANCHOR)]

    @property
    def returned(self) -> AnyRow | None:
        """Its last verdict, if that came back from its undo window."""
        return next((row for row in self.verdicts[-1:] if row.state == VerdictState.RETURNED), None)

    @property
    def record_id(self) -> int | None:
        named = (offer.record_id for offer in (*self.leading, *self.published) if offer.record_id)
        return next(named, self.anchoring.anchor.record_id if self.anchoring.anchor else None)

    @property
    def lacks_record(self) -> bool:
        """It waits, and has no record but its sender's standing one."""
        is_open = self.waits and not self.verdict
        return is_open and (not self.record_id or self.families.is_standing(self.record_id))

    def has_key(self, name: str) -> bool:
        return name in self.specs and bool(self.specs[name].key)

    def reference(self, record_id: int | None) -> str | None:
        return self.families[record_id].reference if record_id else None

    @property
    def verdict(self) -> AnyRow | None:
        """The one that settles it, or is about to."""
        live = (row for row in reversed(self.verdicts) if row.state in (VerdictState.PENDING, VerdictState.APPLIED))
        return next((row for row in live if VerdictKind(row.kind).settles), None)

    def was(self, kind: VerdictKind) -> bool:
        return any(row.kind == kind for row in self.verdicts)


def is_complete(offer: Decision, specs: Mapping[str, ActionSpec]) -> bool:
    spec = specs.get(offer.name)
    return bool(spec and not missing_from(offer, spec))


def missing_from(offer: Decision, spec: ActionSpec) -> list[str]:
    missing = [*([] if offer.record_id else ["record"]), *(name for name in spec.required if name not in offer.payload)]
    shares = offer.payload.get(spec.shares, ())
    return missing if all(set(spec.columns[spec.shares]) <= set(row) for row in shares) else [*missing, "shares"]


def _as_records_stand(offer: Decision, dossier: Dossier, families: Families, policy: Policy) -> Decision:
    """A sender who has since been made a party is no longer a reason to hold it."""
    of_party = (Cause.SENDER, Cause.ROLE)
    if not (offer.waits and offer.record_id and any(hold.cause in of_party for hold in offer.holds)):
        return offer
    spec, source = policy.actions.get(offer.name), policy.source
    others = (hold for hold in offer.holds if hold.cause not in of_party)
    strangers = (hold for one in offer.record_ids for hold in holds.of_senders(dossier, families, one, source, spec))
    return replace(offer, holds=(*strangers, *others))
