"""Picks the form in which each stretch of a body is read."""

import re
from dataclasses import replace

from pipeline.ingestion.body.html import MAX_CHARACTERS, MAX_LINES, MAX_TOKENS, Picture, Rendering, render_html
from pipeline.ingestion.letter import Passage
from pipeline.ingestion.vocabulary.boilerplate import PLAIN_STUB
from pipeline.text import storable

_IS_HTML = re.compile(r"\s*+<(?:!doctype html|html|body)\b", re.I)
# The plain form shows struck-out words as if they stood, and scatters a table's cells.
_PLAIN_MISLEADS = re.compile(r"<(?:s|del|strike)[ >]|line-through|MsoTableGrid", re.I)
_INVISIBLE = re.compile(
    "\x1b\\[[0-9;]{0,20}m|[\x01-\x08\x0e-\x1f\x7f\xad\u034f\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]"
)
# What Outlook and Gmail leave in the plain form for a picture or a link.
_PLACEHOLDER = re.compile(r"\[(?:cid:|image: )[^\]\n]{1,200}\]|(?<=\S)<(?:mailto|tel):[^<>\s]{1,200}>")


def read_body(passages: list[Passage]) -> Rendering:
    texts: list[str] = []
    pictures: list[Picture] = []
    cut_short, length, tokens_left = False, 0, MAX_TOKENS
    for passage in passages:
        if length > MAX_CHARACTERS:
            break
        each = _read(passage, tokens_left)
        tokens_left -= each.tokens
        pictures += each.pictures
        texts.append(each.text)
        length += len(each.text)
        cut_short |= each.cut_short
    kept = "\n".join(texts)[:MAX_CHARACTERS].split("\n", MAX_LINES)
    text = _PLACEHOLDER.sub("", _INVISIBLE.sub("", "\n".join(kept[:MAX_LINES])))
    text = storable(re.sub("[\xa0\u2007\u202f]", " ", text))
    return Rendering(text, tuple(pictures), cut_short or length > MAX_CHARACTERS or len(kept) > MAX_LINES)


def _read(passage: Passage, max_tokens: int) -> Rendering:
    plain, markup = passage.plain, passage.html
    if _IS_HTML.match(plain):
        plain, markup = "", markup or plain
    if not markup:
        return Rendering(plain)
    rendering = render_html(markup, max_tokens)
    if not rendering.text.strip():
        return replace(rendering, text=plain)
    size = len(plain.strip())
    is_stub = size < 400 and (size * 4 < len(rendering.text) or PLAIN_STUB.search(plain))
    return rendering if is_stub or _PLAIN_MISLEADS.search(markup) else replace(rendering, text=plain, cut_short=False)
