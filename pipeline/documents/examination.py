"""The controls that must look inside a file, in their order. This runs in the sandbox."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from importlib import import_module

from models.states import DocumentState
from pipeline.core.errors import Retryable
from pipeline.documents.identify.detection import detect
from pipeline.documents.identify.kinds import Family, FileKind
from pipeline.documents.identify.labels import check_labels, check_program, check_type, needs_no_reading
from pipeline.documents.identify.sniffing import sniff
from pipeline.documents.request import NeedsOcr, Readout, Request
from pipeline.documents.sensitive.scanning import check_sensitive
from pipeline.item.controls import Control, Stop, corrupt, settle, too_much
from pipeline.item.findings import Finding, Grade, Inspection


def examine(request: Request) -> Inspection:
    return _Examination(request).run()


@contextmanager
def blaming_the_file(request: Request) -> Iterator[None]:
    """Parsers raise anything at all on a damaged file, and their messages may quote it."""
    try:
        yield
    except (Stop, NeedsOcr, Retryable, ImportError):
        raise
    except MemoryError:
        limit = request.settings.parser_megabytes
        detail = f"Reading it takes more than {limit} MB of memory (validation.parser_megabytes)."
        raise Stop(Control.PARSER_MEMORY.stopped(detail)) from None
    except Exception as error:  # noqa: BLE001
        raise corrupt(f"It is cut short or damaged: the parser raised {type(error).__name__}.") from None


class _Examination:
    def __init__(self, request: Request) -> None:
        self.request = request
        self.settings = request.settings
        self.kind = sniff(request.file)
        self.findings: list[Finding] = []
        self.reading = Readout()
        self.sensitive: tuple[str, ...] = ()

    def run(self) -> Inspection:
        try:
            with blaming_the_file(self.request):
                self._identify()
                if why := needs_no_reading(self.request.file, self.kind):
                    return Inspection(DocumentState.IGNORED, self.kind.media_type, tuple(self.findings), why)
                self._check_file()
                self._read()
        except Stop as stop:
            self.findings.append(stop.finding)
        state, reason = settle(self.findings, encrypted=self.settings.encrypted, executables=self.settings.executables)
        is_read = state in (DocumentState.DONE, DocumentState.REVIEW)
        return Inspection(
            state,
            self.kind.media_type,
            tuple(self.findings),
            reason,
            content=self.reading.content if is_read else None,
            children=self.reading.children,
            container=self.reading.container or self.kind.family in (Family.ARCHIVE, Family.MAIL),
            forward=self.reading.forward if is_read else None,
            sensitive=self.sensitive,
        )

    def _identify(self) -> None:
        # What looks like an archive may prove to be a docx, whose parts are not scanned one by one.
        if self.kind.family is not Family.ARCHIVE:
            self._check_scanned()
        self.kind = detect(self.request.file)
        self._check_scanned()

    def _check_file(self) -> None:
        file = self.request.file
        self._note(check_program(file, self.kind))
        self._note(check_type(file, self.kind))
        self._note(check_labels(file, self.kind, self.settings.type_mismatch))
        if self.kind.family is Family.ENCRYPTED:
            self._note(Control.ENCRYPTION.stopped(f"It is {self.kind.name}."))
        if self.kind.family is Family.OFFICE:
            self._check_office()

    def _check_scanned(self) -> None:
        if not (cause := self.request.unscannable):
            return
        self.request = replace(self.request, unscannable=None)
        if self.kind.family is Family.ARCHIVE:
            self._note(Control.MALWARE.found(Grade.NOT_SCANNED, f"{cause} Its members are scanned one by one."))
        elif self.settings.unscannable == "flag":
            self._note(Control.MALWARE.found(Grade.NOT_SCANNED, cause))
        else:
            self._note(Control.MALWARE.under(self.settings.unscannable, cause))

    def _check_office(self) -> None:
        from pipeline.documents.readers.office import check_macros, unlock

        file, finding = unlock(self.request.file, self.kind, self.request.password)
        self._note(finding)
        if file is not self.request.file:
            self.request = replace(self.request, file=file)
            self.kind = detect(file)
        self._note(check_macros(file.data, self.settings.macros))

    def _read(self) -> None:
        self.reading = _reader_of(self.kind)(self.request)
        self.findings += self.reading.findings
        if not any(finding.control == Control.STRUCTURE for finding in self.findings):
            self.findings.append(Control.STRUCTURE.passed())
        if content := self.reading.content:
            if len(content.text) > self.settings.max_characters:
                raise too_much("characters", self.settings.max_characters, "max_characters")
            finding, self.sensitive = check_sensitive(content.text, self.settings.sensitive)
            self.findings.append(finding)

    def _note(self, finding: Finding) -> None:
        if finding.verdict is Grade.STOPPED:
            raise Stop(finding)
        self.findings.append(finding)


def _reader_of(kind: FileKind) -> Callable[[Request], Readout]:
    if kind.reader is None:
        raise corrupt(f"Once decrypted it is {kind.name}, which cannot be read.")
    module, _, function = kind.reader.partition(":")
    reader: Callable[[Request], Readout] = getattr(import_module(f"{__package__}.{module}"), function)
    return reader
