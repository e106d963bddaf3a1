"""Cuts a multipart body into its parts.

Python's `email` package loses a file after a delimiter with no line end before it, or after an inner multipart that
reuses the boundary. It gives other bytes for a part that is never closed. Here a part is a pair of offsets.
"""

import re
from collections.abc import Iterator

_ANY_DELIMITER = re.compile(rb"^--([^\r\n]{1,200}?)[ \t]{0,20}\r?\ncontent-[\w-]{1,40}:", re.I | re.MULTILINE)
_MAX_BOUNDARY = 300
_ENDING = re.compile(rb"(--)?[ \t]*+\r{0,2}(?:\n|\Z)")
_PLAIN_SEARCHES = 1000

Span = tuple[int, int]


def split_parts(raw: bytes, body: Span, boundary: str, limit: int, defects: list[str]) -> list[Span]:
    """Empty if the body has no parts. After `limit` parts, all the rest is one more."""
    boundary = boundary.strip()[:_MAX_BOUNDARY]
    for declared in dict.fromkeys((boundary, boundary.strip("'"))):
        if declared and (parts := _split(raw, body, declared.encode(), limit, defects)):
            return parts
    if guessed := _ANY_DELIMITER.search(raw, body[0], min(body[1], body[0] + 65_536)):
        defects.append("wrong_boundary")
        return _split(raw, body, guessed[1], limit, defects)
    return []


def _split(raw: bytes, body: Span, boundary: bytes, limit: int, defects: list[str]) -> list[Span]:
    start, end = body
    parts: list[Span] = []
    opened: int | None = None
    # The search goes on past a closing delimiter: an inner multipart may have reused the boundary and closed it early.
    for count, (before, found) in enumerate(_delimiters(raw, start, end, b"--" + boundary)):
        if opened is not None and (len(parts) >= limit or count > 4 * limit):
            defects.append("too_many_parts")
            return [*parts, (opened, end)]
        if before > start and raw[before - 1] != ord("\n"):
            # It counts in the middle of a line only where a program forgot the line end before it.
            glued = raw[before - 1] != ord("-") and raw[found.end() : found.end() + 8].lower() == b"content-"
            if not glued or raw[before - 1] in b"> \t":
                continue
        elif before > start:
            # The line end before a delimiter belongs to it. Where the mail's lines end in LF, a CR there is the file's.
            crlf = raw[before - 2 : before] == b"\r\n" and (found[0].endswith(b"\r\n") or found[0][-1:] != b"\n")
            before -= 2 if crlf else 1
        if opened is not None:
            parts.append((opened, max(before, opened)))
        opened = None if found[1] else found.end()
    if opened is not None:
        defects.append("no_closing_boundary")
        parts.append((opened, end))
    return parts


def _delimiters(raw: bytes, start: int, end: int, mark: bytes) -> Iterator[tuple[int, re.Match[bytes]]]:
    """Where each starts, and its ending. A pattern takes longer to compile than most mail does to read."""
    for _ in range(_PLAIN_SEARCHES):
        if (place := raw.find(mark, start, end)) < 0:
            return
        if found := _ENDING.match(raw, place + len(mark), end):
            yield place, found
        start = found.end() if found else place + 1
    for found in re.compile(re.escape(mark) + _ENDING.pattern).finditer(raw, start, end):
        yield found.start(), found
