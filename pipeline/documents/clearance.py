"""A person's leave to check a document again, as the validation stage honours it."""

import copy
from dataclasses import replace
from typing import TYPE_CHECKING

from pipeline.core.errors import NeedsReview
from pipeline.core.settings.validation import ValidationSettings
from pipeline.documents.sealing import Sealer
from pipeline.item.findings import Finding, Grade, Inspection

if TYPE_CHECKING:
    from pipeline.documents.inspector import Inspector

#: How many times larger a released file may be. The parsers' own limits of time and memory stay.
ALLOWANCE = 4
_LIMITS = ("max_file_megabytes", "max_pages", "max_cells", "max_characters", "max_ocr_pages")


def lenient_inspector(inspector: "Inspector") -> "Inspector":
    """It shares the sandbox. Malware and programs are stopped as ever."""
    lenient = copy.copy(inspector)
    lenient.settings = _lenient(inspector.settings)
    return lenient


def password_of(sealer: Sealer, sealed: bytes | None) -> str | None:
    if sealed is None:
        return None
    if (password := sealer.unseal(sealed)) is None:
        raise NeedsReview(
            "password_unreadable", "its password was sealed under another key. Set POSTROOM_SECRET_KEY on every host"
        )
    return password


def as_released(inspection: Inspection) -> Inspection:
    note = Finding("release", Grade.FLAGGED, "A reviewer had it checked again under milder policies.")
    return replace(inspection, findings=(note, *inspection.findings))


def _lenient(settings: ValidationSettings) -> ValidationSettings:
    sensitive = {kind: "flag" for kind, policy in settings.sensitive if policy != "off"}
    return settings.model_copy(
        update={
            **{name: getattr(settings, name) * ALLOWANCE for name in _LIMITS},
            **dict.fromkeys(("unscannable", "macros", "type_mismatch"), "flag"),
            "sensitive": settings.sensitive.model_copy(update=sensitive),
        }
    )
