"""Rewrites a table as labelled values, since a column's heading says what stands under it."""

import re
from functools import lru_cache

from handlers.kit.sentences import LIMIT

_GAP = re.compile(r"\t| {3,}")
#: Under headings that are underlined, two spaces are enough to part cells.
_RULE, _NARROW = re.compile(r"^ *[-=_─═]{3}[-=_─═ \t\r]*$", re.MULTILINE), re.compile(r"\t| {2,}")


@lru_cache(maxsize=16)
def untabled(text: str) -> str:
    """Each cell with a digit in it becomes a line, "heading row: value". Cells are parted by tabs or spaces."""
    if not (_GAP.search(text) or ("  " in text and _RULE.search(text))):
        return text
    lines: list[str] = []
    headings: list[str] = []
    gap = _GAP
    for line in text[:LIMIT].splitlines():
        above = lines[-1].strip() if lines and _RULE.fullmatch(line) else ""
        if _NARROW.search(above) and not any(map(str.isdigit, above)):
            headings, gap = _NARROW.split(above), _NARROW
            lines.append(line)
            continue
        gap = gap if line.strip() else _GAP
        cells = gap.split(line.strip())
        has_digits = any(map(str.isdigit, line))
        # A table with names down its side may have no heading above them.
        if headings and len(cells) > 2 and len(cells) - len(headings) in (0, 1) and has_digits and not _is_form(cells):
            side = " ".join(cell for cell in cells[:-1] if not any(map(str.isdigit, cell)))
            pairs = zip(reversed(headings), reversed(cells), strict=False)
            lines += reversed([f"{heading} {side}: {cell}\n" for heading, cell in pairs if any(map(str.isdigit, cell))])
            continue
        if len(cells) > 1 and not has_digits:
            headings = cells
        elif len(cells) == 1 and line.strip():
            headings = []
        lines.append(line)
    return "\n".join(lines)


def _is_form(cells: list[str]) -> bool:
    """A form's row has its own labels: "ETD, 4 March, ETA, 2 April"."""
    return [any(map(str.isdigit, cell)) for cell in cells] == [False, True] * (len(cells) // 2)
