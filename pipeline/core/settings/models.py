"""The `[models]` table: which model answers each step, and within what limits."""

import difflib
from decimal import Decimal
from typing import Annotated, Literal, NamedTuple, Self

from pydantic import Field, SecretStr, field_validator, model_validator

from pipeline.core.settings.prices import Dollars, Price, price_of
from pipeline.core.settings.section import Section
from pipeline.core.settings.values import Seconds, check_url

LOCAL, STUB = "local", "stub"
#: The step whose models answer every step that is not named.
DEFAULT = "default"
CATEGORY, SECOND_READING = "category", "second_reading"
#: A cheap model is enough for these. Every other step gets a strong one.
ROUTING_STEPS = ("anchor", CATEGORY, "document_type")
BUILT_IN_STEPS = (*ROUTING_STEPS, SECOND_READING, "fields")

Effort = Literal["low", "medium", "high"]
#: These weigh what a writer means. The other steps find and copy, and get little thought.
_EFFORTS: dict[str, Effort] = {CATEGORY: "medium", SECOND_READING: "medium"}


class Usual(NamedTuple):
    cheap: str
    strong: str


#: The models that a key alone gives.
USUAL = {
    "anthropic": Usual("claude-haiku-5-5", "claude-sonnet-5-6"),
    "groq": Usual("openai/gpt-oss-20b", "openai/gpt-oss-120b"),
}
COMPATIBLE = "openai_compatible"
#: The hosted providers, in order of preference.
HOSTED = (COMPATIBLE, *USUAL)


class ProviderSettings(Section):
    api_key: SecretStr | None = None
    base_url: SecretStr | None = None
    #: For each of its models, across the whole fleet.
    requests_per_minute: Annotated[float, Field(ge=0.1, le=10**7)] = 4000

    @field_validator("api_key")
    @classmethod
    def _fits_a_header(cls, key: SecretStr) -> SecretStr | None:
        written = key.get_secret_value().strip()
        if not all("!" <= char <= "~" for char in written):
            raise ValueError("has a space or a character that no key has. Copy it again")
        return SecretStr(written) if written else None

    @field_validator("base_url")
    @classmethod
    def _is_http(cls, url: SecretStr) -> SecretStr:
        check_url(url.get_secret_value(), "http", "https", needs_host=True)
        return url

    @property
    def is_set_up(self) -> bool:
        return bool(self.api_key)


class GroqSettings(ProviderSettings):
    #: The starts of the names of the models that take a JSON schema. The others are shown it in their prompt.
    schema_models: tuple[str, ...] = ("openai/gpt-oss",)


class CompatibleSettings(ProviderSettings):
    model: str | None = None
    #: It gives the second reading.
    second_model: str | None = None
    #: The starts of the names of the models that are sent an effort. A server may refuse one for any other.
    thinking_models: tuple[str, ...] = ()

    @field_validator("model", "second_model")
    @classmethod
    def _is_trimmed(cls, name: str) -> str | None:
        return name.strip() or None

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if self.base_url and not self.model:
            raise ValueError("names a server but no model. Set OPENAI_COMPATIBLE_MODEL")
        if not self.base_url and (self.model or self.second_model or self.api_key):
            raise ValueError("names no server. Set OPENAI_COMPATIBLE_BASE_URL")
        if self.model and self.second_model == self.model:
            raise ValueError("second_model must be another than model, since a model always agrees with itself")
        return self

    @property
    def is_set_up(self) -> bool:
        return bool(self.base_url)


def _check_spelling(table: str, step: str) -> None:
    """Any name may be a handler's own step, so only a near miss can be told from one."""
    known = (*BUILT_IN_STEPS, DEFAULT)
    if step not in known and (likely := difflib.get_close_matches(step.lower(), known, n=1, cutoff=0.82)):
        raise ValueError(f"{table}.{step} is not a step. Did you mean {likely[0]}?")


class ModelSettings(Section):
    steps: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    effort: dict[str, Effort] = Field(default_factory=dict)
    anthropic: ProviderSettings = ProviderSettings()
    groq: GroqSettings = GroqSettings()
    openai_compatible: CompatibleSettings = CompatibleSettings()
    prices: dict[str, Price] = Field(default_factory=dict)
    daily_budget: Dollars = Decimal(25)
    withhold_sensitive: bool = True
    timeout_seconds: Seconds = 60
    max_input_characters: Annotated[int, Field(ge=1000)] = 60_000
    max_output_tokens: Annotated[int, Field(ge=16)] = 4096
    cache_days: Annotated[float, Field(gt=0, le=36500)] = 30

    @field_validator("steps", mode="before")
    @classmethod
    def _one_model_is_a_list(cls, steps: object) -> object:
        if not isinstance(steps, dict):
            return steps
        return {step: [names] if isinstance(names, str) else names for step, names in steps.items()}

    @field_validator("prices")
    @classmethod
    def _name_a_provider(cls, prices: dict[str, Price]) -> dict[str, Price]:
        for name in prices:
            if name.partition(":")[0] not in HOSTED:
                raise ValueError(f"{name!r} must start with its provider: {' or '.join(HOSTED)}")
        return prices

    @model_validator(mode="after")
    def _steps_can_be_asked(self) -> Self:
        for step in self.effort:
            _check_spelling("effort", step)
        for step, names in self.steps.items():
            _check_spelling("steps", step)
            if not names:
                raise ValueError(f'steps.{step} names no model. To switch it off, write "{STUB}"')
            if STUB in names[:-1]:
                raise ValueError(f"steps.{step}: {STUB} must come last, since nothing after it is asked")
            for name in names:
                self._check(step, name)
        return self

    def _check(self, step: str, name: str) -> None:
        provider, colon, model = name.partition(":")
        if name in (LOCAL, STUB):
            return
        if provider not in HOSTED or (colon and model.split() != [model]):
            forms = ", ".join(f"{each}:MODEL" for each in HOSTED)
            raise ValueError(f"steps.{step}: {name!r} must be one of {forms}, {LOCAL} and {STUB}")
        if not self.provider(provider).is_set_up:
            needed = "BASE_URL" if provider == COMPATIBLE else "API_KEY"
            raise ValueError(f"steps.{step} names {name}, which needs {provider.upper()}_{needed}")
        if not (model or self.usual_model(provider, step)):
            raise ValueError(f"steps.{step} names {name}, which needs OPENAI_COMPATIBLE_SECOND_MODEL")

    def provider(self, name: str) -> ProviderSettings:
        found: ProviderSettings = getattr(self, name)
        return found

    def effort_of(self, step: str) -> Effort:
        return self.effort.get(step) or self.effort.get(DEFAULT) or _EFFORTS.get(step, "low")

    def usual_model(self, provider: str, step: str) -> str | None:
        """The model that a provider's name alone stands for."""
        if provider == COMPATIBLE:
            return self.openai_compatible.second_model if step == SECOND_READING else self.openai_compatible.model
        return USUAL[provider].cheap if step in ROUTING_STEPS else USUAL[provider].strong

    def is_free(self, model: str) -> bool:
        price = price_of(model, self.prices)
        return not (price.input or price.output)
