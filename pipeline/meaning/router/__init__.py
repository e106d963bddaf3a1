"""Sends each step's question to the model that settings name for it."""

from collections.abc import Iterable
from copy import copy
from typing import TYPE_CHECKING, TypeVar

from pydantic import BaseModel

if TYPE_CHECKING:
    from pipeline.item.dossier import Document
    from pipeline.runtime import Runtime

Answer = TypeVar("Answer", bound=BaseModel)


class ModelRouter:
    """The models, as one job on one item may use them."""

    def __init__(self, runtime: "Runtime", item_id: str) -> None:
        self._runtime = runtime
        self._item_id = item_id
        self._withheld = False
        #: The model and prompt that answered each step, for the attempt's history.
        self.versions: dict[str, str] = {}

    def about(self, documents: Iterable["Document"]) -> "ModelRouter":
        """The router for questions that may show these documents' content. It shares this one's `versions`."""
        if not (self._runtime.settings.models.withhold_sensitive and any(each.sensitive for each in documents)):
            return self
        discreet = copy(self)
        discreet._withheld = True
        return discreet

    def uses_local(self, step: str) -> bool:
        return self._runtime.routes.of(step).local

    def uses_hosted(self, step: str) -> bool:
        """Whether `ask` could answer, for a caller whose question is dear to build."""
        return not self._withheld and bool(self._runtime.routes.of(step).hosted)

    def ask(self, step: str, *, instructions: str, text: str, schema: type[Answer]) -> Answer | None:
        """None means that no model knows. What it raises is for the ledger, which tries the job again or fails it."""
        if not self.uses_hosted(step):
            return None
        from pipeline.meaning.router.asking import first_answer
        from pipeline.meaning.router.question import Question

        question = Question.of(step, instructions, text, schema, self._runtime.settings.models)
        found = first_answer(self._runtime, self._item_id, question)
        if found is None:
            return None
        model, answer = found
        self.versions[f"model:{step}"] = f"{model} prompt {question.version}"
        return answer
