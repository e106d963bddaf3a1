"""What each of the two steps of understanding hands on."""

from dataclasses import dataclass
from enum import StrEnum

from pydantic import BaseModel, ConfigDict, Field

from handlers.kit import Action


class Method(StrEnum):
    TEMPLATE = "template"
    RULE = "rule"
    DOCUMENT = "document"
    CUES = "cues"
    LOCAL_MODEL = "local_model"
    HOSTED_MODEL = "hosted_model"
    NONE = "none"


class Choice(BaseModel):
    """The category, and all that the next stage needs to weigh it without loading a model."""

    model_config = ConfigDict(frozen=True)

    category: str | None
    confidence: float
    method: Method
    evidence: str
    version: str
    #: How likely the local model finds each of its likelier labels. Empty if it was not asked.
    scores: dict[str, float] = Field(default_factory=dict)


@dataclass(frozen=True)
class Interpretation:
    category: str | None
    version: str
    #: Several only for several documents, such as three invoices.
    actions: tuple[Action, ...] = ()
    #: Runners-up, which are only ever proposed.
    alternatives: tuple[Action, ...] = ()
    #: Sure enough to close the mail with no person.
    nothing_follows: bool = False
    #: Why there is no action, or why a person should look at it.
    reason: str = ""
