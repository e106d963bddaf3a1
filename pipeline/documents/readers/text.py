"""Reads plain text and RTF."""

from pipeline.core.raised import with_cents
from pipeline.core.text import storable
from pipeline.documents.readers.decoding import decode
from pipeline.documents.request import Readout, Request
from pipeline.item.content import Content
from pipeline.item.controls import corrupt


def read(request: Request) -> Readout:
    text, encoding = decode(request.file.data)
    return Readout(Content(with_cents(text), encoding=encoding))


def read_rtf(request: Request) -> Readout:
    from striprtf.striprtf import rtf_to_text

    source, _ = decode(request.file.data)
    bare = source.replace("\\\\", "").replace("\\{", "").replace("\\}", "")
    if bare.count("{") > bare.count("}") and not bare.rstrip().endswith("}"):
        raise corrupt("The RTF document is cut short.")
    # Left as they are, cells would end in a bar. Characters beyond the first plane come as two surrogates.
    text = rtf_to_text(source.replace("\\cell ", "\\tab ").replace("\\cell\\", "\\tab\\"), errors="replace")  # type: ignore[no-untyped-call]
    return Readout(Content(storable(text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")).strip()))
