"""The discard rules, as the YAML file that users edit."""

from typing import Annotated

import yaml
from pydantic import Field, ValidationError, field_validator

from pipeline.core.errors import SetupError
from pipeline.core.settings.section import Section
from pipeline.review.triage.words import host_of, vocabulary

FILE_NAME = "discard-rules.yaml"


class DiscardRule(Section):
    name: str = Field(min_length=1)
    titles: tuple[str, ...] = ()
    phrases: tuple[str, ...] = ()
    max_words: Annotated[int, Field(gt=0)] = 350
    confidence: Annotated[float, Field(ge=0, le=1)] = 0.9


class DiscardRules(Section):
    domains: tuple[str, ...] = ()
    min_words: Annotated[int, Field(ge=0)] = 0
    furniture: tuple[str, ...] = ()
    rules: tuple[DiscardRule, ...] = ()

    @field_validator("domains")
    @classmethod
    def _are_hosts(cls, domains: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(host_of(domain.lstrip("*.@")) for domain in domains)


def standard_text() -> str:
    return vocabulary(FILE_NAME)


def read_rules(data: bytes = b"", source: str = FILE_NAME) -> DiscardRules:
    """A top-level key that the user's file leaves out keeps its standard value."""
    try:
        # The base loader takes every value as text, so that `404` and `no` need no quotes.
        standard, own = (yaml.load(each, yaml.CBaseLoader) or {} for each in (standard_text(), data))
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise SetupError(f"{source}, line {line}: {error.problem}") from None
    except yaml.YAMLError:
        raise SetupError(f"{source} is not UTF-8 text. Save it as UTF-8") from None
    if not isinstance(own, dict):
        raise SetupError(f"{source} must hold the keys {', '.join(DiscardRules.model_fields)}, or some of them")
    try:
        return DiscardRules.model_validate(standard | {key: value or () for key, value in own.items()})
    except ValidationError as error:
        faults = (f"{source}: {'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors())
        raise SetupError("\n".join(faults).replace("a valid tuple", "a list")) from None
