"""The names of packs, as people type them."""

import re
from pathlib import Path
from typing import Annotated

from pydantic import BeforeValidator

import handlers

NONE = "none"
#: The pack that `handlers/` in the home and the entry points make up.
OWN = "own"
DEFAULT_PACKS = ("procurement",)
SHIPPED = Path(handlers.__file__).parent


def shipped_packs() -> list[str]:
    return sorted({path.parent.name for path in SHIPPED.glob("*/__init__.py")} - {"kit"})


def pack_of_folder(folder: Path) -> str:
    return OWN if folder.name == "handlers" else folder.name.lower()


def _tidied(value: object) -> object:
    entries = [value] if isinstance(value, str) else value
    if not isinstance(entries, list | tuple) or not all(isinstance(entry, str) for entry in entries):
        return value
    names = tuple(dict.fromkeys(filter(None, map(str.strip, re.split("[,;]", ",".join(entries).lower())))))
    if entries and not names:
        raise ValueError(f"names no pack. For your own handlers alone, say {NONE}")
    if NONE in names and len(names) > 1:
        raise ValueError(f"{NONE} cannot stand beside the name of a pack")
    return () if names == (NONE,) else names


#: A list, or one text with commas. `none` gives no name.
PackNames = Annotated[tuple[str, ...], BeforeValidator(_tidied)]
