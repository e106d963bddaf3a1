"""Cuts HTML into tags and text in one pass.

A conforming parser takes quadratic time, or memory, on markup that is nested to that end, and any stranger can mail
us some. selectolax does so on `<div>` after `<div>`, and drops the address of `Mei <mei@mill.example>`.
"""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass

_TOKEN = re.compile(
    r"""<!--(?:-?>|.*?(?:-->|\Z))
    | <(?P<opaque>script|style|title|xml)\b[^>]*+(?<!/)>.*?(?:</(?P=opaque)\s*+>|(?=<body\b)|\Z)
    | <[!?][^>]*+>?
    | <(?P<closing>/?)(?P<name>[a-z][\w:-]*+)(?![@.+])
      (?P<attributes>(?:[^>=]++|=\s*+"[^"<]*+"|=\s*+'[^'<]*+'|=){0,200}[^>]*+)>?
    | (?P<text><?[^<]{0,100000}+)""",
    re.IGNORECASE | re.DOTALL | re.VERBOSE,
)
_ATTRIBUTE = re.compile(r"""([\w-]++)(?:\s*+=\s*+(?:"([^"]*+)"?|'([^']*+)'?|(\S*+)))?""")
_MAX_ATTRIBUTES = 50


@dataclass(frozen=True)
class Tag:
    name: str
    closing: bool
    source: str

    def attributes(self) -> dict[str, str]:
        found = zip(range(_MAX_ATTRIBUTES), _ATTRIBUTE.finditer(self.source), strict=False)
        return {each[1].lower(): each[2] or each[3] or each[4] or "" for _, each in found}


def tokens(markup: str) -> Iterator[Tag | str]:
    for found in _TOKEN.finditer(markup):
        if found["name"]:
            yield Tag(found["name"].lower(), bool(found["closing"]), found["attributes"])
        elif text := found["text"]:
            # Python refuses to read a number of thousands of digits.
            yield html.unescape(re.sub(r"&#\d{9,}", "", text)) if "&" in text else text
        elif found[0]:
            # A comment or a script shows nothing, but counts against the limit on tokens.
            yield ""
