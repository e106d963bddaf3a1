"""Takes a CSV file or a workbook as it is, and proposes its columns as the command line does."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field

from models.scopes import Scope
from ops.api.gate import AppRuntime, Caller, needs
from ops.api.mail import Raw, taking
from ops.api.problems import Problem, Refusal, described
from ops.api.tables import Given, Name, audited
from pipeline.core.errors import SetupError
from pipeline.records import columns, reading, uploads
from pipeline.records.columns import Choices, Column
from pipeline.records.table import RowsRefused
from pipeline.records.uploads import Upload
from pipeline.review.accounts.tokens import Token
from workers.runtime import Runtime

TABLE_TYPES = ("text/csv", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet")


class Options(Given):
    accept: bool = Field(default=False, description="Accept the proposed columns, and save them for next time")
    column: list[Name] = Field(default=[], description="Say what a column holds", examples=[["Total=amount"]])
    sheet: Name | None = Field(default=None, description="Where a workbook has several tables")
    decimal: Literal["point", "comma"] | None = Field(default=None, description="If nothing in the table shows it")
    dates: Literal["dmy", "mdy"] | None = Field(default=None, description="If nothing in the table shows it")


class RecordOptions(Options):
    kind: Name | None = Field(default=None, description="Of the new records, where no column gives it")


class LineOptions(Options):
    replace: bool = Field(default=False, description="Remove the other lines of each record that the table names")


class Reading(BaseModel):
    columns: list[Column]
    kind: str | None = Field(description="Of the new records, where no column gives it")
    notes: list[str]


class Proposal(Reading, Problem):
    """Nothing was stored."""


class ImportedTable(Reading):
    counts: dict[str, int] = Field(description="As the route for JSON gives them")


router = APIRouter(
    tags=["What the business knows"],
    responses={**described(400, 413), 409: {"model": Proposal, "description": "Its columns are only proposed"}},
)
_BODY: dict[str, Any] = {
    "response_model": ImportedTable,
    "openapi_extra": taking(*TABLE_TYPES),
}


@router.post("/records/table", dependencies=[needs(Scope.RECORDS_WRITE)], **_BODY)
def import_records(data: Raw, options: Annotated[RecordOptions, Query()], runtime: AppRuntime, token: Caller) -> Any:
    """Does what `postroom records import` does."""
    return _import(runtime, token, "records", data, options, kind=options.kind)


@router.post("/lines/table", dependencies=[needs(Scope.RECORDS_WRITE)], **_BODY)
def import_lines(data: Raw, options: Annotated[LineOptions, Query()], runtime: AppRuntime, token: Caller) -> Any:
    """Does what `postroom lines import` does."""
    return _import(runtime, token, "lines", data, options, replace=options.replace)


@router.post("/sent/table", dependencies=[needs(Scope.SENT_WRITE)], **_BODY)
def import_sent(data: Raw, options: Annotated[Options, Query()], runtime: AppRuntime, token: Caller) -> Any:
    """Does what `postroom sent import` does with a table."""
    return _import(runtime, token, "sent", data, options)


def _import(
    runtime: Runtime,
    token: Token,
    what: str,
    data: bytes,
    options: Options,
    *,
    kind: str | None = None,
    replace: bool = False,
) -> ImportedTable | JSONResponse:
    try:
        upload = Upload.open(what, Path("the table"), data, options.sheet)
        given = columns.amended(Choices(kind=kind, decimal=options.decimal, dates=options.dates), options.column)
        with runtime.reading() as connection:
            layout = upload.lay_out(connection, given)
        shown = Reading(columns=list(layout.columns), kind=layout.kind, notes=list(layout.notes))
        if layout.lacks or (layout.is_proposed and not options.accept):
            detail = (
                f"Nothing was imported, since {layout.lacks or 'these columns are only proposed'}. Send it again with "
                f"accept=true, or amend with column=TITLE=USE. A use is one of: {', '.join(columns.uses_of(what))}"
            )
            return JSONResponse(Proposal(detail=detail, **dict(shown)).model_dump(), 409)
        sheet = reading.read(upload, layout)
        with audited(runtime, token, what) as work:
            imported = work.table(what, sheet, replace=replace)
            uploads.save(work.connection, what, layout)
    except RowsRefused as refused:
        raise Refusal([(f"body.line.{line}", fault) for line, fault in refused.faults]) from None
    except SetupError as error:
        raise Refusal([("body", str(error))]) from None
    shown.notes += sheet.notes
    return ImportedTable(counts=asdict(imported), **dict(shown))
