"""Readers of mail with no fleet around them."""

from functools import cache
from pathlib import Path
from typing import Any

from handlers.kit import Action, Document, Handler, Mail, Suggestion
from handlers.kit.testing import CannedRouter, action_of, mail
from pipeline.core.settings.understanding import UnderstandingSettings
from pipeline.meaning import Choice, Interpretation, Reader
from pipeline.meaning.hosted.panel import Panel
from pipeline.meaning.outcome import SURE
from pipeline.meaning.registry import load_handlers

HANDLERS = load_handlers([])
OWNERS: dict[str, Handler] = {spec.name: handler for handler in HANDLERS.values() for spec in handler.actions}
CUED = load_handlers([Path(__file__).with_name("harbour")], ())


@cache
def usual_reader() -> Reader:
    return Reader(HANDLERS, UnderstandingSettings())


@cache
def _cued_reader() -> Reader:
    return Reader(CUED, UnderstandingSettings())


def by_cues(message: Mail) -> Interpretation:
    """With only the handlers in `harbour/`, and no model."""
    return understand(message, CannedRouter(), _cued_reader())


def understand(
    message: Mail, router: CannedRouter | None = None, reader: Reader | None = None, panel: Panel | None = None
) -> Interpretation:
    """Both steps, with the choice stored as JSON between them. The local model is on unless `router` says not."""
    reader, router = reader or usual_reader(), router or CannedRouter(local=True)
    stored = reader.categorise(message, router, None, panel).model_dump_json()
    return reader.interpret(message, Choice.model_validate_json(stored), router, panel)


def published(meaning: Interpretation) -> list[str]:
    return [action.name for action in meaning.actions if action.confidence >= SURE and not action.doubt]


def completed(name: str, text: str, *documents: Document, router: CannedRouter | None = None, **more: Any) -> Action:
    """What an action's handler makes of a mail, once the category step has named that action."""
    return action_of(OWNERS[name], mail(text, *documents, suggestion=Suggestion(name, text), **more), router)
