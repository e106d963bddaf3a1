"""Decodes the encoded words of RFC 2047."""

import re
from email.errors import HeaderParseError
from email.header import decode_header

from pipeline.core.charsets import decode_text

# Only the words go to the library, which garbles the text between them if it is not ASCII. The last may be cut short.
_WORDS = re.compile(r"(?:=\?[^?\s]{0,40}\?[bq]\?.*?(?:\?=|$)(?:\s+(?==\?))?)+", re.I | re.S)


def decode_words(value: str) -> str:
    return _WORDS.sub(_decoded, value)


def _decoded(words: re.Match[str]) -> str:
    try:
        pieces = decode_header(words[0].encode().decode("latin-1").removesuffix("?=") + "?=")
    except HeaderParseError:
        return words[0]
    return "".join(decode_text(data, label) if isinstance(data, bytes) else words[0] for data, label in pieces)
