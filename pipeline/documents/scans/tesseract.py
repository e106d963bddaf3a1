"""Runs Tesseract on one picture. As the sandbox's child it shares its limits and its end."""

import io
import re
import signal
import subprocess
from enum import StrEnum
from typing import NamedTuple

from PIL import Image

from pipeline.core.errors import Retryable
from pipeline.core.text import storable
from pipeline.documents.request import Request
from pipeline.item.content import Word
from pipeline.item.controls import Control, Stop

IDEOGRAPHS = re.compile("[\u3040-\u9fff]+")
_LINE, _WORD = "4", "5"
_FROM_OUTSIDE = (-signal.SIGKILL, -signal.SIGTERM)


class Segmentation(StrEnum):
    """Tesseract's page segmentation modes. Its default looks for columns of prose, and drops much of a form."""

    #: Finds text wherever it is, but not a figure that stands alone, and it breaks Chinese characters up.
    SCATTERED = "11"
    #: Misses nothing, but jumbles lines that lie at staggered heights.
    BLOCK = "6"


class OcrWord(NamedTuple):
    #: Its box is in pixels.
    word: Word
    confidence: float


def read_words(picture: Image.Image, layout: Segmentation, request: Request) -> list[OcrWord]:
    done = _run(picture, layout, request)
    if done.returncode:
        if done.returncode in _FROM_OUTSIDE or _run(Image.new("L", (64, 64), "white"), layout, request).returncode:
            raise Retryable("ocr_unavailable", f"Tesseract stopped with status {done.returncode}")
        raise Stop(Control.OCR.stopped("Tesseract works, but fails on a page of this file."))
    ocr_words, line = [], (0.0, 0.0)
    for row in done.stdout.decode("utf-8", "replace").split("\n"):
        level, *fields = row.split("\t")
        if level in (_LINE, _WORD) and len(fields) == 11:
            left, top, width, height, confidence = map(float, fields[5:10])
            if level == _LINE:
                line = top, top + height
            elif text := storable(fields[10]).strip():
                # With its line's height, as in a PDF, a comma or a dash stays in line with the words around it.
                y0, y1 = line if layout is Segmentation.SCATTERED else (top, top + height)
                ocr_words.append(OcrWord(Word(text, left, y0, left + width, y1), confidence / 100))
    return _with_ideographs_joined(ocr_words)


def _with_ideographs_joined(ocr_words: list[OcrWord]) -> list[OcrWord]:
    """Tesseract cuts Chinese and Japanese into words, where the page has no spaces."""
    joined: list[OcrWord] = []
    for word, confidence in ocr_words:
        if joined and _runs_on(joined[-1].word, word):
            start, so_far = joined.pop()
            word = start._replace(text=start.text + word.text, x1=max(start.x1, word.x1))
            confidence = min(confidence, so_far)
        joined.append(OcrWord(word, confidence))
    return joined


def _runs_on(left: Word, right: Word) -> bool:
    is_close = left.y0 < (right.y0 + right.y1) / 2 < left.y1 and right.x0 - left.x1 < left.y1 - left.y0
    return is_close and IDEOGRAPHS.fullmatch(left.text[-1] + right.text[0]) is not None


def _run(picture: Image.Image, layout: Segmentation, request: Request) -> subprocess.CompletedProcess[bytes]:
    settings, pixels = request.settings, io.BytesIO()
    picture.save(pixels, "PPM")
    command = [str(request.tesseract), "stdin", "stdout", "-l", "+".join(settings.ocr_languages), "--dpi", "300"]
    command += ["--psm", layout, "-c", "tessedit_create_tsv=1"]
    try:
        return subprocess.run(
            command, input=pixels.getvalue(), capture_output=True, timeout=settings.ocr_page_seconds, check=False
        )
    except subprocess.TimeoutExpired:
        detail = f"OCR took more than {settings.ocr_page_seconds:g} seconds on a page (validation.ocr_page_seconds)."
        raise Stop(Control.PARSER_TIME.stopped(detail)) from None
    except OSError as error:
        raise Retryable("ocr_unavailable", f"Tesseract cannot be run: {error.strerror}") from None
