"""From a picture of a page to its words, upright and level."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean, median

import numpy as np
from PIL import Image

from pipeline.core.settings.validation import ValidationSettings
from pipeline.documents.readers.layout import turned_page
from pipeline.documents.request import Request
from pipeline.documents.scans.cleaning import at_print_size, ink_of, on_white, without_rules
from pipeline.documents.scans.noise import without_noise
from pipeline.documents.scans.straightening import find_skew, lies_sideways, turned
from pipeline.documents.scans.tesseract import IDEOGRAPHS, OcrWord, Segmentation, read_words
from pipeline.item.content import Page, Word
from pipeline.item.controls import Control
from pipeline.item.findings import Finding, Grade

PIXELS_PER_POINT = 300 / 72
MOST_PIXELS = 12_000_000
#: Outside these shares of ink a picture is blank, or is a texture on which Tesseract would toil for minutes.
INK_SHARES = (0.00002, 0.3)
#: A word above this confidence is legible, and a page with this share of legible words is the right way up.
SURE = 0.75
UPRIGHT_SHARE = 0.55
#: With fewer legible words than this among nonsense, the picture is of something other than text.
LEAST_LEGIBLE = 5
LEAST_FIGURE_PIXELS = 40
MOST_FIGURE_SHARE = 0.02

_WORDLIKE = re.compile(r"[^\W_]{3}|[\u2e80-\ud7af]")
_FIGURE = re.compile(r"\d|\w{3}")
_PUNCTUATION = re.compile(r"[().,:;!=<>]+")
_SPECK = re.compile(r"[|_~‘’'\"“”`°«»\\\[\]{}]+")


def ocr_scale(width: float, height: float) -> float:
    """Pixels to a point: 300 dpi, or less on a huge page."""
    return min(PIXELS_PER_POINT, math.sqrt(MOST_PIXELS / max(width * height, 1)))


def recognise(picture: Image.Image, size: tuple[float, float], request: Request) -> tuple[Page, float | None]:
    """The page, of `size` in points as shown, and the mean confidence in its words if it has any."""
    blank = Page(*size, (), ocr=True), None
    picture = at_print_size(on_white(picture))
    ink = ink_of(picture)
    if not INK_SHARES[0] < ink.mean() < INK_SHARES[1]:
        return blank
    skew = find_skew(ink)
    picture = without_noise(without_rules(turned(picture, 0, skew)))
    if ink_of(picture).mean() < INK_SHARES[0]:
        return blank
    readings: dict[int, list[OcrWord]] = {}
    for rotation in (90, 270, 0, 180) if lies_sideways(ink_of(picture)) else (0, 180, 90, 270):
        readings[rotation] = read_words(turned(picture, rotation, 0), Segmentation.SCATTERED, request)
        if _is_upright(readings[rotation]):
            break
    else:
        rotation = max(readings, key=lambda turn: _legible(readings[turn]))
        if _legible(readings[rotation]) < LEAST_LEGIBLE:
            return blank
    scale = size[0] / picture.width
    kept = _completed(turned(picture, rotation, 0), readings[rotation], request)
    words = tuple(Word(word.text, *(round(edge * scale, 2) for edge in word[1:])) for word, _ in kept)
    unsure = tuple(place for place, each in enumerate(kept) if each.confidence < SURE)
    width, height = size[::-1] if rotation % 180 else size
    return Page(width, height, words, True, rotation, skew, unsure), fmean(each.confidence for each in kept)


def with_text_layer(scan: Page, layer: Page) -> Page:
    """Where a page has words of its own as well, those are exact and take the place of what OCR saw there."""
    own = turned_page(layer, scan.rotation, scan.skew).words

    def is_covered(word: Word) -> bool:
        x, y = (word.x0 + word.x1) / 2, (word.y0 + word.y1) / 2
        return any(other.x0 - 2 <= x <= other.x1 + 2 and other.y0 <= y <= other.y1 for other in own)

    kept = [place for place, word in enumerate(scan.words) if not is_covered(word)]
    unsure = tuple(new for new, old in enumerate(kept) if old in scan.unsure)
    return replace(scan, words=(*(scan.words[place] for place in kept), *own), unsure=unsure)


def check_confidence(confidences: Sequence[float | None], settings: ValidationSettings) -> Finding:
    known = [confidence for confidence in confidences if confidence is not None]
    if not known:
        return Control.OCR.found(Grade.FLAGGED, "OCR found no text.")
    detail = f"Pages read by OCR: {len(known)}, with a mean confidence of {fmean(known):.2f}."
    if fmean(known) < settings.ocr_min_confidence:
        return Control.OCR.found(Grade.DOUBTED, f"{detail} That is too low (validation.ocr_min_confidence).")
    return Control.OCR.passed(detail)


def _completed(picture: Image.Image, first: list[OcrWord], request: Request) -> list[OcrWord]:
    found = [each for each in first if not _is_speck(each)]
    if sum(IDEOGRAPHS.match(word.text) is not None for word, _ in found) > 0.15 * len(found):
        return [each for each in read_words(picture, Segmentation.BLOCK, request) if not _is_speck(each)] or found
    return found + _lone_figures(picture, found, request)


def _lone_figures(picture: Image.Image, found: list[OcrWord], request: Request) -> list[OcrWord]:
    """Reads again what is left once the words are wiped out: mostly a table's quantities."""
    rest = picture.copy()
    for (_, x0, y0, x1, y1), _ in found:
        rest.paste(255, (int(x0) - 4, int(y0) - 4, int(x1) + 4, int(y1) + 4))
    ink = ink_of(rest)
    # Much more than a few figures' worth is a photo or a stamp.
    if not LEAST_FIGURE_PIXELS < np.count_nonzero(ink) < MOST_FIGURE_SHARE * ink.size:
        return []
    height = median(word.y1 - word.y0 for word, _ in found)
    return [
        each
        for each in read_words(Image.fromarray(~ink), Segmentation.BLOCK, request)
        if each.confidence >= 0.5
        and _FIGURE.search(each.word.text)
        and 0.5 < (each.word.y1 - each.word.y0) / height < 2
    ]


def _is_speck(ocr_word: OcrWord) -> bool:
    return _SPECK.fullmatch(ocr_word.word.text) is not None or (
        ocr_word.confidence < SURE and _PUNCTUATION.fullmatch(ocr_word.word.text) is not None
    )


def _legible(ocr_words: list[OcrWord]) -> int:
    return sum(confidence >= SURE and _WORDLIKE.search(word.text) is not None for word, confidence in ocr_words)


def _is_upright(ocr_words: list[OcrWord]) -> bool:
    wordlike = sum(_WORDLIKE.search(word.text) is not None for word, _ in ocr_words)
    return wordlike > 0 and _legible(ocr_words) >= max(UPRIGHT_SHARE * wordlike, 0.25 * len(ocr_words))
