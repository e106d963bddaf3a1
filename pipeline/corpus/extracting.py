"""A PDF's text, through the same controls and sandbox as a mail's attachment."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager

from pipeline.core.errors import StageError
from pipeline.core.settings.validation import MEGABYTE, ValidationSettings
from pipeline.corpus.captures.capture import Capture, captures_in
from pipeline.corpus.errors import FileProblem, Refused, noting
from pipeline.corpus.filing.decider import open_capture
from pipeline.corpus.filing.decision import Decision
from pipeline.corpus.storage.folder import INBOX, CorpusFolder
from pipeline.documents.inspector import Inspector
from pipeline.item.findings import Grade
from pipeline.item.message import File
from pipeline.review.triage.tasks import Task


class Extractor:
    def __init__(self, folder: CorpusFolder, inspector: Inspector) -> None:
        self._folder = folder
        self._inspector = inspector

    def waiting(self, paths: Sequence[str] | None, problems: list[FileProblem]) -> Iterator[Capture]:
        if paths is None:
            for each in captures_in(self._folder, INBOX, problems):
                is_copy = each.suggestion and each.suggestion.task is Task.DEDUPE
                if each.is_empty and each.pdf and not is_copy:
                    yield each
        for path in paths or ():
            with noting(problems, path):
                yield open_capture(self._folder, Decision(path))

    def text_of(self, capture: Capture, password: str | None = None) -> str:
        if not capture.pdf:
            raise Refused(f"{capture.path}: {(capture.asset and capture.asset.fault) or 'it has no PDF'}")
        if not capture.is_empty:
            raise Refused(f"{capture.path}: it has a body already")
        with self._folder.open(capture.pdf) as file:
            data = file.read(int(self._inspector.settings.max_file_megabytes * MEGABYTE) + 1)
        try:
            found = self._inspector.inspect(
                File("1", posixpath.basename(capture.pdf), data), may_ocr=True, password=password
            )
        except StageError as error:
            raise Refused(f"{capture.path}: {error}") from None
        if not found.content or not found.content.text.strip():
            stops = (each.detail for each in found.findings if each.verdict in (Grade.STOPPED, Grade.DOUBTED))
            raise Refused(f"{capture.path}: its PDF gave no text. {' '.join(stops)}".strip())
        return _as_markdown(found.content.text)


@contextmanager
def extracting(folder: CorpusFolder, settings: ValidationSettings) -> Iterator[Extractor]:
    with closing(Inspector(settings)) as inspector:
        yield Extractor(folder, inspector)


def _as_markdown(text: str) -> str:
    """Text stays text: a tag or an image in it must not be rendered, or fetched, by whatever shows the file."""
    text = re.sub(r"<(?=[A-Za-z/!?])", "&lt;", text).replace("![", "!\\[")
    return "\n".join(line.strip() for line in text.replace("\f", "\n\n").splitlines()).strip()
