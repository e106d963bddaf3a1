"""Finds the lines with which a mail program introduces an earlier mail."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from pipeline.mail.fields import ADDRESS
from pipeline.mail.vocabulary import quoting

MAX_LINE = 400
_MAX_HEADER_LINES = 30

_LABELLED = re.compile(r"\*{0,2}([^\W\d][\w \u3000-]{0,14}?)\*{0,2} ?[:：]\*{0,2}(.*)")
_CLOCK = re.compile(r"\d[:h]\d\d")


@dataclass(frozen=True)
class CopiedHeader:
    """The From, Sent, To and Subject lines above an earlier mail."""

    end: int
    fields: dict[str, str] = field(default_factory=dict)

    @property
    def is_complete(self) -> bool:
        """A consignment has a From, a To and a Date too, so it takes more than those."""
        names = self.fields.keys()
        if "from" not in names:
            return False
        dated = "sent" in names or "date" in names
        if "subject" in names:
            return dated or "to" in names
        return (
            dated and self.has_address and bool(_CLOCK.search(self.fields.get("sent") or self.fields.get("date", "")))
        )

    @property
    def has_address(self) -> bool:
        return bool(ADDRESS.search(self.fields.get("from", "")))


def is_quoted(line: str) -> bool:
    return line.lstrip(" ")[:1] == ">"


def unquoted(line: str) -> str:
    return line.lstrip(" ")[1:].removeprefix(" ") if is_quoted(line) else line


def next_written(lines: Sequence[str], start: int) -> int:
    """The place of the next line that is not blank, or the end."""
    while start < len(lines) and not lines[start].strip():
        start += 1
    return start


def copied_header(lines: Sequence[str], start: int) -> CopiedHeader:
    fields: dict[str, str] = {}
    end, last = start, ""
    for index in range(start, min(start + _MAX_HEADER_LINES, len(lines))):
        line = lines[index].strip()[: MAX_LINE * 5]
        name, value = _label(line)
        if not fields and name in ("to", "other"):
            break
        if name and (name == "other" or name not in fields):
            # The text above may end, and the text below may start, with a `Date:` line of its own.
            if index > end and ("subject" in fields or "from" not in fields):
                break
            fields[name], last, end = value, name, index + 1
        elif not fields or name:
            break
        elif line and index == end and _continues(fields[last], last, lines[index + 1 : index + 3]):
            fields[last], end = f"{fields[last]} {line}".strip(), index + 1
        elif line:
            break
    return CopiedHeader(end, fields)


def attribution_end(lines: Sequence[str], start: int) -> int | None:
    """Where `On Monday, Mei wrote:` ends, if one begins here. It may be wrapped over three lines."""
    first = lines[start].strip()
    if quoting.GROUPWISE.fullmatch(first) or ("---" in first and quoting.NOTES.match(first)):
        return start + 1
    opens = bool(quoting.ATTRIBUTION_START.match(first))
    may_wrap = len(first) <= MAX_LINE and (opens or "<" in first) and re.search(r"\d{4}|\d:\d\d", first)
    text = ""
    for index in range(start, min(start + (3 if may_wrap else 1), len(lines))):
        line = lines[index].strip()
        # A finished sentence, or a new start, shows that the lines before were the sender's own.
        if not line or is_quoted(line) or (index > start and _starts_anew(text, line)):
            return None
        text = f"{text} {line}".strip()
        if len(text) > MAX_LINE:
            return None
        if text.endswith((":", "：", "---", " wrote")):
            following = next_written(lines, index + 1)
            marked = following < len(lines) and is_quoted(lines[following])
            return index + 1 if _attributes(text, opens=opens, marked=marked) else None
    return None


def _attributes(text: str, *, opens: bool, marked: bool) -> bool:
    wrote, address, clock = quoting.WROTE.search(text), ADDRESS.search(text), _CLOCK.search(text)
    if marked:
        return bool((wrote and (opens or address or clock or len(text.split()) <= 5)) or (address and clock))
    # With no `>` to confirm it, it must be unlike a person's own `On Monday the lab wrote:`.
    dated = clock or (opens and re.search(r"\d{4}", text))
    exact = clock or quoting.FULL_DATE.match(text)
    return bool((wrote and opens and exact) or (address and dated and (wrote or text.endswith(">:"))))


def _starts_anew(before: str, line: str) -> bool:
    return bool(re.search(r"\w{4}[.!?]$", before) or re.match(r"(?:On|Am|Le|El|Il|Em|Op) |[在于]|\d{4}[-/年]", line))


def _label(line: str) -> tuple[str | None, str]:
    found = _LABELLED.match(line)
    name = quoting.LABELS.get("".join(found[1].lower().split())) if found else None
    return (name, found[2].strip()) if found and name else (None, "")


def _continues(value: str, name: str, following: Sequence[str]) -> bool:
    """Whether a line with no label is the rest of a wrapped field."""
    return not value or (name != "subject" and any(_label(line.strip())[0] for line in following))
