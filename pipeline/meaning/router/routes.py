"""Which models answer a step."""

from dataclasses import dataclass
from typing import NamedTuple

from pipeline.core.settings.models import (
    CATEGORY,
    DEFAULT,
    HOSTED,
    LOCAL,
    SECOND_READING,
    STUB,
    ModelSettings,
)


class Model(NamedTuple):
    provider: str
    name: str

    def __str__(self) -> str:
        return f"{self.provider}:{self.name}"


@dataclass(frozen=True)
class Route:
    #: In the order in which they are tried.
    hosted: tuple[Model, ...]
    #: The local model is a signal beside the hosted ones, and does not stand in for them.
    local: bool
    #: It ends in `stub`, so the answer is "unknown" where the job would otherwise wait or fail.
    optional: bool


class Routes:
    def __init__(self, settings: ModelSettings) -> None:
        self._settings = settings
        self._known: dict[str, Route] = {}

    def of(self, step: str) -> Route:
        if step not in self._known:
            self._known[step] = self._find(step)
        return self._known[step]

    def providers(self) -> set[str]:
        """The hosted providers that any step may ask."""
        return {model.provider for step in (DEFAULT, *self._settings.steps) for model in self.of(step).hosted}

    def _find(self, step: str) -> Route:
        names = self._settings.steps.get(step) or self._unnamed(step)
        hosted = dict.fromkeys(self._model(name, step) for name in names if name not in (LOCAL, STUB))
        return Route(tuple(filter(None, hosted)), local=LOCAL in names, optional=STUB in names)

    def _unnamed(self, step: str) -> tuple[str, ...]:
        settings = self._settings
        if step != SECOND_READING:
            ready = [provider for provider in HOSTED if settings.provider(provider).is_set_up]
            return settings.steps.get(DEFAULT) or (*ready, LOCAL)
        # It is shown the same mail as `category`, so what keeps the mail from a provider there does so here.
        first = self.of(CATEGORY)
        if not first.hosted:
            return (STUB,)
        providers = tuple(model.provider for model in first.hosted)
        return settings.steps.get(DEFAULT) or ((*providers, STUB) if first.optional else providers)

    def _model(self, name: str, step: str) -> Model | None:
        provider, _, named = name.partition(":")
        model = named or self._settings.usual_model(provider, step)
        return Model(provider, model) if model else None
