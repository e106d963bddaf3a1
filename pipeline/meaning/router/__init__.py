"""Sends each step's question to the model that settings name for it."""

from collections.abc import Iterable
from copy import copy
from typing import TYPE_CHECKING, TypeVar

from pydantic import BaseModel
from sqlalchemy import Engine

from pipeline.core.settings.models import ModelSettings
from pipeline.meaning.router.routes import Routes

if TYPE_CHECKING:
    from pipeline.item.dossier import Document

Answer = TypeVar("Answer", bound=BaseModel)


class Models:
    """The models, as a process reaches them. Their cache, limits and costs are in the database."""

    def __init__(self, engine: Engine, settings: ModelSettings, retry_base_seconds: float) -> None:
        self.engine, self.settings, self.retry_base_seconds = engine, settings, retry_base_seconds
        self.routes = Routes(settings)

    def router(self, item_id: str) -> "ModelRouter":
        return ModelRouter(self, item_id)


class ModelRouter:
    """The models, as one job on one item may use them."""

    def __init__(self, models: Models, item_id: str) -> None:
        self._models = models
        self._item_id = item_id
        self._withheld = False
        #: The model and prompt that answered each step, for the attempt's history.
        self.versions: dict[str, str] = {}

    def about(self, documents: Iterable["Document"]) -> "ModelRouter":
        """The router for questions that may show these documents' content. It shares this one's `versions`."""
        if not (self._models.settings.withhold_sensitive and any(each.sensitive for each in documents)):
            return self
        discreet = copy(self)
        discreet._withheld = True
        return discreet

    def uses_local(self, step: str) -> bool:
        return self._models.routes.of(step).local

    def uses_hosted(self, step: str) -> bool:
        """Whether `ask` could answer, for a caller whose question is dear to build."""
        return not self._withheld and bool(self._models.routes.of(step).hosted)

    def ask(self, step: str, *, instructions: str, text: str, schema: type[Answer]) -> Answer | None:
        """None means that no model knows. What it raises is for the ledger, which tries the job again or fails it."""
        if not self.uses_hosted(step):
            return None
        from pipeline.meaning.router.asking import first_answer
        from pipeline.meaning.router.question import Question

        question = Question.of(step, instructions, text, schema, self._models.settings)
        found = first_answer(self._models, self._item_id, question)
        if found is None:
            return None
        model, answer = found
        self.versions[f"model:{step}"] = f"{model} prompt {question.version}"
        return answer
