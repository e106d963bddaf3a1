"""All that a handler imports."""

from handlers.kit.contract import Action, ActionSpec, Handler, NothingFollows, Resolution, Router, Unsure
from handlers.kit.view import Document, Mail, Record

__all__ = [
    "Action",
    "ActionSpec",
    "Document",
    "Handler",
    "Mail",
    "NothingFollows",
    "Record",
    "Resolution",
    "Router",
    "Unsure",
]
