"""What a tag changes about how the text inside it is shown."""

import re
from dataclasses import dataclass, replace

from pipeline.ingestion.body.markup import Tag

_MAX_QUOTE_DEPTH = 10
_UNSEEN_TAGS = frozenset({"s", "del", "strike", "template"})
_UNSEEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden|line-through|opacity\s*:\s*0(?![.\d])", re.I)
_FONT_SIZE = re.compile(r"(?<![\w-])font(?:-size)?\s*:\s*(?P<zero>0(?![.\d]))?", re.I)
_WHITE_SPACE = re.compile(r"white-space\s*:\s*(?P<kept>pre|break-spaces)?", re.I)
_SIGNATURE = re.compile(r"(?:class|id)=[\"']?[\w -]{0,40}?signature", re.I)
# Gmail indents text with a blockquote that has no border.
_INDENT = re.compile(r"border:\s*none(?!.{0,200}border-left)")


@dataclass(frozen=True)
class Style:
    quote_depth: int = 0
    unseen: bool = False
    #: Unlike `unseen`, a child can undo this, and layouts rely on that.
    no_size: bool = False
    #: A line end in the source is one on the page.
    keeps_lines: bool = False
    signature: bool = False


def restyle(style: Style, tag: Tag) -> Style:
    if tag.name == "blockquote" and not _INDENT.search(tag.source):
        style = replace(style, quote_depth=min(style.quote_depth + 1, _MAX_QUOTE_DEPTH))
    if _is_unseen(tag):
        return replace(style, unseen=True)
    if size := _FONT_SIZE.search(tag.source):
        if bool(size["zero"]) != style.no_size:
            style = replace(style, no_size=bool(size["zero"]))
    elif style.no_size and tag.name == "font" and "size" in tag.attributes():
        style = replace(style, no_size=False)
    if space := _WHITE_SPACE.search(tag.source):
        style = replace(style, keeps_lines=bool(space["kept"]))
    return replace(style, signature=True) if _SIGNATURE.search(tag.source) else style


def _is_unseen(tag: Tag) -> bool:
    if tag.name in _UNSEEN_TAGS:
        return True
    if "hidden" not in tag.source and not _UNSEEN.search(tag.source):
        return False
    # The same words may stand in a link's address.
    attributes = tag.attributes()
    return "hidden" in attributes or any(_UNSEEN.search(attributes.get(name, "")) for name in ("style", "class"))
