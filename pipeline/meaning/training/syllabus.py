"""A folder's handlers, and the labelled mail that teaches them."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel, Field, ValidationError

from handlers.kit import Handler
from handlers.kit.checking import BULK, NOTHING, UNCLEAR
from pipeline.core.errors import SetupError
from pipeline.meaning.examples import Labelled, read_examples
from pipeline.meaning.fitted import folder_of
from pipeline.meaning.registry import load_handlers

PLAN = "training.toml"


class _Plan(BaseModel, extra="forbid"):
    passes: list[list[str]] = Field(default=[["*"]] * 3, min_length=1)
    closing: list[list[str]] = []
    footers: list[str] = []


@dataclass(frozen=True)
class Syllabus:
    folder: Path
    handlers: Sequence[Handler]
    #: For each pass of training, the patterns of the files in `examples/` that it reads.
    passes: Sequence[Sequence[str]]
    #: The same for the passes that follow at a low rate.
    closing: Sequence[Sequence[str]]
    footers: Sequence[str]

    @classmethod
    def of(cls, folder: Path) -> "Syllabus":
        handlers = [one for one in load_handlers([folder], ()).values() if folder_of(one) == folder]
        if not handlers:
            raise SetupError(f"{folder} has no handler")
        if vague := [spec.name for one in handlers for spec in one.actions if not spec.meaning]:
            raise SetupError(f"{vague[0]} has no meaning, which is the claim that the model learns to check")
        try:
            plan = _Plan(**tomllib.loads((folder / PLAN).read_text("utf-8-sig")) if (folder / PLAN).exists() else {})
        except tomllib.TOMLDecodeError as error:
            raise SetupError(f"{folder / PLAN}: {error}") from None
        except ValidationError as error:
            fault = error.errors()[0]
            raise SetupError(f"{folder / PLAN}: {fault['loc'][0]}: {fault['msg']}") from None
        return cls(folder, handlers, plan.passes, plan.closing, plan.footers)

    @property
    def claims(self) -> dict[str, str]:
        return {spec.name: f"{spec.meaning.rstrip('.')}." for one in self.handlers for spec in one.actions}

    @property
    def labels(self) -> list[str]:
        return [*sorted(self.claims), NOTHING, UNCLEAR]

    def mail(self, kind: str, patterns: Sequence[str] = ("*",)) -> list[Labelled]:
        found = [one for pattern in patterns for one in read_examples(self.folder, kind, pattern)]
        found = [one.model_copy(update={"label": NOTHING}) if one.label == BULK else one for one in found]
        named = {label for one in found for label in (one.label, *one.lures, *one.states)}
        if unknown := named.difference(self.labels):
            raise SetupError(f"{self.folder / kind} has the label {min(unknown)!r}, which no handler there declares")
        if not found:
            raise SetupError(f"{self.folder / kind} has no labelled mail in {', '.join(patterns)}.jsonl")
        return found
