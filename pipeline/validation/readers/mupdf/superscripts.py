"""Finds the small, raised digits that follow a number on a page, which MuPDF runs into it or leaves adrift."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from pipeline.content import Word
from pipeline.raised import SMALLER, WORD_GAP, as_raised, follows_number, with_cents
from pipeline.validation.readers.layout import lines_of

_DIGITS = re.compile(r"\s*([.,]?\d{1,3})(?![\d.,]\d|\d)")


def with_raised_digits(words: Sequence[Word], spans: Sequence[dict[str, Any]]) -> tuple[Word, ...]:
    joined = list(words)
    for number, small, digits in _pairs(spans):
        _join(joined, number, small, digits)
    if not any(map(_has_raised, joined)):
        return tuple(joined)
    lines = lines_of(joined)
    notes = _note_numbers(spans)
    text = "\n".join(_line_text(line, notes) for line in lines)
    in_order = (word for line in lines for word in line)
    read = dict(zip(in_order, re.split(f"[\n{WORD_GAP}]", with_cents(text)), strict=True))
    return tuple(part for word in joined for part in (_parts(word, read[word]) if _has_raised(word) else [word]))


def _has_raised(word: Word) -> bool:
    return not word.text.isascii() and with_cents(word.text) != word.text


def _note_numbers(spans: Sequence[dict[str, Any]]) -> set[tuple[str, int]]:
    """The digits that are set smaller than the words after them, with where they begin."""
    return {
        (mark["text"].strip(), round(mark["bbox"][0]))
        for mark, note in pairwise(spans)
        if mark["text"].strip().isdigit() and mark["size"] <= SMALLER * note["size"]
    }


def _line_text(line: Sequence[Word], notes: set[tuple[str, int]]) -> str:
    text = WORD_GAP.join(re.sub(r"\s", "", word.text) for word in line)
    return as_raised(text) if (line[0].text[:2], round(line[0].x0)) in notes else text


def _pairs(spans: Sequence[dict[str, Any]]) -> list[tuple[dict[str, Any], dict[str, Any], str]]:
    numbers = [span for span in spans if follows_number(span["text"])]
    largest = max((span["size"] for span in numbers), default=0)
    pairs = []
    for small in spans:
        if small["size"] <= SMALLER * largest and (digits := _DIGITS.match(small["text"])):
            pairs += [(number, small, digits[1]) for number in numbers if _is_raised_after(number, small)][:1]
    return pairs


def _is_raised_after(number: dict[str, Any], small: dict[str, Any]) -> bool:
    size = number["size"]
    return bool(
        0.1 * size < number["origin"][1] - small["origin"][1] < 0.75 * size
        and -0.2 * size < small["bbox"][0] - number["bbox"][2] < 0.45 * size
        and small["size"] <= SMALLER * size
    )


def _join(words: list[Word], number: dict[str, Any], small: dict[str, Any], digits: str) -> None:
    end = number["text"].split()[-1]
    left = _word_at(words, number["bbox"][2] - 0.35 * number["size"], number["origin"][1] - 0.1 * number["size"], end)
    right = _word_at(words, small["bbox"][0] + 0.45 * small["size"], small["origin"][1] - 0.4 * small["size"], digits)
    if left is None or right is None:
        return
    first, second = words[left], words[right]
    if left == right:
        before, found, after = first.text.rpartition(end + digits)
        text = f"{before}{end}{as_raised(digits)}{after}" if found else first.text
    else:
        text = first.text + as_raised(second.text)
    words[left] = first._replace(text=text, x1=second.x1)
    if left != right:
        del words[right]


def _word_at(words: Sequence[Word], x: float, y: float, part: str) -> int | None:
    places = (at for at, word in enumerate(words) if word.y0 <= y <= word.y1 and word.x0 - 1 <= x <= word.x1 + 1)
    return next((at for at in places if part in words[at].text), None)


def _parts(word: Word, text: str) -> list[Word]:
    number, _, mark = text.partition(" ")
    if not mark:
        return [word._replace(text=text)]
    edge = word.x0 + (word.x1 - word.x0) * len(number) / (len(number) + 0.6 * len(mark))
    return [word._replace(text=number, x1=edge), word._replace(text=mark, x0=edge)]
