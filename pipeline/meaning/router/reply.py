"""What comes back from a provider."""

from dataclasses import dataclass
from enum import StrEnum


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
    input_tokens: int = 0
    output_tokens: int = 0
