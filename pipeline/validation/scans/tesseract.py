"""Runs Tesseract on one picture. As the sandbox's child it shares its limits and its end."""

import io
import signal
import subprocess
from typing import NamedTuple

from PIL import Image

from pipeline.content import Word
from pipeline.errors import Retryable
from pipeline.text import storable
from pipeline.validation.controls import Control, Stop
from pipeline.validation.request import Request

#: One block of lines. Left to find columns itself, Tesseract drops a table's lone figures.
PAGE_LAYOUT = "6"

_FROM_OUTSIDE = (-signal.SIGKILL, -signal.SIGTERM)


class Sighting(NamedTuple):
    #: Its box is in pixels.
    word: Word
    confidence: float


def read_words(picture: Image.Image, request: Request) -> list[Sighting]:
    done = _run(picture, request)
    if done.returncode:
        if done.returncode in _FROM_OUTSIDE or _run(Image.new("L", (64, 64), "white"), request).returncode:
            raise Retryable("ocr_unavailable", f"Tesseract stopped with status {done.returncode}")
        raise Stop(Control.OCR.stopped("Tesseract works, but fails on a page of this file."))
    sightings = []
    for line in done.stdout.decode("utf-8", "replace").split("\n"):
        fields = line.split("\t")
        if len(fields) == 12 and fields[0] == "5" and (text := storable(fields[11]).strip()):
            left, top, width, height, confidence = map(float, fields[6:11])
            sightings.append(Sighting(Word(text, left, top, left + width, top + height), confidence / 100))
    return sightings


def _run(picture: Image.Image, request: Request) -> subprocess.CompletedProcess[bytes]:
    settings, pixels = request.settings, io.BytesIO()
    picture.save(pixels, "PPM")
    command = [str(request.tesseract), "stdin", "stdout", "-l", "+".join(settings.ocr_languages), "--dpi", "300"]
    command += ["--psm", PAGE_LAYOUT, "-c", "tessedit_create_tsv=1"]
    try:
        return subprocess.run(
            command, input=pixels.getvalue(), capture_output=True, timeout=settings.ocr_page_seconds, check=False
        )
    except subprocess.TimeoutExpired:
        detail = f"OCR took more than {settings.ocr_page_seconds:g} seconds on a page (validation.ocr_page_seconds)."
        raise Stop(Control.PARSER_TIME.stopped(detail)) from None
    except OSError as error:
        raise Retryable("ocr_unavailable", f"Tesseract cannot be run: {error.strerror}") from None
