"""The version of the built-in cues, which changes whenever their words or weights do."""

import hashlib
from functools import cache

from handlers.kit.lexicon import FOLDER
from pipeline.meaning.odds import WEIGHTS


@cache
def cues_version() -> str:
    files = (*sorted(FOLDER.glob("*.toml")), *sorted(FOLDER.parent.glob("*.py")), WEIGHTS)
    return f"cues-{hashlib.sha256(b''.join(path.read_bytes() for path in files)).hexdigest()[:8]}"
