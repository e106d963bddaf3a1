"""Turns bytes into text, whether they are a mail's or a file's, and whether their charset's label is right or not."""

import codecs
import re
from functools import lru_cache

import webencodings
from chardetng_py import detect

from pipeline.core.text import storable

#: UTF-32's mark starts like UTF-16's, and so comes first.
_MARKS = {b"\xff\xfe\0\0": "utf-32", b"\0\0\xfe\xff": "utf-32", b"\xff\xfe": "utf-16", b"\xfe\xff": "utf-16"}
# Python knows these by name, but they are no charsets, or say nothing about 8-bit text.
_USELESS = {"ascii", "charmap", "idna", "punycode", "raw-unicode-escape", "undefined", "unicode-escape"}
# The web's table of labels has what programs really write under each. For these, Python has a larger codec still.
_LARGER = {"gbk": "gb18030", "euc_jp": "euc_jis_2004", "iso2022_jp": "iso2022_jp_ext"}
# The detector takes the `£` of `£5 each` for `Ł`.
_LONE_SIGN = re.compile(rb"(?<![A-Za-z\x80-\xff])[\x80\xa3\xa5\xa7\xa9](?![A-Za-z\x80-\xff])")
# It does not know Excel's "CSV (MS-DOS)" and "CSV (Macintosh)", whose accents are no small letters on Windows.
_DOS_OR_MAC = re.compile(rb"(?:[A-Za-z][a-z]|[A-Za-z](?=.[a-z]{2}))[\x81-\x84\x86-\x90\x94\x9f\xa4][a-z\xe1]")
_SAMPLE = 65_536


def decode_text(data: bytes, label: str | None = None) -> str:
    """Never fails, and the result is safe to store."""
    codec = charset_of(data, label)
    if codec == "iso2022_jp_ext" and b"\x1b$B" in data and "\ufffd" in data.decode(codec, "replace"):
        # Windows adds signs such as ① and ㈱, which only the later standard has in those places.
        data, codec = data.replace(b"\x1b$B", b"\x1b$(Q"), "iso2022_jp_2004"
    return storable(data.decode(codec, "replace")).lstrip("\ufeff")


def decode_file(data: bytes, label: str | None = None) -> tuple[str, str]:
    """The text, with plain line ends and without the mark that DOS ends a file with, and its charset."""
    # A label that could be read as ASCII is not in a wide charset, whatever it says.
    codec = charset_of(data, None if re.match(r"(?i)utf.?(?:16|32)|ucs|unicode", label or "") else label)
    return decode_text(data, codec).rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n"), codec


def charset_of(data: bytes, label: str | None = None) -> str:
    """By its byte order mark, then by being UTF-8, then by its label, and last by the detector."""
    codec = _codec(label[:40]) if label else None
    if codec and codec.startswith(("utf-7", "utf-16-", "utf-32")) and not data.startswith(tuple(_MARKS)):
        return codec
    if wide := wide_charset(data, labelled=codec == "utf-16"):
        return wide
    if data.isascii():
        escaped = codec if codec and codec.startswith(("iso2022", "hz")) else "utf-8"
        return "iso2022_jp_ext" if b"\x1b$B" in data else escaped
    # No ISO charset has these bytes, so a text with `€` under such a label is in one of Windows.
    is_belied = codec and codec.startswith("iso8859") and re.search(rb"[\x80-\x9f]", data)
    if is_belied or data.startswith(codecs.BOM_UTF8) or (codec and codec.startswith(("utf", "iso2022"))):
        codec = None
    text = data.decode("utf-8", "replace")
    broken = text.count("\ufffd") - data.count("\ufffd".encode())
    # Two or three Chinese or Korean characters can be valid UTF-8 by chance.
    if codec and (broken or (len(data) <= 8 and codec in ("gb18030", "cp949", "big5hkscs"))):
        return codec
    # A program that cuts a field to a number of bytes leaves half a character in text that is otherwise sound.
    return _detected(data) if broken and len(text) - len(text.encode("ascii", "ignore")) < 4 * broken else "utf-8"


def wide_charset(data: bytes, *, labelled: bool = False) -> str | None:
    """UTF-16 or UTF-32. SQL Server exports it with no mark, and then the empty halves of its Latin letters tell."""
    if marked := _MARKS.get(data[:4]) or _MARKS.get(data[:2]):
        return marked
    even, odd = data[:8192:2].count(0), data[1:8192:2].count(0)
    least = 0 if labelled else max(0.3 * min(len(data), 8192), 20 * min(even, odd), 1)
    return None if max(even, odd) <= least else "utf-16-le" if odd > even else "utf-16-be"


def _detected(data: bytes) -> str:
    first = re.search(rb"[\x80-\xff]", data)
    start = max(first.start() - 40, 0) if first else 0
    sample = data[start : start + _SAMPLE]
    # A character that the sample's end cuts in two would rule out the right charset.
    sample = (sample.rpartition(b"\n")[0] if len(sample) == _SAMPLE else b"") or sample
    if _LONE_SIGN.sub(b"", sample).isascii():
        return "cp1252"
    if _DOS_OR_MAC.search(sample) and not re.search(rb"[\xc0-\xda\xdc-\xe0\xe2-\xfe]|[\x80-\xff]{4}", sample):
        return max(("cp850", "mac-roman"), key=lambda codec: len(re.findall("[ß-ü]", sample.decode(codec))))
    return _codec(detect(sample)) or "cp1252"


@lru_cache(maxsize=256)
def _codec(label: str) -> str | None:
    label = re.sub(r"^(?:3d|charset=)|[^\w.:=-]", "", label.lower().partition("*")[0], flags=re.ASCII)
    label = re.sub(r"^(?:x-)?(?:windows|win|cp|ms|ansi|ibm)[-_]?(?=\d+$)", "cp", label)
    for name in (label, label.removeprefix("x-"), _on_the_web(label)):
        try:
            codec = codecs.lookup(name).name
            b"test".decode(codec, "replace")
        except (LookupError, ValueError):
            continue
        written = codec if codec.startswith(("utf", "iso2022", "hz")) else _on_the_web(codec) or codec
        return None if codec in _USELESS else _LARGER.get(written, written)
    return None


def _on_the_web(label: str) -> str:
    found = webencodings.lookup(label) or webencodings.lookup(label.replace("_", "-"))
    return found.codec_info.name if found else ""
