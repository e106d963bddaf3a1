"""What the controls found out about a document."""

from dataclasses import dataclass
from enum import StrEnum

from models.states import DocumentState
from pipeline.item.content import Content
from pipeline.item.message import File, Forward


class Grade(StrEnum):
    PASSED = "passed"
    #: Worth knowing, but the document goes on.
    FLAGGED = "flagged"
    #: The document was read, and a person must look at it.
    DOUBTED = "doubted"
    STOPPED = "stopped"
    NOT_SCANNED = "not_scanned"


@dataclass(frozen=True)
class Finding:
    """One control's result. `detail` is a plain sentence for an operator."""

    control: str
    verdict: Grade
    detail: str = ""


@dataclass(frozen=True)
class Inspection:
    state: DocumentState
    #: The type by content.
    media_type: str
    #: One for each control that ran, in order.
    findings: tuple[Finding, ...]
    #: The control that stopped, doubted or ignored the document.
    reason: str | None = None
    content: Content | None = None
    #: The files directly inside an archive, a `winmail.dat` or an attached mail. Each is inspected in its turn.
    children: tuple[File, ...] = ()
    #: Whether it only wraps other files or text, and so has no document type of its own.
    container: bool = False
    #: For an attached mail, who wrote it and what it says.
    forward: Forward | None = None
    #: The kinds of sensitive data in it.
    sensitive: tuple[str, ...] = ()
