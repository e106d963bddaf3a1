"""Records, lines and sent mail, which meet the same checks as the rows of their CSV files."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Self

from fastapi import APIRouter
from pydantic import AfterValidator, AwareDatetime, BaseModel, ConfigDict, Field, StringConstraints, model_validator

from models.scopes import Scope
from ops.api.gate import AppRuntime, Caller, needs
from ops.api.problems import Refusal, described
from pipeline.core import audit
from pipeline.item.parties import Party
from pipeline.records import rows
from pipeline.records.importing import Import, Imported, ImportedLines, importing
from pipeline.records.moments import plausible
from pipeline.records.rows import LineRow, Parsed, RecordRow, RowFile, SentRow, fold
from pipeline.records.table import RowsRefused
from pipeline.review.accounts.tokens import Token
from workers.runtime import Runtime

router = APIRouter(tags=["What the business knows"], responses=described(400, 413))

LARGEST_BATCH = 5000
Text = Annotated[str, StringConstraints(strip_whitespace=True, max_length=4000, pattern=r"^[^\x00]*$")]
Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=510, pattern=r"^[^\x00]*$")]
Reference = Annotated[Name, AfterValidator(rows.tidy_reference)]
Number = Annotated[Decimal, Field(max_digits=25, decimal_places=10)]
PartyName = Annotated[Name, AfterValidator(lambda text: str(Party.parse(text)))]


class Given(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Record(Given):
    """A key that is left out keeps what is stored."""

    kind: Name = Field(examples=["order"])
    reference: Reference = Field(examples=["PO-26-1001"])
    parent: Text | None = Field(default=None, description="Another record's reference. Null or empty removes it")
    aliases: list[Reference] = Field(default=[], max_length=1000, description="Other people's ids for it")
    parties: list[PartyName] = Field(
        default=[], max_length=1000, description="Who may write about it. Empty: anyone", examples=[["kiln.example"]]
    )
    attributes: dict[Name, Text] = Field(default={}, description="Merged with those stored. An empty value removes one")

    def row(self, place: int) -> RecordRow:
        given = self.model_fields_set
        return RecordRow(
            kind=self.kind.lower(),
            reference=self.reference,
            parent=(self.parent or "") if "parent" in given else None,
            aliases=tuple(dict.fromkeys(self.aliases)) if "aliases" in given else None,
            parties=tuple(dict.fromkeys(self.parties)) if "parties" in given else None,
            attributes=self.attributes,
            line=place,
        )


class Line(Given):
    """It is known by its `line`, or else by its `code` or its `description`. A key that is left out keeps its value."""

    reference: Name = Field(description="Its record", examples=["PO-26-1001"])
    line: Text | int | None = Field(default=None, examples=["1"])
    code: Text | None = Field(default=None, examples=["MUG-350"])
    description: Text | None = None
    quantity: Number | None = Field(default=None, description="0 removes the line, unless some has been received")
    unit: Text | None = None
    unit_price: Number | None = Field(default=None, description="Net of tax, in the record's currency")
    due_date: date | None = None
    received: Number | None = Field(default=None, description="In all, so far")

    def row(self, place: int) -> LineRow:
        given = self.model_dump(exclude_unset=True, exclude={"reference"})
        cells = {
            name: f"{value:f}" if isinstance(value, Decimal) else "" if value is None else " ".join(str(value).split())
            for name, value in given.items()
        }
        return LineRow(self.reference, cells, place)

    @model_validator(mode="after")
    def _is_named(self) -> Self:
        self.row(0)
        return self


class SentMail(Given):
    message_id: Annotated[Name, AfterValidator(rows.tidy_message_id)] = Field(examples=["<po-1001@ours.example>"])
    reference: Name = Field(description="The record that it is about", examples=["PO-26-1001"])
    template: Text | None = Field(default=None, examples=["purchase_order"])
    to: Text | None = Field(default=None, examples=["sales@kiln.example"])
    sent_at: Annotated[AwareDatetime, AfterValidator(plausible)] | None = Field(
        default=None, description="If it is left out, a stored date stays"
    )

    def row(self, place: int) -> SentRow:
        template = rows.tidy_template(self.template or "")
        return SentRow(self.message_id, self.reference, template, self.to or None, place, self.sent_at)


class Records(Given):
    records: list[Record] = Field(max_length=LARGEST_BATCH)


class Lines(Given):
    lines: list[Line] = Field(max_length=LARGEST_BATCH)
    replace: bool = Field(
        default=False, description="Remove these records' other lines, and clear a value that is null"
    )


class SentMails(Given):
    sent: list[SentMail] = Field(max_length=LARGEST_BATCH)


@router.post("/records", dependencies=[needs(Scope.RECORDS_WRITE)])
def upsert_records(body: Records, runtime: AppRuntime, token: Caller) -> Imported:
    """Adds or updates records, all or nothing. Mail that waited for one of them is matched again."""
    given = [record.row(place) for place, record in enumerate(body.records)]
    with _importing(runtime, token, "records") as work:
        return work.records(_distinct("records", given, lambda row: fold(row.reference)))


@router.post("/lines", dependencies=[needs(Scope.RECORDS_WRITE)])
def upsert_lines(body: Lines, runtime: AppRuntime, token: Caller) -> ImportedLines:
    """Adds or updates lines and receipts, all or nothing. An invoice that waited for them is decided again."""
    given = sorted((line.row(place) for place, line in enumerate(body.lines)), key=lambda row: fold(row.reference))
    with _importing(runtime, token, "lines") as work:
        return work.lines(RowFile(Path("lines"), given), replace=body.replace)


@router.post("/sent", dependencies=[needs(Scope.SENT_WRITE)])
def register_sent_mail(body: SentMails, runtime: AppRuntime, token: Caller) -> Imported:
    """Says which record each mail that we sent is about, so that its replies anchor. All or nothing."""
    given = [mail.row(place) for place, mail in enumerate(body.sent)]
    with _importing(runtime, token, "sent") as work:
        return work.sent(_distinct("sent", given, lambda row: row.message_id))


def _distinct(key: str, given: Sequence[Parsed], identity: Callable[[Parsed], str]) -> RowFile[Parsed]:
    firsts: dict[str, Parsed] = {}
    clashes = [(row, first) for row in given if (first := firsts.setdefault(identity(row), row)) != row]
    if clashes:
        raise Refusal(
            [(f"body.{key}.{row.line}", f"it repeats {key}.{at.line} with other values") for row, at in clashes]
        )
    return RowFile(Path(key), list(firsts.values()))


@contextmanager
def _importing(runtime: Runtime, token: Token, key: str) -> Iterator[Import]:
    try:
        with audited(runtime, token, key) as work:
            yield work
    except RowsRefused as refused:
        raise Refusal([(f"body.{key}.{place}", fault) for place, fault in refused.faults]) from None


@contextmanager
def audited(runtime: Runtime, token: Token, what: str) -> Iterator[Import]:
    with runtime.transaction() as transaction, importing(transaction) as work:
        yield work
        if work.changed:
            audit.record(transaction.connection, f"token {token.name}", f"{what}.imported", changed=work.changed)
