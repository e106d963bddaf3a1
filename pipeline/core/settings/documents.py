"""The `[documents]` table: how to read what a document leaves open, and the user's controls for each type."""

import codecs
import re
from datetime import date
from typing import Annotated, Literal, Self

from pydantic import Field, StringConstraints, field_validator, model_validator

from pipeline.core.settings.section import Section

ValueType = Literal["text", "integer", "number", "date"]
Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
FieldName = Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9_]*$")]


class Habits(Section):
    """How a writer writes. Each is used only where the document itself does not tell."""

    date_order: Literal["day_first", "month_first"] | None = None
    decimal_mark: Literal[".", ","] | None = None
    currency: Annotated[str, StringConstraints(pattern=r"^[A-Z]{3}$")] | None = None


class Controls(Section):
    """What a document of one type must satisfy. One that does not goes to a person."""

    required_fields: tuple[FieldName, ...] = ()
    #: Further labels for a field. A name that is not built in makes a new field.
    labels: dict[FieldName, tuple[Name, ...]] = Field(default_factory=dict)
    field_types: dict[FieldName, ValueType] = Field(default_factory=dict)
    #: The values that a field may have, such as supplier codes or device ids.
    known_values: dict[FieldName, tuple[Name, ...]] = Field(default_factory=dict)
    #: The fields that must name an imported record.
    known_records: tuple[FieldName, ...] = ()

    worksheets: tuple[Name, ...] = ()
    #: The columns that a spreadsheet must have, and what each holds.
    columns: dict[Name, ValueType] = Field(default_factory=dict)
    #: Such as `DD/MM/YYYY`.
    date_formats: tuple[Name, ...] = ()
    encodings: tuple[Name, ...] = ()

    #: The window for the issue date, in days around the mail's date and as fixed days.
    max_days_old: int | None = Field(default=None, ge=0)
    max_days_ahead: int | None = Field(default=None, ge=0)
    earliest: date | None = None
    latest: date | None = None

    @field_validator("date_formats")
    @classmethod
    def _name_each_part_once(cls, formats: tuple[str, ...]) -> tuple[str, ...]:
        for written in formats:
            parts = re.findall(r"YYYY|YY|MMM|MM|DD|[^\W\d_]", written, flags=re.ASCII)
            if sorted(part[0] for part in parts) != ["D", "M", "Y"] or min(map(len, parts)) < 2:
                raise ValueError(f"{written!r} needs one each of DD, MM or MMM, and YY or YYYY, as in DD/MM/YYYY")
        return formats

    @field_validator("encodings")
    @classmethod
    def _are_encodings(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        for name in names:
            try:
                codecs.lookup(name)
            except LookupError:
                raise ValueError(f"{name!r} is not a character encoding. Try utf-8 or cp1252") from None
        return names

    @model_validator(mode="after")
    def _has_an_open_window(self) -> Self:
        if self.earliest and self.latest and self.earliest > self.latest:
            raise ValueError("earliest is after latest, so no date would pass")
        return self


class DocumentSettings(Habits):
    #: By address or domain. These win over the habits that are set for everyone.
    senders: dict[Name, Habits] = Field(default_factory=dict)
    #: By the name that a handler declares.
    types: dict[Name, Controls] = Field(default_factory=dict)

    @field_validator("senders")
    @classmethod
    def _ignore_case(cls, senders: dict[str, Habits]) -> dict[str, Habits]:
        return {sender.lower().removeprefix("@"): habits for sender, habits in senders.items()}

    def habits_of(self, sender: str | None) -> Habits:
        address = (sender or "").lower()
        own = self.senders.get(address) or self.senders.get(address.rpartition("@")[2]) or self
        return Habits(
            date_order=own.date_order or self.date_order,
            decimal_mark=own.decimal_mark or self.decimal_mark,
            currency=own.currency or self.currency,
        )
