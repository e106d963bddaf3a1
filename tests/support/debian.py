"""Unpacks Debian's packages into the cache, which takes no root and installs nothing."""

import fcntl
import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from pipeline.core.programs import cache_folder

# The system's sources and keys, with lists and downloads of our own and none of the system's hooks.
APT_SETTINGS = """\
Dir::State::Lists "{scratch}/lists";
Dir::Cache "{scratch}/cache";
Dir::Cache::Archives "{scratch}/cache/archives";
Dir::Log "{scratch}";
Debug::NoLocking "true";
Acquire::Languages "none";
APT::Sandbox::User "root";
#clear APT::Update::Pre-Invoke;
#clear APT::Update::Post-Invoke;
#clear APT::Update::Post-Invoke-Success;
"""


def unpacked(package: str, *companions: str, alone: bool = False) -> Path:
    """A folder that holds the package, and whatever it depends on that the system lacks, laid out as under `/`.

    `alone` leaves out what it depends on. The companions are then its other names, tried in turn.
    """
    root = cache_folder() / "-".join(("debian", package, *companions))
    root.parent.mkdir(parents=True, exist_ok=True)
    with root.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not root.exists():
            _fetch(package, companions, root, alone)
    return root


def library_path(root: Path) -> str:
    return ":".join(str(folder) for pattern in ("usr/lib/*-linux-*", "lib/*-linux-*") for folder in root.glob(pattern))


def _fetch(package: str, companions: tuple[str, ...], root: Path, alone: bool) -> None:
    if not shutil.which("apt-get"):
        raise RuntimeError(f"the tests need {package}. Install it: there is no apt-get here to fetch it with")
    with TemporaryDirectory(dir=root.parent) as folder:
        scratch = Path(folder)
        for name in ("lists/partial", "cache/archives/partial", "root"):
            (scratch / name).mkdir(parents=True)
        (scratch / "apt.conf").write_text(APT_SETTINGS.format(scratch=scratch))
        apt = ["apt-get", "--quiet", "--yes", "--config-file", str(scratch / "apt.conf")]
        # One broken source fails the update, though the others' lists have come.
        update = subprocess.run([*apt, "update"], capture_output=True, text=True, check=False)
        download = [*apt, "install", "--download-only", "--reinstall", "--no-install-recommends", package, *companions]
        for command in [[*apt, "download", name] for name in (package, *companions)] if alone else [download]:
            done = subprocess.run(command, cwd=scratch / "cache/archives", capture_output=True, text=True, check=False)
            if done.returncode == 0:
                break
        else:
            raise RuntimeError(f"the tests need {package}, and cannot fetch it:\n{update.stderr}{done.stderr}")
        for archive in (scratch / "cache/archives").glob("*.deb"):
            subprocess.run(["dpkg-deb", "--extract", archive, scratch / "root"], check=True)
        (scratch / "root").rename(root)
