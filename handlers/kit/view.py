"""What a handler may see of a mail. Everything here is read-only."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from typing import Any

REPLY_PREFIX = re.compile(
    r"\s*(?:\[[^]]{1,20}\]\s*)?(?:re|aw|r|rif|res|sv|vs|odp|ynt|antw|antwort|回复|答复|回覆|返信)\s*(?:\[\d+\])?\s*[:：]",
    re.I,
)


@dataclass(frozen=True)
class Line:
    """A line of a record: so much of one item, as it was ordered."""

    number: str
    quantity: Decimal
    code: str = ""
    description: str = ""
    unit: str = ""
    #: Net of tax, in the record's `currency`.
    unit_price: Decimal | None = None
    due_date: date | None = None
    #: None if receipts are not tracked.
    received: Decimal | None = None
    #: The other party's names for the item that a person has confirmed, each with our units in one of theirs.
    known_as: Mapping[str, Decimal] = field(default_factory=dict, hash=False)

    @property
    def outstanding(self) -> Decimal:
        """What is not known to have been received."""
        return max(self.quantity - (self.received or 0), Decimal())

    @classmethod
    def of(cls, row: Mapping[str, str]) -> "Line":
        """From the columns of `lines.csv`, with plain decimals and an ISO date."""
        sums = {name: Decimal(row[name]) for name in ("unit_price", "received") if row.get(name)}
        return cls(
            row["line"],
            Decimal(row["quantity"]),
            code=row.get("code", ""),
            description=row.get("description", ""),
            unit=row.get("unit", ""),
            unit_price=sums.get("unit_price"),
            due_date=date.fromisoformat(row["due_date"]) if row.get("due_date") else None,
            received=sums.get("received"),
        )


@dataclass(frozen=True)
class Record:
    """One of the business's own records, such as an order. Its kind is the user's own word."""

    kind: str
    reference: str
    parent: "Record | None" = None
    attributes: Mapping[str, str] = field(default_factory=dict, hash=False)
    lines: tuple[Line, ...] = field(default=(), compare=False)
    #: Whether it has no lines and records under it have. Told of a record that mail names, unless it is standing.
    has_lines_below: bool = field(default=False, compare=False)

    def attribute(self, name: str) -> str:
        """The further column of that name, whatever its letter case, or nothing."""
        return next((value for title, value in self.attributes.items() if title.strip().lower() == name), "")

    @property
    def line(self) -> tuple["Record", ...]:
        """The record, its parent, and so on up."""
        return (self, *(self.parent.line if self.parent else ()))


@dataclass(frozen=True)
class Document:
    id: str
    filename: str | None
    media_type: str
    #: `done`, `review` (read, but in doubt), `quarantined` or `failed`. The last two have no text.
    state: str = "done"
    type: str | None = None
    text: str = ""
    #: Dates are ISO, amounts are plain decimals and currencies are ISO 4217 codes.
    fields: Mapping[str, str] = field(default_factory=dict)
    #: Its line items, each by column, such as `code`, `description`, `quantity`, `unit_price` and `amount`.
    lines: tuple[Mapping[str, str], ...] = ()
    #: Whether `type` names a form of the type `other`.
    notice: bool = False
    #: The record that it is about: its own if it names one, else the mail's.
    record: Record | None = None

    @property
    def broad_type(self) -> str | None:
        """Its type as results and events give it."""
        return "other" if self.notice else self.type

    #: The records that it names, if it is a bill that names several.
    records: tuple[Record, ...] = ()


@dataclass(frozen=True)
class Event:
    """An action that was published, or is about to be."""

    name: str
    #: Values are text, as a subscriber gets them. A list is a tuple of mappings.
    payload: Mapping[str, Any]
    record: Record
    #: The day on which the sender wrote it.
    sent_on: date
    #: None for a bare file, and once the mail has been purged.
    sender: str | None = None
    #: With their fields and lines, and without their text.
    documents: tuple[Document, ...] = ()
    #: Its record, and those above it that list its sender as a party or list nobody. The nearest comes first.
    party_to: tuple[Record, ...] = ()
    #: The roles that its sender has on the record, if the records give any.
    roles: frozenset[str] = frozenset()
    #: All the records among which it is shared, if they are several. `record` is the one that is being checked.
    records: tuple[Record, ...] = ()

    def date_in(self, name: str) -> date | None:
        """That field of its payload, if it is a date."""
        with suppress(ValueError, TypeError):
            return date.fromisoformat(self.payload.get(name, ""))
        return None


@dataclass(frozen=True)
class Suggestion:
    """The action that the category step finds likeliest, and the words that led it there."""

    action: str
    evidence: str
    #: Whether a hosted model has been asked for its values already.
    consulted: bool = False


@dataclass(frozen=True)
class Mail:
    subject: str
    #: The new text, followed by the text of any mail that it forwards. No quoted history or signature.
    text: str
    #: The day on which the sender wrote it, from which relative dates are read.
    sent_on: date
    sender: str | None = None
    #: The roles that the sender has on the anchor, if the records give any.
    roles: frozenset[str] = frozenset()
    #: The sender's own words, where the rest of `text` is forwarded; else None.
    cover_note: str | None = None
    signature: str = ""
    quoted: str = ""
    headers: tuple[tuple[str, str], ...] = ()
    #: The attached files, without logos, signatures and the archives that wrapped them.
    documents: tuple[Document, ...] = ()
    anchor: Record | None = None
    #: The template of the mail of ours that started this thread.
    template: str | None = None
    #: Whether it answers that mail itself, and not a later one in the thread.
    answers_template: bool = False
    #: Whether it is a reply to any mail, in which case the subject is probably not the sender's own.
    is_reply: bool = False
    #: Sent to a list of readers, such as a newsletter.
    bulk: bool = False
    suggestion: Suggestion | None = None
    #: The standing record under which its actions would open records.
    standing: Record | None = None
    #: The line items of a table in its text, as a document has them.
    lines: tuple[Mapping[str, str], ...] = ()
    #: Where `text` is only what a mail about several records says of `anchor`: that mail's subject and new text.
    whole: str = ""

    @property
    def own_subject(self) -> str:
        """The subject, unless it was carried over from the mail before."""
        return "" if self.is_reply or REPLY_PREFIX.match(self.subject) else self.subject

    def documents_of(self, *types: str) -> tuple[Document, ...]:
        return tuple(each for each in self.documents if each.type in types or each.broad_type in types)
