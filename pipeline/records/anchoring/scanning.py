"""Finds the stretches of a text that have the shape of a reference."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from pipeline.core.references import TOKEN, outline_of, tidy

# What may stand between two parts of one reference: a line wrap, or a little punctuation and space.
_GAP = re.compile(r"[^\S\n\f]{0,2}(?:[-‐-―−_/\\.:#·,()+&'*~]{1,2}[^\S\n\f]{0,2})?(?:\n[^\S\n\f]{0,2})?")
#: Words that are written against a number to say what it is, as in `PO4500012345`.
LABELS = frozenset({"po", "so", "no", "nr", "nº", "ref", "order", "lot", "bl", "awb", "hawb", "mawb", "oc", "job"})
_LABELLED = re.compile(rf"(?:{'|'.join(sorted(LABELS))})(?=\d+$)", re.IGNORECASE)


@dataclass(frozen=True)
class Spotted:
    key: str
    start: int
    end: int


class Shapes:
    """In a shape, `#` is a digit, `@` is a letter, and any other letter or digit is itself."""

    def __init__(self, ours: Iterable[str], others: Iterable[str]) -> None:
        ours = {"".join(char for char in tidy(shape).upper() if char.isalnum() or char in "#@") for shape in ours}
        self.outlines = frozenset(map(_outline_of_shape, [*ours, *others]))
        self.beginnings = frozenset(outline[:size] for outline in self.outlines for size in range(1, len(outline) + 1))
        # Only a shape that starts with letters of its own tells one of our references from a telephone number.
        telling = sorted(shape for shape in ours if shape[:1].isalpha() and shape.count("#") > 2)
        self._ours = _pattern(telling)
        self._numbered = _pattern(sorted(shape for shape in ours if "#" in shape))

    def looks_like_ours(self, key: str) -> bool:
        return self._ours.fullmatch(key) is not None

    def could_be_ours(self, key: str) -> bool:
        return self._numbered.fullmatch(key) is not None


def _pattern(shapes: Iterable[str]) -> re.Pattern[str]:
    return re.compile("|".join(shape.replace("#", r"\d").replace("@", r"\D") for shape in shapes))


def scan(text: str, shapes: Shapes) -> Iterator[Spotted]:
    """`text` must be tidy. Candidates start and end where words do, and may overlap."""
    tokens = list(TOKEN.finditer(text))
    for first, token in enumerate(tokens):
        if (label := _LABELLED.match(token[0])) and _outline(token[0][label.end() :]) in shapes.outlines:
            yield Spotted(token[0][label.end() :], token.start() + label.end(), token.end())
        key = outline = ""
        for last in range(first, len(tokens)):
            part = tokens[last]
            outline += _outline(part[0])
            if outline not in shapes.beginnings:
                break
            if last > first and not _GAP.fullmatch(text, tokens[last - 1].end(), part.start()):
                break
            key += part[0].upper()
            if outline in shapes.outlines:
                yield Spotted(key, token.start(), part.end())


def _outline(token: str) -> str:
    return _short_outline(token) if len(token) < 100 else "?"


@lru_cache(maxsize=4096)
def _short_outline(token: str) -> str:
    return outline_of(token.upper())


def _outline_of_shape(shape: str) -> str:
    return "".join("#" if char == "#" or char.isdigit() else "@" for char in shape)
