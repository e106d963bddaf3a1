"""Fetches programs from conda-forge, once, into a cache that all of a user's homes share."""

import fcntl
import os
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

from pipeline.core.downloads import downloading
from pipeline.core.errors import SetupError


def cache_folder() -> Path:
    if chosen := os.environ.get("POSTROOM_CACHE"):
        return Path(chosen).expanduser().absolute()
    if os.geteuid() == 0:
        # Postgres runs as `nobody` under root, and `nobody` cannot reach into /root.
        return Path("/var/cache/postroom")
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "postroom"


def provide(name: str, *specs: str) -> Path:
    """The prefix in which the conda packages `specs` are installed. Its programs are in `bin/`."""
    prefix = cache_folder() / name
    marker = prefix / ".complete"
    if marker.exists():
        return prefix
    try:
        _make_readable_folder(prefix.parent)
        with (prefix.parent / f"{name}.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not marker.exists():
                _fetch(prefix, marker, specs)
    except OSError as error:
        raise SetupError(
            f"cannot write to the cache {prefix.parent}: {error.strerror}. Set POSTROOM_CACHE to another folder"
        ) from None
    return prefix


def _make_readable_folder(folder: Path) -> None:
    if not folder.exists():
        _make_readable_folder(folder.parent)
        folder.mkdir(exist_ok=True)
        folder.chmod(0o755)


def _fetch(prefix: Path, marker: Path, specs: tuple[str, ...]) -> None:
    shutil.rmtree(prefix, ignore_errors=True)
    # The installer can crash on its way out after a whole install, so it runs apart and the marker is the verdict.
    command = [sys.executable, "-P", "-m", "pipeline.core.programs.install", str(marker), *specs]
    cause = "the installer stopped"
    with (
        downloading(", ".join(spec.split()[0] for spec in specs)) as report,
        subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, umask=0o022
        ) as installer,
    ):
        for line in installer.stdout or ():
            if progress := re.fullmatch(r"(\d+) of (\d+)\n", line):
                report(int(progress[1]), int(progress[2]))
            else:
                cause = line.strip() or cause
    if installer.returncode == -signal.SIGALRM:
        cause = "it took too long"
    if not marker.exists():
        raise SetupError(f"cannot fetch {', '.join(specs)} from conda-forge: {cause}")
