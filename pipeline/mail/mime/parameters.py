"""Reads `Content-Type` and `Content-Disposition`, with the continuations and charsets of RFC 2231."""

import re
from collections import defaultdict
from urllib.parse import unquote_to_bytes

from pipeline.mail.mime.charsets import decode_text
from pipeline.mail.mime.words import decode_words

# A quote inside a quoted value need not be escaped, a bare value may hold spaces, and a semicolon may be missing.
_PARAMETER = re.compile(
    r"""(?<![\w*-])(?P<name>[\w-]{1,40})(?:\*(?P<index>\d{1,4}))?(?P<extended>\*)?\s{0,8}=\s{0,8}
    (?: "(?P<quoted>(?:\\.|[^"\\]|"(?!\s{0,8}(?:[;(]|$)|\s{1,8}[\w*-]{1,40}=))*)"?
      | (?P<bare>(?:(?!\s{1,8}(?:boundary|charset|format|name|filename|size|type)[*\d]{0,4}=)[^;])*) )""",
    re.VERBOSE | re.IGNORECASE,
)
_VALUE = re.compile(r"""[\s"']*((?>[\w.+-]{1,100}(?:/[\w.+-]{1,150})?))(?![\w*]*=)""", re.ASCII)


def read_parameters(header: str) -> tuple[str, dict[str, str]]:
    """The header's own value in lower case, and its parameters."""
    if header.startswith("=?"):
        # The whole header was encoded, and not just the name in it.
        header = decode_words(header)
    value = _VALUE.match(header)
    plain: dict[str, str] = {}
    pieces: dict[str, dict[int, tuple[str, bool]]] = defaultdict(dict)
    for found in _PARAMETER.finditer(header):
        name = found["name"].lower()
        # Only these two are escapes: any other backslash is part of a Windows path.
        text = re.sub(r'\\(["\\])', r"\1", found["quoted"]) if found["quoted"] else (found["bare"] or "").strip()
        if found["index"] or found["extended"]:
            pieces[name].setdefault(int(found["index"] or 0), (text, bool(found["extended"])))
        elif not plain.get(name):
            plain[name] = text
    joined = {name: text for name, each in pieces.items() if (text := _join(each))}
    return value[1].lower() if value else "", plain | joined


def _join(pieces: dict[int, tuple[str, bool]]) -> str:
    charset = None
    data = b""
    for _, (text, extended) in sorted(pieces.items()):
        # Only the first piece should name the charset, but some programs repeat it.
        labelled = re.match(r"([\w-]*)'[\w-]*'", text) if extended else None
        if labelled and (not data or labelled[1] == charset):
            charset, text = labelled[1], text[labelled.end() :]
        data += unquote_to_bytes(text) if extended else text.encode()
    return decode_text(data, charset)
