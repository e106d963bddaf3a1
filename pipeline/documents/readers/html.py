"""Reads HTML as a mail's body is read. Its tables are sheets too: many an ERP's "Excel export" is HTML named `.xls`."""

import re

from selectolax.lexbor import LexborHTMLParser

from pipeline.core.charsets import decode_file
from pipeline.core.raised import with_cents
from pipeline.core.text import storable
from pipeline.documents.readers.sheets import Sheets, table_row_text
from pipeline.documents.request import Readout, Request
from pipeline.item.content import Content
from pipeline.item.controls import Control
from pipeline.item.findings import Grade
from pipeline.mail.body.html import Typesetter
from pipeline.mail.body.markup import Tag, tokens

_DECLARED = re.compile(rb"""(?:charset|encoding)\s*=\s*["']?([\w.-]+)""", re.IGNORECASE)
#: A mail's text marks quotes and list items, and a dash before an amount would be read as its sign.
_AS_BLOCKS = dict.fromkeys(("blockquote", "li", "caption", "form", "fieldset"), "div") | {"hr": "br"}


def read(request: Request) -> Readout:
    declared = _DECLARED.search(request.file.data, 0, 4096)
    source, encoding = decode_file(request.file.data, declared[1].decode() if declared else None)
    sheets = Sheets(request.settings)
    # The parser closes what the page left open, as a browser does.
    markup = LexborHTMLParser(source).html or ""
    page = Typesetter(markup)
    content = Content(storable(_text(page, markup, sheets)), sheets=sheets.all, encoding=encoding)
    # Faint words with no figure in them are mostly headings on a picture.
    if any(character.isdigit() for words in page.faint for character in words):
        detail = "It has figures in the colour of their background, which a person would not see."
        return Readout(content, (Control.STRUCTURE.found(Grade.DOUBTED, detail),))
    return Readout(content)


def _as_block(token: Tag | str) -> Tag | str:
    return Tag(_AS_BLOCKS.get(token.name, token.name), token.closing, token.source) if isinstance(token, Tag) else token


def _text(page: Typesetter, markup: str, sheets: Sheets) -> str:
    blocks, span = list[str](), 1
    # Of the innermost table. One that holds another only lays out the page, and its cells are blocks of lines.
    rows: list[list[str]] | None = None
    for token in tokens(markup):
        was_unseen = page.style.unseen
        page.read(_as_block(token))
        if isinstance(token, str) or token.name not in ("table", "tr", "td", "th") or was_unseen or page.style.unseen:
            continue
        text = with_cents(page.take())
        if rows and token.closing and token.name in ("td", "th"):
            rows[-1] += [text, *[""] * (span - 1)]
        elif token.name == "table":
            if token.closing and rows is not None:
                sheets.add(f"Table {len(sheets.all) + 1}", rows)
            blocks += [*map(table_row_text if token.closing else "\n".join, rows or ()), text]
            rows = None if token.closing else []
        else:
            blocks.append(text)
            stated = token.attributes().get("colspan", "") if "colspan" in token.source else ""
            span = min(int(stated[:4]), 1000) if stated.isdecimal() else 1
            if rows is not None and token.name == "tr" and not token.closing:
                rows.append([])
    lines = "\n".join([*blocks, with_cents(page.take())]).split("\n")
    return "\n".join(filter(None, map(str.strip, lines)))
