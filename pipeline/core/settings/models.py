"""The `[models]` table: which model answers each step, and within what limits."""

import difflib
from decimal import Decimal
from typing import Annotated, Literal, NamedTuple, Self

from pydantic import Field, SecretStr, field_validator, model_validator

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

Dollars = Annotated[Decimal, Field(ge=0, le=10**9)]


class Price(Section):
    """In US dollars for a million tokens."""

    input: Dollars
    output: Dollars


class Usual(NamedTuple):
    cheap: str
    strong: str


#: The hosted providers, in order of preference, and the models that a key alone gives.
HOSTED = {
    "anthropic": Usual("claude-haiku-5-5", "claude-sonnet-5-6"),
    "groq": Usual("openai/gpt-oss-20b", "openai/gpt-oss-120b"),
}
#: By the start of a model's name. A provider's own entry is dear, so that the budget binds an unknown model too.
_ESTIMATES = {
    "anthropic": ("10", "50"),
    "anthropic:claude-haiku": ("1", "5"),
    "anthropic:claude-sonnet": ("3", "15"),
    "anthropic:claude-opus": ("5", "25"),
    "groq": ("1", "3"),
    "groq:openai/gpt-oss-20b": ("0.075", "0.30"),
    "groq:openai/gpt-oss-120b": ("0.15", "0.60"),
}
PRICES = {name: Price(input=Decimal(read), output=Decimal(written)) for name, (read, written) in _ESTIMATES.items()}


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


class GroqSettings(ProviderSettings):
    #: The starts of the names of the models that take a JSON schema. The others are shown it in their prompt.
    schema_models: tuple[str, ...] = ("openai/gpt-oss",)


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
        if not self.provider(provider).api_key:
            raise ValueError(f"steps.{step} names {name}, which needs {provider.upper()}_API_KEY")

    def provider(self, name: str) -> ProviderSettings:
        found: ProviderSettings = getattr(self, name)
        return found

    def effort_of(self, step: str) -> Effort:
        return self.effort.get(step) or self.effort.get(DEFAULT) or _EFFORTS.get(step, "low")

    def price_of(self, model: str) -> Price:
        """The user's entry with the longest name that starts the model's, or else the built-in one."""
        fitting = [name for name in self.prices if model.startswith(name)]
        if fitting:
            return self.prices[max(fitting, key=len)]
        return PRICES[max((name for name in PRICES if model.startswith(name)), key=len)]
