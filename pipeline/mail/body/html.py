"""Renders HTML as the text that a reader sees, with quotes marked by `>` as in plain mail."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from pipeline.core.raised import SMALLER, as_raised, is_set_apart
from pipeline.core.settings.ingestion import IngestionSettings
from pipeline.mail.body.classes import class_rules, paints_unknown_backgrounds, with_rules
from pipeline.mail.body.hiding import Colouring
from pipeline.mail.body.markup import Tag, tokens
from pipeline.mail.body.styles import Style, restyle
from pipeline.mail.vocabulary.boilerplate import FAREWELL, SIGNATURE_DELIMITER

_PARAGRAPHS = frozenset({"p", "h1", "h2", "h3", "h4", "h5", "h6", "table", "ul", "ol", "dl", "pre", "blockquote"})
_LINES = frozenset({"div", "li", "dt", "dd", "tr", "center", "section", "article", "header", "footer", "address"})
_EMPTY = frozenset({"br", "hr", "img", "meta", "link", "input", "col", "area", "base", "wbr", "source", "embed"})
#: End tags may be left out: a tag ends the nearest open element of its first set, unless one of its second is nearer.
_IMPLIED_ENDS = {
    # A browser carries a strike on into the next paragraph.
    **dict.fromkeys((*_PARAGRAPHS - {"table"}, "div"), ({"p"}, {"td", "th", "table", "s", "strike"})),
    **dict.fromkeys(("td", "th"), ({"td", "th"}, {"tr", "table"})),
    "tr": ({"tr"}, {"table"}),
    "li": ({"li"}, {"ul", "ol", "table"}),
}
_IMPLIED_END_REACH = 8
_MAX_NOTED = 50
_IN_THE_MAIL = re.compile(r"cid:|data:", re.I)


@dataclass(frozen=True)
class Picture:
    """An image that the mail holds, as the body shows it."""

    source: str
    width: int | None
    linked: bool
    #: Marked as part of a signature, or placed below a farewell.
    in_signature: bool


class Run(NamedTuple):
    colour: str
    text: str


class Coloured(NamedTuple):
    """The HTML form of a body that has words in colour, whichever form is read."""

    text: str
    #: The stretches of each line that has any colour, by the line's text without quote marks.
    runs: Mapping[str, tuple[Run, ...]]


@dataclass(frozen=True)
class Rendering:
    text: str = ""
    pictures: tuple[Picture, ...] = ()
    #: The limits that it passed.
    defects: tuple[str, ...] = ()
    #: How many tags and stretches of text were read.
    tokens: int = 0
    coloured: Coloured | None = None
    has_raised_digits: bool = False
    #: The first stretches of words that are left out, and of those that have the colour of their background.
    hidden: tuple[str, ...] = ()
    faint: tuple[str, ...] = ()


def render_html(markup: str, limits: IngestionSettings, tokens_spent: int = 0) -> Rendering:
    """`tokens_spent` were read in the mail's earlier passages."""
    page, count = Typesetter(markup), 0
    for count, token in enumerate(tokens(markup), 1):
        if defect := _limit_passed(page, tokens_spent + count, limits):
            return replace(page.finish(), defects=(defect,), tokens=count)
        page.read(token)
    return replace(page.finish(), tokens=count)


def _limit_passed(page: "Typesetter", count: int, limits: IngestionSettings) -> str | None:
    if count > limits.max_html_tokens:
        return "too_many_html_tokens"
    if page.length > limits.max_body_characters:
        return "too_many_characters"
    if len(page.lines) > limits.max_body_lines:
        return "too_many_lines"
    return "too_many_pictures" if len(page.pictures) > limits.max_pictures else None


