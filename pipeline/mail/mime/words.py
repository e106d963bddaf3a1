"""Decodes the encoded words of RFC 2047, as mail programs really write them."""

import binascii
import re

from pipeline.mail.mime.charsets import decode_text
from pipeline.mail.mime.transfer import decode_base64

# Looser than the standard: a word may hold spaces and question marks, touch other text, or lack its end.
_WORD = re.compile(r"=\?([^?\s]{0,40})\?([bq])\?((?>(?:[^?]|\?(?!=(?![0-9A-F]{2}))(?![bq]\?))*))(?:\?=|$)", re.I)
_SIMPLE_WORD = re.compile(r"=\?([^?\s]{0,40})\?([bq])\?([^?]*+)\?=", re.I)


def decode_words(value: str) -> str:
    if "=?" not in value:
        return value
    pieces: list[str] = []
    # Neighbours in one charset are decoded together, since a character may be split between them.
    run, charset, position = b"", "", 0
    while loose := _WORD.search(value, position):
        word = _SIMPLE_WORD.match(value, loose.start()) or loose
        gap = value[position : word.start()]
        if gap.strip() or not position or word[1].lower() != charset:
            pieces += [decode_text(run, charset), gap if gap.strip() or not position else ""]
            run, charset = b"", word[1].lower()
        run += _payload(word[2], word[3])
        position = word.end()
    return "".join([*pieces, decode_text(run, charset), value[position:]])


def _payload(encoding: str, text: str) -> bytes:
    if encoding in "bB":
        return decode_base64(text.replace(" ", "").encode(), [])
    return binascii.a2b_qp(text.encode(), header=True)
