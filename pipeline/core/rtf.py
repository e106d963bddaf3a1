"""The text of RTF, which is a file or the body of an Outlook mail."""

import re

from striprtf.striprtf import rtf_to_text

from pipeline.core.charsets import decode_text
from pipeline.core.raised import as_raised, is_set_apart
from pipeline.core.text import storable

TOKEN = re.compile(rb"\\([a-z]{1,32})(-?\d{1,10})? ?|\\'[0-9a-f]{2}|\\.|[{}]|[^\\{}\r\n]+", re.I | re.S)
_UP, _DOWN = "\ue000", "\ue001"
#: What the library is given in the place of a command, with `#` for its number.
_REWRITTEN = {
    # An embedded Outlook mail is known by the hash of its text, which must not change: these stay plain.
    b"lquote": b"'",
    b"rquote": b"'",
    b"ldblquote": b'"',
    b"rdblquote": b'"',
    b"\\~": b" ",
    b"\\-": b"",
    **dict.fromkeys((b"endash", b"emdash", b"bullet", b"\\_"), b"-"),
    # It would drop a list's numbers, end a cell with a bar, and run raised cents into the number before them.
    **dict.fromkeys((b"listtext", b"pntext"), b""),
    **dict.fromkeys((b"cell", b"nestcell"), rb"\tab "),
    b"super": _UP.encode(),
    **dict.fromkeys((b"nosupersub", b"plain"), _DOWN.encode()),
    b"}": _DOWN.encode() + b"}",
    # Its searches for links and for fonts take quadratic time, unless each ends at once.
    b"fldinst": rb"\comment ",
    b"f": b"\n\\f# ",
    b"fcharset": rb"\fcharset#  ;",
    b"\\\\": b"\\\\\n",
}


def rtf_text(rtf: bytes) -> str:
    """Raises `ValueError` if it is damaged."""
    page = re.search(rb"\\ansicpg(\d{3,5})", rtf)

    def rewrite(token: re.Match[bytes]) -> bytes:
        if token[1] == b"fcharset" and token[2] in (b"0", b"1"):
            # Outlook writes such a font in the document's code page, which may be UTF-8.
            return b""
        if (command := token[1] or token[0]) in _REWRITTEN:
            return _REWRITTEN[command].replace(b"#", token[2] or b"")
        written = token[0] if token[0].isascii() else decode_text(token[0], page and f"cp{int(page[1])}").encode()
        return written.rstrip() + b" " if token[1] else written

    try:
        text = rtf_to_text(TOKEN.sub(rewrite, rtf).decode(), errors="replace")  # type: ignore[no-untyped-call]
    except (TypeError, LookupError, OverflowError) as error:
        raise ValueError("damaged RTF") from error
    # Characters beyond the first plane come as two halves.
    pieces = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").split(_UP)
    for at in range(1, len(pieces)):
        if is_set_apart(pieces[at - 1][-80:].replace(_DOWN, "").rpartition("\n")[2], pieces[at], raised=True):
            pieces[at] = as_raised(pieces[at])
    return storable("".join(pieces).replace(_DOWN, ""))
