"""A labelled folder: its mail, and in `expected.jsonl` what should come of each."""

import json
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from pipeline.admin.evaluation import values
from pipeline.core.errors import SetupError

FILE_NAME = "expected.jsonl"
FAULTS_SHOWN = 10


def _checked(fields: object) -> object:
    if not isinstance(fields, dict):
        return fields
    return {name: values.checked(name, value) for name, value in fields.items() if value not in (None, "")}


Values = Annotated[dict[str, str | list[dict[str, str]]], BeforeValidator(_checked)]


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", str_strip_whitespace=True)

    @model_validator(mode="before")
    @classmethod
    def _null_is_absent(cls, given: object) -> object:
        return {key: value for key, value in given.items() if value is not None} if isinstance(given, dict) else given


class DueAction(_Part):
    name: str = Field(min_length=1)
    #: Any one of these is right. Empty means those of its mail.
    anchors: tuple[str, ...] = ()
    payload: Values = Field(default_factory=dict)


class DueDocument(_Part):
    filename: str
    type: str | None = None
    fields: Values = Field(default_factory=dict)


class Expectation(_Part):
    disposition: Literal["actioned", "no_action_needed", "no_rule", "no_anchor", "review"]
    anchors: tuple[str, ...] = ()
    action: str = ""
    payload: Values = Field(default_factory=dict)
    #: In place of `action` and `payload`, for a mail that leads to several.
    actions: tuple[DueAction, ...] = ()
    #: Actions that are not due, and no error either.
    also_ok: tuple[str, ...] = ()
    documents: tuple[DueDocument, ...] = ()

    @property
    def due(self) -> tuple[DueAction, ...]:
        named = (DueAction(name=self.action, payload=self.payload),) if self.action else self.actions
        return tuple(each.model_copy(update={"anchors": each.anchors or self.anchors}) for each in named)

    @model_validator(mode="after")
    def _is_coherent(self) -> Self:
        if self.action and self.actions:
            raise ValueError("give either action or actions")
        if bool(self.due) != (self.disposition == "actioned"):
            raise ValueError("a mail has an action if its disposition is actioned, and only then")
        if not all(each.anchors for each in self.due):
            raise ValueError("an action needs anchors, since none is published without one")
        return self


class Label(_Part):
    # Other keys are the labeller's own notes.
    model_config = ConfigDict(extra="ignore")

    file: str = Field(min_length=1)
    tags: tuple[str, ...] = ()
    expect: Expectation

    def path_in(self, folder: Path) -> Path:
        return folder / self.file.replace("\\", "/")


def read_labels(folder: Path) -> list[Label]:
    path = folder / FILE_NAME
    if not path.is_file():
        raise SetupError(f"{folder} is not a labelled folder: it has no {FILE_NAME}")
    try:
        # Not `splitlines`, which also breaks at separators that a JSON string may hold.
        lines = path.read_text("utf-8-sig").split("\n")
    except UnicodeDecodeError:
        raise SetupError(f"{path} is not UTF-8. Save it as UTF-8") from None
    labels: dict[Path, Label] = {}
    faults = []
    for number, line in enumerate(lines, 1):
        try:
            if line.strip():
                label = _label(line, folder)
                if labels.setdefault(label.path_in(folder), label) is not label:
                    raise ValueError(f"{label.file} is labelled twice")
        except ValueError as error:
            faults.append(f"{path}, line {number}: {error}")
    if faults or not labels:
        more = [f"and {len(faults) - FAULTS_SHOWN} more"] if len(faults) > FAULTS_SHOWN else []
        raise SetupError("\n".join([*faults[:FAULTS_SHOWN], *more]) or f"{path} has no labels")
    return list(labels.values())


def _label(line: str, folder: Path) -> Label:
    try:
        label = Label.model_validate(json.loads(line))
    except json.JSONDecodeError as error:
        raise ValueError(f"it is not one JSON object: {error.msg}, at column {error.colno}") from None
    except ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(map(str, fault["loc"])) or "the label"
        raise ValueError(f"{place}: {fault['msg'].removeprefix('Value error, ')}") from None
    if not label.path_in(folder).is_file():
        raise ValueError(f"{label.file} is not a file in {folder}")
    return label
