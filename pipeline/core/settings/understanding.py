"""The `[understanding]` table: the user's own rules, and the local model."""

from pathlib import Path
from typing import Self

from pydantic import Field, field_validator, model_validator

from handlers.kit import Phrases
from pipeline.core.settings.section import Section


class Rule(Section):
    """What the user knows of a kind of mail. Every test that it names must hold, and the first rule that fits wins."""

    name: str = Field(min_length=1)
    #: Stored with each decision that the rule makes. Raise it when the rule changes.
    version: int = Field(default=1, ge=1)

    #: An address or a domain. `*` stands for anything, here and in `filename` and `headers`.
    sender: str | None = Field(default=None, min_length=1)
    filename: str | None = Field(default=None, min_length=1)
    #: Phrases, written as a handler's cues are, of which the subject or the new text must state one.
    phrase: str | None = Field(default=None, min_length=1)
    headers: dict[str, str] = Field(default_factory=dict)

    category: str | None = None
    action: str | None = None
    nothing_follows: bool = False

    @field_validator("phrase")
    @classmethod
    def _is_well_formed(cls, phrase: str | None) -> str | None:
        Phrases(phrase or "").check()
        return phrase

    @model_validator(mode="after")
    def _has_a_test_and_one_outcome(self) -> Self:
        if not (self.sender or self.filename or self.phrase or self.headers):
            raise ValueError("a rule needs at least one of sender, filename, phrase and headers")
        if [bool(self.category), bool(self.action), self.nothing_follows].count(True) != 1:
            raise ValueError("a rule needs exactly one of category, action and nothing_follows")
        return self


class UnderstandingSettings(Section):
    rules: tuple[Rule, ...] = ()
    #: A folder that holds a copy of the local model, for a machine that cannot reach its hub.
    model_folder: Path | None = None

    @model_validator(mode="before")
    @classmethod
    def _has_nothing_retired(cls, given: object) -> object:
        for name in ("hosted_precision", "second_opinion"):
            if isinstance(given, dict) and name in given:
                raise ValueError(
                    f"{name} is no longer a setting, so delete it. "
                    "A hosted model now checks every action that rests on words, and its record is kept for you"
                )
        return given

    @field_validator("rules")
    @classmethod
    def _have_distinct_names(cls, rules: tuple[Rule, ...]) -> tuple[Rule, ...]:
        names = [rule.name for rule in rules]
        if repeated := next((name for name in names if names.count(name) > 1), None):
            raise ValueError(f"two rules are named {repeated!r}")
        return rules
