"""The user's controls for the shape of a spreadsheet: its encoding, its worksheets and its columns."""

import codecs
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from pipeline.core.settings.documents import Controls
from pipeline.documents.fields.captions import FigureRole, caption_in
from pipeline.documents.fields.draft import Draft
from pipeline.documents.fields.value_types import allowed_formats, is_of_type
from pipeline.documents.layout import phrase_key
from pipeline.item.content import Content, Sheet

#: How far down a sheet its headings are looked for, past titles and addresses.
_HEAD_ROWS = 60


def check_worksheets(content: Content, draft: Draft, controls: Controls) -> None:
    if controls.encodings and content.encoding:
        allowed = any(_is_in(content, content.encoding, name) for name in controls.encodings)
        fault = f"The file is in {content.encoding}, not {' or '.join(controls.encodings)}."
        draft.judge("encoding", [] if allowed else [fault])
    if content.pages or not content.sheets:
        return
    # A CSV file has an encoding, and no names for sheets.
    if controls.worksheets and content.encoding is None:
        names = {phrase_key(sheet.name) for sheet in content.sheets}
        draft.judge(
            "worksheets",
            [f"There is no worksheet “{name}”." for name in controls.worksheets if phrase_key(name) not in names],
        )
    if controls.columns:
        draft.judge("columns", list(_column_faults(content, controls)))


def _is_in(content: Content, found: str, wanted: str) -> bool:
    def family(name: str) -> str:
        with suppress(LookupError):
            # The detector names the larger of two that are alike.
            name = codecs.lookup(name).name.replace("koi8-u", "koi8-r").removesuffix("hkscs")
        return name.removesuffix("-sig").removesuffix("-le").removesuffix("-be")

    # Plain ASCII is the same bytes in most encodings, so no detector can tell which was meant.
    narrow = not family(found).startswith(("utf-16", "utf-32")) and not family(wanted).startswith(("utf-16", "utf-32"))
    return family(found) == family(wanted) or (narrow and content.text.isascii())


def _column_faults(content: Content, controls: Controls) -> Iterator[str]:
    wanted = {phrase_key(name) or name: name for name in controls.columns}
    named = set(map(phrase_key, controls.worksheets))
    sheets = [sheet for sheet in content.sheets if phrase_key(sheet.name) in named] or content.sheets
    headings = [
        (sheet, index, _places(row, wanted))
        for sheet in sheets
        for index, row in enumerate(sheet.rows[:_HEAD_ROWS] or [()])
    ]
    sheet, index, places = max(headings, key=lambda found: len(found[2]))
    yield from (f"There is no column “{name}”." for name in controls.columns if name not in places)
    yield from _cell_faults(sheet, index, places, controls, workbook=content.encoding is None)


def _places(row: Sequence[str], wanted: Mapping[str, str]) -> dict[str, int]:
    """The first place in this row of each wanted heading."""
    places: dict[str, int] = {}
    for place, cell in enumerate(row):
        if (key := phrase_key(cell) or cell) in wanted:
            places.setdefault(wanted[key], place)
    return places


def _cell_faults(
    sheet: Sheet, heading: int, places: Mapping[str, int], controls: Controls, *, workbook: bool
) -> Iterator[str]:
    formats = allowed_formats(controls.date_formats, workbook=workbook)
    for number, row in enumerate(sheet.rows[heading + 1 :], heading + 2):
        filled = [cell for cell in row if cell.strip()]
        if len(set(filled)) < min(2, len(places)) or row == sheet.rows[heading]:
            continue
        for name, place in places.items():
            text = row[place].strip() if place < len(row) else ""
            if text and not is_of_type(text, controls.columns[name], formats) and not _is_a_sum(filled):
                yield f"Row {number} has “{text[:40]}” under “{name}”, which is no {controls.columns[name]}."


def _is_a_sum(filled: list[str]) -> bool:
    caption = caption_in(filled[0][:80])
    return caption.role in (FigureRole.TOTAL, FigureRole.SUBTOTAL, FigureRole.GROSS) and not caption.unknown_words
