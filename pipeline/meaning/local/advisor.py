"""All that needs numpy or onnxruntime, behind one import that only a process which reads mail pays for."""

from collections.abc import Iterable
from pathlib import Path

from handlers.kit import Handler, Mail
from pipeline.meaning.fitted import NETWORK, Fitted, fitted_for
from pipeline.meaning.local import fetching
from pipeline.meaning.local.embedder import Embedder, Vectors
from pipeline.meaning.local.exemplars import Exemplars
from pipeline.meaning.local.gist import gist, sentence_for
from pipeline.meaning.local.memory import Memory
from pipeline.meaning.local.model import LocalModel

#: The cosine from which a mail fits a handler's description.
_FITS = 0.3


def provide_models(handlers: Iterable[Handler], folder: Path | None) -> list[Path]:
    """Fetches and prepares every local model that these handlers can need. Raises `fetching.Unavailable`."""
    from pipeline.meaning.tuned import preparing

    fitted = dict.fromkeys(filter(None, map(fitted_for, handlers)))
    tuned = [preparing.provide(one.folder / NETWORK, folder) for one in fitted]
    return [*tuned, fetching.provide(fetching.ENCODER, folder)]


class Advisor:
    def __init__(self, handlers: Iterable[Handler], folder: Path | None) -> None:
        self._handlers, self._folder = tuple(handlers), folder
        self._descriptions: Vectors | None = None
        self._models: dict[Fitted, LocalModel] = {}
        self.embedder = Embedder(folder)
        self.memory = Memory(self.embedder)
        self.exemplars = Exemplars(self.embedder, self.memory)

    def model(self, fitted: Fitted) -> LocalModel:
        if fitted not in self._models:
            self._models[fitted] = LocalModel(fitted.folder, self._folder)
        return self._models[fitted]

    def described(self, mail: Mail) -> Handler | None:
        """The handler whose paragraph is nearest to the mail in meaning, if any is near."""
        if self._descriptions is None:
            self._descriptions = self.embedder.embed([handler.description for handler in self._handlers])
        vector = self.embedder.embed([sentence_for(*gist(mail.own_subject, mail.text))])
        if vector is None or self._descriptions is None:
            return None
        cosines = self._descriptions @ vector[0]
        return self._handlers[cosines.argmax()] if cosines.max() >= _FITS else None
