"""What one item's containers may hold between them."""

from dataclasses import dataclass

from pipeline.core.settings.validation import MEGABYTE, ValidationSettings
from pipeline.item.controls import Control
from pipeline.item.findings import Finding


@dataclass(frozen=True)
class Expansion:
    """The files, and their bytes, that have come out of an item's archives and attached mails."""

    members: int = 0
    expanded_bytes: int = 0


def over_limits(used: Expansion, settings: ValidationSettings) -> Finding | None:
    if used.members > settings.max_members:
        return Control.ARCHIVE_MEMBERS.stopped(
            f"With it, the item's archives hold more than {settings.max_members:,} files (validation.max_members)."
        )
    if used.expanded_bytes > settings.max_expanded_megabytes * MEGABYTE:
        return Control.ARCHIVE_SIZE.stopped(
            f"With it, the item's archives expand to more than {settings.max_expanded_megabytes:g} MB"
            " (validation.max_expanded_megabytes)."
        )
    return None
