"""What the inspector asks of the sandbox, and what a reader gives back."""

from dataclasses import dataclass, field

from pipeline.core.settings.ingestion import DEFAULT_LIMITS, IngestionSettings
from pipeline.core.settings.validation import ValidationSettings
from pipeline.documents.limits import Expansion
from pipeline.item.content import Content
from pipeline.item.findings import Finding
from pipeline.item.message import File, Forward


@dataclass(frozen=True, repr=False)
class Request:
    file: File
    settings: ValidationSettings
    depth: int = 0
    used: Expansion = field(default_factory=Expansion)
    password: str | None = None
    #: For a file that is itself a mail.
    mail_limits: IngestionSettings = DEFAULT_LIMITS
    #: Why the scanner could not check it, if so.
    unscannable: str | None = None
    #: The path of Tesseract, once OCR is allowed.
    tesseract: str | None = None


@dataclass(frozen=True)
class Readout:
    content: Content | None = None
    findings: tuple[Finding, ...] = ()
    children: tuple[File, ...] = ()
    container: bool = False
    forward: Forward | None = None


class NeedsOcr(Exception):
    """The file has pages that only OCR can read, and the request came without Tesseract."""

    def __init__(self, pages: int) -> None:
        super().__init__(pages)
        self.pages = pages
