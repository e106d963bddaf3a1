"""Finds a Tesseract that has the languages we need: the system's, or else one from conda-forge."""

import shutil
import subprocess

from pipeline.core.errors import Retryable, SetupError
from pipeline.core.programs import provide

_found: dict[tuple[str, ...], str] = {}


def locate_tesseract(languages: tuple[str, ...]) -> str:
    if languages not in _found or not shutil.which(_found[languages]):
        _found[languages] = _search(languages)
    return _found[languages]


def _search(languages: tuple[str, ...]) -> str:
    system = shutil.which("tesseract")
    if system and not _missing(system, languages):
        return system
    try:
        fetched = str(provide("tesseract-5", "tesseract 5.*") / "bin" / "tesseract")
    except SetupError as error:
        raise Retryable("ocr_unavailable", f"no Tesseract with {', '.join(languages)} is installed: {error}") from None
    if missing := _missing(fetched, languages):
        raise Retryable("ocr_unavailable", f"Tesseract has no language {', '.join(missing)} (validation.ocr_languages)")
    return fetched


def _missing(program: str, languages: tuple[str, ...]) -> list[str]:
    try:
        listed = subprocess.run([program, "--list-langs"], capture_output=True, text=True, timeout=60, check=True)
    except (OSError, subprocess.SubprocessError):
        return list(languages)
    return [language for language in languages if language not in listed.stdout.split()]
