"""Reads xlsx, xlsb, xls and ods. A formula gives the value that was saved with it, and is never evaluated."""

import io
from datetime import date, datetime, time
from decimal import Decimal

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from pipeline.documents.readers.sheets import Sheets
from pipeline.documents.request import Readout, Request
from pipeline.item.content import Content
from pipeline.item.controls import Control, too_much
from pipeline.item.findings import Grade

#: A stray cell far out makes a grid that is nearly all empty. Those cells are cheap, but not free.
EMPTY_CELLS_PER_CELL = 5


def read(request: Request) -> Readout:
    sheets, limit = Sheets(request.settings), request.settings.max_cells
    with CalamineWorkbook.from_filelike(io.BytesIO(request.file.data)) as workbook:
        listed = [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        # What the sender saw comes first: a hidden sheet often holds a template's old values.
        shown = [sheet.name for sheet in listed if sheet.visible == SheetVisibleEnum.Visible]
        hidden = [sheet.name for sheet in listed if sheet.name not in shown]
        for name in shown + hidden:
            sheet = workbook.get_sheet_by_name(name)
            if sheet.end and (sheet.end[0] + 1) * (sheet.end[1] + 1) > limit * EMPTY_CELLS_PER_CELL:
                raise too_much("cells", limit, "max_cells")
            sheets.add(name, ([_text(cell) for cell in row] for row in sheet.to_python(skip_empty_area=False)))
    findings = (Control.STRUCTURE.found(Grade.FLAGGED, f"Hidden sheets: {len(hidden)}."),) if hidden else ()
    return Readout(Content(sheets.text(), sheets=sheets.all), findings)


def _text(cell: object) -> str:
    match cell:
        case str():
            return cell
        case bool():
            return str(cell).upper()
        case float():
            # Excel shows 15 digits, which hides the noise of binary fractions.
            return format(Decimal(f"{cell:.15g}") if abs(cell) < 1e15 else Decimal(cell), "f")
        case datetime() if cell.time() == time.min:
            return cell.date().isoformat()
        case date() | time():
            return cell.isoformat()
    return str(cell)
