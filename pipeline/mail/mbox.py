"""Reads an mbox file one mail at a time. Python's `mailbox` would split a mail at a line such as `From Monday on`."""

import io
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

# A sender and a time must follow, since not every program escapes a line of text that starts with `From`.
_POSTMARK = re.compile(rb"(?:\xef\xbb\xbf)?From (?:\S*+ +\w{3},? .{0,40}\d:\d\d.{0,40}|-|\S+@\S+)?\s*")
_HEADER = re.compile(rb">?[!-9;-~]{1,100}[ \t]?:")
_SNIFF = 16_384
_ESCAPED = re.compile(rb">+From ")


def starts_as_mbox(start: bytes) -> bool:
    first, _, rest = start.lstrip().partition(b"\n" if b"\n" in start else b"\r")
    return bool(_POSTMARK.fullmatch(first) and _HEADER.match(rest))


def holds_several(data: bytes) -> bool:
    return starts_as_mbox(data[:_SNIFF]) and len(list(islice(_split(io.BytesIO(data)), 2))) > 1


def read_mbox(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        has_line_feeds = b"\n" in file.read(_SNIFF)
        file.seek(0)
        # Old Mac programs end lines with CR alone.
        lines = file if has_line_feeds else (line.encode("latin-1") for line in io.TextIOWrapper(file, "latin-1"))
        yield from _split(lines)


def _split(lines: Iterable[bytes]) -> Iterator[bytes]:
    mail = bytearray()
    postmark = b""
    for line in lines:
        if postmark and _HEADER.match(line):
            yield from _finished(mail)
            mail = bytearray()
        else:
            mail += postmark
        postmark = line if b"From " in line[:8] and len(line) < 1000 and _POSTMARK.fullmatch(line) else b""
        if not postmark:
            mail += line[1:] if line[:1] == b">" and _ESCAPED.match(line) else line
    yield from _finished(mail + postmark)


def _finished(mail: bytearray) -> Iterator[bytes]:
    """Without the blank line that parts it from the next."""
    if mail.endswith(b"\n\r\n"):
        del mail[-2:]
    elif mail.endswith(b"\n\n"):
        del mail[-1:]
    if mail and not mail.isspace():
        yield bytes(mail)
