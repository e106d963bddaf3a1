"""Finds the mails and files under the paths that an operator names."""

import os
import re
import stat
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from models.states import Format
from pipeline.core.errors import SetupError
from pipeline.mail.filenames import tidy_filename
from pipeline.mail.mbox import read_mbox, starts_as_mbox
from pipeline.mail.mime.headers import looks_like_mail

_COMPOUND_FILE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
MAILDIR_FOLDERS = ("cur", "new")
# A Maildir's own bookkeeping, and the mails that are still being written into it.
_MAILDIR_LITTER = re.compile(r"tmp|dovecot[.-].*|courier.*|maildirsize|maildirfolder|subscriptions")
_SNIFF = 16_384


@dataclass(frozen=True)
class FoundFile:
    """A file that was readable when it was found."""

    source: str
    format: Format
    is_mbox: bool = False


@dataclass(frozen=True)
class Found:
    #: The path as it was given, or as it was found under the folder given. The mails of one mbox share it.
    source: str
    format: Format
    #: Set for a bare file only.
    filename: str | None
    data: bytes


def find_files(paths: Sequence[str]) -> list[FoundFile]:
    """Checks every path before anything is stored, so that a wrong call stores nothing."""
    if "" in paths:
        raise SetupError("a path is empty")
    return [entry for path in paths for entry in _walk(path, frozenset())]


def read_arrivals(entries: Iterable[FoundFile]) -> Iterator[Found]:
    for entry in entries:
        path = Path(entry.source)
        try:
            if entry.is_mbox:
                yield from (Found(entry.source, Format.EML, None, mail) for mail in read_mbox(path))
            else:
                filename = tidy_filename(path.name) if entry.format is Format.FILE else None
                yield Found(entry.source, entry.format, filename, path.read_bytes())
        except OSError as error:
            raise _unreadable(entry.source, error) from None


def is_maildir(folder: Path) -> bool:
    return all((folder / name).is_dir() for name in MAILDIR_FOLDERS)


def _walk(source: str, ancestors: frozenset[tuple[int, int]]) -> Iterator[FoundFile]:
    path = Path(source)
    try:
        status = path.stat()
        if stat.S_ISREG(status.st_mode):
            yield _entry(source)
            return
        if not stat.S_ISDIR(status.st_mode):
            raise SetupError(f"{source} is neither a file nor a folder")
        names = sorted(child.name for child in path.iterdir() if not child.name.startswith("."))
    except OSError as error:
        raise _unreadable(source, error) from None
    folder = (status.st_dev, status.st_ino)
    if folder in ancestors:
        # A link back to a folder that is being walked.
        return
    if path.suffix == ".mbox" and "mbox" in names:
        # Apple Mail exports a mailbox as a folder, with an index beside the mail.
        names = [name for name in names if name != "table_of_contents"]
    has_litter = is_maildir(path)
    for name in names:
        if not (has_litter and _MAILDIR_LITTER.fullmatch(name)):
            # Not `Path`, which would tidy the spelling of what was given.
            yield from _walk(source.rstrip(os.sep) + os.sep + name, ancestors | {folder})


def _entry(source: str) -> FoundFile:
    path = Path(source)
    with path.open("rb") as file:
        start = file.read(_SNIFF)
    suffix = path.suffix.lower()
    if suffix in (".eml", ".msg"):
        # People rename one to the other, and some servers call Internet mail `.msg`.
        is_outlook = start.startswith(_COMPOUND_FILE) or (suffix == ".msg" and not looks_like_mail(start))
        return FoundFile(source, Format.MSG if is_outlook else Format.EML)
    folder = path.absolute().parent
    if folder.name in MAILDIR_FOLDERS and looks_like_mail(start):
        return FoundFile(source, Format.EML)
    if starts_as_mbox(start) or (suffix in (".mbox", ".mbx") and (not start or looks_like_mail(start))):
        return FoundFile(source, Format.EML, is_mbox=True)
    return FoundFile(source, Format.FILE)


def _unreadable(source: str, error: OSError) -> SetupError:
    if isinstance(error, FileNotFoundError):
        return SetupError(f"{source} does not exist")
    return SetupError(f"cannot read {source}: {error.strerror}")
