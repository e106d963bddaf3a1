"""Turns bytes into text, whether they are a mail's or a file's, and whether their charset's label is right or not.

A mail that Outlook embedded in another is known by the hash of its text. Whatever changes a result of `decode_text`
changes processing keys, so a better guess belongs in `charset_of`, which is for files.
"""

import codecs
import re
from contextlib import suppress
from functools import lru_cache

import webencodings
from chardetng_py import detect

from pipeline.core.text import storable

#: UTF-32's mark starts like UTF-16's, and so comes first.
_MARKS = {b"\xff\xfe\0\0": "utf-32", b"\0\0\xfe\xff": "utf-32", b"\xff\xfe": "utf-16", b"\xfe\xff": "utf-16"}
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
# The detector lacks Excel's "CSV (MS-DOS)" and "CSV (Macintosh)", whose accents are no small letters on Windows.
_DOS_OR_MAC = re.compile(rb"(?:[A-Za-z][a-z]|[A-Za-z](?=.[a-z]{2}))[\x81-\x84\x86-\x90\x94\x9f\xa4][a-z\xe1]")
_SAMPLE, _FILE_SAMPLE = 8192, 65_536


def decode_text(data: bytes, label: str | None = None) -> str:
    """Never fails, and the result is safe to store."""
    codec = _charset(data, _codec(label[:40]) if label else None, _SAMPLE)
    if codec == "iso2022_jp_ext" and b"\x1b$B" in data and not _fits(data, codec):
        # Windows adds signs such as ① and ㈱, which only the later standard has in those places.
        data, codec = data.replace(b"\x1b$B", b"\x1b$(Q"), "iso2022_jp_2004"
    return storable(data.decode(codec, "replace")).removeprefix("\ufeff")


def decode_file(data: bytes, label: str | None = None) -> tuple[str, str]:
    """The text, with plain line ends and without the mark that DOS ends a file with, and its charset."""
    # A label that could be read as ASCII is not in a wide charset, whatever it says.
    codec = charset_of(data, None if re.match(r"(?i)utf.?(?:16|32)|ucs|unicode", label or "") else label)
    text = decode_text(data, codec) if codec.startswith("iso2022") else storable(data.decode(codec, "replace"))
    return text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n"), codec


def charset_of(data: bytes, label: str | None = None) -> str:
    """Of a file: by its byte order mark, then by being UTF-8, then by its label, and last by the detector."""
    if marked := "utf-8" if data.startswith(codecs.BOM_UTF8) else wide_charset(data):
        return marked
    named = _codec(label[:40]) if label else None
    codec = _charset(data, named, _FILE_SAMPLE)
    sample = b"" if codec in (named, "utf-8") else _sample(data, _FILE_SAMPLE)
    if _DOS_OR_MAC.search(sample) and not re.search(rb"[\xc0-\xda\xdc-\xe0\xe2-\xfe]|[\x80-\xff]{4}", sample):
        return max(("cp850", "mac-roman"), key=lambda codec: len(re.findall("[ß-ü]", sample.decode(codec))))
    return codec


def wide_charset(data: bytes) -> str | None:
    """UTF-16 or UTF-32. SQL Server exports it with no mark, and then the empty halves of its Latin letters tell."""
    if marked := _MARKS.get(data[:4]) or _MARKS.get(data[:2]):
        return marked
    even, odd = data[:_SAMPLE:2].count(0), data[1:_SAMPLE:2].count(0)
    least = max(0.3 * min(len(data), _SAMPLE), 20 * min(even, odd), 1)
    return None if max(even, odd) <= least else "utf-16-le" if odd > even else "utf-16-be"


def code_page(number: int) -> str:
    return _CODE_PAGES.get(number, f"cp{number}")


def _charset(data: bytes, codec: str | None, sample_size: int) -> str:
    if codec not in ("utf-7", "utf-32") and data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if codec == "utf-16":
        # With no mark, only the zero bytes show the byte order, or that it is not UTF-16 at all.
        zero = data.find(0, 0, _SAMPLE)
        codec = None if zero < 0 else "utf-16-le" if zero % 2 else "utf-16-be"
    if codec and (codec == "utf-7" or codec.startswith(("utf-16", "utf-32"))):
        return codec
    if data.isascii():
        escaped = codec if codec and codec.startswith(("iso2022", "hz")) else "utf-8"
        return "iso2022_jp_ext" if b"\x1b$B" in data else escaped
    if codec in _WINDOWS_TWINS and _WINDOWS_ONLY.search(data):
        codec = _WINDOWS_TWINS[codec]
    # Text in another charset is hardly ever valid UTF-8, whereas UTF-8 under a wrong label is common.
    # Two or three Chinese or Korean characters can be, so their label goes first when the text is that short.
    candidates = [codec, "utf-8"] if len(data) <= 8 and codec in ("gb18030", "cp949", "cp950") else ["utf-8", codec]
    # Hong Kong adds characters of its own under the same label.
    candidates += ["big5hkscs"] if codec == "cp950" else []
    if fitting := next((each for each in candidates if each and _fits(data, each)), None):
        return fitting
    return codec if codec and codec != "utf-8" and not codec.startswith("iso2022") else _guess(data, sample_size)


def _fits(data: bytes, codec: str) -> bool:
    with suppress(UnicodeError):
        data.decode(codec)
        return True
    return False


def _sample(data: bytes, size: int) -> bytes:
    first = re.search(rb"[\x80-\xff]", data)
    start = max(first.start() - 40, 0) if first else 0
    return data[start : start + size]


def _guess(data: bytes, size: int) -> str:
    sample = _sample(data, size)
    text = sample.decode("utf-8", "replace")
    # A program that cuts a field to a number of bytes leaves half a character in text that is otherwise sound.
    if len(text) - len(text.encode("ascii", "ignore")) >= 4 * text.count("\ufffd"):
        return "utf-8"
    if _WESTERN_SIGN.sub(b"", sample).isascii():
        return "cp1252"
    # A character that the sample's end cuts in two would rule out the right charset.
    whole = (sample.rpartition(b"\n")[0] if len(sample) == size else b"") or sample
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
