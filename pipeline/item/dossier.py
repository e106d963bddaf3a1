"""All that is stored about one item, as the stages after validation read it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from email.utils import parseaddr
from functools import cached_property
from typing import Any, NamedTuple

from sqlalchemy import Connection, select, true

from models.base import AnyRow
from models.items import documents, items, messages, receipts
from models.states import Authentication, Automatic, DocumentState, Format
from pipeline.core.database import any_of
from pipeline.core.settings.bindings import Binding
from pipeline.item import codec
from pipeline.item.content import Content
from pipeline.item.fields import BY_HAND, Reading, Typing
from pipeline.item.findings import Finding
from pipeline.item.message import Forward, Message

FIRST_RECEIPT = (
    select(*receipts.c["trusted", "mailbox", "thread_id", "provider", "binding"])
    .where(receipts.c.item_id == items.c.id)
    .order_by(receipts.c.id)
    .limit(1)
    .lateral("receipt")
)
_ITEMS = (
    select(
        *items.c["id", "key", "format", "received_at", "replayed"],
        *FIRST_RECEIPT.c["trusted", "mailbox", "thread_id", "binding"],
        *messages.c["message", "authentication", "findings"],
    )
    .select_from(items.join(messages).join(FIRST_RECEIPT, true()))
    .where(any_of(items.c.id))
)
_DOCUMENTS = select(documents).where(any_of(documents.c.item_id)).order_by(documents.c.position)


class Rows(NamedTuple):
    """A dossier as it is stored, with its content still packed."""

    item: AnyRow
    documents: list[AnyRow]


def read_rows(connection: Connection, item_ids: Sequence[str]) -> dict[str, Rows]:
    found = {row.id: Rows(row, []) for row in connection.execute(_ITEMS, {"ids": list(item_ids)})}
    for row in connection.execute(_DOCUMENTS, {"ids": list(found)}):
        found[row.item_id].documents.append(row)
    return found


def fields_and_lines(reading: Reading | None) -> dict[str, Any]:
    """A document's fields as they are published, without their places."""
    if reading is None:
        return {}
    fields: dict[str, Any] = {name: value.text for name, value in reading.fields.items()}
    lines = [{name: value.text for name, value in line.items()} for line in reading.lines]
    return {**fields, "lines": lines} if lines else fields


@dataclass(frozen=True)
class Document:
    #: The processing key.
    id: str
    filename: str | None
    sha256: str
    media_type: str | None
    state: DocumentState
    reason: str | None = None
    #: The results of validation. Those of the checks on its fields are in `reading`.
    findings: tuple[Finding, ...] = ()
    sensitive: tuple[str, ...] = ()
    container: bool = False
    forward: Forward | None = None
    pages: tuple[int, ...] | None = None
    content: Content | None = None
    typing: Typing | None = None
    reading: Reading | None = None

    @classmethod
    def of(cls, row: AnyRow) -> "Document":
        return cls(
            id=row.id,
            filename=row.filename,
            sha256=row.sha256,
            media_type=row.media_type,
            state=DocumentState(row.state),
            reason=row.reason,
            findings=tuple(codec.load(Finding, finding) for finding in row.findings),
            sensitive=tuple(row.sensitive),
            container=row.container,
            forward=row.forward and codec.load(Forward, row.forward),
            pages=row.pages and tuple(row.pages),
            content=row.content and codec.unpack(row.content),
            typing=row.typing and codec.load(Typing, row.typing),
            reading=row.reading and codec.load(Reading, row.reading),
        )

    @property
    def is_stopped(self) -> bool:
        return self.state in (DocumentState.QUARANTINED, DocumentState.FAILED)

    @property
    def is_readable(self) -> bool:
        return self.state in (DocumentState.DONE, DocumentState.REVIEW) and not self.container and bool(self.content)

    @property
    def is_by_hand(self) -> bool:
        """A person has corrected or confirmed it, so it is not read again."""
        return self.reading is not None and self.reading.version == BY_HAND

    @property
    def text(self) -> str:
        return self.content.text if self.content and not self.is_stopped else ""

    @property
    def type(self) -> str | None:
        return self.typing.type if self.typing else None

    @property
    def form(self) -> str | None:
        return self.typing.form if self.typing else None

    @property
    def lines(self) -> list[dict[str, str]]:
        lines = self.reading.lines if self.reading else ()
        return [{name: value.text for name, value in line.items()} for line in lines]

    @property
    def fields(self) -> Mapping[str, str]:
        return {name: value.text for name, value in self.reading.fields.items()} if self.reading else {}


@dataclass(frozen=True)
class Dossier:
    id: str
    key: str
    format: Format
    received_at: datetime
    #: These three are from its first arrival, whose bytes are the ones that were read.
    trusted: bool
    mailbox: str | None
    thread_id: str | None
    message: Message
    authentication: Authentication
    #: The results of the source controls.
    findings: tuple[Finding, ...] = ()
    documents: tuple[Document, ...] = ()
    replayed: bool = False
    #: That of its first arrival too.
    binding: Binding = field(default_factory=Binding)

    @classmethod
    def load(cls, connection: Connection, item_id: str) -> "Dossier":
        return cls.of(read_rows(connection, [item_id])[item_id])

    @classmethod
    def of(cls, rows: "Rows") -> "Dossier":
        row = rows.item
        return cls(
            **{
                **row._asdict(),
                "format": Format(row.format),
                "binding": Binding(**row.binding or {}),
                "message": codec.load(Message, row.message),
                "authentication": Authentication(row.authentication),
                "findings": tuple(codec.load(Finding, finding) for finding in row.findings),
            },
            documents=tuple(map(Document.of, rows.documents)),
        )

    @property
    def is_bare_file(self) -> bool:
        return self.format is Format.FILE

    @cached_property
    def forwards(self) -> tuple[Forward, ...]:
        """The mails that it passes on, inline or attached. What a bounce returns is our own mail, and no news."""
        if self.message.automatic is Automatic.BOUNCE:
            return ()
        attached = (document.forward for document in self.documents if document.forward)
        return (*self.message.forwards, *(each for forward in attached for each in (forward, *forward.forwards)))

    @property
    def new_text(self) -> str:
        return "\n\n".join(filter(None, [self.message.text, *(forward.text for forward in self.forwards)]))

    @property
    def author(self) -> str | None:
        """Whose news it is. Whether that is believed is a matter for deciding."""
        return self.forwards[-1].sender if self.forwards else self.message.sender

    @property
    def reply_address(self) -> str | None:
        """Where replies go, if that is another domain than its sender's. A billing platform puts its client there."""
        given = (value for name, value in self.message.headers if name.lower() == "reply-to" and not self.forwards)
        address = parseaddr(next(given, ""))[1].lower()
        domain, own = (f".{(each or '').rpartition('@')[2]}" for each in (address, self.author))
        return address if "@" in address and not (own.endswith(domain) or domain.endswith(own)) else None

    @property
    def all_text(self) -> str:
        return "\n".join([self.message.subject, self.new_text, *(each.text for each in self.attachments)])

    @property
    def written_at(self) -> datetime:
        """When its author wrote the news, as far as is known."""
        dates = [*(forward.sent_at for forward in reversed(self.forwards)), self.message.sent_at]
        return next(filter(None, dates), self.received_at)

    @property
    def sent_on(self) -> date:
        return self.written_at.date()

    @property
    def attachments(self) -> tuple[Document, ...]:
        """Without logos, signatures, and the wrappers that were opened."""
        return tuple(
            document
            for document in self.documents
            if document.state is not DocumentState.IGNORED and (document.is_stopped or not document.container)
        )
