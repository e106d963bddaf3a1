"""What a handler declares, and what it may answer."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from decimal import Decimal
from typing import ClassVar, Protocol, TypeVar

from pydantic import BaseModel

from handlers.kit.view import Document, Mail

Answer = TypeVar("Answer", bound=BaseModel)


class Router(Protocol):
    def ask(self, step: str, *, instructions: str, text: str, schema: type[Answer]) -> Answer | None:
        """Asks the model that settings name for `step` about `text`. None means that no model knows."""

    def uses_local(self, step: str) -> bool:
        """Whether settings let the local model answer `step`."""


@dataclass(frozen=True)
class ActionSpec:
    """An action that a handler may return."""

    name: str
    meaning: str = ""
    #: The party roles that may send it. Empty means any. A party with no role may send anything.
    roles: tuple[str, ...] = ()
    #: Its payload's fields, and those without which it is never published.
    fields: tuple[str, ...] = ()
    required: tuple[str, ...] = ()
    #: Whether it moves money or grants approval, and so needs an authenticated sender.
    sensitive: bool = False
    #: The phrases that announce it, written as `Phrases` describes.
    cues: str = ""
    #: Whether a cue counts in the future tense too, as "will be late" does and "will arrive" does not.
    foreseen: bool = False
    #: The actions that are not the main news beside it: a delivery outranks the arrival before it.
    outranks: tuple[str, ...] = ()


@dataclass(frozen=True)
class Action:
    name: str
    #: A field whose value is None is left out.
    payload: Mapping[str, str | Decimal | date | None] = field(default_factory=dict)
    #: The words of the mail or of a document that support it.
    evidence: str = ""
    confidence: float = 0.95
    #: The document that it is the action for, such as one invoice of three. It takes that document's anchor.
    document: Document | None = None
    #: Further documents that go with it.
    attachments: tuple[Document, ...] = ()
    #: Why a person should look first. An action with a doubt is only ever proposed.
    doubt: str | None = None

    def carrying(self, **payload: str | Decimal | date | None) -> "Action":
        """This action, with these values added to its payload."""
        known = {name: value for name, value in payload.items() if value is not None}
        return replace(self, payload={**self.payload, **known})

    def doubted(self, reason: str) -> "Action":
        return replace(self, doubt=self.doubt or reason)


@dataclass(frozen=True)
class NothingFollows:
    """The mail is understood, and needs nothing."""

    reason: str


@dataclass(frozen=True)
class Unsure:
    """A person should read the mail."""

    reason: str


Resolution = Action | Sequence[Action] | NothingFollows | Unsure


class Handler(ABC):
    category: ClassVar[str]
    #: One paragraph on what mail belongs here. The category model reads it.
    description: ClassVar[str]
    actions: ClassVar[tuple[ActionSpec, ...]]
    #: The templates of ours whose replies it claims.
    templates: ClassVar[tuple[str, ...]] = ()
    #: Phrases that show a mail to be about its subject, whatever the news.
    topic: ClassVar[str] = ""
    #: The types of document that bring a mail to it.
    document_types: ClassVar[tuple[str, ...]] = ()

    @abstractmethod
    def resolve(self, mail: Mail, router: Router) -> Resolution:
        """What follows from a mail of this category."""
