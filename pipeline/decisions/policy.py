"""What a decision is checked against, wherever it is looked at again."""

from collections.abc import Mapping
from dataclasses import dataclass

from handlers.kit import ActionSpec
from pipeline.core.settings.source import SourceSettings


@dataclass(frozen=True)
class Policy:
    """Which actions there are, and whose word is believed."""

    actions: Mapping[str, ActionSpec]
    source: SourceSettings
