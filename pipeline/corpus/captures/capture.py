"""A captured page or document: a Markdown file, and perhaps an asset beside it."""

import os
import posixpath
import re
import stat
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from urllib.parse import unquote

from pipeline.corpus.captures import stamp
from pipeline.corpus.captures.markdown import Markdown
from pipeline.corpus.captures.values import dict_in, list_in, text_in, time_in
from pipeline.corpus.errors import FileProblem, Refused, noting
from pipeline.corpus.storage.folder import STATE, CorpusFolder, digest_of, is_in, is_markdown
from pipeline.review.triage.suggestion import TaskSuggestion
from pipeline.review.triage.tasks import Task
from pipeline.review.triage.words import host_of, tidy, words_of

ASSET = "binary_asset"
#: The tasks that a person has turned down for this capture.
DISMISSED = "triage_dismissed"
LARGEST_BYTES = 64 * 1024 * 1024
_MARKUP = re.compile(r"<!--.{0,5000}?-->|</?[a-zA-Z][^<>]{0,500}>|(?<=\])\([^()\n]{0,2000}\)|https?://\S+", re.DOTALL)
_LINK = re.compile(r"!?\[[^\[\]\n]*\]\([^()\n]*\)|!?\[\[[^\[\]\n]*\]\]|^#+ .*", re.MULTILINE)


def prose_of(body: str) -> str:
    """What a reader sees: no tags, comments or addresses."""
    return tidy(_MARKUP.sub(" ", body.replace("\r\n", "\n").replace("\r", "\n")))


@dataclass(frozen=True)
class Asset:
    #: In the corpus. None if it cannot be used, and then `fault` says why.
    path: str | None
    fault: str = ""
    declared_sha256: str = ""


@dataclass(frozen=True)
class Capture:
    path: str
    #: The digest of the file as it was read.
    version: str
    markdown: Markdown
    suggestion: TaskSuggestion | None
    asset: Asset | None
    mode: int
    modified: datetime

    def text(self, key: str) -> str:
        return text_in(self.markdown.values.get(key))

    def time(self, key: str) -> datetime | None:
        return time_in(self.text(key))

    @property
    def title(self) -> str:
        return tidy(self.text("title"))

    @property
    def url(self) -> str:
        return self.text("exact_url") or self.text("url")

    @property
    def host(self) -> str:
        return host_of(self.url)

    @property
    def date(self) -> datetime | None:
        return self.time("published_at") or self.time("captured_at")

    @property
    def flagged_until(self) -> datetime | None:
        return time_in(self.text("flagged_until"), end_of_day=True)

    def is_flagged(self, now: datetime) -> bool:
        # A flag whose date cannot be read holds until a person mends it.
        return self.flagged_until > now if self.flagged_until else bool(self.text("flagged_until"))

    @property
    def dismissed(self) -> list[str]:
        return [text_in(each) for each in list_in(self.markdown.values.get(DISMISSED))]

    def dismissing(self, task: Task) -> list[str]:
        return list(dict.fromkeys([*self.dismissed, task.value]))

    @cached_property
    def prose(self) -> str:
        return prose_of(self.markdown.body)

    @cached_property
    def words(self) -> list[str]:
        return words_of(self.prose)

    @property
    def is_empty(self) -> bool:
        """A heading, a comment or a link to the asset is not yet a body."""
        return len(self.words) < 40 and not words_of(prose_of(_LINK.sub("", self.markdown.body)))

    @property
    def pdf(self) -> str | None:
        path = self.asset and self.asset.path
        return path if path and path.lower().endswith(".pdf") else None


def read_capture(folder: CorpusFolder, path: str) -> Capture:
    with folder.open(path) as file:
        status = os.fstat(file.fileno())
        data = file.read(LARGEST_BYTES + 1)
    try:
        if len(data) > LARGEST_BYTES:
            raise Refused(f"it is larger than {LARGEST_BYTES >> 20} MB")
        markdown = Markdown.parse(data)
        suggestion = stamp.read_stamp(markdown.values.get(stamp.KEY))
    except Refused as error:
        raise Refused(f"{path}: {error}") from None
    asset = _find_asset(folder, path, markdown.values.get(ASSET))
    modified = datetime.fromtimestamp(status.st_mtime, UTC)
    return Capture(path, digest_of(data), markdown, suggestion, asset, stat.S_IMODE(status.st_mode), modified)


def captures_in(folder: CorpusFolder, place: str, problems: list[FileProblem]) -> Iterator[Capture]:
    for path, _ in folder.walk(place):
        if is_markdown(path):
            with noting(problems, path):
                yield read_capture(folder, path)


def _find_asset(folder: CorpusFolder, capture: str, value: object) -> Asset | None:
    written = value if isinstance(value, str) else dict_in(value).get("path")
    declared = text_in(dict_in(value).get("sha256")).lower()
    declared = declared if re.fullmatch("[0-9a-f]{64}", declared) else ""
    if not isinstance(written, str) or not written:
        twin = f"{posixpath.splitext(capture)[0]}.pdf"
        if not folder.exists(twin):
            return Asset(None, "its asset has no path", declared) if declared else None
        written = posixpath.basename(twin)
    # Windows writes backslashes, and tools that think of links write %20.
    spellings = (written, written.replace("\\", "/"), unquote(written))
    paths = [posixpath.normpath(posixpath.join(posixpath.dirname(capture), each)) for each in spellings]
    path = next((each for each in paths if not each.startswith(("/", "../")) and folder.exists(each)), paths[1])
    if path.startswith(("/", "../")) or is_in(path, STATE):
        return Asset(None, "its asset is outside the corpus", declared)
    try:
        if not is_markdown(path) and stat.S_ISREG(folder.locate(path).stat().st_mode):
            return Asset(path, declared_sha256=declared)
    except Refused:
        return Asset(None, "its asset is behind a symbolic link", declared)
    except OSError:
        return Asset(None, f"its asset {written} is missing", declared)
    return Asset(None, f"{written} cannot be an asset", declared)
