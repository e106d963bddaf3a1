"""What a handler declares, and what it may answer."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from decimal import Decimal, InvalidOperation
from typing import ClassVar, Literal, Protocol, TypeVar

from pydantic import BaseModel

from handlers.kit.amounts import Money
from handlers.kit.book import Deadline, History, State
from handlers.kit.documents import DocumentSpec
from handlers.kit.matching import Comparison, Tolerances
from handlers.kit.payloads import PayloadValue
from handlers.kit.phrases import Match
from handlers.kit.view import Document, Event, Mail, Record

Answer = TypeVar("Answer", bound=BaseModel)


class Router(Protocol):
    def ask(self, step: str, *, instructions: str, text: str, schema: type[Answer]) -> Answer | None:
        """Asks the model that settings name for `step` about `text`. None means that no model knows."""

    def uses_local(self, step: str) -> bool:
        """Whether settings let the local model answer `step`."""


@dataclass(frozen=True)
class Opens:
    """The record that an action opens, under its sender's standing record."""

    kind: str
    #: The payload's field that holds the sender's own number for it, which is the action's business key.
    reference: str = "number"


@dataclass(frozen=True)
class OwnNumber:
    """Where an action's sender gives their own number for its record."""

    #: The phrases that the number follows, written as `Phrases` describes.
    after: str = ""
    #: The types of document whose `number` it is.
    documents: tuple[str, ...] = ()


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
    #: The columns of each field whose value is a list of rows, so that a person can type rows where none were read.
    columns: Mapping[str, tuple[str, ...]] = field(default_factory=dict, hash=False, kw_only=True)
    #: Whether it moves money or grants approval, and so needs an authenticated sender.
    sensitive: bool = False
    #: The phrases that announce it, written as `Phrases` describes.
    cues: str = ""
    #: Phrases that send it to a person if the mail has one, such as "partly" beside "ready".
    caveats: str = ""
    #: Whether a cue counts in the future tense too, as "will be late" does and "will arrive" does not.
    foreseen: bool = False
    #: Whether it reports an event, so that a date after the mail's own, or long before it, sends it to a person.
    past: bool = False
    #: Whether the news is itself a request, so that a cue counts in a question, a plea or a condition too.
    asks: bool = False
    #: Whether it is bad news, beside which a "not" or a "but" is to be expected and "all is well" is not.
    adverse: bool = False
    #: The actions that are not the main news beside it: a delivery outranks the arrival before it.
    outranks: tuple[str, ...] = ()
    #: The types of document that announce it with no words, as an attached invoice does.
    documents: tuple[str, ...] = ()
    #: Later news on one matter overtakes earlier news. By default, it is the part of the name before the first dot.
    matter: str = ""
    #: Whether each party has its own say on that matter, as each supplier has its own quote.
    per_party: bool = False
    #: Texts of mails that have this news. Mail that means the same is given this action, with no training.
    examples: tuple[str, ...] = ()
    #: The fields that, with its name and the issuing party, are its business key. They are required. A later action
    #: with the same key is a copy, or a correction if a value differs.
    key: tuple[str, ...] = ()
    #: With a key: the field of its document that gives the key of an earlier one, which it corrects.
    replaces: str = ""
    #: With a key: whether it is a bill for its `total`. Its bank account is then checked, and a reissue under a new
    #: number is held. A copy may give fewer values or more, as a PDF and its XML do.
    payable: bool = False
    #: The record that publishing it opens. Its event is anchored there.
    opens: Opens | None = None
    #: Whether each mail of it is news though its values are an earlier one's, as a second reminder is.
    recurs: bool = field(default=False, kw_only=True)
    #: With a key: the list field whose rows each give the `reference` of a record and its share, where one document is
    #: for several. The action is anchored to one of them, and is checked against each.
    shares: str = field(default="", kw_only=True)
    #: Whether it belongs on its sender's standing record: whatever the mail names, or if it names no other. Any other
    #: action that falls there goes to a person while its sender has open records.
    on_account: Literal["always", "if_unnamed"] | None = field(default=None, kw_only=True)
    #: The fields whose values become aliases of its record when it is published.
    aliases: tuple[str, ...] = field(default=(), kw_only=True)
    #: This becomes one too. A short one counts only in that sender's mail.
    own_number: OwnNumber | None = field(default=None, kw_only=True)

    @property
    def teaches(self) -> bool:
        return bool(self.aliases or self.own_number)

    def __post_init__(self) -> None:
        if isinstance(self.opens, Opens) and not self.key:
            object.__setattr__(self, "key", (self.opens.reference,))
        if self.key and not isinstance(self.key, str) and not isinstance(self.required, str):
            object.__setattr__(self, "required", tuple(dict.fromkeys((*self.key, *self.required))))


