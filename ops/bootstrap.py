"""Makes `.venv` with uv in it, from nothing but Python. The Makefile runs this file, and uv does the rest."""

import hashlib
import importlib.util
import io
import os
import platform
import re
import subprocess
import sys
import venv
import zipfile
from pathlib import Path
from urllib.parse import urljoin
from urllib.request import urlopen

FOLDER = Path(".venv")
UV = FOLDER / "bin" / "uv"


def main() -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 - this runs before any installer has checked the version
        sys.exit("postroom needs Python 3.11 or later. Name one: make PYTHON=python3.11")
    if UV.exists():
        return
    # Debian's Python has no pip until a further package is installed, which takes root.
    has_pip = importlib.util.find_spec("ensurepip") is not None
    venv.create(FOLDER, with_pip=has_pip, symlinks=True)
    if has_pip:
        subprocess.run([FOLDER / "bin" / "python", "-m", "pip", "install", "--quiet", "uv"], check=True)
    else:
        _fetch_uv()


def _fetch_uv() -> None:
    page = os.environ.get("PIP_INDEX_URL", "https://pypi.org/simple").rstrip("/") + "/uv/"
    links = urlopen(page, timeout=60).read().decode()
    wheel = rf'href="([^"#]*/uv-([\d.]+)-py3[^"#]*manylinux[^"#]*{platform.machine()}[^"#]*\.whl)#sha256=(\w+)"'
    address, _, digest = max(re.findall(wheel, links), key=lambda found: [int(part) for part in found[1].split(".")])
    data = urlopen(urljoin(page, address), timeout=300).read()
    if hashlib.sha256(data).hexdigest() != digest:
        sys.exit("The download of uv is damaged. Try again")
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        UV.write_bytes(archive.read(next(name for name in archive.namelist() if name.endswith("/scripts/uv"))))
    UV.chmod(0o755)


if __name__ == "__main__":
    main()
