"""The ways in which HTML keeps words from a reader's eye."""

import re
from typing import NamedTuple

from pipeline.mail.body.markup import Tag

#: The defect of a mail whose new text has words in the colour of their background.
FAINT = "faint_words"

_SUSPECT = re.compile(r"hidden|none|opacity|:\s*-\d{3}", re.I)
_DISPLAY = re.compile(r"(?<![\w-])display\s*:\s*(\w+)", re.I)
_HIDDEN = re.compile(
    r"(?<![\w-])(?:visibility\s*:\s*hidden|opacity\s*:\s*0(?:\.0+)?(?![.\d])"
    r"|(?:text-indent|(?:margin-)?left|top)\s*:\s*-(?:999|\d{4}))",
    re.I,
)
_CLIPS = re.compile(r"overflow\s*:\s*hidden", re.I)
_NO_ROOM = re.compile(r"(?<![\w-])(?:max-)?(?:height|width)\s*:\s*[01](?:p[xt])?(?![\w.%])", re.I)
#: These grow to fit their text, whatever size they are given.
_UNCLIPPED = frozenset({"table", "tbody", "tr", "td", "th", "body", "html"})

_VALUE = r"""\s*[:=]\s*["']?([^;"'>!]{0,200})"""
_PAINTS = re.compile("color|background", re.I)
_INK = re.compile(rf"(?<![\w-])color{_VALUE}", re.I)
_PAPER = re.compile(rf"(?<![\w-])(?:background(?:-color|-image)?|bgcolor){_VALUE}", re.I)
_HEX = re.compile(r"#?([0-9a-f]{6})\b|#([0-9a-f]{3})\b")
_RGB = re.compile(r"rgba?\(\s*(\d{1,3})[ ,]+(\d{1,3})[ ,]+(\d{1,3})\s*(?:[,/]\s*([\d.]{1,6}))?\s*\)")
_NAMED = {"white": "ffffff", "snow": "fffafa", "whitesmoke": "f5f5f5", "black": "000000"}
_CLEAR = re.compile(r"transparent|none|rgba\([\d\s,]+,\s*0\s*\)")
_INHERITED = re.compile(r"inherit|unset|currentcolor")
#: Of 255. Colours that differ by less in each of red, green and blue look alike.
_ALIKE = 16


class Colouring(NamedTuple):
    """Red, green and blue, or None where they cannot be told."""

    ink: bytes | None = None
    paper: bytes | None = b"\xff\xff\xff"
    is_clear: bool = False

    @property
    def is_faint(self) -> bool:
        if self.ink is None or self.paper is None:
            return self.is_clear
        return all(abs(ink - paper) < _ALIKE for ink, paper in zip(self.ink, self.paper, strict=True))


def is_hidden(tag: Tag) -> bool:
    if tag.name == "template":
        return True
    if not _SUSPECT.search(tag.source):
        return False
    # The same words may stand in a link's address.
    given = tag.attributes()
    own, ruled = given.get("style", ""), given.get("looks", "")
    displays = {each.lower() for each in _DISPLAY.findall(own)[-1:] or _DISPLAY.findall(ruled)}
    style = f"{own};{ruled}"
    is_clipped = tag.name not in _UNCLIPPED and _CLIPS.search(style) and _NO_ROOM.search(style)
    return "hidden" in given or displays == {"none"} or bool(is_clipped or _HIDDEN.search(style))


def is_struck_out(tag: Tag) -> bool:
    if tag.name in ("s", "del", "strike"):
        return True
    given = tag.attributes() if "line-through" in tag.source.lower() else {}
    return any("line-through" in given.get(name, "").lower() for name in ("style", "class"))


def repaint(paint: Colouring, tag: Tag) -> Colouring:
    # A link has a colour of its own.
    if tag.name == "a":
        paint = paint._replace(ink=None, is_clear=False)
    if not _PAINTS.search(tag.source):
        return paint
    if (found := _INK.search(tag.source)) and not _INHERITED.match(ink := found[1].lower()):
        paint = paint._replace(ink=_levels(ink), is_clear=bool(_CLEAR.match(ink)))
    values = (each.lower() for each in _PAPER.findall(tag.source))
    papers = {_levels(each) for each in values if not (_CLEAR.match(each) or _INHERITED.match(each))}
    return paint._replace(paper=papers.pop() if len(papers) == 1 else None) if papers else paint


def _levels(value: str) -> bytes | None:
    if "url(" in value:
        return None
    if found := _RGB.match(value):
        is_solid = found[4] in (None, "1", "1.0")
        return bytes(min(int(level), 255) for level in found.groups()[:3]) if is_solid else None
    found = _HEX.match(_NAMED.get(value.partition(" ")[0], value))
    return bytes.fromhex(found[1] or "".join(digit * 2 for digit in found[2])) if found else None
