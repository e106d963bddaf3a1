"""Takes each file of a folder once it is whole."""

import os
import threading
import time
from collections.abc import Callable, Iterator
from itertools import count
from pathlib import Path

from pipeline.core.errors import SetupError
from pipeline.core.settings.sources import FolderSettings
from pipeline.core.settings.validation import MEGABYTE
from pipeline.mail.paths import find_files, is_maildir, read_arrivals
from pipeline.stages.intake import Arrival, store
from workers.runtime import Runtime
from workers.sources.fetching import Fetcher
from workers.sources.folder.files import FileState, is_being_written, list_files


class Changed(Exception):
    """The file was written to, or taken away, while it was read."""


class WatchedFolder(Fetcher):
    def __init__(
        self, runtime: Runtime, name: str, settings: FolderSettings, clock: Callable[[], float] = time.monotonic
    ) -> None:
        super().__init__(runtime, name, settings.poll_seconds)
        self._settings, self._clock = settings, clock
        self._root = (runtime.settings.home / settings.path.expanduser()).resolve()
        self._move_to = settings.move_to and (self._root / settings.move_to.expanduser()).resolve()
        #: When each file was first seen as it is now. By our own clock, since a copy may keep its original's time.
        self._first_seen: dict[FileState, float] = {}
        self._taken: set[FileState] = set()

    def check(self) -> str:
        problems: list[str] = []
        found = self._look(problems)
        if self._move_to and not os.access(self._root, os.W_OK):
            problems.append(f"cannot move files out of {self._root}. Let this user write there, or leave move_to out")
        if problems:
            raise SetupError(problems[0])
        return f"files in {self._root}: {len(found)}"

    def fetch(self, stopping: threading.Event) -> str | None:
        problems: list[str] = []
        found, now = self._look(problems), self._clock()
        new = {each.key(self._root): each for each in found if each not in self._first_seen}
        self._taken = self._taken.intersection(found) | {new[key] for key in self.bookmark.taken(new)}
        self._first_seen = {each: self._first_seen.get(each, now) for each in found}
        for file in found:
            if stopping.is_set():
                break
            try:
                if file not in self._taken and self._is_whole(file, now - self._first_seen[file]):
                    self._take(file)
                if file in self._taken and self._move_to:
                    self._move(file, self._move_to)
            except (Changed, FileNotFoundError):
                continue
            except OSError as error:
                problems.append(f"cannot {'move' if file in self._taken else 'read'} {file.path}: {error.strerror}")
            except SetupError as error:
                if file.path.exists():
                    problems.append(str(error))
        return _summary(problems)

    def _look(self, problems: list[str]) -> list[FileState]:
        if self.runtime.settings.home.is_relative_to(self._root):
            raise SetupError(f"{self._root} holds postroom's own home. Watch another folder")
        if self._move_to == self._root:
            raise SetupError("move_to is the watched folder itself. Name another, such as .stored")
        suffix = self._settings.marker_suffix
        try:
            found = list_files(self._root, self._move_to, problems)
            return [each for each in found if not (suffix and each.path.name.endswith(suffix))]
        except OSError as error:
            raise SetupError(f"cannot read the folder {self._root}: {error.strerror}. Make it, or mend path") from None

    def _is_whole(self, file: FileState, age: float) -> bool:
        settings = self._settings
        if marker := self._marker(file):
            if not marker.exists():
                return False
            # An older marker may be left from an earlier file of this name.
            if FileState.of(marker).changed >= file.changed:
                return not is_being_written(file.path)
        if age < settings.settle_seconds or (busy := is_being_written(file.path)):
            return False
        # Some programs make the file empty, close it, and fill it later.
        return (busy is False and file.size > 0) or age >= settings.blind_settle_seconds

    def _take(self, file: FileState) -> None:
        key = file.key(self._root)
        with self.bookmark.turn():
            if not self.bookmark.taken([key]):
                list(store(self.runtime.ledger, self.runtime.blobs, self._arrivals(file)))
                self.bookmark.mark_taken(key)
        self._taken.add(file)

    def _arrivals(self, file: FileState) -> Iterator[Arrival]:
        settings, entries = self._settings, find_files([str(file.path)])
        if file.size > settings.max_size_mb * MEGABYTE and not entries[0].is_mbox:
            raise SetupError(f"{file.path} is larger than max_size_mb allows. Take it away, or raise the limit")
        is_delivered = is_maildir(file.path.parent.parent)
        trusted = not is_delivered if settings.trusted is None else settings.trusted
        mailbox = None if trusted else self.name.partition(":")[2]
        for each in read_arrivals(entries):
            if FileState.of(file.path) != file:
                raise Changed
            yield self.bound(Arrival(each.source, each.format, each.data, each.filename, trusted, mailbox))

    def _move(self, file: FileState, folder: Path) -> None:
        wanted = folder / file.path.relative_to(self._root)
        wanted.parent.mkdir(parents=True, exist_ok=True)
        with self.bookmark.turn():
            if FileState.of(file.path) != file:
                return
            target = _unused(wanted)
            file.path.rename(target)
            moved = FileState.of(target)
            if (moved.size, moved.modified) != (file.size, file.modified):
                # Another file took its name in that instant, and has not been read.
                target.rename(_unused(file.path))
            elif marker := self._marker(file):
                marker.unlink(missing_ok=True)

    def _marker(self, file: FileState) -> Path | None:
        suffix = self._settings.marker_suffix
        return file.path.with_name(file.path.name + suffix) if suffix else None


def _summary(problems: list[str]) -> str | None:
    if len(problems) > 1:
        return f"{problems[0]} (and {len(problems) - 1} more)"
    return problems[0] if problems else None


def _unused(path: Path) -> Path:
    names = (path.with_stem(f"{path.stem}-{number}") if number > 1 else path for number in count(1))
    return next(name for name in names if not os.path.lexists(name))
