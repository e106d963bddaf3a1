"""What a tag changes about how the text inside it is shown."""

import re
from dataclasses import dataclass, field, replace

from pipeline.mail.body.hiding import Colouring, is_hidden, is_struck_out, repaint
from pipeline.mail.body.markup import Tag

_MAX_QUOTE_DEPTH = 10
_FONT_SIZE = re.compile(
    r"(?<![\w-])font(?:-size)?\s*:\s*(?P<zero>0(?![.\d])|[012]?(?:\.\d+)?p[xt]|0?\.[01]\d*r?em|\d%)?", re.I
)
_WHITE_SPACE = re.compile(r"white-space\s*:\s*(?P<kept>pre|break-spaces)?", re.I)
_SIGNATURE = re.compile(r"(?:class|id)=[\"']?[\w -]{0,40}?signature", re.I)
# Gmail indents text with a blockquote that has no border.
_INDENT = re.compile(r"border:\s*none(?!.{0,200}border-left)")
_RAISED = re.compile(
    r"vertical-align\s*:\s*(?:super|(?:text-)?top|\.?\d)|(?<![\w-])(?:top\s*:\s*-|bottom\s*:\s*\.?\d)", re.I
)
_CENTS = re.compile(r"class=[\"']?[\w -]{0,60}?\b(?:sup|super(?:script)?|cents?|fraction|decimals?)\b", re.I)
_INLINE = frozenset({"span", "font", "b", "strong", "i", "em", "small", "a"})
_SIZE = re.compile(r"(?<![\w-])font-size\s*:\s*(?:(\d{0,4}\.?\d{1,4})(px|pt|r?em|%)|((?:xx?-)?small|smaller))", re.I)
_USUAL_SIZE = 16.0
_KEYWORD_SIZES = {"small": 13.0, "x-small": 10.0, "xx-small": 9.0}
_FONT_SIZES = {"1": 10.0, "2": 13.0, "3": 16.0, "4": 18.0, "5": 24.0, "6": 32.0, "7": 48.0, "-1": 13.0, "-2": 10.0}
_COLOUR = re.compile(r"(?<![\w-])color\s*[:=]\s*[\"']?(#?\w++(?:\([\d\s.,]{0,40}\))?)", re.I)
_HIGHLIGHT = re.compile(r"background(?:-color)?\s*:\s*(#?\w++(?:\([\d\s.,]{0,40}\))?)", re.I)
_NAMED = {"red": "ff0000", "blue": "0000ff", "green": "008000", "navy": "000080", "purple": "800080"}
_NO_COLOUR = re.compile(
    r"black|white|\w*gr[ae]y|silver|window\w*|inherit|initial|unset|auto|transparent|none|var|current\w*"
)
#: Gmail shows in this colour the lines that it has seen before.
_SEEN_BEFORE = "500050"


@dataclass(frozen=True)
class Style:
    quote_depth: int = 0
    unseen: bool = False
    #: Unlike `unseen`, a child can undo this, and layouts rely on that.
    no_size: bool = False
    #: A line end in the source is one on the page.
    keeps_lines: bool = False
    signature: bool = False
    raised: bool = False
    #: In pixels.
    size: float = _USUAL_SIZE
    #: Of the letters, and of a marker pen behind them. Black, white and grey are none.
    colour: str = ""
    highlight: str = ""
    paint: Colouring = field(default_factory=Colouring)


def restyle(style: Style, tag: Tag) -> Style:
    if tag.name == "blockquote" and not _INDENT.search(tag.source):
        style = replace(style, quote_depth=min(style.quote_depth + 1, _MAX_QUOTE_DEPTH))
    if is_hidden(tag) or is_struck_out(tag):
        return replace(style, unseen=True)
    if size := _FONT_SIZE.search(tag.source):
        if bool(size["zero"]) != style.no_size:
            style = replace(style, no_size=bool(size["zero"]))
    elif style.no_size and tag.name == "font" and "size" in tag.attributes():
        style = replace(style, no_size=False)
    if space := _WHITE_SPACE.search(tag.source):
        style = replace(style, keeps_lines=bool(space["kept"]))
    if tag.source or tag.name in ("sup", "small", "mark"):
        style = _with_looks(style, tag)
    if (paint := repaint(style.paint, tag)) != style.paint:
        style = replace(style, paint=paint)
    return replace(style, signature=True) if _SIGNATURE.search(tag.source) else style


def _with_looks(style: Style, tag: Tag) -> Style:
    inline = tag.name in _INLINE
    raised = (
        style.raised or tag.name == "sup" or (inline and bool(_RAISED.search(tag.source) or _CENTS.search(tag.source)))
    )
    colour = _colour(found[1]) if (found := _COLOUR.search(tag.source)) else style.colour
    highlight = _colour(found[1]) if inline and (found := _HIGHLIGHT.search(tag.source)) else style.highlight
    looks = raised, _size(style.size, tag), colour, "yellow" if tag.name == "mark" else highlight
    if looks == (style.raised, style.size, style.colour, style.highlight):
        return style
    return replace(style, raised=looks[0], size=looks[1], colour=looks[2], highlight=looks[3])


def _size(outer: float, tag: Tag) -> float:
    if found := _SIZE.search(tag.source):
        if keyword := found[3]:
            return _KEYWORD_SIZES.get(keyword.lower(), outer / 1.2)
        units = {"px": 1, "pt": 4 / 3, "em": outer, "rem": _USUAL_SIZE, "%": outer / 100}
        return float(found[1]) * units[found[2].lower()]
    if tag.name == "font" and "size" in tag.source.lower():
        return _FONT_SIZES.get(tag.attributes().get("size", ""), outer)
    return outer / 1.2 if tag.name == "small" else outer


def _colour(value: str) -> str:
    value = value.lower().lstrip("#")
    if value.startswith("rgb"):
        value = "".join(f"{min(int(level), 255):02x}" for level in re.findall(r"\d+", value)[:3])
    value = _NAMED.get(value, "".join(digit * 2 for digit in value) if re.fullmatch("[0-9a-f]{3}", value) else value)
    if not re.fullmatch("[0-9a-f]{6}", value):
        return "" if _NO_COLOUR.fullmatch(value) else value
    levels = bytes.fromhex(value)
    return "" if max(levels) - min(levels) < 40 or value == _SEEN_BEFORE else value
