"""Takes one file through the File, Structure and Sensitive data layers."""

from dataclasses import replace

from models.states import DocumentState
from pipeline.core.errors import Permanent, Postpone
from pipeline.core.settings.ingestion import DEFAULT_LIMITS, IngestionSettings
from pipeline.core.settings.validation import MEGABYTE, ValidationSettings
from pipeline.documents import malware
from pipeline.documents.identify.kinds import Family
from pipeline.documents.identify.sniffing import sniff
from pipeline.documents.limits import Expansion
from pipeline.documents.request import NeedsOcr, Request
from pipeline.documents.sandbox.client import Sandbox
from pipeline.documents.scans.locating import locate_tesseract
from pipeline.item.content import Page
from pipeline.item.controls import Control, Stop, settle
from pipeline.item.findings import Finding, Grade, Inspection
from pipeline.item.message import File

_NOTHING_USED = Expansion()


class Inspector:
    """Keep one for the life of a process, since it holds the sandbox. Threads that share it take turns."""

    def __init__(self, settings: ValidationSettings) -> None:
        self.settings = settings
        self._sandbox = Sandbox(settings.parser_megabytes)

    def inspect(
        self,
        file: File,
        *,
        depth: int = 0,
        used: Expansion = _NOTHING_USED,
        may_ocr: bool = False,
        password: str | None = None,
        mail_limits: IngestionSettings = DEFAULT_LIMITS,
    ) -> Inspection:
        """`depth` counts the containers around the file. A bad file is a result: only an outage raises `Retryable`."""
        size = self._check_size(file)
        findings = [size]
        if size.verdict is Grade.STOPPED:
            return self._unparsed(file, findings)
        request = Request(file, self.settings, depth, used, password, mail_limits)
        try:
            findings.append(malware.scan(file.data, self.settings))
        except malware.Unscannable as cause:
            request = replace(request, unscannable=str(cause))
        if findings[-1].verdict is Grade.STOPPED:
            return self._unparsed(file, findings)
        if file.ignored and (kind := sniff(file)).family is not Family.PROGRAM:
            return Inspection(DocumentState.IGNORED, kind.media_type, tuple(findings), reason=file.ignored)
        try:
            inspection = self._run("examine", request, may_ocr=may_ocr)
        except Stop as stop:
            return self._unparsed(file, [*findings, stop.finding])
        assert isinstance(inspection, Inspection)
        return replace(inspection, findings=(*findings, *inspection.findings))

    def render_page(
        self, data: bytes, page_number: int, *, password: str | None = None, page: Page | None = None
    ) -> bytes:
        """A PNG of a page, counted from 1, of a PDF or an image. Scaled to the `Page`'s size, it fits its word boxes.

        Pass the stored `page` if there is one: without it a scan goes through OCR again, to learn which way is up.
        """
        request = Request(File("", None, data), self.settings, password=password)
        try:
            picture = self._run("render", request, page_number, page and (page.rotation, page.skew), may_ocr=True)
        except Stop as stop:
            raise Permanent("page_unavailable", stop.finding.detail) from None
        assert isinstance(picture, bytes)
        return picture

    def close(self) -> None:
        self._sandbox.close()

    def _run(self, task: str, request: Request, *more: object, may_ocr: bool) -> object:
        seconds = self.settings.parser_seconds
        try:
            return self._sandbox.call(task, request, *more, seconds=seconds)
        except NeedsOcr as need:
            if not may_ocr:
                raise Postpone("the file needs OCR", lane="ocr") from None
            seconds += need.pages * self.settings.ocr_page_seconds
        request = replace(request, tesseract=locate_tesseract(self.settings.ocr_languages))
        return self._sandbox.call(task, request, *more, seconds=seconds)

    def _check_size(self, file: File) -> Finding:
        limit = self.settings.max_file_megabytes
        if len(file.data) > limit * MEGABYTE:
            return Control.SIZE.stopped(f"It is larger than {limit:g} MB (validation.max_file_megabytes).")
        return Control.SIZE.passed()

    @staticmethod
    def _unparsed(file: File, findings: list[Finding]) -> Inspection:
        state, reason = settle(findings)
        return Inspection(state, sniff(file).media_type, tuple(findings), reason)
