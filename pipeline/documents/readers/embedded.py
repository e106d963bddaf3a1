"""The files inside a PDF: an e-invoice's XML, a portfolio's documents, or a stowaway program."""

from pipeline.core.charsets import decode_text
from pipeline.documents.archives.collector import Collector
from pipeline.documents.identify import kinds
from pipeline.documents.identify.labels import check_program
from pipeline.documents.identify.sniffing import HEAD_BYTES, extension, sniff
from pipeline.documents.readers.mupdf import Pdf
from pipeline.documents.readers.xml import clean_xml
from pipeline.documents.request import Readout, Request
from pipeline.item.content import Content
from pipeline.item.controls import Control, Stop
from pipeline.item.findings import Finding, Grade
from pipeline.item.message import File


def read_embedded(pdf: Pdf, request: Request) -> Readout:
    if pdf.has("Collection"):
        # A portfolio's own page only says to open it in Acrobat.
        collector = Collector(request)
        for place, (name, data) in enumerate(pdf.attachments(), 1):
            collector.add(place, name, data)
        if collector.files:
            return collector.reading()

    xml, broken, others = [], 0, 0
    for name, data in pdf.attachments():
        file = File("", name, data)
        kind = sniff(file)
        if check_program(file, kind).verdict is Grade.STOPPED:
            raise Stop(Control.EXECUTABLE.stopped("The PDF carries a program or a script as an attachment."))
        is_declared = decode_text(data[:HEAD_BYTES]).lstrip().startswith("<?xml")
        if kind is kinds.TEXT and (extension(file) == "xml" or is_declared):
            try:
                xml.append(clean_xml(data).source)
            except Stop:
                broken += 1
        else:
            others += 1
    return Readout(Content("", xml=tuple(xml)), _findings(len(xml), broken, others))


def _findings(xml: int, broken: int, others: int) -> tuple[Finding, ...]:
    if broken:
        return (Control.EMBEDDED_FILES.found(Grade.DOUBTED, "An XML file inside the PDF cannot be read."),)
    if others:
        return (Control.EMBEDDED_FILES.found(Grade.FLAGGED, f"Files inside the PDF that were not read: {others}."),)
    return (Control.EMBEDDED_FILES.passed(),) if xml else ()
