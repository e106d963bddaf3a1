"""Finds the small, raised digits that follow a number on a page, which MuPDF runs into it or leaves adrift."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

from pipeline.core.raised import SMALLER, WORD_GAP, as_raised, follows_number, with_cents
from pipeline.documents.readers.layout import lines_of
from pipeline.item.content import Page, Word

_DIGITS = re.compile(r"\s*([.,]?\d{1,3})(?![\d.,]\d|\d)")


def with_raised_digits(words: Sequence[Word], spans: Sequence[dict[str, Any]]) -> tuple[Word, ...]:
    """Joins them to their number as superscripts, and likewise marks those that open a footnote."""
    joined = list(words)
    for number, small, digits in _pairs(spans):
        _join(joined, number, small, digits)
    if any(map(_has_raised, joined)):
        for mark, note in pairwise(spans):
            if _opens_note(mark, note):
                _raise_mark(joined, mark)
    return tuple(joined)


def with_cents_read(page: Page) -> Page:
    """For a page that is upright, since what stands beside a number tells cents from a footnote's mark."""
    joined = page.words
    if not any(map(_has_raised, joined)):
        return page
    lines = lines_of(joined)
    text = "\n".join(WORD_GAP.join(re.sub(r"\s", "", word.text) for word in line) for line in lines)
    in_order = (word for line in lines for word in line)
    read = dict(zip(in_order, re.split(f"[\n{WORD_GAP}]", with_cents(text)), strict=True))
    parts = (part for word in joined for part in (_parts(word, read[word]) if _has_raised(word) else [word]))
    return replace(page, words=tuple(parts))


def _has_raised(word: Word) -> bool:
    return not word.text.isascii() and with_cents(word.text) != word.text


def _opens_note(mark: dict[str, Any], note: dict[str, Any]) -> bool:
    is_small = mark["text"].strip().isdigit() and mark["size"] <= SMALLER * note["size"]
    is_near = math.dist(_point(mark, _length(mark), 0), note["origin"]) < note["size"]
    return bool(is_small and is_near and note["text"].lstrip(") ")[:1].isalpha())


def _raise_mark(words: list[Word], mark: dict[str, Any]) -> None:
    digits = mark["text"].strip()
    at = _word_at(words, *_point(mark, 0.3 * mark["size"], 0.4 * mark["size"]), digits)
    if at is not None and re.match(rf"{digits}(?![\d.,])", words[at].text) and not _has_raised(words[at]):
        words[at] = words[at]._replace(text=as_raised(words[at].text))


def _pairs(spans: Sequence[dict[str, Any]]) -> list[tuple[dict[str, Any], dict[str, Any], str]]:
    numbers = [span for span in spans if follows_number(span["text"])]
    largest = max((span["size"] for span in numbers), default=0)
    pairs = []
    for small in spans:
        if small["size"] <= SMALLER * largest and (digits := _DIGITS.match(small["text"])):
            pairs += [(number, small, digits[1]) for number in numbers if _is_raised_after(number, small)][:1]
    return pairs


def _is_raised_after(number: dict[str, Any], small: dict[str, Any]) -> bool:
    size, (across, down) = number["size"], number["dir"]
    end = _point(number, _length(number), 0)
    x, y = small["origin"][0] - end[0], small["origin"][1] - end[1]
    gap, rise = x * across + y * down, x * down - y * across
    return bool(0.1 * size < rise < 0.75 * size and -0.2 * size < gap < 0.45 * size and small["size"] <= SMALLER * size)


def _length(span: dict[str, Any]) -> float:
    x0, y0, x1, y1 = span["bbox"]
    return float(x1 - x0 if abs(span["dir"][0]) > 0.7 else y1 - y0)


def _point(span: dict[str, Any], along: float, up: float) -> tuple[float, float]:
    """From the start of a span's baseline, whichever way it runs."""
    (x, y), (across, down) = span["origin"], span["dir"]
    return x + along * across + up * down, y + along * down - up * across


def _join(words: list[Word], number: dict[str, Any], small: dict[str, Any], digits: str) -> None:
    end = number["text"].split()[-1]
    left = _word_at(words, *_point(number, _length(number) - 0.35 * number["size"], 0.1 * number["size"]), end)
    right = _word_at(words, *_point(small, 0.45 * small["size"], 0.4 * small["size"]), digits)
    if left is None or right is None:
        return
    first, second = words[left], words[right]
    if left == right:
        before, found, after = first.text.rpartition(end + digits)
        text = f"{before}{end}{as_raised(digits)}{after}" if found else first.text
    else:
        text = first.text + as_raised(second.text)
    if abs(number["dir"][0]) > 0.7:
        words[left] = first._replace(text=text, x0=min(first.x0, second.x0), x1=max(first.x1, second.x1))
    else:
        words[left] = first._replace(text=text, y0=min(first.y0, second.y0), y1=max(first.y1, second.y1))
    if left != right:
        del words[right]


def _word_at(words: Sequence[Word], x: float, y: float, part: str) -> int | None:
    places = (
        at for at, word in enumerate(words) if word.y0 - 1 <= y <= word.y1 + 1 and word.x0 - 1 <= x <= word.x1 + 1
    )
    return next((at for at in places if part in words[at].text), None)


def _parts(word: Word, text: str) -> list[Word]:
    number, _, mark = text.partition(" ")
    if not mark:
        return [word._replace(text=text)]
    edge = word.x0 + (word.x1 - word.x0) * len(number) / (len(number) + 0.6 * len(mark))
    return [word._replace(text=number, x1=edge), word._replace(text=mark, x0=edge)]
