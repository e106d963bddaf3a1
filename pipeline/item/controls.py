"""The controls' names, and how their findings add up to a document's state."""

from collections.abc import Iterable
from enum import StrEnum

from models.states import DocumentState
from pipeline.core.settings.validation import Policy, UnreadPolicy
from pipeline.item.findings import Finding, Grade


class Control(StrEnum):
    """The values are stored and printed as a document's `reason`, so they never change."""

    SIZE = "size"
    MALWARE = "malware"
    TYPE = "type"
    TYPE_MISMATCH = "type_mismatch"
    EXECUTABLE = "executable"
    ENCRYPTION = "encryption"
    MACROS = "macros"
    ARCHIVE_DEPTH = "archive_depth"
    ARCHIVE_MEMBERS = "archive_members"
    ARCHIVE_SIZE = "archive_size"
    CONTENT_SIZE = "content_size"
    PARSER_TIME = "parser_time"
    PARSER_MEMORY = "parser_memory"
    STRUCTURE = "structure"
    EMBEDDED_FILES = "embedded_files"
    OCR = "ocr"
    SENSITIVE_DATA = "sensitive_data"

    def found(self, verdict: Grade, detail: str = "") -> Finding:
        return Finding(self.value, verdict, detail)

    def passed(self, detail: str = "") -> Finding:
        return self.found(Grade.PASSED, detail)

    def stopped(self, detail: str) -> Finding:
        return self.found(Grade.STOPPED, detail)

    def under(self, policy: Policy, detail: str) -> Finding:
        return self.found(_VERDICTS[policy], detail)


_VERDICTS = {"quarantine": Grade.STOPPED, "review": Grade.DOUBTED, "flag": Grade.FLAGGED}
#: These stop what is corrupt or unsupported. The others stop what is unsafe, locked or over a limit.
_FAILING = (Control.TYPE, Control.STRUCTURE, Control.OCR)


class Stop(Exception):
    """A control has stopped the file. The detail is shown to operators, so it quotes nothing from the file."""

    def __init__(self, finding: Finding) -> None:
        super().__init__(finding.detail)
        self.finding = finding


def corrupt(detail: str) -> Stop:
    return Stop(Control.STRUCTURE.stopped(detail))


def locked(password: str | None) -> Stop:
    return Stop(Control.ENCRYPTION.stopped("The password does not open it." if password else "It needs a password."))


def too_much(what: str, limit: int, setting: str) -> Stop:
    return Stop(Control.CONTENT_SIZE.stopped(f"It has more than {limit:,} {what} (validation.{setting})."))


def settle(
    findings: Iterable[Finding], *, encrypted: UnreadPolicy = "quarantine", executables: UnreadPolicy = "quarantine"
) -> tuple[DocumentState, str | None]:
    """The state that the findings lead to, and the control to name as its reason."""
    policies: dict[str, UnreadPolicy] = {Control.ENCRYPTION: encrypted, Control.EXECUTABLE: executables}
    doubt = None
    for finding in findings:
        if finding.verdict is Grade.STOPPED:
            if policies.get(finding.control) == "ignore":
                return DocumentState.IGNORED, finding.control
            return DocumentState.FAILED if finding.control in _FAILING else DocumentState.QUARANTINED, finding.control
        if finding.verdict is Grade.DOUBTED:
            doubt = doubt or finding.control
    return DocumentState.REVIEW if doubt else DocumentState.DONE, doubt
