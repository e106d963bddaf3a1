"""A Markdown file with front matter. An edit changes the bytes of one key, and is read back before it is believed.

python-frontmatter writes every key anew: it drops comments, and turns `010` into 8.
"""

import codecs
import re
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cached_property
from typing import Any

import yaml

from pipeline.core.charsets import charset_of
from pipeline.corpus.captures.outline import YamlNode, outline
from pipeline.corpus.errors import Refused

_OPENING = re.compile(r"\ufeff?\s*?---[ \t]*(\r\n|\n|\r)")
_CLOSING = re.compile(r"(?<=[\r\n])(?:---|\.\.\.)[ \t]*(?:\r\n|\n|\r|\Z)")
_LINE_END = re.compile(r"\r\n|\n|\r|\Z")
_WIDE = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
_LONGEST_FRONT = 200_000


def decode(data: bytes) -> tuple[str, str]:
    """The text, mark and line ends included, and an encoding that gives the same bytes back."""
    encoding = _WIDE.get(data[:2], "utf-8")
    try:
        return data.decode(encoding), encoding
    except UnicodeDecodeError:
        encoding = charset_of(data)
    text = data.decode(encoding, "replace")
    if text.encode(encoding, "replace") != data:
        raise Refused("it is not text in any one encoding. Save it as UTF-8")
    return text, encoding


@dataclass(frozen=True)
class Markdown:
    opening: str = "---\n"
    front: str = ""
    closing: str = "---\n"
    body: str = ""
    encoding: str = "utf-8"
    newline: str = "\n"

    @classmethod
    def parse(cls, data: bytes) -> "Markdown":
        text, encoding = decode(data)
        if not (opening := _OPENING.match(text)):
            raise Refused("it has no front matter: its first line must be ---")
        if not (closing := _CLOSING.search(text, opening.end(), _LONGEST_FRONT)):
            raise Refused("its front matter is never closed by a line of ---")
        front = text[opening.end() : closing.start()]
        return cls(opening[0], front, closing[0], text[closing.end() :], encoding, opening[1])

    @cached_property
    def _root(self) -> YamlNode:
        return outline(self.front, first_line=len(self.opening.splitlines()) + 1)

    @property
    def values(self) -> dict[str, Any]:
        return dict(self._root.value)

    def to_bytes(self) -> bytes:
        return (self.opening + self.front + self.closing + self.body).encode(self.encoding)

    def with_values(self, **values: object) -> "Markdown":
        """None removes a key."""
        edited = self
        for key, value in values.items():
            edited = edited._with_value(key, value)
        return edited

    def with_inner(self, key: str, inner: str, value: str) -> "Markdown":
        node = self._root.members[key][1].members[inner][1]
        front = self.front[: node.start] + self._dump(value, default_style='"').strip() + self.front[node.end :]
        return self._checked(front, self.values | {key: self.values[key] | {inner: value}})

    def with_text(self, text: str) -> "Markdown":
        """Adds to the body. What the encoding lacks is written as a character reference, which Markdown reads."""
        text = text.encode(self.encoding, "xmlcharrefreplace").decode(self.encoding)
        gap = "" if (self.closing + self.body).endswith(("\n", "\r")) else "\n"
        return replace(self, body=self.body + f"{gap}\n{text}\n".replace("\n", self.newline))

    def _with_value(self, key: str, value: object) -> "Markdown":
        front, found = self.front, self._root.members.get(key)
        if value is None and not found:
            return self
        if self._root.is_flow:
            raise Refused("its front matter is in braces, and cannot be edited in place. Write one key a line")
        written = "" if value is None else self._dump({key: value})
        expected = {name: old for name, old in self.values.items() if name != key} | outline(written).value
        indent = front[self._line_start(self._root.start) : self._root.start]
        lines = [indent + line for line in written.split("\n") if line]
        if not found:
            return self._checked(front + self._join(lines), expected)
        name, old = found
        if len(lines) == 1 and isinstance(old.value, str) and front[old.start] not in "|>":
            style = {'"': '"', "'": "'"}.get(front[old.start]) if isinstance(value, str) else None
            scalar = self._dump(value, default_style=style) if style else written.removeprefix(f"{key}:")
            return self._checked(front[: old.start] + scalar.strip() + front[old.end :], expected)
        start, end = self._line_start(name.start), self._line_end(old.end - 1)
        lines = [*self._comments(start, end, name.scalars + old.scalars), *lines]
        return self._checked(front[:start] + self._join(lines) + front[end:], expected)

    def _comments(self, start: int, end: int, scalars: list[tuple[int, int]]) -> list[str]:
        """A person's comments outlive the value that they stood in."""
        edges = [start, *(edge for span in scalars for edge in span), end]
        gaps = (self.front[left:right] for left, right in zip(edges[::2], edges[1::2], strict=True))
        return [comment for gap in gaps for comment in re.findall(r"#[^\r\n]*", gap)]

    def _line_start(self, place: int) -> int:
        return max(self.front.rfind("\n", 0, place), self.front.rfind("\r", 0, place)) + 1

    def _line_end(self, place: int) -> int:
        return next(_LINE_END.finditer(self.front, place)).end()

    def _join(self, lines: list[str]) -> str:
        return "".join(line + self.newline for line in lines)

    def _dump(self, value: object, default_style: str | None = None) -> str:
        unicode = self.encoding.startswith("utf")
        return yaml.dump(
            value, Dumper=_Dumper, sort_keys=False, width=10**9, allow_unicode=unicode, default_style=default_style
        )

    def _checked(self, front: str, expected: dict[str, Any]) -> "Markdown":
        edited = replace(self, front=front)
        if edited.values != expected:
            raise Refused("its front matter cannot be edited without changing another key")
        return edited


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: object) -> bool:
        return True

    def one_line(self, text: str) -> yaml.ScalarNode:
        return self.represent_scalar("tag:yaml.org,2002:str", text, None if text.isprintable() else '"')

    def in_utc(self, time: datetime) -> yaml.ScalarNode:
        return self.represent_scalar("tag:yaml.org,2002:timestamp", f"{time.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}")


_Dumper.add_representer(str, _Dumper.one_line)
_Dumper.add_representer(datetime, _Dumper.in_utc)
