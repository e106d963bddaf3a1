"""Reads XML. No entity is ever fetched or expanded: a file that declares one is refused."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from pipeline.core.charsets import decode_file
from pipeline.documents.readers.sheets import Sheets
from pipeline.documents.request import Readout, Request
from pipeline.item.content import Content
from pipeline.item.controls import corrupt

_DECLARED = re.compile(rb"""\s*<\?xml[^>]*encoding\s*=\s*["']([\w.-]+)""")
_DECLARATION = re.compile(r"\s*<\?xml\s.*?\?>", re.DOTALL)
#: XML forbids these, and ERPs copy them out of their text fields all the same.
_CONTROLS = re.compile("[\x01-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
#: E-invoices carry their own printout this way.
_BASE64 = re.compile(r"(?:[A-Za-z0-9+/]{60,}+\s*+){3}|[A-Za-z0-9+/]{400}")
_EXCEL_2003 = "urn:schemas-microsoft-com:office:spreadsheet}"


class Xml(NamedTuple):
    #: A tag is `namespace}name`.
    root: Element
    #: From the root element on.
    source: str
    encoding: str


def read(request: Request) -> Readout:
    xml = clean_xml(request.file.data)
    if xml.root.tag == f"{_EXCEL_2003}Workbook":
        sheets = Sheets(request.settings)
        for sheet in xml.root.iter(f"{_EXCEL_2003}Worksheet"):
            sheets.add(sheet.get(f"{_EXCEL_2003}Name", ""), map(_cells, sheet.iter(f"{_EXCEL_2003}Row")))
        return Readout(Content(sheets.text(), sheets=sheets.all, encoding=xml.encoding))
    return Readout(Content("\n".join(_values(xml.root)), xml=(xml.source,), encoding=xml.encoding))


def clean_xml(data: bytes) -> Xml:
    declared = _DECLARED.match(data)
    text, encoding = decode_file(data, declared[1].decode() if declared else None)
    if declaration := _DECLARATION.match(text):
        text = "\n" * declaration[0].count("\n") + text[declaration.end() :]
    source = _CONTROLS.sub(" ", text).encode()
    root, start = parse(source)
    return Xml(root, source[start:].decode().rstrip(), encoding)


def parse(source: bytes) -> tuple[Element, int]:
    """The root element, and the offset at which it starts."""
    parser, builder, starts = expat.ParserCreate(namespace_separator="}"), TreeBuilder(), []

    def start_root(tag: str, attributes: dict[str, str]) -> None:
        starts.append(parser.CurrentByteIndex)
        parser.StartElementHandler = builder.start
        builder.start(tag, attributes)

    def refuse(*_: object) -> None:
        raise corrupt("The XML uses entities of its own, which are never fetched or expanded.")

    parser.buffer_text = True
    parser.StartElementHandler = start_root
    parser.EndElementHandler = builder.end
    parser.CharacterDataHandler = builder.data
    parser.EntityDeclHandler = parser.SkippedEntityHandler = refuse
    try:
        parser.Parse(source, True)
    except expat.ExpatError as error:
        raise corrupt(
            f"The XML is cut short or malformed at line {error.lineno}: {expat.ErrorString(error.code)}."
        ) from None
    return builder.close(), starts[0]


def local_name(tag: str) -> str:
    return tag.rpartition("}")[2]


def _values(root: Element) -> Iterator[str]:
    for element in root.iter():
        # Some formats keep their data in attributes. Beside text, an attribute is only its unit or scheme.
        own = (element.text or "").strip()
        values = [own] if own else [value for name, value in element.attrib.items() if "}" not in name]
        for value in (*values, (element.tail or "").strip()):
            if value and not _BASE64.match(value):
                yield value


def _cells(row: Element) -> list[str]:
    cells: list[str] = []
    for cell in row.iterfind("*"):
        cells += [""] * (min(int(cell.get(f"{_EXCEL_2003}Index", 0)), 1 << 14) - 1 - len(cells))
        data = next((child for child in cell if local_name(child.tag) == "Data"), None)
        text = "" if data is None else "".join(data.itertext())
        is_date = data is not None and data.get(f"{_EXCEL_2003}Type") == "DateTime"
        cells.append(text.removesuffix(".000").removesuffix("T00:00:00") if is_date else text)
        cells += [""] * min(int(cell.get(f"{_EXCEL_2003}MergeAcross", 0)), 1 << 14)
    return cells
