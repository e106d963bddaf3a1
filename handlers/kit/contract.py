"""What a handler declares, and what it may answer."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from typing import ClassVar, Protocol, TypeVar

from pydantic import BaseModel

from handlers.kit.view import Document, Mail

Answer = TypeVar("Answer", bound=BaseModel)


class Router(Protocol):
    def ask(self, step: str, *, instructions: str, text: str, schema: type[Answer]) -> Answer | None:
        """Asks the model that settings name for `step` about `text`. None means that no model knows."""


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

    @abstractmethod
    def resolve(self, mail: Mail, router: Router) -> Resolution:
        """What follows from a mail of this category."""
