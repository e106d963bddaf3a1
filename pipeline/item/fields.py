"""What was made of a document: its type, and its fields with the place of each."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from pipeline.item.findings import Finding

#: The version of a decision, a type or a reading that is a person's.
BY_HAND = "person"


@dataclass(frozen=True)
class Typing:
    #: None when the document is unknown.
    type: str | None
    confidence: float
    evidence: str
    #: The rules or the model that said so.
    version: str
    #: For the type `other`, the declared notice that it is.
    form: str | None = None


@dataclass(frozen=True)
class Value:
    #: A date is ISO, an amount a plain decimal and a currency an ISO 4217 code.
    text: str
    #: Counted from 1. In a spreadsheet it is the sheet, and the box is (column, row, column, row).
    page: int | None = None
    box: tuple[float, float, float, float] | None = None


@dataclass(frozen=True)
class Reading:
    fields: Mapping[str, Value] = field(default_factory=dict)
    lines: tuple[Mapping[str, Value], ...] = ()
    #: The result of each check. One that doubts sends the document to a person.
    findings: tuple[Finding, ...] = ()
    version: str = ""
