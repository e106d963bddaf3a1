"""Collects a container's files, and stops as soon as the item is over a limit."""

import io
import re
from typing import IO

from pipeline.core.settings.validation import MEGABYTE
from pipeline.documents.limits import Expansion, over_limits
from pipeline.documents.request import Readout, Request
from pipeline.item.controls import Control, Stop
from pipeline.item.findings import Finding
from pipeline.item.message import File
from pipeline.mail.filenames import tidy_filename

#: What file managers and Office leave in a folder.
_LITTER = re.compile(
    r"(?:^|/)(?:__MACOSX/.*|\._[^/]*|\.DS_Store|(?:eh)?Thumbs\.db|desktop\.ini|~\$[^/]*|\.~lock\.[^/]*#|\.directory)$",
    re.IGNORECASE,
)


class Collector:
    def __init__(self, request: Request) -> None:
        self._settings = request.settings
        self._used = request.used
        self.files: list[File] = []
        if request.depth >= self._settings.max_depth:
            detail = f"It is nested more than {self._settings.max_depth} containers deep (validation.max_depth)."
            raise Stop(Control.ARCHIVE_DEPTH.stopped(detail))

    def expect(self, members: int, size: int) -> None:
        """Refuses on an archive's own word, before anything is expanded. What it really holds is counted as well."""
        used = Expansion(self._used.members + members, self._used.expanded_bytes + size)
        if finding := over_limits(used, self._settings):
            raise Stop(finding)

    def drain(self, stream: IO[bytes]) -> bytes:
        data = io.BytesIO()
        while chunk := stream.read(MEGABYTE):
            self.expect(1, data.tell() + len(chunk))
            data.write(chunk)
        return data.getvalue()

    def add(self, place: int, name: str, data: bytes) -> None:
        name = name.replace("\\", "/")
        label = tidy_filename(name.rpartition("/")[2])
        self.add_file(File(str(place), label, data, ignored="litter" if _LITTER.search(name) else None))

    def add_file(self, file: File) -> None:
        self.expect(1, len(file.data))
        self._used = Expansion(self._used.members + 1, self._used.expanded_bytes + len(file.data))
        self.files.append(file)

    def reading(self, *findings: Finding) -> Readout:
        limits = (Control.ARCHIVE_DEPTH.passed(), Control.ARCHIVE_MEMBERS.passed(), Control.ARCHIVE_SIZE.passed())
        return Readout(findings=(*limits, *findings), children=tuple(self.files), container=True)