@dataclass(frozen=True)
class Action:
    name: str
    #: A field whose value is None is left out.
    payload: Mapping[str, PayloadValue] = field(default_factory=dict)
    #: The words of the mail or of a document that support it.
    evidence: str = ""
    #: A ceiling. The action gets no more confidence than the signals in the mail give it.
    confidence: float = 1.0
    #: The document that it is the action for, such as one invoice of three. It takes that document's anchor.
    document: Document | None = None
    #: Further documents that go with it.
    attachments: tuple[Document, ...] = ()
    #: Why a person should look first. An action with a doubt is only ever proposed.
    doubt: str | None = None
    #: The action that the mail's words give, where comparing it with the record has shown it to be this one.
    instead_of: str | None = field(default=None, kw_only=True)

    def carrying(self, **payload: PayloadValue) -> "Action":
        """This action, with these values added to its payload."""
        known = {name: value for name, value in payload.items() if value is not None}
        return replace(self, payload={**self.payload, **known})

    def worth(self, total: Money | None) -> "Action":
        """This action, with `total` and `currency` in its payload."""
        return self.carrying(total=total.amount, currency=total.currency) if total else self

    def backed_by(self, document: Document, *fields: str, **printed: str | Decimal | date | None) -> "Action":
        """This action, with a document, its `fields` and other values. One that the mail contradicts is a doubt."""
        action = replace(self, attachments=(*self.attachments, document))
        for name, value in ({name: document.fields.get(name) for name in fields} | printed).items():
            if (written := self.payload.get(name)) is None:
                action = action.carrying(**{name: value})
            elif value is not None and str(written) != str(value) and not same_amount(written, value):
                action = action.doubted(f"The mail and its document give different values for {name}")
        return action

    def unless(self, found: Match | None, reason: str) -> "Action":
        """This action, doubted if the words were found."""
        return self.doubted(f"{reason}: “{found.quote}”") if found else self

    def doubted(self, reason: str) -> "Action":
        return replace(self, doubt=self.doubt or reason)


def same_amount(one: object, other: object) -> bool:
    try:
        return Decimal(str(one)) == Decimal(str(other))
    except InvalidOperation:
        return False


@dataclass(frozen=True)
class NothingFollows:
    """The mail is understood, and needs nothing."""

    reason: str


@dataclass(frozen=True)
class Unsure:
    """A person should read the mail."""

    reason: str


Resolution = Action | Sequence[Action] | NothingFollows | Unsure


#: What is held for `goods` alone needs nobody. It is checked again when its record's lines change.
ReasonCause = Literal["check", "order_total", "goods"]


class Reason(str):
    """A reason to hold an action that is filed under another cause than `check`."""

    cause: str

    def __new__(cls, text: str, cause: ReasonCause) -> "Reason":
        reason = super().__new__(cls, text)
        reason.cause = cause
        return reason


class Handler:
    category: ClassVar[str]
    #: One paragraph on what mail belongs here. The category model reads it.
    description: ClassVar[str]
    actions: ClassVar[tuple[ActionSpec, ...]]
    #: The templates of ours whose replies it claims.
    templates: ClassVar[tuple[str, ...]] = ()
    #: Other handlers' actions that answer those too, as a dispatch answers an order.
    answered_by: ClassVar[tuple[str, ...]] = ()
    #: Whether its actions can only be answers: "fine by me" approves nothing unless we asked, or an approver writes.
    answers_only: ClassVar[bool] = False
    #: Phrases that show a mail to be about its subject, whatever the news.
    topic: ClassVar[str] = ""
    #: The types of document that show the same.
    document_types: ClassVar[tuple[str, ...]] = ()
    #: The types of document that it teaches the engine to recognise and read.
    document_specs: ClassVar[tuple[DocumentSpec, ...]] = ()
    #: The settings under `[matching]`.
    tolerances: Tolerances = Tolerances()

    def resolve(self, mail: Mail, router: Router) -> Resolution:
        """What follows from a mail of this category. Unless overridden, it is the suggested action, with no payload."""
        return Action(mail.suggestion.action) if mail.suggestion else Unsure("The mail fits none of its actions")

    def check(self, action: Event, record: Record, earlier: Sequence[Event]) -> Iterable[str]:
        """Reasons to hold an action, each a sentence for the person who reviews it.

        `earlier` are the standing events of `record` and of the records below it, oldest first.
        """
        return ()

    def scope(self, action: Event) -> Record | None:
        """The record that `check` is given: the action's own, or one above it. With None, it is not checked."""
        return action.record

    def deadlines(self, history: History) -> Iterable[Deadline]:
        """What a record waits for, and has waited for. It is asked of every record, whenever one changes."""
        return ()

    def state(self, history: History) -> State | None:
        """How a record stands, if it is this handler's to say."""
        return None

    def expects_answer(self, record: Record) -> bool:
        """Whether a mail of one of its templates still needs an answer."""
        return True

    def compare(self, action: Event, record: Record, earlier: Sequence[Event]) -> Comparison | None:
        """What a reviewer is shown of an action beside its record's lines. It is given what `check` is given."""
        return None

    def excerpts(self, mail: Mail) -> Sequence[str]:
        """Parts of the mail's documents in which this handler's cues count too, such as a report's verdict."""
        return ()
