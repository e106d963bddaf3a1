"""Reads phrases from the `vocabulary` folder beside a handler."""

import tomllib
from functools import cache
from pathlib import Path

from handlers.kit.phrases import Match, Phrases
from handlers.kit.stance import stated, undenied

FOLDER, SHARED = "vocabulary", "shared.toml"
_COMMON = Path(__file__).parent / FOLDER / SHARED


@cache
def read_file(path: Path) -> dict[str, dict[str, str]]:
    return tomllib.loads(path.read_text("utf-8-sig"))


class Lexicon:
    """The `[phrases]` of `vocabulary/NAME.toml` beside a Python file, whose own name is the usual NAME.

    In a phrase, `{name}` stands for any of the `[words]` of that name: there, in the folder's `shared.toml` or in
    the kit's.
    """

    def __init__(self, beside: str | Path, name: str | None = None) -> None:
        path = Path(beside).parent / FOLDER / f"{name or Path(beside).stem}.toml"
        sets: dict[str, str] = {}
        for file in (*filter(Path.exists, (_COMMON, path.with_name(SHARED))), path):
            for key, words in read_file(file).get("words", {}).items():
                sets[key] = "|".join(words.format_map(sets).split())
        self._phrases = {key: Phrases(source.format_map(sets)) for key, source in read_file(path)["phrases"].items()}

    def __getitem__(self, key: str) -> str:
        return self._phrases[key].source

    def __contains__(self, key: str) -> bool:
        return key in self._phrases

    def phrases(self, key: str) -> Phrases:
        return self._phrases[key]

    def found(self, key: str, *texts: str) -> Match | None:
        return self._phrases[key].first(*texts)

    def stated(self, key: str, *texts: str) -> Match | None:
        return stated(self._phrases[key], *texts)

    def undenied(self, key: str, *texts: str) -> Match | None:
        return undenied(self._phrases[key], *texts)
