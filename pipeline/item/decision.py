"""What is decided about an item."""

from dataclasses import dataclass, replace
from enum import StrEnum

from handlers.kit.payloads import Payload
from models.states import Band, DecisionState, Disposition
from pipeline.item.anchors import Anchor
from pipeline.item.fields import BY_HAND

#: The topic of a decision that belongs to no one document.
MAIL = "mail"
#: Before a record's reference, the topic of what a mail about several records says of that one.
PART = f"{MAIL}:on:"
#: What a person is told of a runner-up.
RUNNER_UP = "Another reading is likelier"


class Cause(StrEnum):
    """Why something is not published. The values are stored and printed."""

    SOURCE = "source"
    AUTHENTICATION = "authentication"
    SENDER = "sender"
    ROLE = "role"
    BANK_DETAILS = "bank_details"
    BOUNCE = "bounce"
    DOCUMENT = "document"
    ANCHOR = "anchor"
    CORRECTION = "correction"
    #: These three come from a handler's check against the record.
    CHECK = "check"
    ORDER_TOTAL = "order_total"
    #: It bills what has not been received yet, and goes on by itself once that is.
    GOODS = "goods"
    COPY = "copy"
    #: Its record has had later news on the same matter.
    STALE = "stale"
    HANDLED = "handled"
    #: The handler's own doubt, a value that is missing, or a bill that resembles an earlier one.
    DOUBT = "doubt"
    CONFIDENCE = "confidence"
    SHADOW = "shadow"
    REPLAY = "replay"


#: A decision that is held for these alone may be approved in bulk. Any other needs a person's eyes.
ROUTINE = frozenset({Cause.CONFIDENCE, Cause.SHADOW, Cause.REPLAY})


@dataclass(frozen=True)
class Hold:
    cause: Cause
    #: A plain sentence for the person who reviews it.
    detail: str


@dataclass(frozen=True)
class Decision:
    """An action and what is done about it: as it was read, as it is stored and offered, or as a person gave it."""

    #: `MAIL`, or the processing key of the document that it is the action for.
    topic: str
    name: str
    payload: Payload
    anchor: Anchor | None
    documents: tuple[str, ...]
    confidence: float
    band: Band
    evidence: str
    version: str
    state: DecisionState
    holds: tuple[Hold, ...] = ()
    #: The event that it corrects, or of which it is a copy.
    earlier_event_id: str | None = None
    revision: int = 1
    #: Whether another reading of the mail is likelier.
    is_runner_up: bool = False
    #: A person says that it only shares its business key, or its news, with an earlier action.
    separate: bool = False
    #: Set once it has claimed a business key, or is stored as published.
    event_id: str | None = None
    #: What its event says of its bank account. It is set with the claim, and not stored.
    bank_account: str | None = None
    #: These two are set once it is stored.
    id: int | None = None
    decided_by: str | None = None
    #: The further records that it is for, beside its anchor.
    shared_with: tuple[int, ...] = ()

    @classmethod
    def by_hand(cls, topic: str, name: str, payload: Payload, anchor: Anchor | None) -> "Decision":
        """One of which nothing is in doubt."""
        return cls(topic, name, payload, anchor, (), 1.0, Band.HIGH, "", BY_HAND, DecisionState.PUBLISHED)

    @property
    def record_id(self) -> int | None:
        return self.anchor.record_id if self.anchor else None

    @property
    def record_ids(self) -> tuple[int, ...]:
        return (self.anchor.record_id, *self.shared_with) if self.anchor else ()

    @property
    def is_part(self) -> bool:
        """Whether it is one record's news in a mail about several."""
        return self.topic.startswith(f"{MAIL}:")

    @property
    def waits(self) -> bool:
        return self.state in (DecisionState.PROPOSED, DecisionState.ISOLATED)

    @property
    def is_typed_in(self) -> bool:
        """A person gave it for the mail, and not for one of its documents."""
        return self.decided_by is not None and self.topic.partition(":")[0] == MAIL

    def held(self, *holds: Hold) -> "Decision":
        if not holds:
            return self
        state = DecisionState.PROPOSED if self.state is DecisionState.PUBLISHED else self.state
        return replace(self, state=state, holds=(*self.holds, *holds))


@dataclass(frozen=True)
class Ruling:
    decisions: tuple[Decision, ...] = ()
    #: What sends the whole item to a person.
    holds: tuple[Hold, ...] = ()
    #: How it ends if it has no decision. None while it is held for a person.
    disposition: Disposition | None = None
    reason: str | None = None

    def held(self, *holds: Hold) -> "Ruling":
        if not holds:
            return self
        decisions = tuple(decision.held(*holds) for decision in self.decisions)
        if self.disposition is Disposition.NO_ANCHOR:
            return replace(self, decisions=decisions, holds=(*self.holds, *holds))
        return Ruling(decisions, (*self.holds, *holds))
