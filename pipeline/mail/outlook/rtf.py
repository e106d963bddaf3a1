"""The text of an Outlook body that exists only as compressed RTF.

An embedded mail is known by the hash of this text, so it must never change. striprtf gives other text for links,
tables, list numbers and fonts with a charset of their own.
"""

import re
from dataclasses import dataclass, replace

from pipeline.core.charsets import code_page, decode_text
from pipeline.core.raised import as_raised, is_set_apart
from pipeline.core.settings.ingestion import IngestionSettings
from pipeline.core.text import storable

_TOKEN = re.compile(rb"\\([a-z]{1,32})(-?\d{1,10})? ?|\\'([0-9a-f]{2})|\\(.)|([{}])|([^\\{}\r\n]+)", re.I | re.S)
_UNSHOWN = {b"*", b"colortbl", b"fonttbl", b"footer", b"header", b"info", b"object", b"pict", b"stylesheet"}
_SYMBOLS = {
    **dict.fromkeys((b"par", b"line", b"row", b"\n", b"\r"), "\n"),
    **dict.fromkeys((b"tab", b"cell"), "\t"),
    **dict.fromkeys((b"lquote", b"rquote"), "'"),
    **dict.fromkeys((b"ldblquote", b"rdblquote"), '"'),
    **dict.fromkeys((b"endash", b"emdash", b"bullet", b"_"), "-"),
    b"~": " ",
}
_FONT_CODE_PAGES = {128: 932, 129: 949, 134: 936, 136: 950, 161: 1253, 162: 1254, 163: 1258, 177: 1255, 178: 1256}
_FONT_CODE_PAGES |= {186: 1257, 204: 1251, 222: 874, 238: 1250}


@dataclass(frozen=True)
class _Group:
    shown: bool = True
    font: int = 0
    #: How many characters follow each Unicode one, for readers that know no Unicode.
    fallback: int = 1
    raised: bool = False


def compressed_rtf_text(data: bytes, limits: IngestionSettings, defects: list[str], *, is_embedded: bool) -> str:
    from compressed_rtf import decompress

    if len(data) > limits.max_rtf_bytes:
        defects.append("too_many_rtf_bytes")
        return ""
    try:
        rtf = decompress(data)
    except Exception:  # noqa: BLE001 - the library raises nothing more specific
        defects.append("unreadable_body")
        return ""
    return _rtf_text(rtf, limits.max_rtf_tokens, defects, is_embedded)


def _rtf_text(rtf: bytes, max_tokens: int, defects: list[str], is_embedded: bool) -> str:
    pieces: list[str] = []
    pending = bytearray()
    group, outer = _Group(), []
    fonts: dict[int, int] = {}
    default, to_skip = 1252, 0
    for count, token in enumerate(_TOKEN.finditer(rtf)):
        if count == max_tokens:
            defects.append("too_many_rtf_tokens")
            break
        word, digits, hexadecimal, symbol, brace, text = token.groups()
        if text or hexadecimal or symbol in (b"\\", b"{", b"}"):
            data = bytes([int(hexadecimal, 16)]) if hexadecimal else text or symbol
            pending += data[to_skip:] if group.shown else b""
            to_skip = max(to_skip - len(data), 0)
            continue
        if pending:
            piece = decode_text(bytes(pending), code_page(fonts.get(group.font, default)))
            apart = group.raised and is_set_apart("".join(pieces[-8:])[-40:], piece, raised=True)
            if apart and is_embedded:
                # Its hash was always taken with them level, where `14⁷⁵` reads 1475. A person must look.
                defects.append("raised_digits_lost")
            pieces.append(as_raised(piece) if apart and not is_embedded else piece)
            pending.clear()
        word, number, to_skip = word or symbol, int(digits or 0), 0
        if brace == b"{":
            outer.append(group)
        elif brace:
            group = outer.pop() if outer else group
        elif word in _UNSHOWN:
            group = replace(group, shown=False)
        elif word == b"f":
            group = replace(group, font=number)
        elif word in (b"super", b"nosupersub", b"plain"):
            group = replace(group, raised=word == b"super")
        elif word == b"uc":
            group = replace(group, fallback=max(number, 0))
        elif word == b"ansicpg":
            default = number
        elif word == b"fcharset" and number in _FONT_CODE_PAGES:
            fonts[group.font] = _FONT_CODE_PAGES[number]
        elif group.shown and word == b"u":
            pieces.append(chr(number % 65536))
            to_skip = group.fallback
        elif group.shown and word in _SYMBOLS:
            pieces.append(_SYMBOLS[word])
    pieces.append(decode_text(bytes(pending), code_page(fonts.get(group.font, default))))
    # Characters beyond the first plane come as two halves.
    return storable("".join(pieces).encode("utf-16", "surrogatepass").decode("utf-16", "replace"))
