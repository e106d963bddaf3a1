"""How a handler declares a type of document: what it is called, and which fields and line items it has."""

import re
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Literal, get_args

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
    "supply",
]
NUMERIC_KINDS = ("integer", "number", "amount")
KIND_NAMES: Mapping[FieldKind, str] = {
    "text": "text",
    "reference": "a reference",
    "integer": "a whole number",
    "number": "a number",
    "amount": "an amount",
    "date": "a date",
    "currency": "a currency",
    "iban": "an IBAN",
}
_FOUND_BY: tuple[tuple[FieldKind, Craft | None, str], ...] = (
    ("reference", "number", "number"),
    ("date", "dates", "issue_date due_date valid_until etd eta ship_date"),
    ("amount", "sums", "total net tax subtotal carriage amount_due prepaid unit_price"),
    ("currency", None, "currency"),
    ("iban", "accounts", "iban"),
    ("text", "accounts", "other_ibans account other_accounts"),
    ("text", "issuer", "issuer issuer_tax_id"),
    ("text", "references", "order_reference invoice_number booking_number supplier_code customer_code device_id"),
    ("text", "containers", "containers"),
    ("text", "verdict", "result"),
    ("text", None, "replaces self_billed"),
)
#: The fields and the columns that need no labels: the kind of each, and the craft that finds a field.
KNOWN_FIELDS = {name: (kind, craft) for kind, craft, names in _FOUND_BY for name in names.split()}
KNOWN_COLUMNS: Mapping[str, FieldKind] = {
    "position": "text",
    "code": "text",
    "description": "text",
    "quantity": "number",
    "unit": "text",
    "unit_price": "amount",
    "amount": "amount",
}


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
    #: For types that share words: those under whose heading this one's labels are no sign of it. None means all.
    quoted_by: tuple[str, ...] | None = None
    #: Whether it is a form of the type `other`. Handlers see its name, while results and events give `other`, with the
    #: name as `form`. A value in doubt is left out, and does not hold it.
    notice: bool = False

    @property
    def broad_type(self) -> str:
        return "other" if self.notice else self.name


def fault_in(spec: DocumentSpec) -> str | None:
    """What is wrong with a declaration."""
    if not _is_a_name(spec.name) or spec.name in ("other", "unknown", "annex"):
        return "its name must be lower-case letters, digits and _, and none of other, unknown and annex"
    if not (_are_phrases(spec.titles) and _are_phrases(spec.quoted_by or ()) and _are_phrases(spec.uses)):
        return "its titles, uses and quoted_by must each be a tuple of words"
    if not isinstance(spec.meaning, str):
        return "its meaning must be text"
    if unknown := set(spec.uses) - set(get_args(Craft)):
        return f"it uses {min(unknown)!r}, which is none of {', '.join(get_args(Craft))}"
    usual = {name: kind for name, (kind, _) in KNOWN_FIELDS.items()}
    return _fault_among(spec.fields, usual) or _fault_among(spec.lines, KNOWN_COLUMNS)


def _fault_among(fields: tuple[Field, ...], known: Mapping[str, FieldKind]) -> str | None:
    if not (isinstance(fields, tuple | list) and all(isinstance(field, Field) for field in fields)):
        return "its fields and its lines must each be a tuple of Field"
    for place, field in enumerate(fields):
        if not _is_a_name(field.name) or field.name == "lines":
            return f"a field cannot be named {field.name!r}. Use lower-case letters, digits and _"
        if any(field.name == other.name for other in fields[:place]):
            return f"it has {field.name} twice"
        if field.kind not in get_args(FieldKind):
            return f"the kind of {field.name} is {field.kind!r}, which is none of {', '.join(KIND_NAMES)}"
        if not _are_phrases(field.labels):
            return f"the labels of {field.name} must be a tuple of words"
        usual = known.get(field.name, "text")
        fitting = NUMERIC_KINDS if usual in NUMERIC_KINDS else (usual,)
        if usual not in ("text", "reference") and field.kind not in ("text", *fitting):
            return f"{field.name} is always {KIND_NAMES[usual]}. Give a field of another kind another name"
    return None


def _is_a_name(name: object) -> bool:
    return isinstance(name, str) and re.fullmatch("[a-z][a-z0-9_]*", name) is not None


def _are_phrases(phrases: object) -> bool:
    return isinstance(phrases, tuple | list) and all(
        isinstance(each, str) and re.search(r"[^\W_]|#", each) for each in phrases
    )
