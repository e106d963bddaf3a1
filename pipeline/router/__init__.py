"""Sends each step's question to the model that settings name for it."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, TypeVar

from pydantic import BaseModel

if TYPE_CHECKING:
    from pipeline.dossier import Document
    from pipeline.runtime import Runtime

Answer = TypeVar("Answer", bound=BaseModel)


class ModelRouter:
    def __init__(self, runtime: "Runtime", item_id: str) -> None:
        #: The model that answered each step, for the attempt's history.
        self.versions: dict[str, str] = {}

    def about(self, documents: Iterable["Document"]) -> "ModelRouter":
        """The router for questions that may show these documents' content."""
        return self

    def ask(self, step: str, *, instructions: str, text: str, schema: type[Answer]) -> Answer | None:
        return None

    def uses_local(self, step: str) -> bool:
        return True
