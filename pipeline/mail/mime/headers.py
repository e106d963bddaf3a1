"""Finds the header fields at the top of a mail or a part.

Item keys rest on where this ends a head. The `email` package ends it at the first line that lost its indent.
"""

import codecs
import itertools
import re
from collections.abc import Iterable
from dataclasses import dataclass

from pipeline.core.charsets import decode_text
from pipeline.mail.mime.words import decode_words

MAX_VALUE = 16_384
#: How many are read for an item's key, which must not change with the settings.
_KEYED_FIELDS = 2000
# Once a head is this long, each further value is cut shorter still.
_MAX_HEAD, _MAX_LATE_VALUE = 262_144, 500

_FIELD = re.compile(rb"(?!--)([!-9;-~]{1,100})[ \t]{0,8}:")
_FIELD_END = re.compile(rb"\n(?![ \t])|\Z")
_BLANK = re.compile(rb"\r{0,2}\n")
_LINE = re.compile(rb"[^\n]*\n?")
_KNOWN = rb"(?:content-[\w-]+|from|to|cc|date|subject|message-id|mime-version|received|reply-to|return-path|x-[\w-]+)"
_KNOWN_FIELD = re.compile(_KNOWN + rb"[ \t]?:", re.I)
_AFTER_BARE_CR = re.compile(rb"\r" + _KNOWN + rb":", re.I)
# A line that lost its indent: more headers follow it before any blank line, or it is a parameter.
_STRAY = re.compile(
    rb"(?!--)(?:[^\r\n][^\n]{0,2000}\n){1,12}?" + _KNOWN + rb":|(?:boundary|charset|(?:file)?name)[*\d]{0,4}=|=\?", re.I
)
_LEAD_IN = re.compile(rb"(?:\xef\xbb\xbf)?\s*+(?:>?From (?![ \t]*:)[^\n]*+\n)?")
_CHARSET = re.compile(rb"charset=\"?(?!utf-?(?:7|16|32)|unicode|ucs|us-ascii)([\w-]{3,30})", re.I)
# A stranger chooses some of the words in these, and must not be able to smuggle punctuation into them.
_NEVER_ENCODED = ("authentication-results", "received")


@dataclass(frozen=True)
class Head:
    #: Names in lower case, and unfolded values.
    fields: tuple[tuple[str, bytes], ...]
    body_start: int
    defects: tuple[str, ...] = ()


class Headers:
    """Fields as text. Where a name is repeated, the first counts."""

    def __init__(self, fields: Iterable[tuple[str, str]] = ()) -> None:
        self.fields = tuple(fields)
        self._first = dict(reversed(self.fields))

    @classmethod
    def of(cls, head: Head, charset: str | None = None) -> "Headers":
        return cls((name, decode_text(value, charset)) for name, value in head.fields)

    def __contains__(self, name: str) -> bool:
        return name in self._first

    def raw(self, name: str) -> str:
        return self._first.get(name, "")

    def text(self, name: str) -> str:
        return one_line(decode_words(self.raw(name)))

    def all(self, name: str) -> list[str]:
        return [value for each, value in self.fields if each == name]

    def decoded(self) -> tuple[tuple[str, str], ...]:
        return tuple(
            (name, one_line(value if name in _NEVER_ENCODED else decode_words(value))) for name, value in self.fields
        )


def one_line(text: str) -> str:
    return re.sub(r"[\x00-\x1f\x7f\x85\u2028\u2029]+", " ", text).strip()


def as_sent(raw: bytes) -> bytes:
    """Undoes what saving a mail to a file does: UTF-16, bare CR line ends, a BOM, blank lines and mbox's first line."""
    if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raw = raw.decode("utf-16", "replace").encode()
    if len(_AFTER_BARE_CR.findall(raw[:4096].partition(b"\n")[0])) >= 2:
        raw = raw.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    lead_in = _LEAD_IN.match(raw)
    return raw[lead_in.end() :] if lead_in and _FIELD.match(raw, lead_in.end()) else raw


def looks_like_mail(start: bytes) -> bool:
    names = {name for name, _ in read_head(as_sent(start)).fields}
    return sum(bool(_KNOWN_FIELD.match(f"{name}:".encode())) for name in names) >= 2


def likely_charset(raw: bytes) -> str | None:
    """Programs that put 8-bit text in a header write it in the charset of the body."""
    found = _CHARSET.search(raw, 0, 65_536)
    return found[1].decode() if found else None


def read_head(raw: bytes, start: int = 0, end: int | None = None, max_fields: int = _KEYED_FIELDS) -> Head:
    end = len(raw) if end is None else end
    fields: list[tuple[str, bytes]] = []
    defects = set()
    position = start
    for count in itertools.count():
        if position >= end:
            break
        if blank := _BLANK.match(raw, position, end):
            position = blank.end()
            break
        if count == max_fields:
            defects.add("too_many_headers")
            break
        if (named := _FIELD.match(raw, position, end)) and (found := _FIELD_END.search(raw, named.end(), end)):
            limit = MAX_VALUE if position - start < _MAX_HEAD else _MAX_LATE_VALUE
            value = raw[named.end() : min(found.start(), named.end() + limit)]
            fields.append((named[1].decode().lower(), value.translate(None, b"\r\n").strip()))
        elif _STRAY.match(raw, position, end) and (found := _LINE.match(raw, position, end)):
            defects.add("broken_header")
            if fields:
                name, value = fields.pop()
                fields.append((name, (value + b" " + found[0].strip())[:MAX_VALUE]))
        else:
            defects.add("no_blank_line_after_headers")
            break
        position = found.end()
    if "no_blank_line_after_headers" in defects and not any(_KNOWN_FIELD.match(f"{n}:".encode()) for n, _ in fields):
        # It was text all along, though its first line may have had a colon in it.
        return Head((), start, ("no_headers",))
    return Head(tuple(fields), position, tuple(sorted(defects)))
