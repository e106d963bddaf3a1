"""Records and sent mail, which meet the same checks as the rows of their CSV files."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter
from pydantic import AfterValidator, AwareDatetime, BaseModel, ConfigDict, Field, StringConstraints

from models.scopes import Scope
from ops.api.gate import AppRuntime, Caller, needs
from ops.api.problems import Refusal, described
from pipeline.core import audit
from pipeline.item.parties import Party
from pipeline.ledger.transaction import Transaction
from pipeline.records import importing, rows
from pipeline.records.importing import Imported
from pipeline.records.moments import plausible
from pipeline.records.rows import Parsed, RecordRow, RowFile, SentRow, fold
from pipeline.records.table import RowsRefused
from pipeline.review.accounts.tokens import Token
from workers.runtime import Runtime

router = APIRouter(tags=["What the business knows"], responses=described(400, 413))

#: Classification waits while a batch is written.
LARGEST_BATCH = 5000
Text = Annotated[str, StringConstraints(strip_whitespace=True, max_length=4000, pattern=r"^[^\x00]*$")]
Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=510, pattern=r"^[^\x00]*$")]
Reference = Annotated[Name, AfterValidator(rows.tidy_reference)]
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


class SentMails(Given):
    sent: list[SentMail] = Field(max_length=LARGEST_BATCH)


@router.post("/records", dependencies=[needs(Scope.RECORDS_WRITE)])
def upsert_records(body: Records, runtime: AppRuntime, token: Caller) -> Imported:
    """Adds or updates records, all or nothing. Mail that waited for one of them is matched again."""
    given = [record.row(place) for place, record in enumerate(body.records)]
    return _import(runtime, token, "records", given, lambda row: fold(row.reference), importing.import_records)


@router.post("/sent", dependencies=[needs(Scope.SENT_WRITE)])
def register_sent_mail(body: SentMails, runtime: AppRuntime, token: Caller) -> Imported:
    """Says which record each mail that we sent is about, so that its replies anchor. All or nothing."""
    given = [mail.row(place) for place, mail in enumerate(body.sent)]
    return _import(runtime, token, "sent", given, lambda row: row.message_id, importing.import_sent)


def _import(
    runtime: Runtime,
    token: Token,
    key: str,
    given: Sequence[Parsed],
    identity: Callable[[Parsed], str],
    write: Callable[[Transaction, RowFile[Parsed]], Imported],
) -> Imported:
    firsts: dict[str, Parsed] = {}
    clashes = [(row, first) for row in given if (first := firsts.setdefault(identity(row), row)) != row]
    if clashes:
        raise Refusal(
            [(f"body.{key}.{row.line}", f"it repeats {key}.{at.line} with other values") for row, at in clashes]
        )
    try:
        with runtime.transaction() as transaction:
            imported = write(transaction, RowFile(Path(key), list(firsts.values())))
            if changed := imported.added + imported.updated:
                audit.record(transaction.connection, f"token {token.name}", f"{key}.imported", changed=changed)
    except RowsRefused as refused:
        raise Refusal([(f"body.{key}.{place}", fault) for place, fault in refused.faults]) from None
    return imported
