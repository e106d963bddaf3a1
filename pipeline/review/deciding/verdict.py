"""What a person asks for, and what is stored of it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from handlers.kit.payloads import Payload
from pipeline.item.decision import Decision, Hold
from pipeline.review.states import Refused, VerdictKind


@dataclass(frozen=True)
class Entry:
    """An action, as a person typed it."""

    name: str
    reference: str
    payload: Payload = field(default_factory=dict)
    #: The offer from which it started, if any.
    offer_id: int | None = None
    #: The document that it is the action for, where it started from no offer.
    document_id: str | None = None
    #: It shares its number with an earlier bill, and is another bill all the same.
    separate: bool = False


@dataclass(frozen=True)
class Amendment:
    """A document's type and fields. Once checked, it holds only the fields that changed, and "" removes one."""

    document_id: str
    type: str | None
    fields: Mapping[str, str] = field(default_factory=dict)
    #: All of its lines, if any has changed.
    lines: tuple[Mapping[str, str], ...] | None = None


@dataclass(frozen=True)
class Submission:
    kind: VerdictKind
    entries: tuple[Entry, ...] = ()
    amendments: tuple[Amendment, ...] = ()
    #: Why it differs from what was suggested, or how it was resolved.
    reason: str = ""
    #: The keys of the concerns that the person has been shown since opening the item.
    accepted: tuple[str, ...] = ()


@dataclass(frozen=True)
class Verdict:
    kind: VerdictKind
    #: Its entries, once they are checked. The evidence of each one's anchor is its record's reference.
    acts: tuple[Decision, ...] = ()
    amendments: tuple[Amendment, ...] = ()
    reason: str = ""
    accepted: tuple[str, ...] = ()
    copy_of: str | None = None


@dataclass(frozen=True)
class Concern:
    """Something that a person must have seen before an action is published on their word."""

    key: str
    hold: Hold

    @classmethod
    def of(cls, hold: Hold, earlier_event_id: str | None) -> "Concern":
        return cls(f"{hold.cause}:{earlier_event_id or ''}:{hold.detail}", hold)


class Unseen(Refused):
    def __init__(self, concerns: list[Concern]) -> None:
        super().__init__(" ".join(f"{concern.hold.detail.rstrip('.')}." for concern in concerns))
        self.concerns = concerns
