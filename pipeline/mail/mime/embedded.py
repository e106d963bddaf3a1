"""Finds what older programs put straight into a plain body: uuencoded files, and PGP armour."""

import re

from pipeline.mail.letter import Attachment
from pipeline.mail.mime.transfer import decode_uu

PGP_ENCRYPTED = "application/pgp-encrypted"

_EMBEDDED = re.compile(
    r"^begin [0-7]{3,4} (?P<name>[^\n]{1,255})\n(?P<lines>[ -`\n]*+)^end$"
    r"|^-----BEGIN PGP (?P<armour>MESSAGE|SIGNATURE)-----\n"
    r"(?>(?:[^-]++|-(?!----)){0,200})-----END PGP (?P=armour)-----",
    re.MULTILINE,
)
_CLEAR_SIGNED = re.compile(r"^-----BEGIN PGP SIGNED MESSAGE-----\n(?:Hash: [^\n]*\n){0,9}\n?", re.MULTILINE)
_MAX_ESCAPES = 100_000


def take_embedded(text: str, path: str, limit: int, defects: list[str]) -> tuple[str, list[Attachment]]:
    """The text without them, and the files. Those beyond `limit` stay in the text."""
    if "begin " not in text and "-----BEGIN PGP" not in text:
        return text, []
    files: list[Attachment] = []

    def take(found: re.Match[str]) -> str:
        if len(files) >= limit and found["armour"] != "SIGNATURE":
            defects.append("too_many_parts")
            return found[0]
        place = f"{path}/{len(files) + 1}"
        if found["name"]:
            files.append(Attachment(place, found["name"], decode_uu(found["lines"].encode())))
        elif found["armour"] == "MESSAGE":
            files.append(Attachment(place, None, found[0].encode(), PGP_ENCRYPTED))
        return ""

    text = _EMBEDDED.sub(take, text, count=max(limit, 0) + 1)
    text, signed = _CLEAR_SIGNED.subn("", text, count=1)
    return re.sub(r"(?m)^- (?=-)", "", text, count=_MAX_ESCAPES) if signed else text, files
