"""Reads HTML. Its tables are sheets too, since many an ERP's "Excel export" is HTML under the name `.xls`."""

import re
from collections.abc import Iterator
from functools import reduce

from selectolax.lexbor import LexborHTMLParser, LexborNode

from pipeline.core.charsets import decode_file
from pipeline.core.raised import SMALLER, as_raised, is_set_apart, with_cents
from pipeline.core.text import storable
from pipeline.documents.readers.sheets import Sheets, table_row_text
from pipeline.documents.request import Readout, Request
from pipeline.item.content import Content
from pipeline.mail.body.classes import class_rules
from pipeline.mail.body.hiding import is_hidden
from pipeline.mail.body.markup import Tag
from pipeline.mail.body.styles import Style, restyle

_DECLARED = re.compile(rb"""(?:charset|encoding)\s*=\s*["']?([\w.-]+)""", re.IGNORECASE)
_UNSEEN = {"head", "script", "style", "template", "xml", "-comment"}
_BLOCKS = {
    *("address", "article", "blockquote", "br", "caption", "center", "dd", "div", "dl", "dt", "fieldset", "footer"),
    *("form", "h1", "h2", "h3", "h4", "h5", "h6", "header", "hr", "li", "p", "pre", "section", "table", "td", "th"),
}
_SPACE = re.compile(r"\s+")


def read(request: Request) -> Readout:
    declared = _DECLARED.search(request.file.data, 0, 4096)
    source, encoding = decode_file(request.file.data, declared[1].decode() if declared else None)
    sheets = Sheets(request.settings)
    page = LexborHTMLParser(source)
    _apply_class_rules(page, class_rules(source))
    body = page.body
    return Readout(Content(storable(_text(body, sheets)) if body else "", sheets=sheets.all, encoding=encoding))


def _apply_class_rules(page: LexborHTMLParser, rules: dict[str, str]) -> None:
    for node in page.css("[class]") if rules else ():
        if looks := [rules[name] for name in (node.attributes.get("class") or "").split() if name in rules]:
            node.attrs["looks"] = ";".join(looks[:10])


def _text(root: LexborNode, sheets: Sheets) -> str:
    parts: list[str] = []
    # A stack, since unclosed tags nest deeper than Python recurses.
    ahead: list[LexborNode | None] = [*reversed(list(root.iter(include_text=True)))]
    while ahead:
        node = ahead.pop()
        if node is None:
            parts.append("\n")
        elif node.tag == "-text":
            text = _SPACE.sub(" ", node.text_content or "")
            parts.append(as_raised(text) if _is_set_apart(node, text, parts) else text)
        elif not _is_shown(node):
            continue
        elif node.tag == "pre":
            parts.append(f"\n{node.text()}\n")
        elif node.tag == "table" and all(inner.mem_id == node.mem_id for inner in node.css("table")):
            parts.append(f"\n{_table(node, sheets)}\n")
        else:
            edge = [None] if node.tag in _BLOCKS else []
            ahead += [*edge, *list(node.iter(include_text=True))[::-1], *edge]
    return with_cents("\n".join(filter(None, (line.strip() for line in "".join(parts).split("\n")))))


def _is_set_apart(node: LexborNode, text: str, parts: list[str]) -> bool:
    """Whether it is cents or a footnote's mark, by the styles of the few elements that it opens."""
    if not text.lstrip(" .,")[:1].isdigit():
        return False
    tags: list[Tag] = []
    while node.prev is None and node.parent and node.parent.tag not in _BLOCKS and len(tags) < 4:
        node = node.parent
        tags.insert(0, _tag(node))
    if not tags or node.parent is None:
        return False
    around = restyle(Style(), _tag(node.parent))
    neighbour = restyle(around, _tag(node.prev)) if node.prev and node.prev.is_element_node else around
    style = reduce(restyle, tags, around)
    before = "".join(part[-40:] for part in parts[-4:]).rpartition("\n")[2]
    return (style.raised or style.size <= SMALLER * neighbour.size) and is_set_apart(before, text, raised=style.raised)


def _tag(node: LexborNode) -> Tag:
    return Tag(node.tag or "", False, " ".join(f'{name}="{value}"' for name, value in node.attributes.items()))


def _table(table: LexborNode, sheets: Sheets) -> str:
    rows = [list(_cells(row, sheets)) for row in table.css("tr") if _is_shown(row)]
    sheets.add(f"Table {len(sheets.all) + 1}", rows)
    lines = [_text(caption, sheets) for caption in table.css("caption")]
    return "\n".join([*lines, *map(table_row_text, rows)])


def _cells(row: LexborNode, sheets: Sheets) -> Iterator[str]:
    for cell in row.iter():
        if cell.tag in ("td", "th") and _is_shown(cell):
            yield _text(cell, sheets)
            span = cell.attributes.get("colspan") or ""
            yield from [""] * (min(int(span[:4]), 1000) - 1 if span.isdecimal() else 0)


def _is_shown(node: LexborNode) -> bool:
    if node.tag in _UNSEEN or not node.is_element_node:
        return False
    return not is_hidden(_tag(node))
