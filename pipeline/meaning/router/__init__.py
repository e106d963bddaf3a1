"""Sends each step's question to the model that settings name for it."""

from collections.abc import Iterable
from copy import copy
from dataclasses import dataclass
from typing import TYPE_CHECKING, Generic, TypeVar

from pydantic import BaseModel
from sqlalchemy import Engine

from pipeline.core.settings.models import CATEGORY, SECOND_READING, ModelSettings
from pipeline.meaning.router.routes import Model, Routes

if TYPE_CHECKING:
    from pipeline.item.dossier import Document

Answer = TypeVar("Answer", bound=BaseModel)


@dataclass(frozen=True)
class Consulted(Generic[Answer]):
    answer: Answer
    #: As `provider:model`.
    model: str
    #: False if the text was cut short for its length.
    is_whole: bool = True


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
        self.item_id = item_id
        self._withheld = False
        self._first_readers: set[str] = set()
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

    def is_hosted(self, step: str, *, avoid: str | None = None) -> bool:
        """Whether `consult` has a model to ask."""
        return bool(self._candidates(step, avoid))

    def ask(self, step: str, *, instructions: str, text: str, schema: type[Answer]) -> Answer | None:
        """None means that no model knows. What it raises is for the ledger, which tries the job again or fails it."""
        found = self.consult(step, instructions=instructions, text=text, schema=schema)
        return found.answer if found else None

    def consult(
        self, step: str, *, instructions: str, text: str, schema: type[Answer], avoid: str | None = None
    ) -> Consulted[Answer] | None:
        """As `ask`, but it says which model answered, and does not ask the one to `avoid`."""
        candidates = self._candidates(step, avoid)
        if not candidates:
            return None
        from pipeline.meaning.router.asking import first_answer
        from pipeline.meaning.router.question import Question

        question = Question.of(step, instructions, text, schema, self._models.settings)
        found = first_answer(self._models, self.item_id, question, candidates)
        if found is None:
            return None
        model, answer = found
        self.versions[f"model:{step}"] = f"{model} prompt {question.version}"
        if step == CATEGORY:
            self._first_readers.add(str(model))
        return Consulted(answer, str(model), question.is_whole)

    def _candidates(self, step: str, avoid: str | None) -> list[Model]:
        if self._withheld:
            return []
        # A model that agrees with itself shows nothing.
        barred = {avoid, *(self._first_readers if step == SECOND_READING else ())}
        return [model for model in self._models.routes.of(step).hosted if str(model) not in barred]
