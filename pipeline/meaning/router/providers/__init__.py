"""The hosted providers. Each module wraps one SDK, and is imported only if settings name it."""

import os
from collections.abc import Iterable
from importlib import import_module
from typing import Any, Protocol

from pipeline.core.settings.models import ModelSettings, ProviderSettings
from pipeline.meaning.router.question import Question
from pipeline.meaning.router.reply import Reply
from pipeline.meaning.router.routes import Model


class Provider(Protocol):
    def ask(self, model: Model, question: Question[Any]) -> Reply:
        """Sends one request. Raises `Retryable` or `Permanent`, and nothing that could quote a mail or a key."""


_made: dict[tuple[str, ProviderSettings, float], Provider] = {}
# Two processes that read one socket would get each other's answers.
os.register_at_fork(after_in_child=_made.clear)


def provider_for(name: str, settings: ModelSettings) -> Provider:
    """Made once in each process, so that its connection is used again."""
    terms = (name, settings.provider(name), settings.timeout_seconds)
    if terms not in _made:
        _made[terms] = import_module(f"{__name__}.{name}").Client(*terms[1:])
    return _made[terms]


def preload(names: Iterable[str]) -> None:
    """For a pool that is about to fork: an SDK takes over a second to import. No connection is opened."""
    for name in names:
        import_module("pipeline.meaning.router.asking")
        import_module(f"{__name__}.{name}")
