"""Lists a folder's files, and tells whether one is still being written."""

import errno
import fcntl
import hashlib
import os
import re
import signal
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import psutil

from pipeline.mail.paths import MAILDIR_FOLDERS, is_maildir

# What browsers, editors and transfer programs call a file until it is whole, and what desktops leave about.
_PASSED_OVER = re.compile(
    r"[.~].*|.*(?:~|\.(?:tmp|temp|part|partial|filepart|crdownload|download|swp|lock))|thumbs\.db|desktop\.ini",
    re.IGNORECASE | re.DOTALL,
)
#: On other file systems, such as NFS and SMB, the writer may be on another host.
_LOCAL = ("ext2", "ext3", "ext4", "xfs", "btrfs", "zfs", "f2fs", "bcachefs", "tmpfs", "overlay")


@dataclass(frozen=True)
class FileState:
    """A file as it stood. Any write makes it another."""

    path: Path
    size: int
    modified: int
    changed: int

    @classmethod
    def of(cls, path: Path) -> "FileState":
        status = path.lstat()
        return cls(path, status.st_size, status.st_mtime_ns, status.st_ctime_ns)

    def key(self, root: Path) -> str:
        facts = f"\0{self.size} {self.modified} {self.changed}".encode()
        return hashlib.sha256(os.fsencode(self.path.relative_to(root)) + facts).hexdigest()[:32]


def list_files(folder: Path, outside: Path | None, problems: list[str]) -> Iterator[FileState]:
    """Follows no link: whoever may drop a file here must not be able to have us read another."""
    for name in MAILDIR_FOLDERS if is_maildir(folder) else sorted(child.name for child in folder.iterdir()):
        path = folder / name
        if _PASSED_OVER.fullmatch(name) or path == outside:
            continue
        try:
            if path.is_symlink():
                problems.append(f"{path} is a link, which is not followed")
            elif path.is_dir():
                yield from list_files(path, outside, problems)
            elif path.is_file():
                yield FileState.of(path)
        except FileNotFoundError:
            continue
        except OSError as error:
            problems.append(f"cannot read {path}: {error.strerror}")


def is_being_written(path: Path) -> bool | None:
    """None if the kernel cannot say. It grants a read lease to a file's owner, unless the file is open for writing."""
    try:
        descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK | os.O_NOFOLLOW)
    except BlockingIOError:
        # A file server holds it for a client that may have writes in its cache.
        return True
    try:
        if not _is_local(os.fstat(descriptor).st_dev, path.parent):
            return None
        # If a writer came within this instant, the default signal would end our process.
        fcntl.fcntl(descriptor, fcntl.F_SETSIG, signal.SIGURG)
        try:
            fcntl.fcntl(descriptor, fcntl.F_SETLEASE, fcntl.F_RDLCK)
        except OSError as error:
            return True if error.errno == errno.EAGAIN else None
        return False
    finally:
        os.close(descriptor)


@cache
def _is_local(_device: int, folder: Path) -> bool:
    mounts = [each for each in psutil.disk_partitions(all=True) if folder.resolve().is_relative_to(each.mountpoint)]
    return bool(mounts) and max(reversed(mounts), key=lambda mount: len(mount.mountpoint)).fstype in _LOCAL
