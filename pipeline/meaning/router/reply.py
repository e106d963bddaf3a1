"""What comes back from a provider."""

from dataclasses import dataclass, field
from enum import StrEnum

from pipeline.core.settings.prices import Used


class Ending(StrEnum):
    """How a call ended, where it was no error. The values are stored and printed."""

    ANSWERED = "answered"
    #: No request was sent.
    CACHED = "cached"
    REFUSED = "refused"
    TRUNCATED = "truncated"
    #: It is not JSON, or does not fit the schema.
    INVALID = "invalid"


@dataclass(frozen=True)
class Reply:
    ending: Ending
    text: str = ""
    used: Used = field(default_factory=Used)
