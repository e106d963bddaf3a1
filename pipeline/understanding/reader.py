"""The two steps of understanding."""

from collections.abc import Mapping
from dataclasses import replace

from handlers.kit import Action, Handler, Mail, NothingFollows, Router, Unsure
from handlers.kit.cues import find_cues, main_news
from pipeline.settings.understanding import UnderstandingSettings
from pipeline.understanding.outcome import Choice, Interpretation, Method

VERSION = "cues-1"


class Reader:
    def __init__(self, handlers: Mapping[str, Handler], settings: UnderstandingSettings) -> None:
        self._handlers = handlers
        self._owners = {action.name: handler for handler in handlers.values() for action in handler.actions}
        self._actions = [action for handler in handlers.values() for action in handler.actions]

    def categorise(self, mail: Mail, router: Router) -> Choice:
        strong = [cue for cue in main_news(find_cues(self._actions, mail)) if cue.strong]
        named = {self._owners[cue.action.name].category for cue in strong}
        for handler in self._handlers.values():
            alone = named <= {handler.category}
            if documents := mail.documents_of(*handler.document_types):
                alone = alone and len(documents) == len(mail.documents)
                return _choice(handler.category, 0.97 if alone else 0.7, Method.DOCUMENT)
        for handler in self._handlers.values():
            if mail.template in handler.templates and named == {handler.category}:
                return _choice(handler.category, 0.97, Method.TEMPLATE)
        return _choice(min(named), 0.7, Method.CUES) if named else _choice(None, 0, Method.NONE)

    def interpret(self, mail: Mail, choice: Choice, router: Router) -> Interpretation:
        if choice.category is None:
            return Interpretation(None, VERSION, reason="No category fits the mail")
        handler = self._handlers[choice.category]
        found = handler.resolve(mail, router)
        if isinstance(found, Unsure | NothingFollows):
            return Interpretation(choice.category, VERSION, reason=found.reason)
        required = {spec.name: set(spec.required) for spec in handler.actions}
        actions = tuple(
            replace(one, confidence=0.7 if one.doubt or required[one.name] - set(one.payload) else choice.confidence)
            for one in ([found] if isinstance(found, Action) else found)
        )
        return Interpretation(choice.category, VERSION, actions)


def _choice(category: str | None, confidence: float, method: Method) -> Choice:
    return Choice(category=category, confidence=confidence, method=method, evidence="", version=VERSION)
