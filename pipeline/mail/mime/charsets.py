"""Turns bytes into text when the charset label may be missing, unknown or wrong."""

import codecs
import re
from contextlib import suppress
from functools import lru_cache

import webencodings

from pipeline.core.text import storable

# Mail programs name a standard charset and then write their vendor's larger one.
_SUPERSETS = {
    "big5": "cp950",
    "euc_jp": "euc_jis_2004",
    "euc_kr": "cp949",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "iso2022_jp": "iso2022_jp_ext",
    "iso8859-1": "cp1252",
    "iso8859-9": "cp1254",
    "iso8859-11": "cp874",
    "shift_jis": "cp932",
    "tis-620": "cp874",
}
# These differ in some letters, so a text is taken for the Windows one only if it has bytes that the standard lacks.
_WINDOWS_TWINS = {"iso8859-2": "cp1250", "iso8859-7": "cp1253", "iso8859-13": "cp1257", "iso8859-15": "cp1252"}
_WINDOWS_ONLY = re.compile(rb"[\x80-\x9f]")
_CODE_PAGES = {
    1200: "utf-16-le",
    10000: "mac-roman",
    20866: "koi8-r",
    21866: "koi8-u",
    50220: "iso-2022-jp",
    50221: "iso-2022-jp",
    50222: "iso-2022-jp",
    51932: "euc-jp",
    51949: "euc-kr",
    54936: "gb18030",
    65001: "utf-8",
    **{28590 + number: f"iso-8859-{number}" for number in range(1, 16)},
}
# Python knows these by name, but they are no charsets, or say nothing about 8-bit text.
_USELESS = {"ascii", "charmap", "idna", "punycode", "raw-unicode-escape", "undefined", "unicode-escape"}
# In other charsets these bytes are letters, such as `Ł` for `£`, but then they do not stand alone.
_WESTERN_SIGN = re.compile(rb"(?<![A-Za-z\x80-\xff])[\x80\xa3\xa5\xa7\xa9](?![A-Za-z\x80-\xff])")
_SAMPLE = 8192


def decode_text(data: bytes, label: str | None = None) -> str:
    """Never fails, and the result is safe to store."""
    return storable(_decode(data, codec_named(label)).replace("\0", "")).removeprefix("\ufeff")


def code_page(number: int) -> str:
    return _CODE_PAGES.get(number, f"cp{number}")


def codec_named(label: str | None) -> str | None:
    """The codec for what programs write under a label. None if the label is unknown, or says nothing."""
    return _codec(label[:40]) if label else None


def is_mostly_utf8(sample: bytes) -> bool:
    """A program that cuts a field to a number of bytes leaves half a character in text that is otherwise sound."""
    text = sample.decode("utf-8", "replace")
    return sum(character > "\x7f" for character in text) >= 4 * text.count("\ufffd")


def _decode(data: bytes, codec: str | None) -> str:
    if codec in ("utf-7", "utf-32"):
        return data.decode(codec, "replace")
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", "replace")
    if codec == "utf-16":
        # With no mark, only the zero bytes show the byte order, or that it is not UTF-16 at all.
        zero = data.find(0, 0, _SAMPLE)
        codec = None if zero < 0 else "utf-16-le" if zero % 2 else "utf-16-be"
    if codec and codec.startswith(("utf-16", "utf-32")):
        return data.decode(codec, "replace")
    if data.isascii():
        if b"\x1b$B" in data:
            return _decode_japanese(data)
        return data.decode(codec if codec and codec.startswith(("iso2022", "hz")) else "ascii", "replace")
    return _decode_8bit(data, codec)


def _decode_8bit(data: bytes, codec: str | None) -> str:
    if codec in _WINDOWS_TWINS and _WINDOWS_ONLY.search(data):
        codec = _WINDOWS_TWINS[codec]
    # Text in another charset is hardly ever valid UTF-8, whereas UTF-8 under a wrong label is common.
    # Two or three Chinese or Korean characters can be, so their label goes first when the text is that short.
    short_and_wide = len(data) <= 8 and codec in ("gb18030", "cp949", "cp950")
    candidates = [codec, "utf-8"] if short_and_wide else ["utf-8", codec]
    if codec == "cp950":
        # Hong Kong adds characters of its own under the same label.
        candidates.append("big5hkscs")
    for candidate in filter(None, candidates):
        with suppress(UnicodeError):
            return data.decode(candidate)
    if codec and codec != "utf-8" and not codec.startswith("iso2022"):
        return data.decode(codec, "replace")
    return data.decode(_guess(data), "replace")


def _decode_japanese(data: bytes) -> str:
    try:
        return data.decode("iso2022_jp_ext")
    except UnicodeError:
        # Windows adds signs such as ① and ㈱, which only the later standard has in those places.
        return data.replace(b"\x1b$B", b"\x1b$(Q").decode("iso2022_jp_2004", "replace")


def _guess(data: bytes) -> str:
    first = re.search(rb"[\x80-\xff]", data)
    start = max(first.start() - 40, 0) if first else 0
    sample = data[start : start + _SAMPLE]
    if is_mostly_utf8(sample):
        return "utf-8"
    if _WESTERN_SIGN.sub(b"", sample).isascii():
        return "cp1252"
    # Not chardet, which guesses for files: it takes milliseconds a call, and one mail can ask for thousands.
    from chardetng_py import detect

    # A character that the sample's end cuts in two would rule out the right charset.
    whole = (sample.rpartition(b"\n")[0] if len(sample) == _SAMPLE else b"") or sample
    return _codec(detect(whole)) or "cp1252"


@lru_cache(maxsize=256)
def _codec(label: str) -> str | None:
    label = re.sub(r"^(?:3d|charset=)|[^\w.:=-]", "", label.lower().partition("*")[0], flags=re.ASCII)
    numbered = re.fullmatch(r"(?:x-)?(?:windows|win|cp|ms|ansi|ibm)[-_]?(\d{3,5})", label)
    web = webencodings.lookup(label) if "ascii" not in label else None
    names = [code_page(int(numbered[1])) if numbered else label, label.removeprefix("x-")]
    for name in [*names, web.codec_info.name] if web else names:
        try:
            codec = codecs.lookup(name).name
            b"test".decode(codec, "replace")
        except (LookupError, ValueError):
            continue
        return None if codec in _USELESS else _SUPERSETS.get(codec, codec)
    return None
