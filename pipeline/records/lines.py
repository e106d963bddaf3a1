"""Lays the rows of a table over a record's stored lines."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Any

from pipeline.records.rows import LineRow, fold
from pipeline.records.table import Faults

#: A record's lines are read with every mail about it.
MOST_LINES = 5000
Stored = Mapping[str, Any]


def merge(
    stored: Sequence[Stored], rows: Sequence[LineRow], faults: Faults, tally: Counter[str], *, replace: bool
) -> list[Stored]:
    """Only `replace` takes away a line that the rows do not list, or a value whose cell is empty."""
    lines: dict[int, Stored] = dict(enumerate(stored))
    numbers = [*(line["line"] for line in stored), *(row.cells.get("line", "") for row in rows)]
    last = max((int(number) for number in numbers if re.fullmatch("[0-9]+", number)), default=0)
    places = _places(stored, rows, faults, replace=replace)
    for new_place, (row, place) in enumerate(places, len(stored)):
        old = {} if place is None else stored[place]
        try:
            line = _laid_over(old, row, replace=replace)
        except ValueError as error:
            faults.add(row.line, str(error))
            continue
        if not Decimal(line["quantity"]) and not Decimal(line.get("received", 0)):
            tally["removed" if lines.pop(-1 if place is None else place, None) else "unchanged"] += 1
            continue
        if "line" not in line:
            line["line"] = str(last := last + 1)
        lines[new_place if place is None else place] = line
        tally["lowered"] += Decimal(line.get("received", "inf")) < Decimal(old.get("received", "-inf"))
        tally["added" if not old else "unchanged" if line == old else "updated"] += 1
    unlisted = set(range(len(stored))) - {place for _, place in places}
    if replace or any("quantity" in row.cells for row in rows):
        tally["removed" if replace else "unlisted"] += len(unlisted)
    elif any(map(_is_receipt, rows)) and not any("received" in line for line in stored):
        # A record's first receipts list what has come, so the rest has not.
        lines |= {place: {**stored[place], "received": "0"} for place in unlisted}
    if max(len(rows), len(lines) - replace * len(unlisted)) > MOST_LINES:
        faults.add(rows[0].line, f"{rows[0].reference!r} would have more than {MOST_LINES:,} lines")
    return [line for place, line in lines.items() if not (replace and place in unlisted)]


def _places(
    stored: Sequence[Stored], rows: Sequence[LineRow], faults: Faults, *, replace: bool
) -> list[tuple[LineRow, int | None]]:
    """Each row with the stored line that it is about: by its number, or else by its code, or its description."""
    known: dict[tuple[str, str], list[int]] = defaultdict(list)
    for place, line in enumerate(stored):
        for name in _names(line):
            known[name].append(place)
    alike: dict[tuple[str, str], list[LineRow]] = defaultdict(list)
    for row in rows:
        alike[_names(row.cells)[0]].append(row)
    places: list[tuple[LineRow, int | None]] = []
    taken: set[int | None] = set()
    for name, group in sorted(alike.items(), key=lambda each: each[0][0] != "line"):
        if name[0] == "line":
            first, *repeats = group
            for row in repeats:
                # Two deliveries of 50 are not one.
                if _is_receipt(row) and Decimal(row.cells["received"]):
                    faults.add(
                        row.line, f"it repeats line {first.line}. Give each line one row, with all that has come"
                    )
                elif row != first:
                    faults.add(row.line, f"it repeats line {first.line} with other values. Give each line one row")
            group = [first]
        free = [place for place in known[name] if place not in taken]
        if not free and name[0] == "code":
            # A line that was imported without its code gains it.
            described = known["description", fold(group[0].cells.get("description", ""))]
            free = [place for place in described if place not in taken and not stored[place].get("code")]
        due: dict[str | None, list[int]] = defaultdict(list)
        for place in free:
            due[stored[place].get("due_date")].append(place)
        dated = {row.line: same.pop() for row in group if len(same := due[row.cells.get("due_date") or ""]) == 1}
        rest, free = [row for row in group if row.line not in dated], sorted(set(free) - set(dated.values()))
        if rest and len(free) > len(rest) and not replace:
            faults.add(rest[0].line, f"{rest[0].reference!r} has several lines with this {name[0]}. Give its number")
            continue
        found = dated | {row.line: place for row, place in zip(rest, free, strict=False)}
        places += [(row, found.get(row.line)) for row in group]
        taken.update(found.values())
    return sorted(places, key=lambda each: each[0].line)


def _is_receipt(row: LineRow) -> bool:
    return bool(row.cells.get("received")) and "quantity" not in row.cells


def _names(line: Stored) -> list[tuple[str, str]]:
    """A spreadsheet drops the zeros of `00010`."""
    named = [(column, fold(line[column])) for column in ("line", "code", "description") if line.get(column)]
    return [(column, name.lstrip("0") if name.isdigit() else name) for column, name in named]


def _laid_over(old: Stored, row: LineRow, *, replace: bool) -> dict[str, Any]:
    given = {name: value for name, value in row.cells.items() if value or replace}
    codes = [dict(_names(each)).get("code") for each in (old, given)]
    if all(codes) and codes[0] != codes[1]:
        if not given.get("quantity"):
            raise ValueError(f"line {old['line']} of {row.reference!r} is for {old['code']!r}, not {given['code']!r}")
        # The number has gone to another item, of which nothing is known to have come.
        old = {"line": old["line"], **({"received": "0"} if "received" in old else {})}
    line = {name: value for name, value in {**old, **given}.items() if value}
    for name in ("quantity", "unit_price", "received"):
        # A workbook writes 2.50 as 2.5, which is no change.
        if name in old and name in line and Decimal(old[name]) == Decimal(line[name]):
            line[name] = old[name]
    # A spreadsheet's spelling of the same name is no change.
    line |= {name: old[name] for name in ("line", "code") if name in old and (name == "line" or name in line)}
    if "quantity" not in line or not (line.keys() & {"code", "description"} or not Decimal(line["quantity"])):
        lacks = "a code or a description" if "quantity" in line else "a quantity"
        raise ValueError(f"it needs {lacks}" + ("" if old else f", since {row.reference!r} has no such line yet"))
    return line
