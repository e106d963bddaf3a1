"""Finds IBANs in any grouping and case, also where they run on over cells or lines, or fail their check."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from pipeline.documents.fields.check_digits import has_an_ibans_form, is_iban, length_of_iban
from pipeline.documents.layout import Cell, Layout, Span

_START = re.compile(r"(?:(?<![a-z\d])|(?<=iban))([a-z])( ?[a-z][ .-]?)\d ?\d", re.ASCII)
_GROUP = re.compile(r"[ .,\-/_>·*()]{0,4}(?<!\*\*\*)([a-z\d]+)", re.ASCII)
_LABEL = re.compile(r"\bi\.?b\.?a\.?n\b\W{0,3}(?:[a-z]{1,8}\b\W{0,3}){0,2}$|iban$")
_NEXT_LABELS = ("bic", "swift", "iban")
_SHORTEST = 15
#: The country, the check digits and the bank's code, after which a group of letters may be a word.
_HEAD_LENGTH = 8


class Iban(NamedTuple):
    text: str
    #: Its first part, then any others.
    spans: tuple[Span, ...]


def find_ibans(layout: Layout) -> Iterator[Iban]:
    for cell in layout.cells():
        taken = 0
        for start in _START.finditer(cell.folded):
            length = length_of_iban((start[1] + start[2].strip(" .-")).upper())
            if length and start.start() >= taken and (found := _iban_at(layout, cell, start.start(), length)):
                taken = found.spans[0].end
                yield found


def _iban_at(layout: Layout, cell: Cell, start: int, length: int) -> Iban | None:
    readings = [_read([Span(cell, start, len(cell.text))], length)]
    if len("".join(readings[0][0])) < length and not cell.text[readings[0][1][0].end :].strip(" -"):
        readings += [_read([readings[0][1][0], *map(Cell.whole, cells)], length) for cells in _ways_on(layout, cell)]
    labelled = _is_labelled(layout, cell, start)
    candidates = [(groups, spans) for groups, spans in readings if labelled or not _is_prose(groups)]
    for groups, spans in candidates:
        if is_iban(text := "".join(groups)):
            return Iban(text, spans)
    if "*" in cell.text[start : readings[0][1][0].end + 3] or any("XXX" in group for group in readings[0][0]):
        return None
    # A VAT number starts as an IBAN does, so one that fails its check must be called an IBAN, or have its very form.
    for groups, spans in candidates:
        if has_an_ibans_form(text := "".join(groups)) and (labelled or (len(groups[0]) > 2 and _is_grouped(groups))):
            return Iban(text, spans)
    groups, spans = readings[0]
    while len(groups) > 2 and groups[-1].isalpha():
        groups = groups[:-1]
    text = "".join(groups)
    is_nearly_one = len(groups) > 3 and _is_grouped(groups) and length - 2 <= len(text) and groups[0][2:].isdigit()
    return Iban(text, spans) if _SHORTEST <= len(text) <= 34 and (labelled or is_nearly_one) else None


def _ways_on(layout: Layout, cell: Cell) -> Iterator[list[Cell]]:
    """After wide spaces, under its start, or at the start of the next line."""
    beside = layout.right_of(cell)[:9]
    below = layout.below(cell, reach=1.5)
    yield beside
    if below:
        yield [below, *filter(None, [layout.below(below, reach=1.5)])]
    following = [other for row in layout.rows[cell.row + 1 : cell.row + 3] for other in row[:9]]
    yield following
    yield [*beside, *following]


def _read(places: list[Span], length: int) -> tuple[list[str], tuple[Span, ...]]:
    """Groups of letters and digits, until there are enough."""
    groups: list[str] = []
    spans, count = [], 0
    for place in places:
        end = place.start
        while count < length and (match := _GROUP.match(place.cell.folded, end)):
            group = match[1]
            if count > 12 and group in _NEXT_LABELS:
                break
            # Text that was copied from a page may have lost the space before the next word.
            if count + len(group) > length and group[length - count :].startswith(_NEXT_LABELS):
                group = group[: length - count]
            groups.append(group.upper())
            count, end = count + len(group), match.start(1) + len(group)
        spans.append(place._replace(end=end))
        if count >= length or place.cell.text[end:].strip(" -"):
            break
    return groups, tuple(spans)


def _is_labelled(layout: Layout, cell: Cell, start: int) -> bool:
    near = [] if start else [*layout.left_of(cell)[:1], *filter(None, [layout.above(cell)])]
    return any(_LABEL.search(text[-40:]) for text in (cell.folded[:start], *(other.folded for other in near)))


def _is_prose(groups: list[str]) -> bool:
    """One in 97 runs of words, such as "by 15 June 2026 at the latest", would pass the check."""
    later = (group for place, group in enumerate(groups) if len("".join(groups[:place])) >= _HEAD_LENGTH)
    return len(groups[0]) < 4 and sum(group.isalpha() and len(group) not in (1, 4) for group in later) > 2


def _is_grouped(groups: list[str]) -> bool:
    """As an IBAN is usually written: in fours, or whole if it is longer than a reference would be."""
    return all(len(group) == 4 for group in groups[:-1]) and (len(groups) > 1 or len(groups[0]) > 17)
