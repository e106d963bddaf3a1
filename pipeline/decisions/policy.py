"""What a decision is checked against, wherever it is looked at again."""

from collections.abc import Mapping
from dataclasses import dataclass

from handlers.kit import ActionSpec, Handler
from pipeline.core.settings.source import SourceSettings
from pipeline.documents.declared import DocumentTypes
from pipeline.item.parties import Party


@dataclass(frozen=True)
class Policy:
    """Which actions there are, whose word is believed, and the handlers with their own checks."""

    actions: Mapping[str, ActionSpec]
    document_types: DocumentTypes
    source: SourceSettings
    handlers: Mapping[str, Handler]
    #: The parties to every record.
    shared: tuple[Party, ...] = ()
