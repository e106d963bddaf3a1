"""How a handler declares a type of document: what it is called, and which fields and line items it has."""

from dataclasses import KW_ONLY, dataclass
from typing import Literal

#: A `reference` is an identifier with a digit in it, such as `TA-2026/17`. An `amount` is money.
FieldKind = Literal["text", "reference", "integer", "number", "amount", "date", "currency", "iban"]
#: What the engine knows of business documents in general. docs/documents.md says what each does.
Craft = Literal[
    "number",
    "dates",
    "references",
    "issuer",
    "containers",
    "items",
    "sums",
    "accounts",
    "verdict",
    "stamps",
    "bill",
    "order",
    "seller",
    "third_party",
    "packing",
    "carriage",
    "duties",
]


@dataclass(frozen=True)
class Field:
    """A value of a document, or a column of its line items.

    One that the engine knows by name, such as `number`, `issue_date`, `total` or `currency`, or the columns `code`,
    `description`, `quantity`, `unit`, `unit_price` and `amount`, needs no labels.
    """

    name: str
    kind: FieldKind = "text"
    #: The words that stand before or over the value. With none, its name serves.
    labels: tuple[str, ...] = ()
    #: Whether the document is in doubt without it. A required column must be filled in every line, of at least one.
    required: bool = False


@dataclass(frozen=True)
class DocumentSpec:
    """A type of document. Declarations of one name add up, so two packs may both want a `purchase_order`."""

    name: str
    #: The headings by which it names itself. With none, its name serves.
    titles: tuple[str, ...] = ()
    fields: tuple[Field, ...] = ()
    lines: tuple[Field, ...] = ()
    _: KW_ONLY
    #: A sentence that tells a hosted model what it is.
    meaning: str = ""
    #: The crafts that it uses besides those that its fields call for. An order that a buyer issues uses `order`.
    uses: tuple[Craft, ...] = ()
    #: The type whose title it may bear beside its own, as "Invoice (pro forma)" does.
    narrows: str = ""
    #: The types whose words, under this one's heading, leave it open which of the two a document is.
    rivals: tuple[str, ...] = ()
