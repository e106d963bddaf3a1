"""A corpus's folder. Every path is relative to it, and none may leave it or pass through a symbolic link."""

import hashlib
import os
import posixpath
import shutil
import stat
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import BufferedReader
from pathlib import Path
from typing import BinaryIO

from pipeline.core.blobs.folder import flush_folder
from pipeline.core.errors import SetupError
from pipeline.corpus.errors import Refused, Stale

INBOX = "inbox"
TOPICS = "_domain"
DISCARDED = "_discarded"
MERGED = "_merged"
STATE = ".postroom"
SCRATCH = f"{STATE}/scratch"


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def is_markdown(path: str) -> bool:
    return path.lower().endswith((".md", ".markdown"))


def is_in(path: str, folder: str) -> bool:
    return path.startswith(f"{folder}/")


def shelf_of(path: str) -> str | None:
    """The funder's slug or the `_domain/TOPIC` under which a file is filed, if it is filed."""
    first, *rest = path.split("/")
    if first == TOPICS and rest:
        return f"{TOPICS}/{rest[0]}" if len(rest) > 1 else TOPICS
    return first if rest and first.casefold() != INBOX and not first.startswith(("_", ".")) else None


class CorpusFolder:
    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        if not (self.root / INBOX).is_dir():
            raise SetupError(f"{root} is not a corpus: it has no folder named {INBOX}")
        self.locate(INBOX)

    def locate(self, path: str) -> Path:
        parts = path.split("/")
        if "\0" in path or any(part in ("", ".", "..") for part in parts):
            raise Refused(f"{path}: it is not a path inside the corpus")
        place = self.root
        for part in parts:
            place = place / part
            if os.path.islink(place):  # noqa: PTH114  (Path.is_symlink raises on a name that is too long)
                raise Refused(f"{path}: {part} is a symbolic link, which is never followed")
        return place

    def exists(self, path: str) -> bool:
        return os.path.lexists(self.root / path)

    def open(self, path: str) -> BufferedReader:
        try:
            # Without O_NONBLOCK a named pipe would hang the command.
            descriptor = os.open(self.locate(path), os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK)
        except (FileNotFoundError, NotADirectoryError):
            raise Stale(f"{path}: there is no such file") from None
        if not stat.S_ISREG(os.fstat(descriptor).st_mode):
            os.close(descriptor)
            raise Refused(f"{path}: it is not an ordinary file")
        return os.fdopen(descriptor, "rb")

    def read(self, path: str) -> bytes:
        with self.open(path) as file:
            return file.read()

    def digest(self, path: str) -> str | None:
        with suppress(Stale), self.open(path) as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
        return None

    def walk(self, folder: str) -> Iterator[tuple[str, os.stat_result]]:
        """Files and links in order of name, without hidden ones."""
        with suppress(FileNotFoundError, NotADirectoryError):
            for entry in sorted(os.scandir(self.locate(folder)), key=lambda entry: entry.name):
                if entry.name.startswith("."):
                    continue
                with suppress(FileNotFoundError, PermissionError):
                    if entry.is_dir(follow_symlinks=False):
                        yield from self.walk(f"{folder}/{entry.name}")
                    else:
                        yield f"{folder}/{entry.name}", entry.stat(follow_symlinks=False)

    def folders(self, parent: str = "") -> list[str]:
        with suppress(FileNotFoundError, NotADirectoryError, Refused):
            entries = os.scandir(self.locate(parent) if parent else self.root)
            names = (entry.name for entry in entries if entry.is_dir(follow_symlinks=False))
            return sorted(posixpath.join(parent, name) for name in names if not name.startswith("."))
        return []

    def filed(self) -> Iterator[tuple[str, os.stat_result]]:
        for folder in self.folders():
            if shelf_of(f"{folder}/"):
                yield from (each for each in self.walk(folder) if stat.S_ISREG(each[1].st_mode))

    def create(self, path: str, content: BinaryIO | bytes, *, mode: int | None = None, mtime: int = 0) -> None:
        """The file appears whole or not at all, and never in place of another."""
        place = self.locate(path)
        place.parent.mkdir(parents=True, exist_ok=True)
        with self._draft(content, mode) as draft:
            if mtime:
                os.utime(draft, ns=(mtime, mtime))
            try:
                os.link(draft, place)
            except FileExistsError:
                raise Stale(f"{path}: a file of that name has appeared") from None
            except OSError:
                # FAT and some network shares have no hard links. Taking the name first is as safe for other files.
                place.touch(exist_ok=False)
                draft.replace(place)
        # A new name must be on the disk before the old one goes. Some network shares cannot flush a folder.
        with suppress(OSError):
            flush_folder(place.parent)

    def replace(self, path: str, content: BinaryIO | bytes, *, expected: str | None = None) -> None:
        place = self.locate(path)
        old = place.stat() if place.exists() else None
        with self._draft(content, stat.S_IMODE(old.st_mode) if old else None) as draft:
            if old:
                with suppress(OSError):
                    os.chown(draft, old.st_uid, old.st_gid)
            # Checked last of all, since an editor takes no lock.
            if expected and self.digest(path) != expected:
                raise Stale(f"{path}: it has changed since it was read")
            draft.replace(place)

    @contextmanager
    def _draft(self, content: BinaryIO | bytes, mode: int | None) -> Iterator[Path]:
        draft = self.locate(f"{SCRATCH}/{uuid.uuid4().hex}")
        draft.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("xb") as file:
                if mode is not None:
                    with suppress(PermissionError):
                        os.fchmod(file.fileno(), mode & 0o777)
                if isinstance(content, bytes):
                    file.write(content)
                else:
                    shutil.copyfileobj(content, file)
                file.flush()
                os.fsync(file.fileno())
            yield draft
        finally:
            draft.unlink(missing_ok=True)
