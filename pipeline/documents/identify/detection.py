"""Tells apart the formats that share a wrapper: zip, OLE and text."""

import io
import re

from pipeline.core.charsets import decode_text
from pipeline.documents.identify import kinds
from pipeline.documents.identify.kinds import FileKind
from pipeline.documents.identify.sniffing import HEAD_BYTES, extension, sniff
from pipeline.documents.readers.table import find_separator
from pipeline.item.controls import corrupt
from pipeline.item.message import File
from pipeline.mail.mime.smime import signed_content

_OOXML_PARTS = (
    ("xl/workbook.bin", kinds.XLSB),
    ("xl/workbook", kinds.XLSX),
    ("word/document", kinds.DOCX),
    ("ppt/presentation", kinds.PPTX),
)
_OLE_STREAMS = (
    ("encryptedpackage", kinds.LOCKED_OFFICE),
    ("__properties_version1.0", kinds.MSG),
    ("worddocument", kinds.DOC),
    ("workbook", kinds.XLS),
    ("book", kinds.XLS),
)
_INSTALLER_CLASSES = ("000C1084-", "000C1086-", "000C1082-")
_PROLOGUE = re.compile(r"(?:\s+|<\?.*?\?>|<!--.*?-->)*+", re.DOTALL)
_HTML = re.compile(
    r"<(?:!doctype\s+html|html|head|body|meta|title|style|script|div|span|font|center|p|br|img|h[1-6]|pre)[\s>/]"
    r"|<table[\s>].*?<t[dh][\s>]",
    re.IGNORECASE | re.DOTALL,
)
_ELEMENT = re.compile(r"<(?:!DOCTYPE\s|[^\W\d][\w:.-]*[\s>/])")


def detect(file: File) -> FileKind:
    kind = sniff(file)
    if kind is kinds.ZIP:
        return _within_zip(file.data)
    if kind is kinds.OLE:
        return _within_ole(file.data)
    if kind is kinds.TEXT:
        return _within_text(file)
    if kind is kinds.SIGNED:
        return kinds.SIGNATURE if signed_content(file.data) == b"" else kind
    return kind


def _within_zip(data: bytes) -> FileKind:
    from pipeline.documents.archives.zips import open_zip

    with open_zip(data) as package:
        names = {name.lower().replace("\\", "/") for name in package.namelist()}
        if "[content_types].xml" in names:
            for part, kind in _OOXML_PARTS:
                if any(name.startswith(part) for name in names):
                    return kind
        if {"mimetype", "content.xml"} <= set(package.namelist()):
            with package.open("mimetype") as label:
                declared = label.read(100).decode("latin-1")
            for kind in (kinds.ODS, kinds.ODT, kinds.ODP):
                if declared.startswith(kind.media_type):
                    return kind
    is_java = "meta-inf/manifest.mf" in names and any(name.endswith(".class") for name in names)
    return kinds.JAR if is_java or "classes.dex" in names else kinds.ZIP


def _within_ole(data: bytes) -> FileKind:
    import olefile

    try:
        storage = olefile.OleFileIO(io.BytesIO(data))
    except OSError:
        raise corrupt("It is an Office or Outlook file that is cut short or damaged.") from None
    with storage:
        if storage.root.clsid.startswith(_INSTALLER_CLASSES):
            return kinds.MSI
        return next((kind for stream, kind in _OLE_STREAMS if storage.exists(stream)), kinds.OLE)


def _within_text(file: File) -> FileKind:
    head = decode_text(file.data[:HEAD_BYTES])
    prologue = _PROLOGUE.match(head)
    start = prologue.end() if prologue else 0
    declared = "<?xml" in head[:start]
    if _HTML.match(head, start) and (not declared or "<html" in head.lower()):
        return kinds.HTML
    if declared or (_ELEMENT.match(head, start) and ("</" in head or "/>" in head or "xmlns" in head)):
        return kinds.XML
    if extension(file) in kinds.HTML.extensions and _HTML.search(head):
        return kinds.HTML
    labelled = extension(file) in kinds.CSV.extensions or file.declared_type == kinds.CSV.media_type
    return kinds.CSV if labelled or find_separator(head, strict=True) else kinds.TEXT
