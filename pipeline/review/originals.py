"""Whether a stored file may be put in a person's hands."""

from models.base import AnyRow
from models.states import DocumentState
from pipeline.item.controls import Control
from pipeline.item.findings import Grade

_DANGERS = (Control.MALWARE, Control.EXECUTABLE)


def is_dangerous(document: AnyRow) -> bool:
    """The findings outlast a second check that fails, and the reason does not."""
    stops = [each["control"] for each in document.findings if each["verdict"] == Grade.STOPPED]
    reasons = [document.reason] if document.state == DocumentState.QUARANTINED else []
    return any(control in _DANGERS for control in (*stops, *reasons))


def is_unchecked(document: AnyRow) -> bool:
    is_stopped = document.state in (DocumentState.QUARANTINED, DocumentState.FAILED)
    met_scanner = any(each["control"] == Control.MALWARE for each in document.findings)
    return document.state == DocumentState.PENDING or (is_stopped and not met_scanner)
