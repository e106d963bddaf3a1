"""What each of the two steps of understanding hands on."""

from dataclasses import dataclass
from enum import StrEnum

from pydantic import BaseModel, ConfigDict, Field

from handlers.kit import Action

#: The least confidence of what may be published, and the most of what needs a person.
SURE, UNSURE = 0.95, 0.94
#: The least confidence of what is worth a person's look.
LIKELY = 0.6
#: How many characters of a decided mail are kept as an example.
EXAMPLE_LENGTH = 2000


class Method(StrEnum):
    TEMPLATE = "template"
    RULE = "rule"
    DOCUMENT = "document"
    CUES = "cues"
    DESCRIPTION = "description"
    EXAMPLES = "examples"
    LOCAL_MODEL = "local_model"
    REVIEWERS = "reviewers"
    HOSTED_MODEL = "hosted_model"
    NONE = "none"


class Candidate(BaseModel):
    """One reading of a mail."""

    model_config = ConfigDict(frozen=True)

    category: str
    #: None leaves the action to the handler.
    action: str | None
    confidence: float
    method: Method
    evidence: str = ""
    #: The independent signals that agree on it.
    signals: tuple[str, ...] = ()
    #: What keeps it from being published.
    doubt: str | None = None
    #: Whether the mail qualifies it, so that a model which merely agrees cannot publish it.
    reserved: bool = False

    def doubted(self, reason: str) -> "Candidate":
        return self.model_copy(update={"doubt": self.doubt or reason, "confidence": min(self.confidence, UNSURE)})


class Choice(BaseModel):
    """The category, and all that the next stage needs to weigh it without loading a model."""

    model_config = ConfigDict(frozen=True)

    category: str | None
    confidence: float
    method: Method
    evidence: str
    version: str
    #: Best first. The first is of `category`.
    candidates: tuple[Candidate, ...] = ()
    #: Why nothing follows from the mail, if that is sure.
    closing: str | None = None
    needs_no_anchor: bool = False
    #: How likely each of the likelier labels is. Empty if cheaper signals settled the mail.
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
    #: With `nothing_follows`: bulk mail or an out-of-office, which closes whether or not it is about a record.
    needs_no_anchor: bool = False


@dataclass(frozen=True)
class Example:
    """A mail that a person has decided. `label` is an action's name, or "nothing"."""

    subject: str
    text: str
    label: str
