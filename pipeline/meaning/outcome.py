"""What each of the two steps of understanding hands on."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from pydantic import BaseModel, ConfigDict, Field

from handlers.kit import Action
from handlers.kit.checking import NOTHING, UNCLEAR
from pipeline.item.anchors import Part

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
    #: Whether it is only a likeness to other mail, and too weak to count as a reader's agreement.
    reserved: bool = False

    def doubted(self, reason: str) -> "Candidate":
        return self.model_copy(update={"doubt": self.doubt or reason, "confidence": min(self.confidence, UNSURE)})


class News(BaseModel):
    """An action that a hosted model found, in words that are in the mail."""

    model_config = ConfigDict(frozen=True)

    action: str
    quote: str
    #: Fields and values as the model gave them, unchecked.
    values: tuple[tuple[str, str], ...] = ()
    #: The reference that it is about, if that is another record's than the mail's anchor.
    elsewhere: str | None = None


class Reading(BaseModel):
    """What one hosted model made of a mail."""

    model_config = ConfigDict(frozen=True)

    model: str
    #: False if nothing that it quoted is in the mail.
    is_grounded: bool = True
    news: tuple[News, ...] = ()
    #: Why a person must read the mail.
    hold: str | None = None
    #: With no news: whether it is an out-of-office or bulk mail, and the words that show what it is.
    is_impersonal: bool = False
    quote: str = ""
    #: The ids of the documents that the model saw whole.
    seen: tuple[str, ...] = ()

    @property
    def label(self) -> str:
        if not self.is_grounded:
            return ""
        return self.news[0].action if self.news else UNCLEAR if self.hold else NOTHING

    def values_of(self, field: str) -> list[str]:
        return [value for news in self.news[:1] for name, value in news.values if name == field]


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
    #: The label that reviewers gave to a mail much like this one.
    recalled: str | None = None
    #: The categories that its mailbox allows. None is all.
    among: tuple[str, ...] | None = None
    #: Whether a hosted model was asked, and the readings that came of it. All above is the local reader's alone.
    consulted: bool = False
    readings: tuple[Reading, ...] = ()
    #: With no likely candidate: why a person should read the mail.
    remark: str | None = None
    #: For a mail that is read record by record: the choice for each part of its anchoring, and for the rest.
    parts: tuple["Choice", ...] = ()
    rest: "Choice | None" = None

    def proposing(self, candidates: Sequence[Candidate], remark: str | None = None) -> "Choice":
        """This choice, left open, with other candidates."""
        best = next(iter(candidates), None)
        changes = {
            "category": best.category if best else None,
            "confidence": best.confidence if best else 0,
            "method": best.method if best else Method.NONE,
            "evidence": best.evidence if best else "",
            "candidates": tuple(candidates),
        }
        return self.model_copy(update={**changes, "closing": None, "needs_no_anchor": False, "remark": remark})


@dataclass(frozen=True)
class Share:
    """What follows for one record of several."""

    part: Part
    category: str | None
    actions: tuple[Action, ...]
    #: Why there is no action.
    reason: str = ""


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
    #: In place of `actions`, for a mail that is read record by record. A `reason` is then about the rest of it.
    shares: tuple[Share, ...] | None = None


@dataclass(frozen=True)
class Example:
    """A mail that a person has decided. `label` is an action's name, or "nothing"."""

    subject: str
    text: str
    label: str
