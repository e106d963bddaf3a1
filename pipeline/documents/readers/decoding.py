"""Turns a text file's bytes, or an archive's file names, into text."""

import codecs
import re
from collections.abc import Sequence
from contextlib import suppress

from pipeline.core.text import storable
from pipeline.documents.identify.sniffing import HEAD_BYTES, unmarked_utf16
from pipeline.documents.readers.vocabulary import TELLTALE_WORDS, WESTERN_CHARACTERS
from pipeline.mail.mime.charsets import codec_named, is_mostly_utf8

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_ASIAN = ("gb18030", "big5", "cp932", "cp949", "cp874")
#: What Windows saves text in, and what its zip folders name files in. The first of each is the likeliest.
ANSI = ("cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp850", "mac-roman", *_ASIAN)
OEM = ("cp850", "cp1252", "cp852", "cp857", "cp866", "cp1251", *_ASIAN)
_UNIX = ("iso8859-2", "koi8-r", "euc_jis_2004")
_LATIN = ("iso8859-2", "cp1250", "cp1252", "cp1254", "cp1257", "cp850", "cp852", "cp857", "mac-roman")
_LATE_CAPITAL = re.compile("[a-z][À-Þ]")
_WESTERN = str.maketrans("", "", WESTERN_CHARACTERS)
_NOT_ASCII = re.compile(rb"[\x80-\xff]")
#: The same byte is a letter elsewhere, such as `Ł` for `£`, but then it is part of a word.
_LONE_SIGN = re.compile(r"[£€¥§°ºª©®](?=[\d\s.,;:)\"]|$)")


def decode(data: bytes, declared: str | None = None) -> tuple[str, str]:
    """The text and its encoding. A byte order mark, then valid UTF-8, count for more than what the file declares."""
    encoding = _marked(data) or _first_that_fits(data, "utf-8", _declared_codec(declared))
    if encoding is None:
        encoding = "utf-8" if is_mostly_utf8(_sample(data)) else guess(data, (*ANSI, *_UNIX))
    text = data.decode(encoding, "replace").lstrip("\ufeff").rstrip("\x1a")
    return storable(text).replace("\r\n", "\n").replace("\r", "\n"), encoding


def glimpse(head: bytes) -> str:
    """The start of a file, right in its ASCII at least."""
    return head.decode(_marked(head) or "utf-8", "replace").lstrip("\ufeff")


def guess(data: bytes, candidates: Sequence[str]) -> str:
    sample = _sample(data)
    for encoding, words in TELLTALE_WORDS.items():
        if any(word.encode(encoding) in sample for word in words.split()) and _first_that_fits(data, encoding):
            return encoding
    if _LONE_SIGN.sub("", sample.decode(candidates[0], "replace")).isascii():
        return candidates[0]

    # Not the detector for mail, which lacks the DOS and Mac code pages of zip folders and old exports.
    import chardet

    found = chardet.detect_all(sample, ignore_threshold=True, include_encodings=candidates, compat_names=False)
    scores = {codecs.lookup(each["encoding"]).name: each["confidence"] for each in found if each["encoding"]}
    best = max(scores, key=scores.__getitem__, default=candidates[0])
    # An accent or two is too little to tell the Latin encodings apart, so a usual one wins if it makes sense.
    if best in _LATIN:
        return next((usual for usual in candidates[:2] if _is_western(sample, usual)), best)
    return best


def _is_western(sample: bytes, encoding: str) -> bool:
    text = sample.decode(encoding, "replace")
    return encoding in ("cp1252", "cp850") and text.translate(_WESTERN).isascii() and not _LATE_CAPITAL.search(text)


def _marked(data: bytes) -> str | None:
    return next((name for mark, name in _MARKS if data.startswith(mark)), None) or unmarked_utf16(data[:HEAD_BYTES])


def _declared_codec(label: str | None) -> str | None:
    codec = codec_named(label)
    # The label could be read as ASCII, so the file is not in a wide encoding.
    return None if codec and codec.startswith(("utf-16", "utf-32")) else codec


def _sample(data: bytes) -> bytes:
    """The lines that are not ASCII, however late in the file they begin."""
    first = _NOT_ASCII.search(data)
    start = max(first.start() - 100, 0) if first else 0
    sample = b"\n".join([line for line in data[start : start + (1 << 22)].splitlines() if not line.isascii()])
    return sample[: 1 << 16] or data


def _first_that_fits(data: bytes, *encodings: str | None) -> str | None:
    for encoding in filter(None, encodings):
        with suppress(UnicodeError, LookupError):
            data.decode(encoding)
            return encoding
    return None
