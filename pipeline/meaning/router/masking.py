"""Puts names in the place of a prompt's sensitive values, and the values back into the answer."""

import json
import re
from collections.abc import Iterator
from itertools import count, product
from string import ascii_uppercase

from pipeline.core.text import storable
from pipeline.documents.sensitive.locating import ESCAPE, locate_sensitive, unescaped

NOTE = "A name such as [CARD_NUMBER_A] stands for a value that is withheld. Copy it as you would copy the value."

# A model may drop the brackets.
_NAME = re.compile(r"\[?((?:CARD_NUMBER|NATIONAL_ID|PASSPORT|CREDENTIAL|BANK_ACCOUNT)_[A-Z]+)\]?")


class Masks:
    """The values that one question withholds. A name has no digit, so that no model takes it for a reference."""

    def __init__(self) -> None:
        self._names: dict[str, str] = {}
        self._values: dict[str, str] = {}
        self._letters = _letters()

    def __bool__(self) -> bool:
        return bool(self._values)

    def hide(self, text: str) -> str:
        pieces, done = [], 0
        for start, end, kind in locate_sensitive(text):
            value = ESCAPE.sub(lambda escape: unescaped(escape[0]), text[start:end])
            if value not in self._names:
                name = self._names[value] = f"{kind.upper()}_{next(self._letters)}"
                self._values[name] = storable(value)
            pieces += [text[done:start], f"[{self._names[value]}]"]
            done = end
        return "".join([*pieces, text[done:]])

    def restore(self, answer: str) -> str:
        """`answer` is JSON. With the values back, what it quotes can be found in the mail."""
        return _NAME.sub(
            lambda name: json.dumps(self._values[name[1]])[1:-1] if name[1] in self._values else name[0], answer
        )


def _letters() -> Iterator[str]:
    return ("".join(letters) for length in count(1) for letters in product(ascii_uppercase, repeat=length))
