"""Geometry on words: turning a page upright, and putting its words into lines."""

import math
from collections.abc import Iterable, Sequence
from itertools import pairwise
from operator import itemgetter

from pipeline.item.content import Page, Word

OVERPRINT_OFFSET = 1.2


def turned_page(page: Page, rotation: int, skew: float = 0.0) -> Page:
    """The page turned clockwise by a right angle, and then about its centre by `skew`."""
    width, height, words = page.width, page.height, page.words
    for _ in range(rotation // 90 % 4):
        words = tuple(Word(text, height - y1, x0, height - y0, x1) for text, x0, y0, x1, y1 in words)
        width, height = height, width
    if skew:
        words = tuple(_levelled(word, width / 2, height / 2, math.radians(skew)) for word in words)
    return Page(width, height, words, page.ocr, rotation, skew)


def _levelled(word: Word, centre_x: float, centre_y: float, angle: float) -> Word:
    x, y = (word.x0 + word.x1) / 2 - centre_x, (word.y0 + word.y1) / 2 - centre_y
    x, y = centre_x + x * math.cos(angle) - y * math.sin(angle), centre_y + x * math.sin(angle) + y * math.cos(angle)
    width, height = word.x1 - word.x0, word.y1 - word.y0
    # The box around a slanted word is taller than the word.
    height = max(height - width * abs(math.sin(angle)), height / 3)
    return Word(word.text, x - width / 2, y - height / 2, x + width / 2, y + height / 2)


def lines_of(words: Iterable[Word]) -> list[list[Word]]:
    lines: list[list[Word]] = []
    middle = height = -math.inf
    for word in sorted(words, key=lambda word: word.y0 + word.y1):
        its_middle, its_height = (word.y0 + word.y1) / 2, word.y1 - word.y0
        if lines and its_middle - middle <= 0.45 * min(max(height, its_height), 2 * min(height, its_height)):
            lines[-1].append(word)
        else:
            lines.append([word])
            middle, height = its_middle, its_height
    for line in lines:
        line.sort(key=lambda word: word.x0)
    return lines


def text_of(pages: Sequence[Page]) -> str:
    return "\f".join("\n".join(_line_text(line) for line in lines_of(page.words)) for page in pages)


def _line_text(line: list[Word]) -> str:
    parts = [line[0].text]
    for left, right in pairwise(line):
        parts.append("\t" if right.x0 - left.x1 > min(left.y1 - left.y0, right.y1 - right.y0) else " ")
        parts.append(right.text)
    return "".join(parts)


def without_overprint(words: Sequence[Word]) -> tuple[Word, ...]:
    """Report writers make bold by printing a word again, a hair to one side."""
    alike = sorted(words, key=itemgetter(0, 2, 1))
    twins = {
        id(second)
        for first, second in pairwise(alike)
        if first.text == second.text
        and second.y0 - first.y0 < OVERPRINT_OFFSET
        and abs(second.x0 - first.x0) < min(OVERPRINT_OFFSET, (first.x1 - first.x0) / 2)
    }
    return tuple(word for word in words if id(word) not in twins) if twins else tuple(words)
