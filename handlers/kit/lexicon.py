"""Reads a built-in handler's phrases from `vocabulary/cues`."""

import tomllib
from functools import cache
from pathlib import Path

from handlers.kit.phrases import Match, Phrases
from handlers.kit.stance import stated, undenied

FOLDER = Path(__file__).parent / "vocabulary" / "cues"


@cache
def read_file(name: str) -> dict[str, dict[str, str]]:
    return tomllib.loads((FOLDER / f"{name}.toml").read_text("utf-8"))


class Lexicon:
    """A file's `[phrases]`, in which `{name}` stands for any of the `[words]` of that name, there or in `shared`."""

    def __init__(self, name: str) -> None:
        file = read_file(name)
        sets: dict[str, str] = {}
        for key, words in (*read_file("shared")["words"].items(), *file.get("words", {}).items()):
            sets[key] = "|".join(words.format_map(sets).split())
        self._phrases = {key: Phrases(source.format_map(sets)) for key, source in file["phrases"].items()}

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
