"""Takes a file out of a wrapping that hides nothing."""

import base64
import binascii

from pipeline.documents.archives.collector import Collector
from pipeline.documents.identify.sniffing import extension
from pipeline.documents.request import Readout, Request
from pipeline.item.controls import corrupt
from pipeline.mail.mime.smime import signed_content


def read_signed(request: Request) -> Readout:
    """Such as an Italian `.xml.p7m` invoice. The signature is not verified, and earns the file no trust."""
    file, collector = request.file, Collector(request)
    name, content = file.filename or "", signed_content(file.data)
    if not content:
        raise corrupt("It is a signed file that is cut short or damaged.")
    collector.add(1, name.rpartition(".")[0] if extension(file) == "p7m" else name, content)
    return collector.reading()


def read_base64(request: Request) -> Readout:
    """Home-made mailers encode a file themselves, and their mail library then encodes it again."""
    collector = Collector(request)
    try:
        collector.add(1, request.file.filename or "", base64.b64decode(request.file.data + b"=="))
    except binascii.Error:
        raise corrupt("It is a PDF in base64 that is cut short.") from None
    return collector.reading()
