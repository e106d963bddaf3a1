"""Words and hosts, in the form in which they are compared."""

import re
import unicodedata
from contextlib import suppress
from functools import lru_cache
from importlib.resources import files
from urllib.parse import urlsplit

from anyascii import anyascii

# Chinese and Japanese put no space between words, so each character counts as one.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
WORD = re.compile(f"[{_UNSPACED}]|[^\\W_{_UNSPACED}]+")
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u2060\ufeff]")
_FIRST_NON_LATIN = "\u0370"


def vocabulary(name: str) -> str:
    return files(__package__).joinpath("vocabulary", name).read_text("utf-8")


def tidy(text: str) -> str:
    """Joins accents to their letters, and drops what cannot be seen."""
    return text if text.isascii() else unicodedata.normalize("NFKC", _INVISIBLE.sub("", text))


@lru_cache(maxsize=100_000)
def fold(word: str) -> str:
    """Without case or accents."""
    if word.isascii():
        return word.lower()
    letters = (each for each in unicodedata.normalize("NFD", word.casefold()) if not unicodedata.combining(each))
    return "".join(anyascii(each).lower() if each < _FIRST_NON_LATIN else each for each in letters)


def words_of(text: str) -> list[str]:
    if text.isascii():
        return WORD.findall(text.lower())
    return [fold(word) for word in WORD.findall(tidy(text))]


def host_of(url: str) -> str:
    """The host as a browser would read it, or nothing."""
    url = url.strip().replace("\\", "/")
    try:
        host = urlsplit(url if re.match(r"[A-Za-z][\w+.-]*:(?!\d)|//", url) else f"//{url}").hostname or ""
    except ValueError:
        return ""
    with suppress(UnicodeError):
        host = host.encode("idna").decode()
    return host.rstrip(".")


def is_under(host: str, domain: str) -> bool:
    return bool(domain) and (host == domain or host.endswith(f".{domain}"))
