"""Cuts a text into the pieces that may each be about another record: a table's rows, and other lines' sentences."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from handlers.kit.sentences import sentences

_RULE = re.compile(r"[\s|+:]*[-=_─]{2}[-=_─+|:\s]*")
_ALIGNED = re.compile(r"\S+(?: \S+)*")
_FIGURE = re.compile(r"\d{3}|\d[./-]\d")
#: A line that opens with a number and a mark is an entry of a list, and no mail program wraps lines so long.
_OWN_LINE = re.compile(r"\n(?=(?:\w{1,8} )?[\w#/-]*\d{3}[\w/-]*(?: [-–—(]|:|\t|  ))|(?<=[^\n]{100})\n")
_MOST_CELLS, _SEARCHED = 40, 20_000
_EMPTY = frozenset({"", "-", "–", "—", "--", "n/a", "/", '"', "”", "〃", "ditto"})


@dataclass(frozen=True)
class Piece:
    #: A row has a line for each cell that is filled: "heading: value".
    text: str
    #: The paragraph or table that it is in.
    block: int
    #: A row's cells, by column.
    cells: tuple[str, ...] = ()
    opens_line: bool = True
    is_indented: bool = False


@dataclass(frozen=True)
class _Cell:
    text: str
    #: Its place in the line, where columns are aligned with spaces.
    span: tuple[int, int] | None = None


def has_table(text: str) -> bool:
    text = text[:_SEARCHED]
    return ("\t" in text or "  " in text or "|" in text) and any(is_table for is_table, _ in _blocks(text))


def pieces_of(text: str) -> list[Piece]:
    found: list[Piece] = []
    for number, (is_table, lines) in enumerate(_blocks(text)):
        found += _rows(lines, number) if is_table else _sentences(lines, number)
    return found


def _blocks(text: str) -> Iterator[tuple[bool, list[str]]]:
    """Paragraphs and tables. A table starts with its headings, and goes on past empty lines while its rows do."""
    lines = [line for line in text.replace("\f", "\n\n").splitlines() if not _RULE.fullmatch(line)]
    cells = list(map(_cells, lines))
    at = start = 0
    while at <= len(lines):
        end = _end_of_table(cells, at) if at < len(lines) else at
        if end > at or at == len(lines):
            paragraphs = groupby(lines[start:at], key=lambda line: bool(line.strip()))
            yield from ((False, list(group)) for is_filled, group in paragraphs if is_filled)
        if end > at:
            yield True, [line for line in lines[at:end] if line.strip()]
            at = start = end
        else:
            at += 1


def _cells(line: str) -> list[_Cell]:
    if "\t" in line or line.count("|") > 1:
        cells = line.split("\t") if "\t" in line else line.strip().removeprefix("|").removesuffix("|").split("|")
        return [_Cell(cell.strip()) for cell in cells[:_MOST_CELLS]]
    return [_Cell(cell[0], cell.span()) for cell in _ALIGNED.finditer(line)][:_MOST_CELLS]


def _filled(cells: Sequence[_Cell]) -> int:
    return sum(bool(cell.text) for cell in cells)


def _is_heading(cells: Sequence[_Cell]) -> bool:
    return _filled(cells) > 1 and not any(_FIGURE.search(cell.text) for cell in cells)


def _end_of_table(cells: Sequence[Sequence[_Cell]], top: int) -> int:
    """`top` itself, if no table's headings stand there."""
    width = _filled(cells[top])
    if not _is_heading(cells[top]) or (top and _filled(cells[top - 1]) >= width):
        return top
    end = top + 1
    for at in range(top + 1, len(cells)):
        row, is_apart = cells[at], not _filled(cells[at - 1])
        if width == 2 and _is_heading(row):
            break
        if _filled(row) > 1 and is_apart and (_is_heading(row) or 2 * len(row) <= width):
            break
        if _filled(row) > 1 or (_filled(row) and not is_apart and (len(row) > 1 or _is_inset(row))):
            end = at + 1
        elif _filled(row) and (is_apart or at > end):
            break
    rows = [row for row in cells[top + 1 : end] if _filled(row) > 1]
    # A form has its labels down the side, and its first line only looks like two headings.
    numbered = (all(row[at:] and _FIGURE.search(row[at].text) for row in rows) for at in range(2))
    return end if rows and (width > 2 or (len(rows) > 1 and any(numbered))) else top


def _is_inset(row: Sequence[_Cell]) -> bool:
    return not row[0].text or bool(row[0].span and row[0].span[0] > 2)


def _rows(lines: Sequence[str], block: int) -> list[Piece]:
    headings, found = _cells(lines[0]), list[Piece]()
    titles = [cell.text.rstrip(" ?:.") for cell in headings]
    for cells in map(_cells, lines[1:]):
        if [cell.text for cell in cells] == [cell.text for cell in headings]:
            continue
        if _filled(cells) == 1 and cells[0].span and _is_inset(cells) and found:
            # A cell has run on to another line.
            found[-1] = replace(found[-1], text=f"{found[-1].text} {''.join(cell.text for cell in cells)}")
        elif _filled(cells) == 1 and not _FIGURE.search(cells[0].text):
            found.append(Piece("".join(cell.text for cell in cells), block))
        else:
            values = _under(headings, cells)
            named = zip([*titles, *[""] * len(values)], values, strict=False)
            text = "\n".join(f"{title}: {value}" if title else value for title, value in named if value)
            found.append(Piece(text, block, values))
    return found


def _under(headings: Sequence[_Cell], cells: Sequence[_Cell]) -> tuple[str, ...]:
    values = [cell.text for cell in cells]
    if len(cells) != len(headings) and cells[0].span and headings[0].span:
        values = [""] * len(headings)
        for cell in cells:
            at = max(range(len(headings)), key=lambda at: _overlap(headings[at], cell))
            values[at] = f"{values[at]} {cell.text}".strip()
    return tuple("" if value.lower() in _EMPTY else value for value in values)


def _overlap(one: _Cell, other: _Cell) -> int:
    (a, b), (c, d) = one.span or (0, 0), other.span or (0, 0)
    return min(b, d) - max(a, c)


def _sentences(lines: Sequence[str], block: int) -> Iterator[Piece]:
    text = _OWN_LINE.sub("\n\n", "\n".join(lines))
    for sentence in sentences(text):
        start = sentence.end - len(sentence.text.lstrip())
        before = text[text.rfind("\n", 0, start) + 1 : start]
        plain = re.sub(r"(?<!:)\t", ": ", sentence.text.strip()) if sentence.text.count("\t") == 1 else sentence.text
        yield Piece(" ".join(plain.split()), block, opens_line=not before.strip(), is_indented=before.isspace())
