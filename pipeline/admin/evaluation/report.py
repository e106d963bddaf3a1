"""The result of one evaluation. Saved as JSON, it can be shown and compared later."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, ValidationError

from pipeline.admin.evaluation import tallies
from pipeline.admin.evaluation.marks import MarkedMail
from pipeline.admin.evaluation.tallies import Bin, Tally
from pipeline.core.errors import SetupError
from pipeline.meaning.router.spending import Usage


class Report(BaseModel):
    report_version: Literal[1] = 1
    folder: str
    settings: str
    #: Those of the code, rules, models and prompts that took part.
    versions: dict[str, list[str]]
    #: What may have bent the figures.
    notes: list[str]
    figures: dict[str, int | float]
    actions: dict[str, Tally]
    tags: dict[str, Tally]
    calibration: list[Bin]
    #: In US dollars.
    cost: Decimal
    usage: list[Usage]
    mails: list[MarkedMail]

    @classmethod
    def of(
        cls,
        mails: Sequence[MarkedMail],
        *,
        folder: str,
        settings: str,
        usage: Sequence[Usage] = (),
        versions: Mapping[str, list[str]] | None = None,
        notes: Sequence[str] = (),
    ) -> Self:
        marks = [mark for mail in mails for mark in mail.marks]
        return cls(
            folder=folder,
            settings=settings,
            versions=dict(versions or {}),
            notes=list(notes),
            figures=tallies.figures(marks),
            actions=tallies.by_action(marks),
            tags=tallies.by_tag(mails),
            calibration=tallies.calibration(marks),
            cost=sum((each.cost for each in usage), Decimal(0)),
            usage=list(usage),
            mails=list(mails),
        )

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            return cls.model_validate_json(path.read_text("utf-8-sig"))
        except (UnicodeDecodeError, ValidationError):
            raise SetupError(f"{path} is not a report as `postroom eval --save` writes it") from None

    @property
    def has_errors(self) -> bool:
        return any(mail.errors for mail in self.mails)
