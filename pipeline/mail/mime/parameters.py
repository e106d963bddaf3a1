"""Reads `Content-Type` and `Content-Disposition`."""

import re
from email.message import Message

from pipeline.core.charsets import decode_text
from pipeline.mail.mime.words import decode_words

_VALUE = re.compile(r"""[\s"']*((?>[\w.+-]{1,100}(?:/[\w.+-]{1,150})?))(?![\w*]*=)""", re.ASCII)
# Home-made mailers leave out the semicolon, as in `text/plain charset=koi8-r`, and the library knows no comments.
_UNPARTED = re.compile(
    r'("[^"]*+"(?!\s*+\(|\s++[\w*-]++=))|("[^"]*+")|(?<![;\s])\s+(?=(?:boundary|charset|format|(?:file)?name)[*\d]*=)',
    re.IGNORECASE,
)
#: The library's time grows with the square of their number.
_MAX_PARAMETERS = 100


def read_parameters(header: str) -> tuple[str, dict[str, str]]:
    """The header's own value in lower case, and its parameters."""
    if header.startswith("=?"):
        # The whole header was encoded, and not just the name in it.
        header = decode_words(header)
    value, holder = _VALUE.match(header), Message()
    parameters = _UNPARTED.sub(lambda found: found[1] or f"{found[2] or ''};", header).split(";")[:_MAX_PARAMETERS]
    holder["content-type"] = ";".join(["", *parameters])
    try:
        found = holder.get_params([])
    except (TypeError, ValueError):
        # It cannot order pieces of which only some are numbered.
        found = []
    plain = {name.lower(): text.removeprefix('"') for name, text in reversed(found) if text and isinstance(text, str)}
    extended = {name.lower(): _extended(*text) for name, text in found if isinstance(text, tuple) and text[2]}
    return value[1].lower() if value else "", plain | extended


def _extended(charset: str | None, _language: str | None, text: str) -> str:
    # Only the first piece should name the charset, but some programs repeat it.
    data = text.replace(f"{charset}''", "").encode("latin-1" if max(text) <= "\xff" else "utf-8")
    return decode_text(data, charset and charset.lstrip('"'))
