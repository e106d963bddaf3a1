"""What a handler's folder brings beside its code: fitted weights, examples, and words that qualify its news."""

import hashlib
import json
import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from handlers.kit import Handler, Lexicon, lexicon

FITTED, ODDS, WORDS, NETWORK = "fitted", "odds.json", "words.npz", "network.npz"
_QUALIFIERS = "reservations"


@dataclass(frozen=True, eq=False)
class Fitted:
    """The weights that training wrote into a folder."""

    folder: Path
    actions: frozenset[str]
    #: The start of the weights' digest.
    version: str
    #: The weight of each score, with the tuned model and without it.
    odds: Mapping[str, Mapping[str, float]]


def folder_of(handler: Handler) -> Path | None:
    file = getattr(sys.modules.get(type(handler).__module__), "__file__", None)
    return _parent(file) if file else None


def fitted_for(handler: Handler) -> Fitted | None:
    """Its folder's weights, if they know all of its actions."""
    fitted = (folder := folder_of(handler)) and _fitted_in(folder)
    return fitted if fitted and fitted.actions.issuperset(spec.name for spec in handler.actions) else None


def qualifiers_of(handler: Handler) -> Lexicon | None:
    return _qualifiers_in(folder) if (folder := folder_of(handler)) else None


def cues_version(handlers: Iterable[Handler]) -> str:
    """Changes whenever the words or weights of the engine, the kit or these handlers' folders do."""
    folders = (Path(__file__).parent, Path(lexicon.__file__).parent, *filter(None, map(folder_of, handlers)))
    kinds = (f"{lexicon.FOLDER}/*.toml", f"{lexicon.FOLDER}/*.py", f"{FITTED}/{ODDS}")
    files = (path for folder in dict.fromkeys(folders) for kind in kinds for path in sorted(folder.glob(kind)))
    return f"cues-{hashlib.sha256(b''.join(map(Path.read_bytes, files))).hexdigest()[:8]}"


@cache
def _parent(file: str) -> Path:
    return Path(file).parent


@cache
def _fitted_in(folder: Path) -> Fitted | None:
    if not (path := folder / FITTED / ODDS).exists():
        return None
    odds = json.loads(path.read_text("utf-8"))
    return Fitted(folder / FITTED, frozenset(odds.pop("actions")), odds.pop("version"), odds)


@cache
def _qualifiers_in(folder: Path) -> Lexicon | None:
    return Lexicon(folder / _QUALIFIERS) if (folder / lexicon.FOLDER / f"{_QUALIFIERS}.toml").exists() else None
