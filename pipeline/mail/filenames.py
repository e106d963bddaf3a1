"""Makes a file's name fit to show. It stays a label: nothing may use it as a path or an identity."""

import re
import unicodedata

from pipeline.core.text import storable

MAX_LENGTH = 255

# Controls, and the marks that reverse the direction of text to disguise an extension.
_HIDDEN = re.compile("[\x00-\x1f\x7f-\x9f\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]")
_PATH = re.compile(r"^(?:[/~]|\./|[A-Za-z]:/)|\\|(?:^|/)\.\./")


def tidy_filename(name: str | None) -> str | None:
    name = _HIDDEN.sub("", storable(name or "").replace("\t", " ")).strip()
    if re.fullmatch(r"'.*\.\w{2,5}'", name):
        name = name[1:-1]
    # Any other slash stays, since it is part of a number: `INV/2026/0042.pdf`.
    if _PATH.search(name):
        name = re.split(r"[/\\]", name)[-1]
    name = unicodedata.normalize("NFC", name)
    if len(name) > MAX_LENGTH:
        name = f"{name[: MAX_LENGTH - 21]}…{name[-20:]}"
    return name if name.strip(". ") else None
