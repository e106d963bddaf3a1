"""The words by which a text is found.

They are split here and not by Postgres, whose parser knows neither references nor accents.
"""

import re
from collections.abc import Container, Iterable, Iterator
from itertools import chain

from pipeline.review.masking import Known, masked
from pipeline.review.triage.words import words_of

#: Raise it when a text would get other words, and the clerk indexes all mail again.
EDITION = 2
#: Stands before a word that a viewer is not shown. No word of a text or of a query has it.
HIDDEN = "#"
LONGEST_WORD = 64
#: What Postgres can hold for one item, with room to spare.
_MOST_BYTES = 600_000
_SHORTEST_ENDING, _LONGEST_NUMBER = 4, 34
_COMPOUND = re.compile(r"(?<![^\W_])[^\W_]+(?:[-/.,_@'’][^\W_]+)+")
_GROUPED = re.compile(r"(?<![\w.,])(?:[A-Z]{2}\d\d(?:[ \xa0][A-Z\d]{1,4}){3,8}|\d{1,8}(?:[ \xa0]\d{2,8}){1,8})\b")
_AMOUNT = re.compile(r"[\d.,'’]+")
_DIGITS = re.compile(r"\d+")


class Words:
    """Those of one item."""

    def __init__(self, texts: Iterable[str], secrets: Iterable[str]) -> None:
        """`secrets` are never shown to a viewer, whatever they look like."""
        # The semicolon ends a number, which would otherwise run on into the next text.
        text = " ;\n".join(texts)
        self.whole, self._amounts = _split(" ;\n".join([*secrets, text]))
        self._shown = _split(masked(text, Known()))[0]

    def lexemes(self, harmless: Container[str]) -> list[str]:
        """`harmless` are the long numbers that a viewer is shown all the same, such as an invoice's own."""
        shown = [*self._shown, *(word for word in self.whole if word in harmless)]
        shown_endings = list(self._endings(shown))
        seen = {*shown, *shown_endings}

        def hidden(words: Iterable[str]) -> Iterator[str]:
            return (HIDDEN + word for word in words if word and word not in seen)

        return fitting(chain(shown, hidden(self.whole), shown_endings, hidden(self._endings(self.whole))))

    def _endings(self, words: Iterable[str]) -> Iterator[str]:
        """A query matches the start of a word, so these find digits anywhere. An amount's would be other amounts."""
        for word in words:
            if not word.isalpha() and len(word) <= _LONGEST_NUMBER and word not in self._amounts:
                for digits in _DIGITS.findall(word):
                    yield from (digits, digits.lstrip("0"))
                    yield from (digits[start:] for start in range(1, len(digits) - _SHORTEST_ENDING + 1))


def _split(text: str) -> tuple[list[str], set[str]]:
    """Each word, and each compound run together, so that PO-26-1001 is found however it is punctuated.

    Then those of them that are amounts.
    """
    compounds = dict.fromkeys([*_COMPOUND.findall(text), *_GROUPED.findall(text)])
    joined = {each: "".join(words_of(each)) for each in compounds}
    amounts = {word for each, word in joined.items() if _AMOUNT.fullmatch(each)}
    return list(dict.fromkeys([*words_of(text), *joined.values()])), amounts


def fitting(words: Iterable[str]) -> list[str]:
    """Each once, and as many of the first as Postgres can hold."""
    found, size = [], 0
    for word in dict.fromkeys(each[:LONGEST_WORD] for each in words if each):
        if (size := size + len(word.encode()) + 4) >= _MOST_BYTES:
            break
        found.append(word)
    return found
