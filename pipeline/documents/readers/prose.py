"""Reads docx, pptx, odt and odp: paragraphs and tables in zipped XML, under much the same names."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from pipeline.core.raised import as_raised, is_set_apart, with_cents
from pipeline.documents.archives.zips import open_zip
from pipeline.documents.readers.sheets import Sheets, table_row_text
from pipeline.documents.readers.xml import local_name, parse
from pipeline.documents.request import Readout, Request
from pipeline.item.content import Content
from pipeline.item.controls import Control, too_much
from pipeline.item.findings import Grade

#: The parts that hold text, in reading order.
_PARTS = tuple(
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"word/header\d*\.xml",
        r"word/document\d*\.xml|ppt/slides/slide\d+\.xml|content\.xml",
        r"word/(?:footer\d*|footnotes|endnotes)\.xml|styles\.xml",
    )
)
_PARAGRAPHS = {"p", "h"}
_TABLES, _ROWS, _CELLS = {"tbl", "table"}, {"tr", "table-row"}, {"tc", "table-cell", "covered-table-cell"}
#: Deleted text, field codes, comments, formatting, positions, and the second copy of each text box.
_UNSEEN = {
    *("del", "moveFrom", "tracked-changes", "instrText", "annotation", "pPr", "rPr", "Fallback"),
    *("positionH", "positionV", "sizeRelH", "sizeRelV", "binary-data"),
}
_SIGNS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "line-break": "\n", "s": " ", "noBreakHyphen": "-"}
_PICTURES = re.compile(r"(?:word|ppt)/media/|Pictures/")


def read(request: Request) -> Readout:
    sheets, lines, imports_text = Sheets(request.settings), list[str](), False
    with open_zip(request.file.data) as package:
        # By length first, so that slide10 follows slide9.
        names = sorted(package.namelist(), key=lambda name: (len(name), name))
        for name in (name for part in _PARTS for name in names if part.fullmatch(name.replace("\\", "/"))):
            if package.getinfo(name).file_size > 2 * request.settings.max_characters:
                raise too_much("characters", request.settings.max_characters, "max_characters")
            root, _ = parse(package.read(name))
            lines += _blocks(root, sheets)
            imports_text = imports_text or any(local_name(element.tag) == "altChunk" for element in root.iter())
    text = "\n".join(line for line in lines if line.strip())
    if imports_text:
        # Report writers leave a piece of HTML or RTF in the package, for Word to convert when it opens it.
        unread = Control.STRUCTURE.found(Grade.DOUBTED, "A part of it is in another format, and is not read.")
        return Readout(Content(text, sheets=sheets.all), (unread,))
    if not text and any(_PICTURES.match(name) for name in names):
        unread = Control.STRUCTURE.found(Grade.DOUBTED, "It holds only pictures, which are not read.")
        return Readout(Content(""), (unread,))
    return Readout(Content(text, sheets=sheets.all))


def _blocks(parent: Element, sheets: Sheets) -> Iterator[str]:
    for element in parent:
        name = local_name(element.tag)
        if name in _PARAGRAPHS:
            yield with_cents(_joined(_runs(element, sheets)).strip())
        elif name in _TABLES:
            rows = [_row(row, sheets) for row in _nearest(element, _ROWS)]
            sheets.add(f"Table {len(sheets.all) + 1}", rows)
            yield from map(table_row_text, rows)
        elif name not in _UNSEEN:
            yield from _blocks(element, sheets)


def _runs(parent: Element, sheets: Sheets) -> Iterator[str]:
    # OpenDocument has text between its elements. Office has it only in `t`, and the rest is indentation.
    is_mixed = "opendocument:xmlns:text" in parent.tag
    if is_mixed or local_name(parent.tag) == "t":
        yield parent.text or ""
    for element in parent:
        name = local_name(element.tag)
        if name in ("txbxContent", "text-box"):
            yield "\n" + "\n".join(_blocks(element, sheets)) + "\n"
        elif name == "r" and _is_hidden(element):
            continue
        elif name == "r" and _is_raised(element):
            yield _Raised("".join(_runs(element, sheets)))
        elif name in _SIGNS:
            yield _SIGNS[name]
        elif name not in _UNSEEN:
            yield from _runs(element, sheets)
        if is_mixed:
            yield element.tail or ""


class _Raised(str):
    __slots__ = ()


def _is_hidden(run: Element) -> bool:
    settings = (setting for child in run if local_name(child.tag) == "rPr" for setting in child)
    return any(local_name(each.tag) == "vanish" and not {"0", "false"} & {*each.attrib.values()} for each in settings)


def _is_raised(run: Element) -> bool:
    for looks in (child for child in run if local_name(child.tag) == "rPr"):
        if (
            any("superscript" in setting.attrib.values() for setting in looks)
            or looks.get("baseline", "0")[:1] not in "0-"
        ):
            return True
    return False


def _joined(runs: Iterator[str]) -> str:
    parts: list[str] = []
    for run in filter(None, runs):
        apart = isinstance(run, _Raised) and is_set_apart("".join(parts[-4:]), run, raised=True)
        parts.append(as_raised(run) if apart else run)
    return "".join(parts)


def _row(row: Element, sheets: Sheets) -> list[str]:
    cells = []
    for cell in _nearest(row, _CELLS):
        cells.append("\n".join(filter(None, _blocks(cell, sheets))))
        for span in (setting for settings in cell for setting in settings if local_name(setting.tag) == "gridSpan"):
            cells += [""] * (min(int(next(iter(span.attrib.values()))), 64) - 1)
    return cells


def _nearest(parent: Element, names: set[str]) -> Iterator[Element]:
    """Rows and cells may be wrapped in content controls or groups."""
    for element in parent:
        if local_name(element.tag) in names:
            yield element
        elif local_name(element.tag) not in _UNSEEN:
            yield from _nearest(element, names)
