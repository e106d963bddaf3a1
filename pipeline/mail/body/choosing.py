"""Picks the form in which each stretch of a body is read."""

import re
from dataclasses import replace

from pipeline.core.raised import with_cents
from pipeline.core.settings.ingestion import IngestionSettings
from pipeline.core.text import storable
from pipeline.mail.body.html import Picture, Rendering, render_html
from pipeline.mail.letter import Passage
from pipeline.mail.vocabulary.boilerplate import PLAIN_STUB

_IS_HTML = re.compile(r"\s*+<(?:!doctype html|html|body)\b", re.I)
# The plain form shows struck-out words as if they stood, and scatters a table's cells.
_PLAIN_MISLEADS = re.compile(r"<(?:s|del|strike)[ >]|line-through|MsoTableGrid", re.I)
_INVISIBLE = re.compile(
    "\x1b\\[[0-9;]{0,20}m|[\x01-\x08\x0e-\x1f\x7f\xad\u034f\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]"
)
# What Outlook and Gmail leave in the plain form for a picture or a link.
_PLACEHOLDER = re.compile(r"\[(?:cid:|image: )[^\]\n]{1,200}\]|(?<=\S)<(?:mailto|tel):[^<>\s]{1,200}>")


def read_body(passages: list[Passage], limits: IngestionSettings) -> Rendering:
    texts: list[str] = []
    pictures: list[Picture] = []
    defects: list[str] = []
    faint: list[str] = []
    length = tokens_spent = 0
    coloured = None
    for passage in passages:
        if length > limits.max_body_characters:
            break
        each = _read(passage, limits, tokens_spent)
        texts.append(each.text)
        pictures += each.pictures
        defects += each.defects
        faint += map(tidied, each.faint)
        coloured = coloured or each.coloured
        length += len(each.text)
        tokens_spent += each.tokens
    if len(pictures) > limits.max_pictures:
        defects.append("too_many_pictures")
    text = tidied(_within_limits("\n".join(texts), limits, defects))
    return Rendering(
        text, tuple(pictures[: limits.max_pictures]), tuple(defects), coloured=coloured, faint=tuple(faint)
    )


def tidied(text: str) -> str:
    text = _PLACEHOLDER.sub("", _INVISIBLE.sub("", text))
    return with_cents(storable(re.sub("[\xa0\u2007\u202f]", " ", text)))


def _within_limits(text: str, limits: IngestionSettings, defects: list[str]) -> str:
    if len(text) > limits.max_body_characters:
        defects.append("too_many_characters")
    lines = text[: limits.max_body_characters].split("\n", limits.max_body_lines)
    if len(lines) > limits.max_body_lines and lines.pop().strip():
        defects.append("too_many_lines")
    return "\n".join(lines)


def _read(passage: Passage, limits: IngestionSettings, tokens_spent: int) -> Rendering:
    plain, markup = passage.plain, passage.html
    if _IS_HTML.match(plain):
        plain, markup = "", markup or plain
    if not markup:
        return Rendering(plain)
    rendering = render_html(markup, limits, tokens_spent)
    if not rendering.text.strip():
        return replace(rendering, text=plain)
    size = len(plain.strip())
    is_stub = size < 400 and (size * 4 < len(rendering.text) or PLAIN_STUB.search(plain))
    if is_stub or rendering.has_raised_digits or _PLAIN_MISLEADS.search(markup) or _shows_hidden(plain, rendering):
        return rendering
    # The plain form has all the words, so the HTML's unread end matters only for the pictures pasted into it.
    return replace(rendering, text=plain, defects=rendering.defects if "data:image/" in markup else ())


def _shows_hidden(plain: str, rendering: Rendering) -> bool:
    """A plain form that was made from the HTML has its hidden words too."""
    if not rendering.hidden:
        return False
    plain, shown = " ".join(plain.split()), " ".join(rendering.text.split())
    return any(each in plain and each not in shown for each in rendering.hidden)
