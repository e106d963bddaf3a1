"""Where a home's servers last listened."""

from contextlib import suppress
from pathlib import Path


def url_of(home: Path, name: str) -> str | None:
    with suppress(OSError):
        return url_file(home, name).read_text() or None
    return None


def url_file(home: Path, name: str) -> Path:
    return home / "run" / f"{name}.url"