class Typesetter:
    """Sets the tokens of some markup in lines, one by one."""

    def __init__(self, markup: str) -> None:
        self.rules = class_rules(markup)
        # The cells of a long table repeat their styles.
        self.restyle = lru_cache(maxsize=256)(restyle)
        self.lines: list[str] = []
        self.line: list[str] = []
        self.pictures: list[Picture] = []
        self.stack: list[tuple[str, Style, bool]] = []
        self.open_tags: Counter[str] = Counter()
        self.style = Style(paint=Colouring(paper=None)) if paints_unknown_backgrounds(markup) else Style()
        #: A line break inside a cell waits for more text in that cell, so that a row stays on one line.
        self.break_due = False
        self.signed_off = False
        self.length = 0
        self.last_size = self.style.size
        self.has_raised_digits = False
        self.runs: list[Run] = []
        self.colours: dict[str, tuple[Run, ...]] = {}
        self.hidden: list[str] = []
        self.faint: list[str] = []

    def read(self, token: Tag | str) -> None:
        if isinstance(token, str):
            self.write(token)
        elif token.closing:
            self.close(token.name)
        else:
            self.open(with_rules(token, self.rules))

    def take(self) -> str:
        """The text since it was last taken, without empty lines."""
        self._end_line()
        lines, self.lines = self.lines, []
        return "\n".join(filter(None, lines))

    def write(self, text: str) -> None:
        if self.style.unseen or self.style.no_size:
            _note(self.hidden, text)
            return
        if self.style.paint.is_faint:
            _note(self.faint, text)
        self.length += len(text.strip())
        if text.strip():
            text, self.last_size = self._as_shown(text), self.style.size
        keeps_lines = self.open_tags["pre"] or self.style.keeps_lines
        first, *others = text.replace("\r", "").split("\n") if keeps_lines else [text]
        self._add(first)
        for other in others:
            self._end_line(always=True)
            self._add(other)

    def _as_shown(self, text: str) -> str:
        """Raised or small cents, and a footnote's mark, are not further digits of the number before them."""
        if not self.style.raised and self.style.size > SMALLER * self.last_size:
            return text
        before = "".join(each[-40:] for each in self.line[-4:])
        if not is_set_apart(before, text, raised=self.style.raised):
            return text
        self.has_raised_digits = True
        return as_raised(text)

    def _add(self, text: str) -> None:
        if text.strip():
            self.runs.append(Run("" if self.open_tags["a"] else self.style.highlight or self.style.colour, text))
        elif text and self.runs:
            self.runs.append(Run(self.runs[-1].colour, " "))
        if self.open_tags["pre"]:
            self.line.append(text)
        elif text == "\xa0" and not self.line and not self.open_tags["td"]:
            # This is how Outlook writes an empty line.
            self._end_line(always=True)
        elif text.strip() or (text and self.line and self.line[-1] != "\t"):
            if self.break_due and text.strip():
                self._end_line()
            self.line.append(re.sub(r"\s+", " ", text))

    def open(self, tag: Tag) -> None:
        name = tag.name
        if name in _IMPLIED_ENDS:
            self._close_nearest(*_IMPLIED_ENDS[name])
        if name in _EMPTY:
            self._empty_element(tag)
            return
        # Word writes each line as a paragraph with no margin.
        spaced = name in _PARAGRAPHS and not (name == "p" and re.search(r"(?i)Mso|margin:\s*0", tag.source))
        self._boundary(name, spaced)
        if name in ("td", "th"):
            self.break_due = False
            self.line += ["\t"] if self.line else []
            self.runs += [Run(self.runs[-1].colour, "\t")] if self.runs else []
        self.stack.append((name, self.style, spaced))
        self.open_tags[name] += 1
        self.style = self.restyle(self.style, tag)
        if name == "li":
            self.write("- ")

    def close(self, name: str) -> None:
        while self.open_tags[name]:
            closed, style, spaced = self.stack[-1]
            self._boundary(closed, spaced)
            self.stack.pop()
            self.open_tags[closed] -= 1
            self.style = style
            if closed == name:
                return

    def finish(self) -> Rendering:
        self._end_line()
        text = "\n".join(self.lines)
        coloured = Coloured(text, self.colours) if self.colours else None
        rendering = Rendering(text, tuple(self.pictures), coloured=coloured, has_raised_digits=self.has_raised_digits)
        return replace(rendering, hidden=tuple(self.hidden), faint=tuple(self.faint))

    def _close_nearest(self, names: set[str], barriers: set[str]) -> None:
        for name, _, _ in reversed(self.stack[-_IMPLIED_END_REACH:]):
            if name in names:
                self.close(name)
            if name in names or name in barriers:
                return

    def _empty_element(self, tag: Tag) -> None:
        if self.style.unseen:
            return
        if tag.name == "br":
            self._end_line(always=True)
        elif tag.name == "hr":
            self._end_line()
            self.line.append("_" * 32)
            self._end_line()
        elif tag.name == "img" and _IN_THE_MAIL.search(tag.source):
            given = tag.attributes()
            in_signature = self.style.signature or self.signed_off
            self.pictures.append(Picture(given.get("src", ""), _width(given), bool(self.open_tags["a"]), in_signature))

    def _boundary(self, name: str, spaced: bool) -> None:
        if self.style.unseen or (name not in _PARAGRAPHS and name not in _LINES):
            return
        if name in ("p", "div") and (self.open_tags["td"] or self.open_tags["th"]):
            self.break_due = bool(self.line) and self.line[-1] != "\t"
            return
        self._end_line()
        if spaced and self.lines and self.lines[-1].strip("> "):
            self._end_line(always=True)

    def _end_line(self, *, always: bool = False) -> None:
        text = "".join(self.line)
        if not self.open_tags["pre"] and text != SIGNATURE_DELIMITER:
            text = "\t".join(" ".join(cell.split()) for cell in text.split("\t")).strip()
        self.signed_off = self.signed_off or bool(FAREWELL.fullmatch(text))
        if text or always:
            self.lines.append("> " * self.style.quote_depth + text)
        if any(run.colour for run in self.runs):
            self.colours[text.lstrip("> ").strip()] = tuple(self.runs)
        self.line, self.runs, self.break_due = [], [], False


def _note(stretches: list[str], text: str) -> None:
    """Layouts space their cells with unseen dots and single letters."""
    if len(stretches) < _MAX_NOTED and re.search(r"\d|[^\W_]{2}", text):
        stretches.append(" ".join(text.split()))


def _width(attributes: dict[str, str]) -> int | None:
    stated = re.fullmatch(r"(\d{1,5})(?:px)?", attributes.get("width", ""))
    found = stated or re.search(r"(?<!-)width:\s?(\d{1,5})px", attributes.get("style", ""))
    return int(found[1]) if found else None
